"""Which of the package's modules import which."""

import ast
import graphlib

import pytest

from declarations import ROOT

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "typedtensor").rglob("*.py")
}


def imported_by(module):
    """Imports in functions and under `TYPE_CHECKING` count too: that is where circles hide."""
    path = MODULES[module]
    folders = path.relative_to(ROOT).parent.parts
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = folders[: len(folders) + 1 - node.level] if node.level else ()
            source = ".".join(filter(None, (*start, node.module)))
            names = (f"{source}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else source for name in names)


def test_hints_and_checks_import_in_no_circle():
    packages = ("typedtensor._hints", "typedtensor._checks")
    graph = {name: set(imported_by(name)) for name in MODULES if name.startswith(packages)}
    assert set(packages) < set(graph)
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))
