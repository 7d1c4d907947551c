"""Which of the package's modules import which."""

import ast
import graphlib
import re
import tomllib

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


def test_every_private_module_that_is_shipped_is_used():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    left_out = [ROOT / folder for folder in settings["tool"]["scikit-build"]["wheel"]["exclude"]]
    shipped = {name for name, path in MODULES.items() if set(left_out).isdisjoint(path.parents)}
    used = {name for module in shipped for name in imported_by(module)}
    used |= set(settings["project"]["entry-points"]["pytest11"].values())
    # The native module and the import hook import some by name.
    for path in (*(ROOT / "native/python").rglob("*.cpp"), *map(MODULES.get, shipped)):
        used |= set(re.findall(r'"(typedtensor\.[\w.]+)"', path.read_text(encoding="utf-8")))
    # Programs import these, under PyTorch's names.
    used |= {name for name in shipped if name.startswith("typedtensor.compat.torch.")}
    assert used & set(MODULES) <= shipped
    assert {name for name in shipped - used if re.search(r"\._[a-z]", name)} == set()
