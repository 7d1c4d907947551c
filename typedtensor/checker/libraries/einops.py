"""einops' names."""

from __future__ import annotations

from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.values.kinds import Value


def lookup(m: Machine, name: str) -> Value | None:
    return None
