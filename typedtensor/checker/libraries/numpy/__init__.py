"""NumPy's names, as NumPy 2 defines them. Shapes come from the native rules where those agree."""

from __future__ import annotations

import math

from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.interpreter.world import NONE
from typedtensor.checker.libraries.numpy import creation, functions, ndarray, rules, sampling
from typedtensor.checker.values.kinds import Value

_CONSTANTS = {f"numpy.{name}": getattr(math, name) for name in ("e", "inf", "nan", "pi")}


def lookup(m: Machine, name: str) -> Value | None:
    path = name.removeprefix("numpy.")
    if path == "ndarray":
        return ndarray.LIBRARY.cls
    if path in functions.FUNCTIONS:
        return rules.builtin(path, functions.FUNCTIONS[path])
    if path.startswith("random."):
        return sampling.lookup(m, path.removeprefix("random."))
    if path == "newaxis":
        return NONE
    return _CONSTANTS.get(name) or creation.class_named(m, path)
