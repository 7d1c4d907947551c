"""Joins two values into one that holds of both, where paths meet."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from typedtensor._static import UNCHECKED_SHAPE, ArrayType, Choice, Dim, Shape, Unknown
from typedtensor.checker.diagnostics import NOWHERE
from typedtensor.checker.sizes.symbolic import Polynomial, Size
from typedtensor.checker.values.heap import ABSENT, Heap
from typedtensor.checker.values.kinds import (
    MAX_ITEMS,
    MAY_BE_ABSENT,
    SOME_BOOL,
    SOME_FLOAT,
    SOME_INT,
    SOME_TEXT,
    UNKNOWN,
    Array,
    Dict,
    External,
    Function,
    Items,
    List,
    Many,
    Object,
    OneOf,
    Provenance,
    Record,
    Text,
    Value,
    elements,
    int_value,
    is_anything,
    is_counted,
    is_size,
    is_tuple,
    may_be_absent,
    number_kind,
    options_of,
)
from typedtensor.checker.values.properties import either

MAX_OPTIONS = 6
MAX_DEPTH = 24
JOINED = "joined"  # the operation of an array that is one of its operands

CommonSize: TypeAlias = Callable[[Size, Size], Size | None]
_SOME: dict[type | None, Unknown] = {bool: SOME_BOOL, int: SOME_INT, float: SOME_FLOAT}


class Joiner:
    """Each method gives back its first operand if that holds of the second, so loops can settle.

    Lists, dicts and objects born at `since` or later can be reached on one path only. Two of them
    are merged into a new one. Older ones keep their identity, in a `OneOf`.
    """

    def __init__(self, heap: Heap, since: int | None = None, common: CommonSize | None = None):
        self.heap, self.since, self.common = heap, since, common
        self.merged: dict[tuple[int, int], Value] = {}
        self.depth = 0

    def join(self, a: Value, b: Value) -> Value:
        if a is b:
            return a
        if self.depth > MAX_DEPTH:
            return UNKNOWN
        if is_anything(a) or is_anything(b):
            return _with_anything(a, b) if is_anything(a) else _with_anything(b, a)
        self.depth += 1
        options = list(before := options_of(a))
        for new in options_of(b):
            for i, old in enumerate(options):
                if (joined := self._alike(old, new)) is not NotImplemented:
                    options[i] = joined
                    break
            else:
                options.append(new)
        self.depth -= 1
        if _same(options, before):
            return a
        if len(options) > MAX_OPTIONS or any(map(is_anything, options)):
            return SOME_TEXT if all(isinstance(o, (str, Text)) for o in options) else UNKNOWN
        return options[0] if len(options) == 1 else OneOf(tuple(options))

    def all(self, values: Iterable[Value]) -> Value:
        listed = list(values)
        return functools.reduce(self.join, listed) if listed else UNKNOWN

    def items(self, a: Items, b: Items) -> Items:
        if len(a) == len(b) and all(
            (type(x) is Many) == (type(y) is Many) for x, y in zip(a, b, strict=True)
        ):
            joined = tuple(map(self._item, a, b))
            return a if _same(joined, a) else joined
        # What both start with stays as it is, since a list usually grows at its end.
        shared = 0
        while (
            shared < min(len(a), len(b)) and a[shared] is b[shared] and type(a[shared]) is not Many
        ):
            shared += 1
        element = self.all(elements(a[shared:] + b[shared:]))
        last = a[-1] if len(a) == shared + 1 else None
        if type(last) is Many and last.element is element and last[1:] == (None, None):
            return a
        return (*a[:shared], Many(element))

    def entries(self, a: Mapping[Any, Value], b: Mapping[Any, Value]) -> Mapping[Any, Value]:
        joined = {key: self.entry(a.get(key, ABSENT), b.get(key, ABSENT)) for key in {**a, **b}}
        return a if len(joined) == len(a) and _same(joined.values(), a.values()) else joined

    def entry(self, a: Value, b: Value) -> Value:
        """Even of a value that is not known, it is worth knowing that it may not be there."""
        joined = self.join(a, b)
        is_optional = is_anything(joined) and (may_be_absent(a) or may_be_absent(b))
        return MAY_BE_ABSENT if is_optional else joined

    def types(self, a: ArrayType, b: ArrayType) -> ArrayType:
        if a == b:
            return a
        shape = a.shape
        if shape != b.shape:
            alike = [dim.variadic for dim in shape] == [dim.variadic for dim in b.shape]
            shape = tuple(map(self._dim, shape, b.shape)) if alike else self._last(shape, b.shape)
        joined = ArrayType(
            either(a.gradient, b.gradient),
            either(a.layout, b.layout),
            either(a.device, b.device),
            either(a.dtype, b.dtype),
            shape,
        )
        return a if joined == a else joined

    def _last(self, a: Shape, b: Shape) -> Shape:
        """Shapes of different ranks may still end alike."""
        last: list[Dim] = []
        for x, y in zip(reversed(a), reversed(b), strict=False):
            if x.variadic or y.variadic:
                break
            last.insert(0, self._dim(x, y))
        while last and last[0].size is None:
            del last[0]
        return (*UNCHECKED_SHAPE, *last)

    def _size(self, a: object, b: object) -> Size | None:
        if a == b:
            return a if is_size(a) else None
        return self.common(a, b) if self.common and is_size(a) and is_size(b) else None

    def _dim(self, a: Dim, b: Dim) -> Dim:
        name = a.name if a.name == b.name else None
        return Dim(self._size(a.size, b.size), name, a.variadic, a.may_be_1 or b.may_be_1)

    def _item(self, a: Value, b: Value) -> Value:
        if type(a) is not Many or type(b) is not Many:
            return self.join(a, b)
        element, length = self.join(a.element, b.element), self._size(a.length, b.length)
        dim = a.dim if a.dim == b.dim else None
        unchanged = element is a.element and length == a.length and dim == a.dim
        return a if unchanged else Many(element, length, dim)

    def _alike(self, a: Value, b: Value) -> Value:
        """The join of two values of one kind, and otherwise NotImplemented."""
        if a is b:
            return a
        if kind := number_kind(a):
            return self._numbers(a, b, kind)
        if is_tuple(a) and is_tuple(b) and getattr(a, "names", ()) == getattr(b, "names", ()):
            # Tuples of different lengths are told apart by the code that takes them.
            if len(a) != len(b) and self.since is None and is_counted(a + b):
                return NotImplemented
            joined = self.items(a, b)
            return (
                Record.of(a.names, joined, a.cls)
                if type(a) is Record and joined is not a
                else joined
            )
        if type(a) is not type(b):
            return NotImplemented
        if isinstance(a, Array) and isinstance(b, Array) and a.library is b.library:
            return self._arrays(a, b)
        if isinstance(a, Choice) and isinstance(b, Choice) and a.role == b.role:
            return a if (bits := either(a.bits, b.bits)) == a.bits else Choice(a.role, bits)
        if isinstance(a, (List, Dict, Object)) and isinstance(b, (List, Dict, Object)):
            newborn = self.since is not None and all(
                self.heap.is_newer(holder, self.since) for holder in (a, b)
            )
            return self._holders(a, b) if newborn else NotImplemented
        if isinstance(a, Function) and isinstance(b, Function):
            return a if a.node is b.node and self.since is not None else NotImplemented
        return a if isinstance(a, (str, bytes, slice, tuple)) and a == b else NotImplemented

    def _numbers(self, a: Value, b: Value, kind: type) -> Value:
        if number_kind(b) is not kind:
            return NotImplemented
        if a == b or (isinstance(a, Unknown) and a.size is None):
            return a
        if is_size(a) and is_size(b):
            return int_value(self._size(a, b))
        same = isinstance(a, Unknown) and isinstance(b, Unknown) and a.size is b.size
        return a if same else _SOME.get(kind) or Unknown(kind)

    def _arrays(self, a: Array, b: Array) -> Array:
        joined = self.types(a.type, b.type)
        if joined is a.type and (self.since is not None or (a.step and a.step.operation == JOINED)):
            return a
        return Array(self.heap, a.library, joined, Provenance(JOINED, NOWHERE, (a, b)))

    def _holders(self, a: List | Dict | Object, b: List | Dict | Object) -> Value:
        if (key := (id(a), id(b))) in self.merged:
            return self.merged[key]
        self.merged[key] = a  # for a structure that holds itself
        merged: Value = NotImplemented
        if isinstance(a, List) and isinstance(b, List) and a.kind == b.kind:
            items = self.items(a.items, b.items)
            merged = a if items is a.items else List(self.heap, items, a.kind)
        elif isinstance(a, Dict) and isinstance(b, Dict):
            entries, rest = self.entries(a.entries, b.entries), self.rest(a.rest, b.rest)
            merged = (
                a if entries is a.entries and rest is a.rest else Dict(self.heap, entries, rest)
            )
        elif isinstance(a, Object) and isinstance(b, Object) and a.cls is b.cls:
            attributes = self.entries(a.attributes, b.attributes)
            merged = a
            if attributes is not a.attributes or b.is_open > a.is_open:
                merged = Object(self.heap, a.cls, a.owner)
                merged.attributes.update(attributes)
                merged.is_open = a.is_open or b.is_open
        self.merged[key] = merged
        return merged

    def rest(self, a: Value, b: Value) -> Value:
        """Joins what two dicts hold under their unknown keys."""
        return b if a is ABSENT else a if b is ABSENT else self.join(a, b)


def _with_anything(anything: Value, other: Value) -> Value:
    assert isinstance(anything, Unknown)
    if isinstance(anything, Text):
        return anything if isinstance(other, (str, Text)) else UNKNOWN
    if isinstance(anything, External):
        same = isinstance(other, External) and other.name == anything.name
        return anything if same else UNKNOWN
    if anything.size is None or (isinstance(other, Unknown) and other.size is anything.size):
        return anything
    return anything if type(other) is Polynomial and other is anything.size else UNKNOWN


def _same(a: Iterable[Value], b: Iterable[Value]) -> bool:
    first, second = list(a), list(b)
    return len(first) == len(second) and all(x is y for x, y in zip(first, second, strict=True))


def join_all(heap: Heap, values: Iterable[Value]) -> Value:
    return Joiner(heap).all(values)


def element_of(heap: Heap, items: Items) -> Value:
    """What holds of any one of the items."""
    options = elements(items)
    if len(options) > MAX_OPTIONS:
        # Many layers that are built alike are worth more as one summary than as no value at all.
        summary = Joiner(heap, since=0).all(options)
        if isinstance(summary, Object):
            copy = Object(heap, summary.cls, summary.owner)
            copy.attributes.update(summary.attributes)
            copy.is_open, copy.is_summary = summary.is_open, True
            return copy
        return summary
    return join_all(heap, options)


def bounded(heap: Heap, items: Items) -> Items:
    if len(items) <= MAX_ITEMS:
        return items
    return (Many(element_of(heap, items), len(items) if is_counted(items) else None),)
