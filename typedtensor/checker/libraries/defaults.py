"""The default dtype, device and promotion, which a program may set at any point."""

from __future__ import annotations

import functools

from typedtensor._static import Bits, Choice
from typedtensor.checker.interpreter import mappings
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.values import properties
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import Array, Call, Value, options_of

_USUAL = {"dtype": properties.DTYPE["float32"], "device": properties.CPU}
_ANY = {"dtype": properties.FLOAT & properties.OUR_DTYPES, "device": properties.ANY_VALUE}


def dtype(m: Machine) -> Bits:
    return _current(m, "dtype")


def device(m: Machine) -> Bits:
    if "device" in m.modes:
        return properties.asked("device", m.modes["device"])
    return _current(m, "device")


def applied(m: Machine, result: Array, call: Call) -> Array:
    """A constructor's new result, which has the defaults that the call does not override."""
    if result.type.dtype == _USUAL["dtype"] and call.keywords.get("dtype") is None:
        result.type = result.type._replace(dtype=dtype(m))
    if result.type.device == properties.CPU and call.keywords.get("device") is None:
        result.type = result.type._replace(device=device(m))
    return result


def of_numbers(m: Machine, usual: Bits) -> Bits:
    """The dtype of Python numbers that have `usual` until the default is changed."""
    real = dtype(m)
    if usual != properties.DTYPE["complex64"] or real == _USUAL["dtype"]:
        return real if usual == _USUAL["dtype"] else usual
    is_double = real == properties.DTYPE["float64"]
    return properties.DTYPE["complex128"] if is_double else properties.COMPLEX


def may_promote(m: Machine) -> bool:
    """Whether typedtensor may be promoting dtypes here."""
    if m.modes.get("autocast"):
        return True
    if "promotion" in m.modes:
        return m.modes["promotion"] is not False
    return any(
        _may_be_set(m, "set_dtype_promotion(") if option is ABSENT else option is not False
        for option in options_of(m.assigned.entries.get("<promotion>", ABSENT))
    )


def change_promotion(m: Machine, promotes: Value) -> None:
    mappings.replace(m, m.assigned, {**m.assigned.entries, "<promotion>": promotes}, ABSENT)


def change(m: Machine, role: str, bits: Bits) -> None:
    """It is kept on the heap, so that branches join it and a `with` block does not undo it."""
    choice = Choice(role, bits & _ANY[role] or _ANY[role])
    mappings.replace(m, m.assigned, {**m.assigned.entries, f"<default {role}>": choice}, ABSENT)


def _current(m: Machine, role: str) -> Bits:
    bits = 0
    for option in options_of(m.assigned.entries.get(f"<default {role}>", ABSENT)):
        if option is ABSENT:
            may_be_set = _may_be_set(m, f"set_default_{role}(", "set_default_tensor_type(")
            bits |= _ANY[role] if may_be_set else _USUAL[role]
        else:
            bits |= properties.asked(role, option) & _ANY[role]
    return bits


def _may_be_set(m: Machine, *calls: str) -> bool:
    """A function that is checked on its own may be called before or after its module's change."""
    return m.main is None and _has_any(m.frame.user.module.text, calls)


@functools.lru_cache(maxsize=64)
def _has_any(text: str, calls: tuple[str, ...]) -> bool:
    return any(call in text for call in calls)
