"""Python's built-in names and its standard library."""

from __future__ import annotations

from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries.python import (
    dicts,
    enums,
    functions,
    inspection,
    lists,
    numbers,
    patterns,
    records,
    strings,
    tools,
    types,
)
from typedtensor.checker.values.kinds import Value

_TABLES = (
    functions,
    lists,
    dicts,
    strings,
    numbers,
    records,
    tools,
    types,
    enums,
    patterns,
    inspection,
)
_NAMES: dict[str, Value] = {name: value for table in _TABLES for name, value in table.NAMES.items()}
_ALIASES = {
    **{
        f"typing.{name}": f"builtins.{name.lower()}"
        for name in ("List", "Dict", "Tuple", "Set", "Type")
    },
    "typing.OrderedDict": "collections.OrderedDict",
    "builtins.reveal_type": "typing.reveal_type",
    "builtins.frozenset": "builtins.set",
}


def lookup(m: Machine, name: str) -> Value | None:
    home, _, last = name.rpartition(".")
    if home in ("typing_extensions", "collections.abc"):
        return m.world.resolve(m, f"typing.{last}")
    return _NAMES.get(_ALIASES.get(name, name))
