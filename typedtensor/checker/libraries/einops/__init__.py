"""einops' names. Its functions work on the arrays of any library."""

from __future__ import annotations

from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries.einops import layers, packing, transforms
from typedtensor.checker.values.kinds import Builtin, Rule, Value

_FUNCTIONS: dict[str, Rule] = {**transforms.RULES, **packing.RULES}


def lookup(m: Machine, name: str) -> Value | None:
    home, _, last = name.rpartition(".")
    if home in ("einops", "einops.einops", "einops.packing", "einops.array_api"):
        return Builtin(last, _FUNCTIONS[last]) if last in _FUNCTIONS else None
    return layers.class_named(m, name) if home == "einops.layers.torch" else None
