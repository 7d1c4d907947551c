"""Copies of values, as `copy.copy` and `copy.deepcopy` make them."""

from __future__ import annotations

from typedtensor.checker.diagnostics import Place
from typedtensor.checker.values.heap import Heap
from typedtensor.checker.values.kinds import (
    CONTENT,
    Array,
    Dict,
    List,
    Many,
    Object,
    OneOf,
    Partial,
    Record,
    Value,
    is_enum_member,
)

_HOLDERS = (Array, Object, List, Dict)
_HAVE_PARTS = frozenset((*_HOLDERS, tuple, Record, Many, OneOf, Partial))


def shallow(heap: Heap, value: Value) -> Value:
    if not isinstance(value, _HOLDERS) or is_enum_member(value):
        return value
    made = object.__new__(type(value))
    vars(made).update(vars(value), heap=heap, born=heap.clock)
    if isinstance(made, Dict):
        made.view_of = None
    if isinstance(made, Object):
        made.attributes = dict(made.attributes)
        if CONTENT in made.attributes:
            made.attributes[CONTENT] = shallow(heap, made.attributes[CONTENT])
    return made


class Copier:
    """Makes deep copies. With a `place`, each array is as if it had been made there."""

    def __init__(self, heap: Heap, place: Place | None = None) -> None:
        self.heap, self.place = heap, place
        self.copies: dict[int, Value] = {}

    def copy(self, value: Value) -> Value:
        if type(value) not in _HAVE_PARTS or is_enum_member(value):
            return value
        if id(value) not in self.copies:
            self.copies[id(value)] = made = shallow(self.heap, value)
            self.copies[id(value)] = self._filled(made, value)
        return self.copies[id(value)]

    def _filled(self, made: Value, value: Value) -> Value:
        if isinstance(made, Object) and isinstance(value, Object):
            made.attributes = {name: self.copy(part) for name, part in value.attributes.items()}
        elif isinstance(made, Array):
            if self.place and made.step:
                made.step = made.step._replace(place=self.place, operands=())
        elif isinstance(made, List):
            made.stored = tuple(map(self.copy, made.items))
        elif isinstance(made, Dict):
            made.entries = {key: self.copy(part) for key, part in made.entries.items()}
        elif type(made) is Many:
            return made._replace(element=self.copy(made.element))
        elif type(made) is OneOf:
            return OneOf(tuple(map(self.copy, made.options)))
        elif type(made) is Partial:
            return made._replace(args=tuple(map(self.copy, made.args)))
        elif type(made) is Record:
            return Record.of(made.names, map(self.copy, made), made.cls)
        elif type(made) is tuple:
            return tuple(map(self.copy, made))
        return made
