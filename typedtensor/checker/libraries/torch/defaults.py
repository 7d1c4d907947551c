"""The default dtype and device, which a program may set at any point."""

from __future__ import annotations

import functools

from typedtensor._static import Bits, Choice
from typedtensor.checker.interpreter import mappings
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.values import properties
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import options_of

_USUAL = {"dtype": properties.DTYPE["float32"], "device": properties.CPU}
_ANY = {"dtype": properties.FLOAT & properties.OUR_DTYPES, "device": properties.ANY_VALUE}


def dtype(m: Machine) -> Bits:
    return _current(m, "dtype")


def device(m: Machine) -> Bits:
    if "device" in m.modes:
        return properties.asked("device", m.modes["device"])
    return _current(m, "device")


def change(m: Machine, role: str, bits: Bits) -> None:
    """It is kept on the heap, so that branches join it and a `with` block does not undo it."""
    choice = Choice(role, bits & _ANY[role] or _ANY[role])
    mappings.replace(m, m.assigned, {**m.assigned.entries, f"<default {role}>": choice}, ABSENT)


def _current(m: Machine, role: str) -> Bits:
    bits = 0
    for option in options_of(m.assigned.entries.get(f"<default {role}>", ABSENT)):
        if option is ABSENT:
            # A function that is checked on its own may be called before or after the change.
            may_be_set = m.main is None and _sets_default(m.frame.user.module.text, role)
            bits |= _ANY[role] if may_be_set else _USUAL[role]
        else:
            bits |= properties.asked(role, option) & _ANY[role]
    return bits


@functools.lru_cache(maxsize=64)
def _sets_default(text: str, role: str) -> bool:
    return f"set_default_{role}(" in text or "set_default_tensor_type(" in text
