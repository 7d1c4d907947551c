"""Lists, tuples and sets."""

from __future__ import annotations

from collections.abc import Callable

from typedtensor.checker.interpreter import class_facts, conditions, operators, sequences
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries.python import tables
from typedtensor.checker.source.annotations import SequenceOf
from typedtensor.checker.values.joining import Joiner, bounded, element_of
from typedtensor.checker.values.kinds import (
    SOME_INT,
    UNKNOWN,
    Call,
    Items,
    List,
    Many,
    Rule,
    Value,
    is_counted,
    is_tuple,
    size_in,
)

Method = Callable[[Machine, List, Call], Value]


def _on_list(method: Method) -> Rule:
    def rule(m: Machine, call: Call) -> Value:
        receiver = call.args[0] if call.args else UNKNOWN
        receiver = (
            List(m.heap, receiver)
            if is_tuple(receiver)
            else class_facts.content_of(receiver) or receiver
        )
        return (
            method(m, receiver, call._replace(args=call.args[1:]))
            if isinstance(receiver, List)
            else UNKNOWN
        )

    return rule


def _replace(m: Machine, sequence: List, items: Items) -> None:
    m.heap.set(sequence, "stored", bounded(m.heap, items))


def _shuffled(m: Machine, items: Items, keeps_length: bool = False) -> Items:
    """The same items, in an order that is not known."""
    return (
        (Many(element_of(m.heap, items), sequences.length_of(items) if keeps_length else None),)
        if items
        else ()
    )


def _position(m: Machine, items: Items, index: Value) -> int | None:
    """Where in `items` an index points, if that is known."""
    size = size_in(index)
    at = None if size is None else m.value_of(size)
    if at is None or not -len(items) <= at < len(items):
        return None
    return at % len(items) if is_counted(items[: at + 1] if at >= 0 else items[at:]) else None


def _append(m: Machine, sequence: List, call: Call) -> Value:
    sequences.extend(m, sequence, (call.argument(0),))
    return None


def _extend(m: Machine, sequence: List, call: Call) -> Value:
    sequences.extend(m, sequence, m.items_of(call.argument(0, "", ())))
    return None


def _iadd(m: Machine, sequence: List, call: Call) -> Value:
    _extend(m, sequence, call)
    return sequence


def _insert(m: Machine, sequence: List, call: Call) -> Value:
    items, index, value = sequence.items, call.argument(0), call.argument(1)
    at = (
        0
        if index == 0
        else len(items)
        if index == len(items) and is_counted(items)
        else _position(m, items, index)
    )
    _replace(
        m,
        sequence,
        _shuffled(m, (*items, value), True) if at is None else (*items[:at], value, *items[at:]),
    )
    return None


def _pop(m: Machine, sequence: List, call: Call) -> Value:
    items, index = sequences.expanded(sequence.items), call.argument(0, "", -1)
    if (
        isinstance(index, slice)
        and is_counted(items)
        and all(p is None or type(p) is int for p in (index.start, index.stop))
        and index.step is None
    ):
        _replace(
            m,
            sequence,
            tuple(item for i, item in enumerate(items) if i not in range(len(items))[index]),
        )
        return None
    at = _position(m, items, index)
    _replace(m, sequence, _shuffled(m, items) if at is None else items[:at] + items[at + 1 :])
    return sequences.item_at(m, items, index)


def _set_item(m: Machine, sequence: List, call: Call) -> Value:
    items, key, value = sequences.expanded(sequence.items), call.argument(0), call.argument(1)
    if isinstance(key, slice):
        new, changed = m.items_of(value), list(items)
        if (
            is_counted(items + new)
            and key.step is None
            and all(p is None or type(p) is int for p in (key.start, key.stop))
        ):
            changed[key] = new
        else:
            changed = list(_shuffled(m, items + new))
    elif (at := _position(m, items, key)) is not None:
        changed = [*items[:at], value, *items[at + 1 :]]
    else:
        join = Joiner(m.heap).join
        changed = [
            Many(join(i.element, value), i.length) if type(i) is Many else join(i, value)
            for i in items
        ]
    _replace(m, sequence, tuple(changed))
    return None


