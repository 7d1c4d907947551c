"""What mypy, pyright and pyrefly make of the stubs alone, and whether the stubs are true."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from static_checks import ROOT, errors, messages_in, run

import typedtensor

PROGRAM = """\
from typing import Any, Literal, TypeVar

import typedtensor as tt
from typedtensor import CPU, CUDA, Dense, Dim, Float, Int, Shape, Sparse, Tensor, nn
from typedtensor import WithGradient, WithoutGradient

B = TypeVar("B")
Rows = Shape[Dim[Literal["batch"], B], Dim[Any, Literal[64]]]


def written(x: Tensor[WithGradient, Dense, CPU, tt.float32, Rows[B]]) -> None: ...


def calls(
    right: Tensor[WithGradient, Dense, CPU, tt.float32, Rows[Literal[8]]],
    partly: Tensor[Any, Any, CPU],
    unchecked: Tensor,
    gradient: Tensor[WithoutGradient],
    layout: Tensor[Any, Sparse],
    device: Tensor[Any, Any, CUDA],
    dtype: Tensor[Any, Any, Any, tt.float64],
    rank: Tensor[Any, Any, Any, Any, Shape[Dim[Any, Any]]],
    size: Tensor[Any, Any, Any, Any, Shape[Dim[Any, Any], Dim[Any, Literal[32]]]],
    name: Tensor[Any, Any, Any, Any, Shape[Dim[Literal["seq"], Any], Dim[Any, Any]]],
) -> None:
    written(right)
    written(partly)
    written(unchecked)
    written(gradient)  # wrong
    written(layout)  # wrong
    written(device)  # wrong
    written(dtype)  # wrong
    written(rank)  # wrong
    written(size)  # wrong
    written(name)  # wrong


Image = Float[Tensor, "c h w"]


@tt.checked
def strings(x: Float[Tensor, "batch=b *rest #n"], y: Int[Tensor, "b"], z: Image) -> Image:
    layer = nn.Linear(3, 4)
    layer(x).sum("batch").backward()
    layer(x).no_such_method()  # wrong
    layer("a string")  # wrong
    return z.flatten(1) * 2 + y.float().mean()
"""
WRONG = [number for number, line in enumerate(PROGRAM.splitlines(), 1) if "# wrong" in line]
# cnn.py is plain PyTorch, which these checkers would take long to read.
EXAMPLES = sorted(path for path in (ROOT / "examples").glob("*.py") if path.stem != "cnn")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The program and the examples, beside the package as a wheel lays it out."""
    folder = tmp_path_factory.mktemp("project")
    skipped = shutil.ignore_patterns("*.so", "__pycache__", "mypy", "_ops")
    for source in (Path(typedtensor.__file__).parent, ROOT / "stubs/typedtensor"):
        shutil.copytree(source, folder / "library/typedtensor", ignore=skipped, dirs_exist_ok=True)
    (folder / "program.py").write_text(PROGRAM)
    for example in EXAMPLES:
        shutil.copy(example, folder)
    return folder


def test_mypy(project, mypy_cache):
    options = "--strict", "--config-file="
    found = messages_in(run(project, "mypy", *options, "program.py", cache=mypy_cache / "plain"))
    assert [error.line for error in errors(found["program"])] == WRONG


def test_pyright(project):
    settings = {"include": ["*.py"], "extraPaths": ["library"]}
    (project / "pyrightconfig.json").write_text(json.dumps(settings))
    report = json.loads(
        run(project, "pyright", "--outputjson", "--pythonpath", sys.executable).stdout
    )
    assert report["summary"]["filesAnalyzed"] == len(EXAMPLES) + 1
    found = [
        (Path(d["file"]).stem, d["range"]["start"]["line"] + 1)
        for d in report["generalDiagnostics"]
    ]
    assert found == [("program", line) for line in WRONG], report["generalDiagnostics"]


def test_pyrefly(project):
    files = ["program.py", *(example.name for example in EXAMPLES)]
    (project / "pyrefly.toml").write_text('search-path = ["library"]')
    options = "--output-format=json", "--python-interpreter-path", sys.executable
    report = json.loads(run(project, "pyrefly", "check", *options, *files).stdout)
    found = [(Path(error["path"]).stem, error["line"]) for error in report["errors"]]
    assert found == [("program", line) for line in WRONG], report["errors"]


def test_stubtest(tmp_path):
    # The aliases exist for checkers alone, and so before Python 3.12 does `__buffer__`.
    (tmp_path / "allowed").write_text(
        r"typedtensor\._native\.tensor\.(\w+Like|NameOrGap|Number|Subscript|Tensor\.__buffer__)"
        # pybind11 gives its classes a metaclass and an `__init__` of its own.
        "\n"
        r"typedtensor\._native\.(CastPolicy|DispatchMode|Node)(\.__init__)?"
    )
    options = "--concise", "--allowlist=allowed", "typedtensor._native"
    finished = run(tmp_path, "mypy.stubtest", *options)
    # `help` shows one spelling of each parameter. The parity tests call NumPy's.
    spellings = re.compile(
        r'not have parameter "(axis|keepdims)"|stub parameter "dim" has a default'
    )
    complaints = finished.stdout.splitlines()
    assert complaints and not finished.stderr
    assert [line for line in complaints if not spellings.search(line)] == []
