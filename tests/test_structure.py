"""Import directions, generated files, and what importing costs."""

import ast
import re
import subprocess
import sys

import pytest

from declarations import ENTRIES, ROOT

MAY_INCLUDE = {
    "core": set(),
    "rules": {"core"},
    "kernels": {"core", "rules"},
    "autograd": {"core"},
    "dispatch": {"core", "rules", "autograd", "composites", "generated"},
    "composites": {"core", "rules", "kernels", "autograd", "dispatch", "generated"},
}
MAY_INCLUDE["python"] = {*MAY_INCLUDE, "generated"}
# The packages that each may import as it loads. Top-level private modules are open to all.
MAY_IMPORT = {
    "_hints": set(),
    "_checks": {"_hints"},
    "mypy": {"checker"},
    "autograd": {"profiler"},  # for `autograd.profiler`, which loads on first use
}
# The folders that are divided by family, and what else each holds.
BY_FAMILY = {
    "native/rules": set(),
    "native/composites": set(),
    "native/kernels/cpu": {"packed", "simd"},
    "native/kernels/cuda": {"device", "runtime"},
    "native/kernels/formulas": set(),
    "tests/ops": set(),
    "typedtensor/_composites": set(),
}


@pytest.mark.parametrize("layer", MAY_INCLUDE)
def test_native_layers(layer):
    sources = [
        path for path in (ROOT / "native" / layer).rglob("*") if path.suffix in (".h", ".cpp")
    ]
    assert sources
    for path in sources:
        text = path.read_text(encoding="utf-8")
        folders = set(re.findall(r'#include "(?!generated/enums/)(\w+)/', text))
        assert folders - {layer} <= MAY_INCLUDE[layer], path
        assert layer == "python" or not re.search(r"#include <(Python\.h|pybind11)", text), path


def imports_of(folder, walk=ast.walk):
    for path in (ROOT / "typedtensor" / folder).rglob("*.py"):
        for node in walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield from ((path, f"{node.module}.{alias.name}") for alias in node.names)


def test_declarations_use_only_the_standard_library():
    assert {name.partition(".")[0] for _, name in imports_of("_ops")} <= sys.stdlib_module_names


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_python_layers(package):
    packages = {path.parent.name for path in (ROOT / "typedtensor").glob("*/__init__.py")}
    on_loading = imports_of(package, ast.iter_child_nodes)
    used = {name.split(".")[1] for _, name in on_loading if name.startswith("typedtensor.")}
    assert used & packages <= MAY_IMPORT[package] | {package}


def test_the_library_reads_no_declarations_and_only_the_plugin_imports_mypy():
    for path, name in imports_of(""):
        assert not name.startswith("typedtensor._ops"), path
        assert name.partition(".")[0] != "mypy" or path.parent.name == "mypy", path


def test_importing_loads_no_other_library(tmp_path):
    script = "import sys; a = set(sys.modules); import typedtensor; print(*set(sys.modules) - a)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert {name.partition(".")[0] for name in loaded.split()} - sys.stdlib_module_names == {
        "typedtensor"
    }


def test_generated_files_are_current():
    from codegen import reference, stubs

    generated = stubs.files(ENTRIES) | reference.files(ENTRIES)
    stale = [name for name, text in generated.items() if (ROOT / name).read_text("utf-8") != text]
    assert not stale, "run `python -m codegen stubs` in native/"
    pages = {path.relative_to(ROOT).as_posix() for path in ROOT.glob("docs/reference/**/*.md")}
    assert pages <= set(generated)


@pytest.mark.parametrize("folder", BY_FAMILY)
def test_folders_are_named_for_families(folder):
    families = {entry.operations[0].family for entry in ENTRIES}
    found = {path.name for path in (ROOT / folder).glob("[a-z]*") if path.is_dir()}
    assert found
    assert found - families == BY_FAMILY[folder]
