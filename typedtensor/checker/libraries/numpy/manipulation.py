"""NumPy's functions that reshape, reorder, repeat and pad one array."""

from __future__ import annotations

import functools

from typedtensor._static import UNCHECKED_SHAPE, Dim
from typedtensor.checker.diagnostics import MISSING_TRANSPOSE, Mistake
from typedtensor.checker.interpreter import sequences
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import arrays, shapes
from typedtensor.checker.libraries.numpy import rules
from typedtensor.checker.libraries.numpy.rules import Function, Undecided
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Size
from typedtensor.checker.values.kinds import (
    Array,
    Items,
    Provenance,
    Value,
    int_value,
    is_counted,
    is_size,
    number_kind,
)


def _native(m: Machine, operation: str, a: Value, *args: Value) -> Array:
    array = rules.operand(m, a)
    return rules.array(m, array.type.dtype, shapes.infer(m, operation, array, *args))


def _reshape(m: Machine, a: Value, /, shape: Value, order: Value = "C") -> Value:
    array, wanted = rules.operand(m, a), rules.shape_argument(m, shape)
    # Any negative size stands for what is left.
    wanted = tuple(Dim(-1) if type(d.size) is int and d.size < 0 else d for d in wanted)
    try:
        made = _native(m, "reshape", array, shapes.as_sizes(wanted))
    except Mistake as mistake:
        if order == "C" or mistake.code != MISSING_TRANSPOSE:
            raise
        raise Undecided from None
    if wanted.count(Dim(1)) == len(wanted) - 1 > 0:
        # `reshape(-1, 1)` is NumPy's usual way to add an axis on purpose.
        made.step = Provenance("expand_dims", m.place, (array,))
    return made


def _ravel(m: Machine, a: Value, order: Value = "C") -> Value:
    dtype, shape = rules.converted(m, a).type[3:]
    return rules.array(m, dtype, rules.flat(shape))


def _transpose(m: Machine, a: Value, axes: Value = None) -> Value:
    dtype, shape = rules.operand(m, a).type[3:]
    if axes is None:
        # The dims within `*batch` are reversed too, so it is no longer the same.
        return rules.array(
            m, dtype, tuple(UNCHECKED_SHAPE[0] if d.variadic else d for d in shape[::-1])
        )
    return _native(m, "permute", a, rules.integers(m, axes))


def _moveaxis(m: Machine, a: Value, source: Value, destination: Value) -> Value:
    return _native(m, "movedim", a, rules.integers(m, source), rules.integers(m, destination))


def _swapaxes(m: Machine, a: Value, axis1: Value, axis2: Value) -> Value:
    return _native(m, "transpose", a, rules.integer(axis1), rules.integer(axis2))


def _expand_dims(m: Machine, a: Value, axis: Value) -> Value:
    array, axes = rules.converted(m, a), rules.integers(m, axis)
    if len(axes) > 1:
        final = rules.ranked(array.type.shape) + (Dim(1),) * len(axes)
        axes = tuple(sorted(rules.position(final, index) for index in axes))
        rules.require(len(set(axes)) == len(axes), "an axis is given twice")
    for index in axes:
        array = _native(m, "unsqueeze", array, index)
    return array


def _squeeze(m: Machine, a: Value, axis: Value = None) -> Value:
    array = rules.operand(m, a)
    dtype, shape = array.type[3:]
    if axis is None or not shape:
        return _native(m, "squeeze", array)
    dropped = [rules.position(shape, index) for index in rules.integers(m, axis)]
    for dim in (shape[index] for index in dropped):
        is_longer = type(dim.size) is int and dim.size != 1 and not dim.may_be_1
        rules.require(not is_longer, f"cannot drop a size of {dim.size} from {shapes.text(shape)}")
    return rules.array(m, dtype, tuple(dim for i, dim in enumerate(shape) if i not in dropped))


def _at_least(operation: str, m: Machine, *values: Value) -> Value:
    if not is_counted(values):
        raise Undecided
    made = tuple(_native(m, operation, rules.converted(m, value)) for value in values)
    return made[0] if len(made) == 1 else made


def _broadcast_to(m: Machine, array: Value, shape: Value) -> Value:
    source, wanted = rules.converted(m, array), rules.shape_argument(m, shape)
    if shapes.has_rank(wanted):
        shapes.apply(m, "broadcast_to", source, shapes.as_sizes(wanted))
    return rules.array(m, source.type.dtype, wanted)


def _broadcast_arrays(m: Machine, *values: Value) -> Value:
    if not is_counted(values):
        raise Undecided
    operands = [rules.converted(m, value) for value in values]
    shape = arrays.with_fresh_sizes(rules.broadcast(m, *operands))
    return tuple(rules.array(m, operand.type.dtype, shape) for operand in operands)


