"""Finds the tensors in a call, and changes the types that a rule sees them with."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from typedtensor._static import ArrayType, Bits
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.values.kinds import Array, Call, List, Many, OneOf, Record, Value, is_tuple
from typedtensor.checker.values.properties import DENSE, WITHOUT_GRADIENT

MAX_DEPTH = 4  # of the lists in an argument
Change = Callable[[Value], Value]
# A number, once it has been made a tensor.
NUMBER = ArrayType(WITHOUT_GRADIENT, DENSE, shape=())


def leaves(values: Iterable[Value], depth: int = 0) -> list[Value]:
    """With each sequence and each choice opened."""
    found: list[Value] = []
    for value in values:
        if (
            isinstance(value, (tuple, List))
            and depth < MAX_DEPTH
            and (inner := _parts(value)) is not None
        ):
            found += leaves(inner, depth + 1)
        else:
            found.append(value)
    return found


def tensors_in(call: Call) -> list[Array]:
    return [x for x in leaves((*call.args, *call.keywords.values())) if isinstance(x, Array)]


def changed(m: Machine, value: Value, change: Change, depth: int = 0) -> Value:
    """A copy with each leaf changed."""
    if (inner := _parts(value)) is None or depth == MAX_DEPTH:
        return change(value)
    items = tuple(changed(m, item, change, depth + 1) for item in inner)
    if type(value) is Many:
        return value._replace(element=items[0])
    if isinstance(value, List):
        return List(m.heap, items, value.kind)
    if type(value) is Record:
        return Record.of(value.names, items, value.cls)
    return OneOf(items) if type(value) is OneOf else items


def with_tensors(m: Machine, call: Call, change: Callable[[Array], Value]) -> Call:
    def of_leaf(leaf: Value) -> Value:
        return change(leaf) if isinstance(leaf, Array) else leaf

    return with_leaves(m, call, of_leaf)


def with_leaves(m: Machine, call: Call, change: Change) -> Call:
    args = tuple(changed(m, value, change) for value in call.args)
    keywords = {name: changed(m, value, change) for name, value in call.keywords.items()}
    return Call(args, keywords, call.more_keywords)


def with_argument(call: Call, position: int, name: str, value: Value) -> Call:
    if position < len(call.args):
        return call._replace(args=(*call.args[:position], value, *call.args[position + 1 :]))
    return call._replace(keywords={**call.keywords, name: value})


def seen_as(m: Machine, array: Array, type: ArrayType) -> Array:
    """It keeps the array's history, which messages and the outer-product rule read."""
    return array if type == array.type else Array(m.heap, array.library, type, array.step)


def cast(m: Machine, array: Array, dtype: Bits) -> Array:
    return seen_as(m, array, array.type._replace(dtype=dtype))


def _parts(value: Value) -> tuple[Value, ...] | None:
    if is_tuple(value):
        return value
    if isinstance(value, List):
        return value.items
    if type(value) is Many:
        return (value.element,)
    return value.options if type(value) is OneOf else None
