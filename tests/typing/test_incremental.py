"""A project of several modules is edited, and every way of running mypy must give one verdict."""

import os

from static_checks import errors, messages_in, run, written

PROJECT = {
    "config": """\
from dataclasses import dataclass

CLASSES = 10

@dataclass
class Config:
    width: int = 64
""",
    "shapes": """\
from typedtensor import Float, Tensor

Rows = Float[Tensor, "n d"]

def total(x: Rows) -> Float[Tensor, "d"]:
    return x.sum(0)
""",
    "model": """\
from config import CLASSES, Config
from typedtensor import Float, Tensor, nn

class Model(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.head = nn.Linear(config.width, CLASSES)

    def forward(self, x: Float[Tensor, "b d"]) -> Float[Tensor, "b classes"]:
        return self.head(x)
""",
    "train": """\
import typedtensor as tt
from config import Config
from model import Model
from shapes import total

def step() -> None:
    logits = Model(Config())(tt.zeros(8, 64))
    total(logits) + tt.zeros(10)

total(tt.zeros(3, 4)) + tt.zeros(4)
""",
    "members": """\
from typing import TypeVar, overload
import typedtensor as tt
import config

Text = TypeVar("Text", str, bytes)

class Holder:
    @property
    def size(self) -> int:
        return len(tt.zeros(config.CLASSES) + tt.zeros(10))
    @size.setter
    def size(self, size: int) -> None:
        tt.zeros(config.CLASSES) + tt.zeros(10)
    @overload
    def either(self, x: int) -> None: ...
    @overload
    def either(self, x: str) -> None: ...
    def either(self, x: int | str) -> None:
        tt.zeros(config.CLASSES) + tt.zeros(10)

def generic(text: Text) -> None:
    tt.zeros(config.CLASSES) + tt.zeros(10)
""",
    "plain": """\
from shapes import Rows, Float, Tensor

def same(x: Rows) -> Float[Tensor, "n d"]:
    return x
""",
}
# Each edit applies to the first text, and leaves every signature that mypy itself sees alone.
EDITS = [
    ("config", "", "", []),
    ("config", "= 64", "= 32", [("train", 7)]),
    ("config", "= 10", "= 12", [*(("members", n) for n in (10, 13, 19, 22)), ("train", 8)]),
    ("model", "config.width,", "2 * config.width,", [("train", 7)]),
    ("shapes", '"n d"', '"n d 1"', [("plain", 4), ("shapes", 6), ("train", 8), ("train", 10)]),
    ("train", "zeros(10)", "zeros(11)", [("train", 8)]),
    ("config", "", "", []),
]
FILES = [f"{name}.py" for name in PROJECT]


def edited(folder):
    """Makes each edit in turn, and gives the errors that it should cause."""
    (folder / "mypy.ini").write_text("[mypy]\nplugins = typedtensor.mypy\n")
    for number, (module, old, new, expected) in enumerate(EDITS):
        for name, text in PROJECT.items():
            file, text = folder / f"{name}.py", text.replace(old, new) if name == module else text
            if not file.exists() or file.read_text() != text:
                file.write_text(text)
                os.utime(file, (1000 * number, 1000 * number))  # edits are less than a second apart
        yield expected


def verdict(finished):
    found = messages_in(finished)
    assert all(e.code == "tensor-shape" for name in found for e in errors(found[name])), found
    return sorted((name, error.line) for name in found for error in errors(found[name]))


def test_cold_then_warm_cache(tmp_path):
    for expected in edited(tmp_path):
        assert verdict(run(tmp_path, "mypy", *FILES)) == expected
    # Reading a large library that the program does not import would multiply the time.
    log = run(tmp_path, "mypy", "--verbose", *FILES).stderr
    assert "fresh for numpy:" in log and "fresh for torch:" not in log


def test_parallel_workers_from_a_cold_cache(tmp_path):
    expected = next(expected for expected in edited(tmp_path) if len(expected) == 4)
    assert verdict(run(tmp_path, "mypy", "--num-workers=2", *FILES)) == expected
    assert verdict(run(tmp_path, "mypy", *FILES)) == expected


def daemon(folder, *files):
    return run(folder, "mypy.dmypy", "run", "--timeout=300", "--", "--warn-unused-ignores", *files)


def test_daemon(tmp_path):
    try:
        for expected in edited(tmp_path):
            assert verdict(daemon(tmp_path, *FILES)) == expected
        check_amended_messages(tmp_path)
    finally:
        run(tmp_path, "mypy.dmypy", "kill")


AMENDED = """\
from typing import Any, Literal, reveal_type
import typedtensor as tt
from typedtensor import Dim, Float, Shape, Tensor
import other

def test(x: Float[Tensor, "n"]) -> None:
    other.f()
    isinstance(x, Float[Tensor, "3"])
    reveal_type(x[None])

def two(x: Tensor[Any, Any, Any, Any, Shape[Dim[Any, Literal[2]]]]) -> None: ...
def once(x: Tensor[Any, Any, Any, Any, Shape[Dim[Any, Literal[3]]]]) -> None:
    two(x)

tt.zeros(2) + tt.zeros(3)  # type: ignore[tensor-shape]
tt.zeros(2) + tt.zeros(other.size())
"""


def check_amended_messages(folder):
    """The daemon checks single functions again, and what mypy says there must still be amended."""
    other = "def f() -> {}: ...\ndef size() -> int: return {}\n"
    files = {"amended": AMENDED, "other": other.format("None", 2)}
    said = [(9, "note", None), (13, "error", "arg-type")]
    for edit, more in (
        ({}, []),
        ({"other": other.format("object", 30)}, [(16, "error", "tensor-shape")]),
        ({"amended": AMENDED + "\n"}, [(16, "error", "tensor-shape")]),
    ):
        written(folder, edit or files)
        found = messages_in(daemon(folder, *FILES, "amended.py"))["amended"]
        shown = [m for m in found if m.severity == "error" or m.line == 9]
        assert sorted((m.line, m.severity, m.code) for m in shown) == said + more
        assert 'Revealed type is Float[Tensor, "1 n"]' in [message.text for message in shown]
    (folder / "other.py").unlink()
    found = messages_in(daemon(folder, *FILES, "amended.py"))["amended"]
    assert sorted(error.code for error in errors(found)) == ["arg-type", "import-not-found"]
