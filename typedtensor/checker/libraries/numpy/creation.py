"""NumPy's functions that make arrays, and its scalar types."""

from __future__ import annotations

import functools
import math

from typedtensor._static import UNCHECKED_SHAPE, Bits, Choice, Dim, Shape
from typedtensor.checker.interpreter import sequences
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import shapes
from typedtensor.checker.libraries.numpy import dtypes, rules
from typedtensor.checker.libraries.numpy.dtypes import FLOAT64, INT64
from typedtensor.checker.libraries.numpy.rules import Function, Undecided
from typedtensor.checker.libraries.python import tables
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Size
from typedtensor.checker.values.kinds import (
    Array,
    Call,
    Span,
    Value,
    is_anything,
    is_counted,
    is_size,
    is_tuple,
    number_kind,
    size_in,
)
from typedtensor.checker.values.properties import ANY_VALUE


def class_named(m: Machine, name: str) -> Value | None:
    """`np.dtype`, or a scalar type such as `np.float32`."""
    if name == "dtype":
        return tables.library_class(
            "numpy.dtype",
            lambda m, call: Choice("dtype", dtypes.asked(call.argument(0, "dtype"), FLOAT64)),
            test=lambda value: None if isinstance(value, Choice) else False,
        )
    if name not in dtypes.NAMES:
        return None
    if dtypes.NAMES[name] != name:
        return m.world.resolve(m, f"numpy.{dtypes.NAMES[name]}")
    cls = tables.library_class(
        f"numpy.{name}",
        rules.builtin(name, functools.partial(_scalar, name)).rule,
        test=lambda value: None if isinstance(value, Array) or number_kind(value) else False,
    )
    cls.has_unknown_base = True
    return cls


def _scalar(name: str, m: Machine, value: Value = 0, /) -> Value:
    if number_kind(value) and name in ("int64", "float64"):
        return m.call(m.world.resolve(m, f"builtins.{name[:-2]}"), Call((value,)))
    return rules.array(m, dtypes.asked(name), rules.converted(m, value).type.shape)


def typed(m: Machine, dtype: Value, default: Bits, shape: Shape) -> Array:
    """A dtype such as `(float, 3)` adds dims of its own."""
    if is_tuple(dtype) or (isinstance(dtype, str) and dtype.startswith(tuple("(123456789"))):
        raise Undecided
    return rules.array(m, dtypes.asked(dtype, default), shape)


def sized(m: Machine, shape: Value) -> Shape:
    dims = rules.shape_argument(m, shape)
    is_negative = any(type(dim.size) is int and dim.size < 0 for dim in dims)
    rules.require(not is_negative, f"shape {shapes.text(dims)} has a negative size")
    return dims


def _array(m: Machine, object: Value, dtype: Value = None, *, ndmin: Value = 0) -> Value:
    own, shape = rules.converted(m, object).type[3:]
    # Records and objects take in the inner tuples and lists.
    if not isinstance(object, Array) and not dtypes.is_numeric(dtypes.asked(dtype, FLOAT64)):
        is_flat = len(shape) < 2 and shapes.has_rank(shape) and not is_tuple(object)
        shape = shape if is_flat else UNCHECKED_SHAPE
    if ndmin != 0:
        shape = (Dim(1),) * min(rules.integer(ndmin) - len(rules.ranked(shape)), 64) + shape
    return typed(m, dtype, own, shape)


def _asarray(m: Machine, a: Value, dtype: Value = None) -> Value:
    return _array(m, a, dtype)


def _asanyarray(m: Machine, a: Value, dtype: Value = None) -> Value:
    return _array(m, rules.operand(m, a) if is_anything(a) else a, dtype)


def _contiguous(m: Machine, a: Value, dtype: Value = None) -> Value:
    made = _array(m, a, dtype)
    assert isinstance(made, Array)
    return rules.array(m, made.type.dtype, shapes.infer(m, "atleast_1d", made))


def _astype(m: Machine, x: Value, /, dtype: Value) -> Value:
    return typed(m, dtype, FLOAT64, rules.operand(m, x).type.shape)


def _empty(m: Machine, shape: Value, dtype: Value = None, order: Value = "C") -> Value:
    return typed(m, dtype, FLOAT64, sized(m, shape))


def _full(m: Machine, shape: Value, fill_value: Value, dtype: Value = None) -> Value:
    dims, fill = sized(m, shape), rules.converted(m, fill_value)
    return typed(m, dtype, fill.type.dtype, dims)


def _empty_like(m: Machine, a: Value, dtype: Value = None, *, shape: Value = None) -> Value:
    own, dims = rules.operand(m, a).type[3:]
    return typed(m, dtype, own, dims if shape is None else sized(m, shape))


