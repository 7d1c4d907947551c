"""Subscripts of NumPy's arrays, and `take`."""

from __future__ import annotations

from typedtensor._static import UNCHECKED_SHAPE, Dim, Shape
from typedtensor.checker.diagnostics import DTYPE, Mistake
from typedtensor.checker.interpreter import sequences
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import shapes
from typedtensor.checker.libraries.numpy import dtypes, rules
from typedtensor.checker.libraries.numpy.rules import Function, Undecided
from typedtensor.checker.values import notation
from typedtensor.checker.values.kinds import (
    SOME_INT,
    Array,
    Items,
    Value,
    is_tuple,
    number_kind,
)


def _part(m: Machine, part: Value) -> Value:
    """One part of a subscript, as the native rule takes it."""
    if part is None or part is ... or isinstance(part, slice) or number_kind(part) is int:
        return part
    if not isinstance(part, Array) and not rules.is_sequence(part):
        raise Undecided
    index = rules.converted(m, part)
    dtype, shape = index.type[3:]
    if isinstance(part, Array) and dtypes.must_be(dtype, "fc"):
        found = notation.property_text("dtype", dtype)
        raise Mistake(DTYPE, f"an index must hold integers or bools, not {found}")
    if dtypes.must_be(dtype, "iu"):
        return shapes.operand(m, shape, index.step, "int64") if shape else SOME_INT
    if not dtypes.must_be(dtype, "b") or not shape:
        raise Undecided
    return shapes.operand(m, shape, index.step, "bool")


def _selected(m: Machine, array: Array, key: Value) -> Shape:
    parts: Items = tuple(
        _part(m, part) for part in sequences.expanded(key if is_tuple(key) else (key,))
    )
    shape = shapes.infer(m, "Tensor.__getitem__", array, parts)
    indices = [part for part in parts if isinstance(part, Array)]
    places = [i for i, part in enumerate(parts) if isinstance(part, Array) or number_kind(part)]
    if not indices or places[-1] - places[0] < len(places):
        return shape
    # Beside an array, NumPy takes an int for an array too. Once a slice, None or `...` comes
    # between two of them, their dims go first.
    if not all(shapes.has_rank(o.type.shape) for o in (array, *indices, shapes.operand(m, shape))):
        return UNCHECKED_SHAPE
    one = shapes.operand(m, (Dim(1),), dtype="int64")
    leading = shapes.operand(m, (Dim(1), Dim(1), *array.type.shape))
    parts = tuple(one if number_kind(part) else part for part in parts)
    shape = shapes.infer(m, "Tensor.__getitem__", leading, (one, slice(None), *parts))
    rank = max(1 if index.type.dtype == dtypes.BOOL else len(index.type.shape) for index in indices)
    return rules.spliced(rules.ranked(shape), rank, ())


def get_item(m: Machine, array: Array, key: Value) -> Value:
    return rules.array_or_scalar(m, array.type.dtype, _selected(m, array, key))


def set_item(m: Machine, array: Array, key: Value, value: Value) -> Value:
    target = _selected(m, array, key)
    # An array of records or of objects may hold a whole sequence in one element.
    is_whole = isinstance(value, Array) and not rules.may_be_0d(target)
    if is_whole or dtypes.is_numeric(array.type.dtype):
        shapes.apply(
            m, "Tensor.__setitem__", shapes.operand(m, target), ..., rules.operand(m, value)
        )
    return None


def _take(m: Machine, a: Value, indices: Value, axis: Value = None) -> Value:
    dtype, shape = rules.operand(m, a).type[3:]
    shape, index = rules.along(shape, axis)
    picked = rules.converted(m, indices).type.shape
    return rules.array_or_scalar(
        m, dtype, shapes.chained(shape[:index], picked, shape[index + 1 :])
    )


def _take_along_axis(m: Machine, arr: Value, indices: Value, axis: Value = -1) -> Value:
    dtype, shape = rules.operand(m, arr).type[3:]
    shape, index = rules.along(rules.ranked(shape), axis)
    picked = rules.operand(m, indices).type.shape
    rules.require_rank(picked, len(shape), len(shape))
    rest = rules.spliced(shape, index, (Dim(1),))
    return rules.array(
        m, dtype, rules.broadcast(m, *(shapes.operand(m, s) for s in (rest, picked)))
    )


FUNCTIONS: dict[str, Function] = {"take": _take, "take_along_axis": _take_along_axis}
