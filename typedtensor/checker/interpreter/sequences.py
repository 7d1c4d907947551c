"""Iterates, indexes and unpacks sequences, some of whose items may be a `Many`."""

from __future__ import annotations

from typedtensor._static import Choice, Unknown
from typedtensor.checker.interpreter import annotations, attributes, branching, calls, mappings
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
        if (method := attributes.find(m, value, "__iter__")) is not ABSENT:
            iterator = calls.call(m, method, Call())
            return ANY_ITEMS if isinstance(iterator, Object) else items_of(m, iterator)
        with m.silenced():
            return (Many(get_item(m, value, symbolic.fresh("index"))),)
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
        found = calls.call(m, attributes.load(m, value, "__len__"), Call())
        return SOME_INT if is_anything(found) else found
    if isinstance(value, Array):
        shape = value.library.sizes(m, value)
        return shape[0] if shape and type(shape[0]) is not Many else SOME_INT
    if isinstance(value, str):
        return len(value)
    if is_anything(value):
        return attributes.part_of_unknown(value, "len({})").size or SOME_INT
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
    index = m.value_of(size) if (size := size_in(index)) is not None else None
    if isinstance(index, int):
        items = expanded(items)
        if 0 <= index < _fixed(items) or 0 < -index <= _fixed(items[::-1]):
            return items[index]
        if is_counted(items):
            m.surprises += 1
            return UNKNOWN
        items = items[_fixed(items) :] if index >= 0 else items[: len(items) - _fixed(items[::-1])]
    return one_of_many(m, Many(element_of(m.heap, items)))


def sliced(m: Machine, items: Items, key: slice) -> Items:
    parts = [
        None if p is None else (size_in(p) if size_in(p) is None else m.value_of(size_in(p) or 0))
        for p in (key.start, key.stop, key.step)
    ]
    is_known = all(
        (p is None) == (q is None)
        for p, q in zip(parts, (key.start, key.stop, key.step), strict=True)
    )
    start, stop, step = parts
    items = expanded(items)
    if is_known and step != 0:
        if is_counted(items):
            return items[start:stop:step]
        front, back = _fixed(items), _fixed(items[::-1])
        if step in (None, 1) and all(p is None or -back <= p <= front for p in (start, stop)):
            # A bound from the front and one from the end may cross, in a sequence that is short.
            if not (start is not None and start < 0 and stop is not None and stop > 0):
                return items[start:stop]
        if step == -1 and start is stop is None:
            return items[::-1]
        if step in (None, 1) and all(type(item) is not Many or item.dim for item in items):
            # A shape is taken to have the dims that the code asks for.
            if stop is None and start is not None and start < 0:
                return (
                    (SOME_INT,) * (-start - back) + items[len(items) - back :]
                    if -start < MAX_EXPANDED
                    else ANY_ITEMS
                )
            if not start and stop is not None and 0 < stop < MAX_EXPANDED:
                return items[:front] + (SOME_INT,) * (stop - front)
    return (Many(element_of(m.heap, items)),) if items else ()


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
        return attributes.without_absent(found)
    if is_tuple(value) or isinstance(value, (List, Span)):
        if not isinstance(key, slice):
            return item_at(m, items_of(m, value), key)
        items = sliced(m, items_of(m, value), key)
        return List(m.heap, items) if isinstance(value, List) else items
    if isinstance(value, Object):
        return calls.call(m, attributes.load(m, value, "__getitem__"), Call((key,)))
    if isinstance(value, (str, Text)):
        parts = (key.start, key.stop, key.step) if isinstance(key, slice) else (key,)
        if isinstance(value, str) and all(part is None or type(part) is int for part in parts):
            try:
                return value[key]  # type: ignore[index]
            except (IndexError, TypeError, ValueError):
                pass
        return SOME_TEXT
    if isinstance(value, (Class, Subscripted, Choice, External)):
        return annotations.subscripted(m, value, key)
    m.surprises += 1
    if is_anything(value) and isinstance(key, (int, str)):
        return attributes.load_from_unknown(m, value, f"[{key!r}]")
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