def _reordered(m: Machine, a: Value, axis: Value = None, rank: int = 0) -> Value:
    """The result of a function that only moves elements along `axis`."""
    dtype, shape = rules.operand(m, a).type[3:]
    rules.require_rank(shape, rank)
    if type(axis) is int and shapes.has_rank(shape):
        rules.position(shape, axis)
    return rules.array(m, dtype, shape)


def _rot90(m: Machine, array: Value, /, k: Value = 1, axes: Value = (0, 1)) -> Value:
    return _native(m, "rot90", array, rules.integer(k), rules.integers(m, axes))


def _repeat(m: Machine, a: Value, repeats: Value, axis: Value = None) -> Value:
    dtype, shape = rules.operand(m, a).type[3:]
    shape, index = rules.along(shape, axis)
    times = rules.count(repeats) if number_kind(repeats) else None
    size = symbolic.calculate("*", shapes.size_of(shape[index]), times)
    return rules.array(m, dtype, rules.spliced(shape, index, (Dim(size),)))


def _tile(m: Machine, A: Value, reps: Value) -> Value:
    times = rules.ranked(rules.shape_argument(m, reps))
    return _native(m, "tile", rules.converted(m, A), shapes.as_sizes(times))


def _pad(m: Machine, array: Value, pad_width: Value, mode: Value = "", **_: Value) -> Value:
    dtype, shape = rules.converted(m, array).type[3:]
    widths = _widths(m, pad_width)
    if widths is None or not shapes.has_rank(shape):
        return rules.array(m, dtype, tuple(Dim(None, variadic=dim.variadic) for dim in shape))
    problem = f"{len(widths)} pairs of widths do not fit shape {shapes.text(shape)}"
    rules.require(len(widths) in (1, len(shape)), problem)
    pairs = zip(shape, widths * len(shape), strict=False)
    sizes = (symbolic.calculate("+", shapes.size_of(dim), width) for dim, width in pairs)
    return rules.array(m, dtype, tuple(map(Dim, sizes)))


def _widths(m: Machine, pad_width: Value) -> list[Size | None] | None:
    """How much each dim grows, or with one entry all of them."""

    def items(value: Value) -> Items:
        return sequences.expanded(m.items_of(value)) if rules.is_sequence(value) else (value,)

    def total(pair: Items) -> Size | None:
        if len(pair) not in (1, 2) or not all(map(is_size, pair)):
            return None
        return symbolic.calculate("+", rules.count(pair[0]), rules.count(pair[-1]))

    rows = items(pad_width)
    if rows and all(map(rules.is_sequence, rows)):
        return [total(items(row)) for row in rows]
    return [total(rows)] if all(map(is_size, rows)) else None


def _triangle(m: Machine, array: Value, /, k: Value = 0) -> Value:
    dtype, shape = rules.converted(m, array).type[3:]
    return rules.array(m, dtype, shape * 2 if len(rules.ranked(shape)) == 1 else shape)


def diagonal(m: Machine, a: Value, offset: Value = 0, axis1: Value = 0, axis2: Value = 1) -> Array:
    return _native(m, "diagonal", a, *map(rules.integer, (offset, axis1, axis2)))


def _size(m: Machine, a: Value, axis: Value = None) -> Value:
    array = rules.operand(m, a)
    sizes = array.library.sizes(m, array)
    if axis is None:
        return int_value(shapes.element_count(array.type.shape))
    return sizes[rules.position(array.type.shape, axis)]


FUNCTIONS: dict[str, Function] = {
    "reshape": _reshape,
    "ravel": _ravel,
    **dict.fromkeys(("transpose", "permute_dims"), _transpose),
    "matrix_transpose": lambda m, x: _native(m, "transpose", _reordered(m, x, rank=2), -1, -2),
    "moveaxis": _moveaxis,
    "swapaxes": _swapaxes,
    "expand_dims": _expand_dims,
    "squeeze": _squeeze,
    **{f"atleast_{n}d": functools.partial(_at_least, f"atleast_{n}d") for n in (1, 2, 3)},
    "broadcast_to": _broadcast_to,
    "broadcast_arrays": _broadcast_arrays,
    "flip": lambda m, array, /, axis=None: _reordered(m, array, axis),
    "flipud": lambda m, array, /: _reordered(m, array, rank=1),
    "fliplr": lambda m, array, /: _reordered(m, array, rank=2),
    "roll": lambda m, a, shift, axis=None: _reordered(m, a, axis),
    **dict.fromkeys(
        ("fft.fftshift", "fft.ifftshift"), lambda m, x, axes=None: _reordered(m, x, axes)
    ),
    "rot90": _rot90,
    "repeat": _repeat,
    "tile": _tile,
    "pad": _pad,
    **dict.fromkeys(("tril", "triu"), _triangle),
    "diag": lambda m, v, k=0: _native(m, "diag", v, rules.integer(k)),
    "diagonal": diagonal,
    "shape": lambda m, a: rules.library(m).sizes(m, rules.converted(m, a)),
    "ndim": lambda m, a: arrays.rank_of(rules.converted(m, a)),
    "size": _size,
}
