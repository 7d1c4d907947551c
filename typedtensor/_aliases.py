"""Submodules that only repeat some of their package's names, under PyTorch's paths."""

import sys
from collections.abc import Mapping
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec


def add_submodules(package_name: str, contents: Mapping[str, str]) -> None:
    """`contents` gives each submodule's names, with spaces between them."""
    package = sys.modules[package_name]
    for submodule, names in contents.items():
        module = module_from_spec(ModuleSpec(f"{package_name}.{submodule}", None))
        vars(module).update({name: getattr(package, name) for name in names.split()})
        sys.modules[module.__name__] = vars(package)[submodule] = module
