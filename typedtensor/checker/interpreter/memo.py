"""Remembers the results of calls that change nothing, by the types of their arguments."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping

from typedtensor._static import Choice, Unknown
from typedtensor.checker.interpreter import class_facts
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.interpreter.scopes import LazyScope
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Polynomial
from typedtensor.checker.values.copying import Copier
from typedtensor.checker.values.kinds import (
    Array,
    Builtin,
    Class,
    Function,
    List,
    Object,
    Value,
    is_size,
)

MAX_PARTS = 300  # of the arguments; a larger model is known by its identity
_PLAIN = (Array, Choice, Polynomial, Unknown, int, float, str, type(None))


def remembered(
    m: Machine, function: Function, arguments: Mapping[str, Value], follow: Callable[[], Value]
) -> Value:
    """Follows a call, unless one just like it was followed and nothing has changed since."""
    # A closure reads variables that are no part of the key.
    if function.module.dialect or type(function.scope) is not LazyScope:
        return follow()
    heap, summary = m.heap, _Summary()
    keys = tuple(map(summary.key, arguments.values()))
    if None in keys:
        return follow()
    key, state = (function, keys, m.guarded), (heap.version, m.known, m.modes)
    if (kept := m.memo.get(key)) is not None and kept[0] == state:
        m.surprises += kept[2]
        return Copier(heap).copy(kept[1])
    mistakes, surprises, first_owner = m.mistakes, m.surprises, symbolic.new_owner()
    mark = heap.fork()
    result = follow()
    written = (holder for holder, *_ in heap.trail[mark.position :])
    if all(heap.is_newer(holder, mark.time) for holder in written):
        heap.version = state[0]  # it changed only what it made itself
        is_pure = m.mistakes == mistakes and (m.known, m.modes) == state[1:]
        if is_pure and _is_repeatable(result, arguments, first_owner):
            m.memo[key] = state, Copier(heap).copy(result), m.surprises - surprises
    return result


class _Summary:
    """Keys that are equal for values that no code can tell apart, such as layers built alike."""

    def __init__(self) -> None:
        self.parts_left = MAX_PARTS

    def key(self, value: Value) -> object:
        """None for a value that cannot be summed up."""
        if value is None or isinstance(value, (int, float, str, Polynomial, Class, Builtin)):
            return type(value), value
        if type(value) is Array:
            return value.library, value.type, value.role
        if isinstance(value, Unknown):
            return type(value), value.kind, value.size, getattr(value, "name", "")
        if type(value) is Choice:
            return value.role, value.bits
        if type(value) is Object:
            is_layer = class_facts.is_module(value.cls) and not value.owner
            parts = self._keys(value.attributes.values()) if is_layer else None
            return (value.cls, value.is_open, tuple(value.attributes), parts) if parts else value
        if type(value) is List and self.parts_left < MAX_PARTS:
            return self._keys((value.kind, *value.stored))
        return self._keys(value) if type(value) is tuple else None

    def _keys(self, values: Collection[Value]) -> tuple[object, ...] | None:
        self.parts_left -= len(values)
        keys = []
        for value in values:
            if self.parts_left < 0 or (key := self.key(value)) is None:
                return None
            keys.append(key)
        return tuple(keys)


def _is_repeatable(result: Value, arguments: Mapping[str, Value], first_owner: str) -> bool:
    """Another call would give other fresh sizes, and its own argument where this gave one back."""
    parts = result if type(result) is tuple else (result,)
    if not all(isinstance(part, _PLAIN) for part in parts):
        return False
    sizes = [size for part in parts for size in _sizes_in(part)]
    gives_back = any(
        part is given for part in parts for given in arguments.values() if type(part) is Array
    )
    is_fresh = any(symbolic.is_newer(size, first_owner) for size in sizes if is_size(size))
    return not (gives_back or is_fresh)


def _sizes_in(value: Value) -> list[object]:
    return [dim.size for dim in value.type.shape] if isinstance(value, Array) else [value]
