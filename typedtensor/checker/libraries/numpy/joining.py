"""NumPy's functions that join arrays, and that split one."""

from __future__ import annotations

import functools

from typedtensor._static import Dim
from typedtensor.checker.interpreter import sequences
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import shapes
from typedtensor.checker.libraries.numpy import dtypes, indexing, rules
from typedtensor.checker.libraries.numpy.rules import Function, Undecided
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.values.kinds import (
    Array,
    Items,
    List,
    Many,
    Value,
    elements,
    is_counted,
    is_size,
    is_tuple,
)


def _joined(m: Machine, operation: str, items: Items, dtype: Value, *args: Value) -> Value:
    parts = [part for part in elements(items) if isinstance(part, Array)]
    if not parts:
        raise Undecided
    common = dtypes.promoted(*(part.type.dtype for part in parts))
    return rules.array(m, dtypes.asked(dtype, common), shapes.infer(m, operation, items, *args))


def _concatenate(m: Machine, arrays: Value, /, axis: Value = 0, *, dtype: Value = None) -> Value:
    items = rules.each_converted(m, arrays)
    parts = [part.type for part in elements(items) if isinstance(part, Array)]
    if axis is None and is_counted(items):
        items, axis = tuple(rules.array(m, p.dtype, rules.flat(p.shape)) for p in parts), 0
    elif is_counted(items):
        # The native rule lets an empty vector join anything, as PyTorch does.
        ranks = sorted({len(part.shape) for part in parts if shapes.has_rank(part.shape)})
        rules.require(len(ranks) < 2, f"the arrays' ranks differ: {' and '.join(map(str, ranks))}")
    return _joined(m, "cat", items, dtype, rules.integer(axis))


def _stack(m: Machine, arrays: Value, axis: Value = 0, *, dtype: Value = None) -> Value:
    return _joined(m, "stack", rules.each_converted(m, arrays), dtype, rules.integer(axis))


def _stack_as(operation: str, m: Machine, tup: Value, *, dtype: Value = None) -> Value:
    return _joined(m, operation, rules.each_converted(m, tup), dtype)


def _split(
    is_even: bool, m: Machine, ary: Value, indices_or_sections: Value, axis: Value = 0
) -> Value:
    array, cuts = rules.operand(m, ary), indices_or_sections
    dtype, shape = array.type[3:]
    index = rules.position(shape, axis)
    size, count = shapes.size_of(shape[index]), None
    if is_size(cuts) and is_even:
        size, fits = shapes.exact_quotient(m, size, cuts)
        rules.require(fits, f"axis {axis} of {shapes.text(shape)} has no {cuts} equal sections")
        count = cuts
    elif rules.is_sequence(cuts) and is_counted(bounds := m.items_of(cuts)):
        spans = map(slice, (None, *bounds), (*bounds, None))
        before = (slice(None),) * index if axis == index else (...,)
        after = () if axis == index else (slice(None),) * (len(shape) - 1 - index)
        keys = ((*before, span, *after) for span in spans)
        return List(m.heap, tuple(indexing.get_item(m, array, key) for key in keys))
    else:
        is_few = type(cuts) is int and cuts <= sequences.MAX_EXPANDED
        if is_few and is_tuple(pieces := shapes.apply(m, "tensor_split", array, cuts, axis)):
            made = (rules.array(m, dtype, p.type.shape) for p in pieces if isinstance(p, Array))
            return List(m.heap, tuple(made))
        size, count = None, cuts if is_size(cuts) else None
    piece = rules.array(m, dtype)
    # Pieces may differ, so they share no variable for a size that is not known.
    piece.type = piece.type._replace(shape=rules.spliced(shape, index, (Dim(size),)))
    return List(m.heap, sequences.expanded((Many(piece, count),)))


def _split_along(axis: int, m: Machine, ary: Value, indices_or_sections: Value) -> Value:
    shape = rules.ranked(rules.operand(m, ary).type.shape)
    return _split(True, m, ary, indices_or_sections, 0 if axis == len(shape) == 1 else axis)


def _resized(sign: str, m: Machine, arr: Value, obj: Value, axis: Value, is_one: bool) -> Value:
    """The result of `delete` or `insert`, which change one axis."""
    dtype, shape = rules.converted(m, arr).type[3:]
    shape, index = rules.along(shape, axis)
    is_one = is_one and rules.is_integer(obj)
    size = symbolic.calculate(sign, shapes.size_of(shape[index]), 1 if is_one else None)
    return rules.array(m, dtype, rules.spliced(shape, index, (Dim(size),)))


def _insert(m: Machine, arr: Value, obj: Value, values: Value, axis: Value = None) -> Value:
    return _resized("+", m, arr, obj, axis, not rules.converted(m, values).type.shape)


FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(("concatenate", "concat"), _concatenate),
    "append": lambda m, arr, values, axis=None: _concatenate(m, (arr, values), axis),
    "stack": _stack,
    **{n: functools.partial(_stack_as, n) for n in ("hstack", "vstack", "dstack", "column_stack")},
    "split": functools.partial(_split, True),
    "array_split": functools.partial(_split, False),
    **{f"{letter}split": functools.partial(_split_along, i) for i, letter in enumerate("vhd")},
    "delete": lambda m, arr, obj, axis=None: _resized("-", m, arr, obj, axis, True),
    "insert": _insert,
}
