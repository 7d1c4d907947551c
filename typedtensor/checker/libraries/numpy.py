"""NumPy's names."""

from __future__ import annotations

from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries.arrays import ArrayLibrary
from typedtensor.checker.values.kinds import Value

LIBRARY = ArrayLibrary("numpy", "numpy.ndarray")


def lookup(m: Machine, name: str) -> Value | None:
    return LIBRARY.cls if name == "numpy.ndarray" else None
