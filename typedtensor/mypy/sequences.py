"""Tuples, lists and mappings: iterating, unpacking, indexing and changing them."""

from __future__ import annotations

from mypy.nodes import Context

from typedtensor._hints import symbolic
from typedtensor._hints.symbolic import Size
from typedtensor._static import StaticTensor
from typedtensor.mypy import calls, objects, places, sources, tensors, values
from typedtensor.mypy.frames import Call, Frame
from typedtensor.mypy.values import UNKNOWN, Items, Many, Object, Table, Value

ANY_ITEMS = Items((Many(UNKNOWN),))


def items_of(frame: Frame, value: Value, node: Context) -> Items:
    if isinstance(value, StaticTensor):
        value = tensors.rows(frame, value, node)
    elif isinstance(value, Object):
        instance, value = value, objects.as_items(frame, value, node)
        if value is None and frame.program.member(instance.info, "__iter__"):
            value = calls.call(
                frame, objects.attribute(frame, instance, "__iter__", node), Call(node)
            )
    return value if isinstance(value, Items) else ANY_ITEMS


def length_of(items: Items) -> Size | None:
    length: Size | None = 0
    for item in items.items:
        length = symbolic.calculate("+", length, item.count if isinstance(item, Many) else 1)
    return length


def unpacked(items: Items, count: int, star: int | None = None) -> list[Value]:
    """The values for `count` targets, of which the one at `star` takes the rest."""
    if star is not None:
        after = count - star - 1
        rest = item_of(items, slice(star, -after or None))
        rest = Items(rest.items, mutable=True) if isinstance(rest, Items) else UNKNOWN
        return [
            *(item_of(items, i) for i in range(star)),
            rest,
            *(item_of(items, i) for i in range(-after, 0)),
        ]
    if items.counted:
        return list(items.items) if len(items.items) == count else [UNKNOWN] * count
    front = _leading(items.items)
    return [item_of(items, i if i < front else i - count) for i in range(count)]


def item_of(container: Value, key: Value) -> Value:
    if isinstance(container, Table):
        if isinstance(key, str):
            return container.entries.get(key, container.rest)
        return UNKNOWN if container.entries else container.rest
    if not isinstance(container, Items):
        return UNKNOWN
    items = container.items
    if isinstance(key, slice):
        return _sliced(container, key)
    if type(key) is int and -_leading(items[::-1]) <= key < _leading(items):
        return items[key]
    if values.kind_of(key) is not int or (type(key) is int and container.counted):
        return UNKNOWN
    return values.generalised(values.element_of(container))


def concatenated(left: Items, right: Items) -> Items:
    return values.sequence(left.items + right.items, left.mutable)


def repeated(items: Items, count: Value) -> Items:
    if type(count) is int and count * len(items.items) <= values.MAX_ITEMS:
        return Items(items.items * count, items.mutable)
    length = symbolic.calculate("*", length_of(items), values.size_in(count))
    return Items((Many(values.element_of(items), length),), items.mutable)


def changed(frame: Frame, items: Items, method: str, call: Call) -> Items:
    """A list after a call of one of its methods that change it."""
    first = call.argument(0, "")
    if method == "append":
        return concatenated(items, Items((first,)))
    if method in ("extend", "__iadd__"):
        return concatenated(items, items_of(frame, first, call.node))
    if method == "__setitem__" and type(first) is int and items.counted:
        listed = list(items.items)
        if -len(listed) <= first < len(listed):
            listed[first] = call.args[1]
            return Items(tuple(listed), mutable=True)
    added = call.args[1:] if method in ("insert", "__setitem__", "add_module") else ()
    element = UNKNOWN if isinstance(first, slice) else values.element_of(Items(items.items + added))
    return Items((Many(values.generalised(element)),), mutable=True)


def call_method(frame: Frame, container: Items | Table, method: str, call: Call) -> Value:
    if method in sources.MUTATORS or method in ("__setitem__", "__iadd__", "popleft", "appendleft"):
        after: Value = UNKNOWN
        if isinstance(container, Items) and method != "appendleft":
            after = changed(frame, container, method, call)
        places.forget_aliases(frame, container)
        places.update(frame, call.target, after)
        if method == "pop" and isinstance(container, Items):
            return item_of(container, call.argument(0, "", -1))
        return after if method == "__iadd__" else UNKNOWN
    if isinstance(container, Table) and method in ("values", "items"):
        entry = UNKNOWN if container.entries else container.rest
        return Items((Many(entry if method == "values" else Items((UNKNOWN, entry))),))
    if isinstance(container, Items) and method == "copy":
        return Items(container.items, container.mutable)
    return UNKNOWN


def _leading(items: tuple[Value, ...]) -> int:
    return next((i for i, item in enumerate(items) if isinstance(item, Many)), len(items))


def _sliced(container: Items, part: slice) -> Items:
    items = container.items

    def is_clear(bound: Value) -> bool:
        if bound is None or container.counted:
            return bound is None or type(bound) is int
        return type(bound) is int and -_leading(items[::-1]) <= bound <= _leading(items)

    forward = part.step is None or (container.counted and type(part.step) is int and part.step != 0)
    if forward and is_clear(part.start) and is_clear(part.stop):
        from_end = type(part.start) is int and part.start < 0
        crossed = from_end and type(part.stop) is int and part.stop >= 0
        # `[1:-1]` and `[-2:3]` take a whole run only if the bounds stay on their own sides of it.
        if container.counted or not crossed:
            return Items(items[part], container.mutable)
    return Items((Many(values.generalised(values.element_of(container))),), container.mutable)