def _index(m: Machine, sequence: List, call: Call) -> Value:
    for position, item in enumerate(sequence.items):
        is_equal = (
            None
            if type(item) is Many or len(call.args) > 1
            else conditions.equal(m, item, call.argument(0))
        )
        if is_equal is not False:
            return position if is_equal else SOME_INT
    return SOME_INT


def _count(m: Machine, sequence: List, call: Call) -> Value:
    answers = [
        None if type(i) is Many else conditions.equal(m, i, call.argument(0))
        for i in sequence.items
    ]
    return SOME_INT if None in answers else answers.count(True)


def _changing(change: Callable[[Machine, Items, Call], Items]) -> Method:
    def method(m: Machine, sequence: List, call: Call) -> Value:
        _replace(m, sequence, change(m, sequence.items, call))
        return None

    return method


def _removed(m: Machine, items: Items, call: Call) -> Items:
    at = _index(m, List(m.heap, items), call)
    return items[:at] + items[at + 1 :] if type(at) is int else _shuffled(m, items)


def _numel(m: Machine, sizes: List, call: Call) -> Value:
    """`torch.Size` has this method, and a shape is a plain tuple here."""
    product: Value = 1
    for size in sizes.items:
        product = operators.binary(m, "*", product, SOME_INT if type(size) is Many else size)
    return product


def _new_list(m: Machine, call: Call) -> Value:
    return tables.new_container(m, call, List(m.heap, ()))


def _added(m: Machine, items: Items, call: Call) -> Items:
    return sequences.as_set(m, (*items, call.argument(0))).stored


def _united(m: Machine, items: Items, call: Call) -> Items:
    return sequences.as_set(
        m, items + tuple(i for other in call.args for i in m.items_of(other))
    ).stored


def _given(m: Machine, call: Call) -> Items:
    return m.items_of(call.args[0]) if call.args else ()


_READING: dict[str, Method] = {
    "__len__": lambda m, sequence, call: sequences.length(m, sequence),
    "__iter__": lambda m, sequence, call: List(m.heap, sequence.items, "iterator"),
    "__getitem__": lambda m, sequence, call: sequences.get_item(m, sequence, call.argument(0)),
    "__contains__": lambda m, sequence, call: tables.answer(
        conditions.contains(m, sequence, call.argument(0))
    ),
    "index": _index,
    "count": _count,
}
_WRITING: dict[str, Method] = {
    "__init__": _extend,
    "append": _append,
    "extend": _extend,
    "__iadd__": _iadd,
    "insert": _insert,
    "pop": _pop,
    "__delitem__": _pop,
    "__setitem__": _set_item,
    "copy": lambda m, sequence, call: List(m.heap, sequence.items, sequence.kind),
    "clear": _changing(lambda m, items, call: ()),
    "reverse": _changing(lambda m, items, call: items[::-1]),
    "sort": _changing(lambda m, items, call: _shuffled(m, items, True)),
    "remove": _changing(_removed),
}
_OF_SETS: dict[str, Method] = {
    **{name: _WRITING[name] for name in ("copy", "clear")},
    "add": _changing(_added),
    "update": _changing(_united),
    "union": lambda m, sequence, call: List(m.heap, _united(m, sequence.items, call), "set"),
    **dict.fromkeys(
        ("remove", "discard", "difference_update", "intersection_update"),
        _changing(lambda m, items, call: _shuffled(m, items)),
    ),
    "pop": lambda m, sequence, call: _pop(m, sequence, Call((UNKNOWN,))),
}


def _methods(*parts: dict[str, Method]) -> dict[str, Rule]:
    return {name: _on_list(method) for part in parts for name, method in part.items()}


NAMES = tables.by_name(
    tables.library_class(
        "builtins.list",
        lambda m, call: List(m.heap, _given(m, call)),
        {**_methods(_READING, _WRITING), "__new__": _new_list},
        SequenceOf(None, "list"),
    ),
    tables.library_class(
        "builtins.tuple",
        lambda m, call: tuple(_given(m, call)),
        _methods(_READING, {"numel": _numel}),
        SequenceOf(None, "tuple"),
    ),
    tables.library_class(
        "builtins.set",
        lambda m, call: sequences.as_set(m, _given(m, call)),
        _methods(_READING, _OF_SETS),
    ),
    tables.library_class(
        "builtins.iterator", methods=_methods({"__iter__": lambda m, sequence, call: sequence})
    ),
)
