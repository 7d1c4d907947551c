"""Which of the package's modules import which."""

import ast
import graphlib
import re
import tomllib

import pytest

from declarations import OPERATIONS, ROOT, declare

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "typedtensor").rglob("*.py")
}


def code_that_runs(node):
    yield node
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in node.orelse if is_for_types else ast.iter_child_nodes(node):
        yield from code_that_runs(child)


def imported_by(module, walk=ast.walk):
    """Imports in functions count too: that is where circles hide."""
    path = MODULES[module]
    folders = path.relative_to(ROOT).parent.parts
    for node in walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = folders[: len(folders) + 1 - node.level] if node.level else ()
            source = ".".join(filter(None, (*start, node.module)))
            names = (f"{source}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else source for name in names)


def assert_no_circle(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_the_package_imports_in_no_circle():
    """Any module may use the top-level package, which Python has always begun to load before it."""
    graph = {name: set(imported_by(name, code_that_runs)) - {"typedtensor"} for name in MODULES}
    assert (
        "typedtensor.cli.excerpts" in graph["typedtensor.cli.formats"]  # in a function
    )
    assert_no_circle(graph)


def test_hints_and_checks_have_no_circle_even_for_annotations():
    packages = ("typedtensor._hints", "typedtensor._checks")
    graph = {name: set(imported_by(name)) for name in MODULES if name.startswith(packages)}
    assert set(packages) < set(graph)
    assert_no_circle(graph)


def test_every_private_module_that_is_shipped_is_used():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    left_out = [ROOT / folder for folder in settings["tool"]["scikit-build"]["wheel"]["exclude"]]
    shipped = {name for name, path in MODULES.items() if set(left_out).isdisjoint(path.parents)}
    used = {name for module in shipped for name in imported_by(module)}
    used |= set(settings["project"]["entry-points"]["pytest11"].values())
    # The native module and the import hook import some by name.
    for path in (*(ROOT / "native/python").rglob("*.cpp"), *map(MODULES.get, shipped)):
        used |= set(re.findall(r'"(typedtensor\.[\w.]+)"', path.read_text(encoding="utf-8")))
    # The dispatcher imports the bodies of operations.
    with_bodies = [each for each in OPERATIONS if each.declared.run == declare.Python()]
    used |= {f"typedtensor._composites.{each.family}.{each.topic}" for each in with_bodies}
    # Programs import these, under PyTorch's names.
    used |= {name for name in shipped if name.startswith("typedtensor.compat.torch.")}
    used |= {name.rpartition(".")[0] for name in used}  # a module loads its package
    assert used & set(MODULES) <= shipped
    assert {name for name in shipped - used if re.search(r"\._[a-z]", name)} == set()
