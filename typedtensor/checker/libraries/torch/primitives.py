"""The rules of `models/torch/primitives.pyi`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from typedtensor._static import UNCHECKED_SHAPE, ArrayType, Dim, Unknown
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import defaults
from typedtensor.checker.libraries.torch import operands
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.values import properties
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.joining import element_of
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Array,
    Call,
    Dict,
    List,
    Many,
    Record,
    Text,
    Value,
    is_anything,
    is_counted,
    is_tuple,
    number_kind,
    options_of,
    size_in,
)
from typedtensor.checker.values.properties import ANY_VALUE, CPU, DENSE, DTYPE, WITHOUT_GRADIENT

if TYPE_CHECKING:
    from typedtensor.checker.libraries.tensors import TensorLibrary

_COLLATED_DTYPES = {bool: "bool", int: "int64", float: "float64"}


def _repeated(library: TensorLibrary, m: Machine, call: Call) -> Value:
    return List(m.heap, (Many(call.argument(0), size_in(call.argument(1))),))


def _any_item(library: TensorLibrary, m: Machine, call: Call) -> Value:
    items = m.items_of(call.argument(0))
    return element_of(m.heap, items) if items else UNKNOWN


def _collated(library: TensorLibrary, m: Machine, call: Call) -> Value:
    count = size_in(call.argument(1))

    def batch(item: Value, depth: int) -> Value:
        if depth > operands.MAX_DEPTH:
            return UNKNOWN
        if isinstance(item, Array):
            own = item.type
            if item.library is not library:
                own = ArrayType(WITHOUT_GRADIENT, DENSE, CPU, own.dtype, own.shape)
            return library.make(m, own._replace(shape=(Dim(count), *own.shape)), "collate", (item,))
        if (kind := number_kind(item)) in _COLLATED_DTYPES:
            # A float that is not a constant may be NumPy's, or be an int.
            dtype = (
                ANY_VALUE
                if isinstance(item, Unknown) and kind is float
                else DTYPE[_COLLATED_DTYPES[kind]]
            )
            declared = ArrayType(WITHOUT_GRADIENT, DENSE, defaults.device(m), dtype, (Dim(count),))
            return library.make(m, declared, "collate")
        if isinstance(item, Dict):
            entries = {key: batch(value, depth + 1) for key, value in item.entries.items()}
            return Dict(m.heap, entries, ABSENT if item.rest is ABSENT else UNKNOWN)
        if isinstance(item, Record):
            return Record.of(item.names, (batch(part, depth + 1) for part in item), item.cls)
        if is_tuple(item) or isinstance(item, List):
            parts = m.items_of(item)
            return (
                List(m.heap, tuple(batch(part, depth + 1) for part in parts))
                if is_counted(parts)
                else UNKNOWN
            )
        if isinstance(item, (str, Text)):
            return List(m.heap, (Many(item, count),))
        return Unknown(reason=item.reason) if isinstance(item, Unknown) else UNKNOWN

    return batch(call.argument(0), 0)


def _retyped(m: Machine, value: Value, change: Callable[[ArrayType], ArrayType]) -> Value:
    def of_leaf(leaf: Value) -> Value:
        if isinstance(leaf, Dict):
            entries = {key: _retyped(m, item, change) for key, item in leaf.entries.items()}
            return Dict(m.heap, entries, leaf.rest)
        return operands.seen_as(m, leaf, change(leaf.type)) if isinstance(leaf, Array) else leaf

    return operands.changed(m, value, of_leaf)


def _with_first_dim_named(library: TensorLibrary, m: Machine, call: Call) -> Value:
    name = call.argument(1)

    def change(own: ArrayType) -> ArrayType:
        if not own.shape or own.shape[0].variadic:
            return own
        first = own.shape[0]._replace(name=name if isinstance(name, str) else None)
        return own._replace(shape=(first, *own.shape[1:]))

    return _retyped(m, call.argument(0), change)


def _scattered(library: TensorLibrary, m: Machine, call: Call) -> Value:
    return _retyped(m, call.argument(0), lambda own: own._replace(device=ANY_VALUE))


def _may_have_gradient(library: TensorLibrary, m: Machine, call: Call) -> Value:
    may_have = m.modes["gradient"] is not False and any(
        is_anything(leaf) or (isinstance(leaf, Array) and leaf.type.gradient != WITHOUT_GRADIENT)
        for leaf in operands.leaves(call.args[1:])
    )

    def change(own: ArrayType) -> ArrayType:
        return own._replace(
            gradient=ANY_VALUE if may_have and own.dtype & properties.INEXACT else WITHOUT_GRADIENT
        )

    return _retyped(m, call.argument(0), change)


def _shaped(library: TensorLibrary, m: Machine, call: Call) -> Value:
    like = call.argument(0)
    shape = tuple(
        (size.dim or UNCHECKED_SHAPE[0]) if type(size) is Many else Dim(size_in(size))
        for size in call.args[1:]
    )
    if sum(dim.variadic for dim in shape) > 1:
        shape = UNCHECKED_SHAPE
    own = like.type if isinstance(like, Array) else ArrayType()
    if m.modes["gradient"] is not True and own.gradient != WITHOUT_GRADIENT:
        own = own._replace(gradient=WITHOUT_GRADIENT if m.modes["gradient"] is False else ANY_VALUE)
    return library.make(m, own._replace(shape=shape), "shaped", (like,))


RULES: dict[str, Callable[[TensorLibrary, Machine, Call], Value]] = {
    "unknown": lambda library, m, call: UNKNOWN,
    "some_size": lambda library, m, call: symbolic.fresh(),
    "is_known": lambda library, m, call: not any(map(is_anything, options_of(call.argument(0)))),
    "surely": lambda library, m, call: call.argument(0) is True,
    "repeated": _repeated,
    "any_item": _any_item,
    "collated": _collated,
    "with_first_dim_named": _with_first_dim_named,
    "scattered": _scattered,
    "may_have_gradient": _may_have_gradient,
    "shaped": _shaped,
}
