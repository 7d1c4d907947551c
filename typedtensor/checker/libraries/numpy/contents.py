"""The elements of a short vector, since code works out paddings and strides in such arrays."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from typedtensor.checker.interpreter import operators
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.values.kinds import Array, Call, List, Value, is_tuple

MAX_LENGTH, MAX_NUMBER = 8, 2**20  # numbers this small overflow in no operation here

Numbers = tuple[Any, ...]
_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod")
_WRITES = frozenset(("__setitem__", *(f"__i{name}__" for name in operators.METHODS.values())))
_REDUCTIONS: dict[str, Callable[[Numbers], Value]] = {
    "all": all,
    "any": any,
    "max": max,
    "min": min,
    "prod": math.prod,
}


def of(m: Machine, value: Value) -> Numbers | None:
    if isinstance(value, Array):
        return value.contents[1] if value.contents and value.contents[0] == _moment(m) else None
    items = value.items if isinstance(value, List) else value if is_tuple(value) else (value,)
    are_small = all(isinstance(i, (int, float)) and abs(i) < MAX_NUMBER for i in items)
    return items if are_small and 0 < len(items) <= MAX_LENGTH else None


def refined(m: Machine, name: str, call: Call, result: Value) -> Value:
    """Notes the elements of a call's result, or gives the number that it is."""
    if name in _WRITES or "out" in call.keywords:
        m.surprises += 1
    given = [numbers for arg in call.args if (numbers := of(m, arg)) and of(m, numbers)]
    if call.keywords or not given or len(given) < len(call.args):
        return result
    if name in _REDUCTIONS and len(given) == 1 and len(given[0]) < 4:
        return _REDUCTIONS[name](given[0]) if len(set(map(type, given[0]))) == 1 else result
    if name == "tolist" and len(given) == 1:
        return List(m.heap, given[0])
    numbers = _computed(name, given)
    is_vector = isinstance(result, Array) and [d.size for d in result.type.shape] == [len(numbers)]
    if isinstance(result, Array) and is_vector and numbers:
        result.contents = _moment(m), numbers
    return result


def _computed(name: str, given: list[Numbers]) -> Numbers:
    if len(given) == 1:
        is_uniform = len(set(map(type, given[0]))) == 1
        return given[0] if name in ("array", "asarray", "atleast_1d") and is_uniform else ()
    word = name.strip("_")
    if word[:1] == "r" and word[1:] in _ARITHMETIC:
        word, given = word[1:], given[::-1]
    if len(given) != 2 or word == name or word not in _COMPARISONS + _ARITHMETIC:
        return ()
    a, b = (side * max(map(len, given)) if len(side) == 1 else side for side in given)
    is_plain = bool not in map(type, a + b) and all(len(set(map(type, s))) == 1 for s in given)
    if len(a) != len(b) or not is_plain or (word in _ARITHMETIC[3:] and 0 in b):
        return ()
    return tuple(map(getattr(operator, word), a, b))


def _moment(m: Machine) -> object:
    """A write to any view changes an array. So its elements hold only until one, or a branch."""
    return m.heap, m.heap.clock, m.surprises
