"""The attributes and items of values that are not known."""

from __future__ import annotations

from typedtensor._static import Unknown
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Origin, Polynomial
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    OneOf,
    Value,
    options_of,
)

MAX_PATH = 120  # characters of a name such as `config.vision.width`


def without_absent(value: Value) -> Value:
    options = tuple(option for option in options_of(value) if option is not ABSENT)
    return OneOf(options) if len(options) > 1 else options[0] if options else UNKNOWN


def part_of_unknown(value: Unknown, pattern: str) -> Unknown:
    """`config.width` of an unannotated `config` is named after it, and so equals itself."""
    atom = symbolic.sole_atom(value.size) if type(value.size) is Polynomial else None
    if atom is None or atom.origin is not Origin.UNTYPED or len(atom.name) > MAX_PATH:
        return Unknown(reason=value.reason) if value.size or type(value) is not Unknown else value
    path = symbolic.variable(pattern.replace("{}", atom.name), Origin.UNTYPED, atom.owner)
    return Unknown(None, path, value.reason)


def load_from_unknown(m: Machine, value: Unknown, step: str) -> Value:
    part = part_of_unknown(value, "{}" + step)
    return without_absent(m.assigned.entries.get(part.size, part)) if part.size else part
