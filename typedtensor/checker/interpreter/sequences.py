"""Iterates, indexes and unpacks sequences, some of whose items may be a `Many`."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from typedtensor._static import Choice, Unknown
from typedtensor.checker.interpreter import (
    branching,
    mappings,
    signatures,
    unknowns,
)
from typedtensor.checker.interpreter.machine import Machine, Raised
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Size
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.joining import Joiner, bounded, element_of
from typedtensor.checker.values.kinds import (
    MAX_ITEMS,
    SOME_INT,
    SOME_TEXT,
    UNKNOWN,
    Array,
    Call,
    Class,
    Dict,
    External,
    Items,
    List,
    Many,
    Object,
    OneOf,
    Span,
    Subscripted,
    Text,
    TypeVariable,
    Value,
    if_present,
    is_anything,
    is_counted,
    is_tuple,
    options_of,
    size_in,
)

MAX_EXPANDED = 64
ANY_ITEMS: Items = (Many(UNKNOWN),)


def items_of(m: Machine, value: Value) -> Items:
    """What iterating over a value gives."""
    if is_tuple(value):
        return value
    if isinstance(value, List):
        return value.items
    if isinstance(value, Span):
        return _span_items(value)
    if isinstance(value, Dict):
        return mappings.keys_of(value)
    if isinstance(value, Array):
        return value.library.rows(m, value)
    if isinstance(value, str):
        return bounded(m.heap, tuple(value))
    if isinstance(value, Object):
        if (method := m.find(value, "__iter__")) is not ABSENT:
            iterator = m.call(method, Call())
            return ANY_ITEMS if isinstance(iterator, Object) else items_of(m, iterator)
        with m.silenced():
            return (Many(get_item(m, value, symbolic.fresh("index"))),)
    if type(value) is Class:
        members: Items = value.traits.get("members", ANY_ITEMS)
        return members
    if type(value) is TypeVariable:
        return (value,)
    if type(value) is OneOf:
        joiner, options = Joiner(m.heap), [items_of(m, o) for o in options_of(if_present(value))]
        for other in options[1:]:
            options[0] = joiner.items(options[0], other)
        return options[0]
    return (Many(Unknown(reason=value.reason)),) if isinstance(value, Unknown) else ANY_ITEMS


def length_of(items: Items) -> Size | None:
    total: Size | None = 0
    for item in items:
        total = symbolic.calculate("+", total, item.length if type(item) is Many else 1)
    return total


def length(m: Machine, value: Value) -> Value:
    """`len(value)`."""
    if isinstance(value, Object):
        found = m.call(m.load(value, "__len__"), Call())
        return SOME_INT if is_anything(found) else found
    if isinstance(value, Array):
        shape = value.library.sizes(m, value)
        return shape[0] if shape and type(shape[0]) is not Many else SOME_INT
    if isinstance(value, str):
        return len(value)
    if is_anything(value):
        return unknowns.part_of_unknown(value, "len({})").size or SOME_INT
    size = length_of(items_of(m, value))
    return SOME_INT if size is None else size


def expanded(items: Items) -> Items:
    """With each `Many` of a small, known length written out."""
    if is_counted(items):
        return items
    written: list[Value] = []
    for item in items:
        if type(item) is Many and type(item.length) is int and item.length <= MAX_EXPANDED:
            written += [item.element] * item.length
        else:
            written.append(item)
    return tuple(written)


def one_of_many(m: Machine, many: Many) -> Value:
    """One item. What is later learned of its sizes must not reach the others."""
    element = many.element
    if isinstance(element, Array) and any(dim.size is None for dim in element.type.shape):
        return Array(m.heap, element.library, element.type, element.step)
    return element


def extend(m: Machine, sequence: List, items: Items) -> None:
    m.heap.set(sequence, "stored", bounded(m.heap, sequence.stored + items))


def as_set(m: Machine, items: Items) -> List:
    if all(map(mappings.is_key, items)):
        return List(m.heap, tuple(dict.fromkeys(items)), "set")
    return List(m.heap, (Many(element_of(m.heap, items)),), "set")


def unpacked(m: Machine, items: Items, count: int, star: int | None) -> list[Value]:
    """The values of `count` targets. The starred one, if any, gets a tuple."""
    items = expanded(items)
    if is_counted(items) and (len(items) != count if star is None else len(items) < count - 1):
        return [ANY_ITEMS if i == star else UNKNOWN for i in range(count)]
    if star is None:
        front = _fixed(items)
        return [item_at(m, items, i if i < front else i - count) for i in range(count)]
    after = count - star - 1
    return [
        *(item_at(m, items, i) for i in range(star)),
        sliced(m, items, slice(star, -after or None)),
        *(item_at(m, items, i) for i in range(-after, 0)),
    ]


def item_at(m: Machine, items: Items, index: Value) -> Value:
    index = _constant(m, index)
    if index is not None:
        items = expanded(items)
        if 0 <= index < _fixed(items) or 0 < -index <= _fixed(items[::-1]):
            return items[index]
        if is_counted(items):
            m.surprises += 1
            return UNKNOWN
        items = items[_fixed(items) :] if index >= 0 else items[: len(items) - _fixed(items[::-1])]
    return one_of_many(m, Many(element_of(m.heap, items)))


def sliced(m: Machine, items: Items, key: slice) -> Items:
    given = key.start, key.stop, key.step
    start, stop, step = known = [_constant(m, part) for part in given]
    items = expanded(items)
    if step != 0 and all((a is None) == (b is None) for a, b in zip(known, given, strict=True)):
        if is_counted(items) or (step == -1 and start is stop is None):
            return items[start:stop:step]
        if step in (None, 1) and (part := _around_many(items, start, stop)) is not None:
            return part
    return (Many(element_of(m.heap, items)),) if items else ()


def _constant(m: Machine, value: Value) -> int | None:
    size = size_in(value)
    return None if size is None else m.value_of(size)


def _around_many(items: Items, start: int | None, stop: int | None) -> Items | None:
    """A slice of a sequence whose length is not known, if its items are."""
    front, back = _fixed(items), _fixed(items[::-1])
    # A start from the end and a stop from the front may cross, in a sequence that is short.
    may_cross = (start or 0) < 0 < (stop or 0)
    if not may_cross and all(-back <= (bound or 0) <= front for bound in (start, stop)):
        return items[start:stop]
    # A shape is taken to have the dims that the code asks for.
    if all(type(item) is not Many or item.dim for item in items):
        if stop is None and start is not None and -MAX_EXPANDED < start < 0:
            return (SOME_INT,) * (-start - back) + items[len(items) - back :]
        if not start and stop is not None and 0 < stop < MAX_EXPANDED:
            return items[:front] + (SOME_INT,) * (stop - front)
    return None


def get_item(m: Machine, value: Value, key: Value) -> Value:
    if isinstance(value, Array):
        return value.library.call_method(m, value, "__getitem__", Call((key,)))
    if type(value) is OneOf:
        return branching.distribute(m, value, lambda option: get_item(m, option, key))
    if isinstance(value, Dict):
        found = mappings.lookup(m, value, key)
        if found is ABSENT:
            raise Raised("KeyError")
        m.surprises += mappings.has(value, key) is None
        return unknowns.without_absent(found)
    if is_tuple(value) or isinstance(value, (List, Span)):
        if not isinstance(key, slice):
            return item_at(m, items_of(m, value), key)
        items = sliced(m, items_of(m, value), key)
        return List(m.heap, items) if isinstance(value, List) else items
    if isinstance(value, Object):
        return m.call(m.load(value, "__getitem__"), Call((key,)))
    if isinstance(value, (str, Text)):
        parts = (key.start, key.stop, key.step) if isinstance(key, slice) else (key,)
        if isinstance(value, str) and all(part is None or type(part) is int for part in parts):
            try:
                return value[key]  # type: ignore[index]
            except (IndexError, TypeError, ValueError):
                pass
        return SOME_TEXT
    if type(value) is Class and "__members__" in value.attributes:
        return get_item(m, value.attributes["__members__"], key)
    if isinstance(value, (Class, Subscripted, Choice, External)):
        return signatures.subscripted(m, value, key)
    m.surprises += 1
    if is_anything(value) and isinstance(key, (int, str)):
        return unknowns.load_from_unknown(m, value, f"[{key!r}]")
    return Unknown(reason=value.reason) if isinstance(value, Unknown) else UNKNOWN


def _fixed(items: Items) -> int:
    """How many items come before the first `Many`."""
    return next((i for i, item in enumerate(items) if type(item) is Many), len(items))


def _span_items(span: Span) -> Items:
    start, stop, step = (size_in(part) for part in span)
    if type(start) is int and type(stop) is int and type(step) is int and step:
        count = max(0, -((start - stop) // step))
        return tuple(range(start, stop, step)) if count <= MAX_ITEMS else (Many(SOME_INT, count),)
    length = None
    if type(step) is int and step:
        distance = symbolic.calculate("-", *((stop, start) if step > 0 else (start, stop)))
        length = symbolic.calculate(
            "//", symbolic.calculate("+", distance, abs(step) - 1), abs(step)
        )
    return (Many(SOME_INT, length),)


def evaluate_all(m: Machine, nodes: Iterable[ast.expr]) -> Items:
    """The items of a display or of a call, with each `*iterable` spread out."""
    items: list[Value] = []
    for node in nodes:
        if type(node) is ast.Starred:
            items += expanded(m.items_of(m.evaluate(node.value)))
        else:
            items.append(m.evaluate(node))
    return bounded(m.heap, tuple(items))
