"""Which names PyTorch has, read from `pytorch_names.txt`.

A line of that file gives some modules, a colon, and the names that mean the same object in all of
them. A name that ends in a slash is a submodule, and the module "Tensor" stands for that class.
`tests/compat/pytorch_names.py` writes the file.
"""

from __future__ import annotations

import functools
from pathlib import Path

TABLE = Path(__file__).with_name("pytorch_names.txt")


@functools.cache
def _table() -> dict[str, dict[str, list[str]]]:
    table: dict[str, dict[str, list[str]]] = {}
    for line in TABLE.read_text(encoding="utf-8").splitlines():
        modules, names = (part.split() for part in line.split(":"))
        for module in modules:
            table.setdefault(module, {}).update(dict.fromkeys(names, modules))
    return table


def names_in(module: str) -> list[str]:
    """Those of its submodules too. The list is empty for a module that the table leaves out."""
    return sorted({name.rstrip("/") for name in _table().get(module, ())})


def homes_of(module: str, name: str) -> list[str]:
    """The modules in which `name` is the object that it is in `module`."""
    return _table().get(module, {}).get(name, [])


def is_listed(module: str) -> bool:
    return module in _table()


def is_submodule(module: str, name: str) -> bool:
    return f"{name}/" in _table().get(module, ())


def may_exist(module: str, name: str) -> bool:
    """Any name may exist in a module that the table leaves out."""
    return not is_listed(module) or is_submodule(module, name) or bool(homes_of(module, name))
