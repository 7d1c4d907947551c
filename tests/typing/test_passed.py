"""After an edit the plugin spares what passed before, and still gives a cold run's verdict."""

import os
import time

import pytest
from static_checks import errors, messages_in, run

SPY = """\
from typedtensor.mypy import checking, plugin

check = checking.ModuleCheck.function

def logged(self, function, decorators):
    with open("interpreted", "a") as log:
        print(function.fullname.split(".")[1], file=log)
    return check(self, function, decorators)

checking.ModuleCheck.function = logged
"""
SIZES = "from typing import Final\nDEPTH: Final = 2\n"
MODEL = """\
import typedtensor as tt
from typedtensor import Float, Tensor, nn
from sizes import DEPTH

class Config:
    def __init__(self) -> None:
        self.width = 4

CONFIG = Config()
ROWS = 3

class Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fc = nn.Linear(5, 6)

@tt.enable_grad()
def make() -> "Net":
    return Net()

def through_a_function() -> None:
    make().fc(tt.zeros(5))

def through_a_variable() -> None:
    tt.zeros(CONFIG.width) + tt.zeros(4)

def through_a_constant() -> None:
    tt.zeros(ROWS) + tt.zeros(3)

def through_an_import() -> None:
    tt.zeros(DEPTH) + tt.zeros(2)

@tt.enable_grad()
def alone(x: Tensor) -> None:
    (x + tt.ones(1, requires_grad=True)).sum().backward()

def ignored() -> None:
    tt.zeros(2) + tt.zeros(3)  # type: ignore[tensor-shape]

def reveals(x: Float[Tensor, "n"]) -> None:
    reveal_type(x)
"""
ALWAYS = {"ignored", "reveals"}
EVERYTHING = ALWAYS | {"Config", "Net", "make", "alone"}
EVERYTHING |= {f"through_{way}" for way in "a_function a_variable a_constant an_import".split()}
# The text and its replacement, the text of the line that is then wrong, and what is interpreted.
EDITS = {
    "a body": ("zeros(4)", "zeros(5)", "CONFIG.width", {"through_a_variable"}),
    "lines move": ("self.width = 4", "\n\n        self.width = 4", None, None),
    "a class": ("(5, 6)", "(7, 6)", "make().fc", {"Net", "make", "through_a_function"}),
    "a variable's class": ("= 4", "= 5", "CONFIG.width", {"Config", "through_a_variable"}),
    "a decorator": ("enable_grad()\ndef alone", "no_grad()\ndef alone", "backward", {"alone"}),
    "a constant": ("ROWS = 3", "ROWS = 4", "zeros(ROWS)", EVERYTHING),
    "another module": ("Final = 2", "Final = 3", "zeros(DEPTH)", EVERYTHING),
}


def interpreted(folder, wrong=None, **files):
    """Saves the files that differ, checks them, and gives the definitions that were looked at."""
    for name, text in files.items():
        file = folder / f"{name}.py"
        if not file.exists() or file.read_text() != text:
            earlier = file.stat().st_mtime if file.exists() else 0
            file.write_text(text)
            os.utime(file, (earlier + 10, earlier + 10))
    (folder / "interpreted").write_text("")
    found = messages_in(run(folder, "mypy", "--warn-unused-ignores", "model.py"))["model"]
    lines = files["model"].splitlines()
    expected = [number for number, line in enumerate(lines, 1) if wrong and wrong in line]
    assert [error.line for error in errors(found)] == expected
    assert any('"n"' in message.text for message in found) == ("reveal" in files["model"])
    return set((folder / "interpreted").read_text().split())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("passed")
    (folder / "spy.py").write_text(SPY)
    (folder / "mypy.ini").write_text("[mypy]\nplugins = spy.py\n")
    assert interpreted(folder, model=MODEL, sizes=SIZES) == EVERYTHING
    return folder


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_reaches_what_relies_on_it(folder, name):
    old, new, wrong, reached = EDITS[name]
    interpreted(folder, model=MODEL, sizes=SIZES)
    edited = {"model": MODEL.replace(old, new), "sizes": SIZES.replace(old, new)}
    reached = reached or {"Config", "through_a_variable"}
    assert interpreted(folder, wrong, **edited) == reached | ALWAYS


def test_a_mistake_outlives_an_edit_elsewhere(folder):
    model = MODEL.replace("zeros(4)", "zeros(5)")
    interpreted(folder, "CONFIG.width", model=model, sizes=SIZES)
    again = interpreted(folder, "CONFIG.width", model=f"{model}# the end\n", sizes=SIZES)
    assert again == ALWAYS | {"through_a_variable"}


def test_a_path_through_an_import_cycle(folder):
    model = MODEL.replace("import DEPTH", "import DEPTH, build") + (
        "def cyclic() -> None:\n    build().fc(tt.ones(5))\n"
    )
    model = model.replace("make().fc(tt.zeros(5))", "pass")
    sizes = f"{SIZES}import model\ndef build() -> 'model.Net':\n    return model.Net()\n"
    interpreted(folder, model=model, sizes=sizes)
    interpreted(folder, "build().fc", model=model.replace("(5, 6)", "(7, 6)"), sizes=sizes)


def test_a_file_saved_while_mypy_runs_is_not_trusted(folder):
    interpreted(folder, model=MODEL, sizes=SIZES)
    model = f"{MODEL}# saved late\n"
    (folder / "model.py").write_text(model)
    os.utime(folder / "model.py", (time.time() + 600, time.time() + 600))
    assert interpreted(folder, model=model, sizes=SIZES) == EVERYTHING
    os.utime(folder / "model.py", (0, 0))


def test_a_damaged_memory_is_ignored(folder):
    interpreted(folder, model=MODEL, sizes=SIZES)
    memory = folder / ".mypy_cache/typedtensor/model.json"
    memory.write_bytes(memory.read_bytes()[:100])
    assert interpreted(folder, model=f"{MODEL}# the end\n", sizes=SIZES) == EVERYTHING
