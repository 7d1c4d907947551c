"""Remembers the results of calls that change nothing, by the types of their arguments."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from typedtensor._static import Choice, Unknown
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.interpreter.scopes import LazyScope
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Polynomial
from typedtensor.checker.values.copying import Copier
from typedtensor.checker.values.kinds import Array, Function, Object, Value, is_size

MAX_ITEMS = 8  # of a tuple


def remembered(
    m: Machine, function: Function, arguments: Mapping[str, Value], follow: Callable[[], Value]
) -> Value:
    """Follows a call, unless one just like it was followed and nothing has changed since."""
    # A closure reads variables that are no part of the key.
    if function.module.dialect or type(function.scope) is not LazyScope:
        return follow()
    keys = tuple(map(_key, arguments.values()))
    if None in keys:
        return follow()
    key, state = (function, keys, m.guarded), (m.heap.version, m.known, m.modes)
    if (kept := m.memo.get(key)) is not None and kept[0] == state:
        m.surprises += kept[2]
        return Copier(m.heap).copy(kept[1])
    mistakes, surprises, first_owner = m.mistakes, m.surprises, symbolic.new_owner()
    result = follow()
    is_pure = m.mistakes == mistakes and (m.heap.version, m.known, m.modes) == state
    if is_pure and _is_repeatable(result, arguments, first_owner):
        m.memo[key] = state, Copier(m.heap).copy(result), m.surprises - surprises
    return result


def _key(value: Value) -> object:
    """None for a value that cannot be summed up."""
    if type(value) is Array:
        return value.library, value.type
    if value is None or isinstance(value, (int, float, str, Polynomial, Object)):
        return type(value), value
    if isinstance(value, Unknown):
        return type(value), value.kind, value.size, getattr(value, "name", "")
    if type(value) is Choice:
        return value.role, value.bits
    if type(value) is tuple and len(value) <= MAX_ITEMS and tuple not in map(type, value):
        parts = tuple(map(_key, value))
        return None if None in parts else parts
    return None


def _is_repeatable(result: Value, arguments: Mapping[str, Value], first_owner: str) -> bool:
    """Another call would give other fresh sizes, and its own argument where this gave one back."""
    if _key(result) is None or isinstance(result, Object):
        return False
    parts = result if type(result) is tuple else (result,)
    sizes = [size for part in parts for size in _sizes_in(part)]
    gives_back = any(
        part is given for part in parts for given in arguments.values() if type(part) is Array
    )
    is_fresh = any(symbolic.is_newer(size, first_owner) for size in sizes if is_size(size))
    return not (gives_back or is_fresh or any(isinstance(part, Object) for part in parts))


def _sizes_in(value: Value) -> list[object]:
    return [dim.size for dim in value.type.shape] if isinstance(value, Array) else [value]
