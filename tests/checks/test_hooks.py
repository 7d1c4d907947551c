"""The import hook, `beartype_this_package`, the pytest option and the IPython extension."""

import importlib
import os
import subprocess
import sys

import pytest
from beartype.roar import BeartypeCallHintViolation as Violation
from checks.vocabulary import refused
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import typedtensor as tt
from typedtensor import zeros

SOURCE = '''"""The docstring."""
from __future__ import annotations

import dataclasses
import typing

import typedtensor as tt
from typedtensor import Float, Tensor

def same(x: Float[Tensor, "n"], y: Float[Tensor, "n"]):
    return x

def loop(x: Float[Tensor, "d"], batches):
    for batch, labels in batches:
        rows: Float[Tensor, "b d"] = batch
        column: "Float[Tensor, 'b']" = labels

def nested(x):
    Vector = Float[Tensor, "2"]
    def inner(x: Vector):
        return x
    return inner(x)

@typing.no_type_check
def exempt(x: int):
    return x

@dataclasses.dataclass
class Batch:
    x: Float[Tensor, "n"]
    y: Float[Tensor, "n"]

    @staticmethod
    def static(x: Float[Tensor, "2"]):
        return x

    def join(self, other: Float[Tensor, "n"]) -> Batch:
        return self
'''
SIZED = """
@tt.checked
class Layer:
    def __init__(self, d: int): ...
    def forward(self, x: Float[Tensor, "2*d"]): ...
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    (tmp_path / "project/__init__.py").touch()
    (tmp_path / "project/model.py").write_text(SOURCE + SIZED)
    (tmp_path / "project_two.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    yield tmp_path
    forget()


def forget():
    for name in ("project", "project.model", "project_two"):
        sys.modules.pop(name, None)


def load(name="project.model"):
    forget()
    return importlib.import_module(name)


def test_the_hook_checks_a_whole_package(package):
    load()
    with tt.install_import_hook("project", "beartype.beartype"):
        model, other = load(), load("project_two")
    assert model.__doc__ == "The docstring."
    for call in (model.same, model.Batch):
        call(zeros(2), zeros(2))
        with refused("argument 'y'"):
            call(zeros(2), zeros(3))
    for call in (model.nested, model.Batch.static, model.Layer(1).forward):
        call(zeros(2))
        with refused("argument 'x'"):
            call(zeros(3))
    model.Batch(zeros(2), zeros(2)).join(zeros(3))
    model.loop(zeros(2), [(None, None)])
    assert model.exempt("a") == "a"
    for unchecked in (other, load()):
        unchecked.same(zeros(2), zeros(3))


def test_annotated_locals(package):
    with tt.install_import_hook(["project"], check_locals=True):
        model = load()
    model.loop(zeros(3), [(zeros(8, 3), zeros(8)), (zeros(5, 3), zeros(5))])
    with refused("loop(): variable 'rows'", "d = 3, from axis 0 of 'x'") as caught:
        model.loop(zeros(3), [(zeros(8, 4), zeros(8))])
    assert "rows: Float" in str(caught.traceback[-2].statement)
    with refused("variable 'column'", "b = 8, from axis 0 of variable 'rows'"):
        model.loop(zeros(3), [(zeros(8, 3), zeros(5))])


def test_the_switch_turns_the_hook_off(package, monkeypatch):
    monkeypatch.setenv("TYPEDTENSOR_DISABLE", "1")
    with tt.install_import_hook("project"):
        assert not hasattr(load().same, "__wrapped__")
    with refused("'a,b' is not the name of a module", error=ValueError):
        tt.install_import_hook("a,b")


def test_beartype_this_package(package):
    (package / "bear").mkdir()
    (package / "bear/model.py").write_text(SOURCE.replace("\"Float[Tensor, 'b']\"", "Tensor"))
    (package / "bear/__init__.py").write_text(
        "from beartype.claw import beartype_this_package\nbeartype_this_package()\n"
    )
    hooks = list(sys.path_hooks), list(sys.meta_path)
    try:
        model = importlib.import_module("bear.model")
    finally:
        sys.path_hooks[:], sys.meta_path[:] = hooks
        sys.path_importer_cache.clear()
    model.same(zeros(2), zeros(2))
    model.loop(zeros(3), [(zeros(8, 3), zeros(8)), (zeros(5, 3), zeros(5))])
    with refused("n = 2", error=Violation):
        model.same(zeros(2), zeros(3))
    with refused("d = 3", error=Violation):
        model.loop(zeros(3), [(zeros(8, 4), zeros(8))])


@pytest.mark.parametrize(
    ("options", "summary"),
    [
        ([], "2 passed"),
        (["--typedtensor-packages=other, project"], "1 failed, 1 passed"),
        (["--typedtensor-packages", "project", "--typedtensor-locals"], "2 failed"),
    ],
)
def test_the_pytest_option(package, options, summary):
    (package / "conftest.py").write_text("import project.model\n")
    (package / "test_model.py").write_text(
        "from project.model import loop, same\nfrom typedtensor import zeros\n"
        "def test_call(): same(zeros(2), zeros(3))\n"
        "def test_local(): loop(zeros(2), [(None, None)])\n"
    )
    plugin = ["-p", "typedtensor._checks.pytest_plugin"]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--tb=line", *plugin, *options],
        cwd=package,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    assert run.stdout.splitlines()[-1].startswith(summary), run.stdout + run.stderr


def test_the_ipython_extension(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell(config=Config(HistoryManager={"enabled": False}))
    shell.run_cell("%load_ext typedtensor").raise_error()

    def errors():
        shell.run_cell(SOURCE).raise_error()
        calls = ("same(tt.zeros(2), tt.zeros(3))", "loop(tt.zeros(2), [(tt.zeros(2), None)])")
        return [isinstance(shell.run_cell(call).error_in_exec, tt.ShapeError) for call in calls]

    assert errors() == [True, False]
    shell.run_cell("%typedtensor locals").raise_error()
    assert errors() == [True, True]
    assert shell.run_cell("'shown'").result == "shown"
    shell.run_cell("%typedtensor off").raise_error()
    assert errors() == [False, False]