def _full_like(
    m: Machine, a: Value, fill_value: Value, dtype: Value = None, *, shape: Value = None
) -> Value:
    return _empty_like(m, a, dtype, shape=shape)


def _arange(
    m: Machine, start: Value = 0, stop: Value = None, step: Value = None, dtype: Value = None
) -> Value:
    start, stop = (0, start) if stop is None else (start, stop)
    bounds = start, stop, 1 if step is None else step
    length: Size | None = None
    if all(type(bound) in (int, float) for bound in bounds):
        first, last, stride = (float(bound) for bound in bounds)  # type: ignore[arg-type]
        if stride and abs(steps := (last - first) / stride) < symbolic.MAX_COEFFICIENT:
            length = max(math.ceil(steps), 0)
    elif all(is_size(bound) or is_anything(bound) for bound in bounds):
        length = sequences.length_of(m.items_of(Span(*bounds)))
        length = max(length, 0) if type(length) is int else length
    own = dtypes.promoted(INT64, *(rules.converted(m, bound).type.dtype for bound in bounds))
    if any(isinstance(bound, Array) for bound in bounds):
        own = ANY_VALUE if not dtypes.must_be(own, "i") else own
    return typed(m, dtype, own, (Dim(length),))


def _linspace(
    m: Machine,
    start: Value,
    stop: Value,
    num: Value = 50,
    endpoint: Value = True,
    *,
    base: Value = 10,
    dtype: Value = None,
) -> Value:
    ends = [rules.converted(m, end) for end in (start, stop, base)]
    are_doubles = all(dtypes.must_be(e.type.dtype, "iu") or e.type.dtype == FLOAT64 for e in ends)
    shape = (Dim(rules.count(num)), *rules.broadcast(m, *ends))
    return typed(m, dtype, FLOAT64 if are_doubles else ANY_VALUE, shape)


def _eye(m: Machine, N: Value, M: Value = None, k: Value = 0, dtype: Value = None) -> Value:
    return typed(m, dtype, FLOAT64, (Dim(rules.count(N)), Dim(rules.count(N if M is None else M))))


def _vector(
    m: Machine, data: Value, /, dtype: Value = None, count: Value = -1, **_: Value
) -> Value:
    size = size_in(count) if type(count) is int and count >= 0 else None
    is_plain = dtypes.is_numeric(dtypes.asked(dtype, FLOAT64))
    return typed(m, dtype, FLOAT64, (Dim(size),) if is_plain else UNCHECKED_SHAPE)


def _meshgrid(m: Machine, *xi: Value, indexing: Value = "xy", sparse: Value = False) -> Value:
    axes = [rules.converted(m, axis) for axis in xi]
    if indexing not in ("xy", "ij") or rules.flag(sparse) or not is_counted(xi):
        raise Undecided
    shape = [rules.flat(axis.type.shape)[0] for axis in axes]
    if indexing == "xy":
        shape[:2] = shape[1::-1]
    shared = rules.array(m, INT64, tuple(shape)).type.shape
    return tuple(rules.array(m, axis.type.dtype, shared) for axis in axes)


def _indices(m: Machine, dimensions: Value, dtype: Value = "int") -> Value:
    shape = rules.ranked(sized(m, dimensions))
    return typed(m, dtype, FLOAT64, (Dim(len(shape)), *shape))


def _window(m: Machine, M: Value) -> Value:
    size = rules.count(M)
    return rules.array(m, FLOAT64, (Dim(max(size, 0) if type(size) is int else size),))


FUNCTIONS: dict[str, Function] = {
    "array": _array,
    "asarray": _asarray,
    "copy": lambda m, a, order="K": _array(m, a),
    "asanyarray": _asanyarray,
    **dict.fromkeys(("ascontiguousarray", "asfortranarray"), _contiguous),
    "astype": _astype,
    **dict.fromkeys(("empty", "zeros", "ones"), _empty),
    **dict.fromkeys(("empty_like", "zeros_like", "ones_like"), _empty_like),
    "full": _full,
    "full_like": _full_like,
    "arange": _arange,
    **dict.fromkeys(("linspace", "logspace", "geomspace"), _linspace),
    **dict.fromkeys(("eye", "tri"), _eye),
    "identity": lambda m, n, dtype=None: _eye(m, n, dtype=dtype),
    **dict.fromkeys(("frombuffer", "fromfile", "fromiter"), _vector),
    "meshgrid": _meshgrid,
    "indices": _indices,
    **dict.fromkeys(("bartlett", "blackman", "hamming", "hanning"), _window),
}
