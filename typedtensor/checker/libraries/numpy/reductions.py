"""NumPy's reductions, scans and statistics."""

from __future__ import annotations

import functools
from collections.abc import Callable

from typedtensor._static import UNCHECKED_SHAPE, Bits, Dim, Shape
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import shapes
from typedtensor.checker.libraries.numpy import dtypes, rules
from typedtensor.checker.libraries.numpy.dtypes import BOOL, FLOAT64, INT64, DType
from typedtensor.checker.libraries.numpy.rules import Function
from typedtensor.checker.libraries.python import numbers
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.values import properties
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import Call, Value, elements, is_anything, number_kind

_Cast = Callable[[DType], DType]


def reduced(m: Machine, shape: Shape, axis: Value, keepdims: Value) -> Shape:
    if not isinstance(keepdims, int):
        return UNCHECKED_SHAPE
    if axis is None and not keepdims:
        return ()
    try:
        axes = range(len(rules.ranked(shape))) if axis is None else rules.integers(m, axis)
    except rules.Undecided:
        return UNCHECKED_SHAPE
    if not axes:
        return shape
    return shapes.infer(m, "sum", shapes.operand(m, shape), tuple(axes), bool(keepdims))


def _of_ints(m: Machine, name: str, a: Value, axis: Value, keepdims: Value) -> Value:
    """`np.prod(x.shape)` stays a plain int, so that it keeps its value. Otherwise `ABSENT`."""
    if axis is not None or keepdims is not False or not rules.is_sequence(a):
        return ABSENT
    items = m.items_of(a)
    kinds = {int if is_anything(item) else number_kind(item) for item in elements(items)}
    if kinds != {int}:
        return ABSENT
    if name in ("sum", "prod") and not any(map(is_anything, elements(items))):
        return numbers.folded(m, "*" if name == "prod" else "+", items, int(name == "prod"))
    if any(map(is_anything, elements(items))) or name not in ("min", "max"):
        return ABSENT
    return m.call(m.world.resolve(m, f"builtins.{name}"), Call((items,)))


def _arithmetic(
    name: str,
    cast: _Cast,
    m: Machine,
    a: Value,
    axis: Value = None,
    dtype: Value = None,
    *,
    keepdims: Value = False,
) -> Value:
    is_plain = dtypes.asked(dtype, INT64) == INT64
    if is_plain and (number := _of_ints(m, name, a, axis, keepdims)) is not ABSENT:
        return number
    own, shape = rules.operand(m, a).type[3:]
    result = dtypes.asked(dtype, dtypes.mapped(cast, own))
    return rules.array_or_scalar(m, result, reduced(m, shape, axis, keepdims))


def _to(dtype: Bits, m: Machine, a: Value, axis: Value = None, *, keepdims: Value = False) -> Value:
    return rules.array(m, dtype, reduced(m, rules.operand(m, a).type.shape, axis, keepdims))


def _average(
    m: Machine, a: Value, axis: Value = None, weights: Value = None, *, keepdims: Value = False
) -> Value:
    own, shape = rules.operand(m, a).type[3:]
    dtype = dtypes.mapped(dtypes.as_float64, own)
    if weights is not None:
        dtype = dtypes.promoted(dtype, rules.converted(m, weights).type.dtype) | dtype
    return rules.array_or_scalar(m, dtype, reduced(m, shape, axis, keepdims))


def _quantile(
    m: Machine, a: Value, q: Value, axis: Value = None, *, keepdims: Value = False
) -> Value:
    own, shape = rules.operand(m, a).type[3:]
    levels, shape = rules.converted(m, q).type.shape, reduced(m, shape, axis, keepdims)
    # Whether it interpolates, and in which dtype, depends on `q` and on the method.
    dtype = own | properties.FLOAT if dtypes.is_numeric(own) and own != FLOAT64 else own
    return rules.array_or_scalar(m, properties.possible(dtype), shapes.chained(levels, shape))


def _scan(m: Machine, a: Value, axis: Value = None, dtype: Value = None) -> Value:
    own, shape = rules.operand(m, a).type[3:]
    shape, _ = rules.along(shape, axis)
    return rules.array(m, dtypes.asked(dtype, dtypes.mapped(dtypes.as_sum, own)), shape)


def _diff(m: Machine, a: Value, n: Value = 1, axis: Value = -1) -> Value:
    dtype, shape = rules.operand(m, a).type[3:]
    index = rules.position(shape, axis)
    size = symbolic.calculate("-", shapes.size_of(shape[index]), rules.count(n))
    size = max(size, 0) if type(size) is int else size if n == 1 else None
    return rules.array(m, dtype, rules.spliced(shape, index, (Dim(size),)))


def _covariance(machine: Machine, m: Value, *, rowvar: Value = True, bias: Value = False) -> Value:
    own, shape = rules.operand(machine, m).type[3:]
    rules.require_rank(shape, 0, 2)
    count = Dim(1) if len(rules.ranked(shape)) < 2 else shape[not rules.flag(rowvar)]
    if len(shape) == 2 and not rowvar and shape[0].size == 1:
        raise rules.Undecided  # NumPy's versions differ on a single row
    dtype = dtypes.mapped(dtypes.as_double, own)
    return rules.array(machine, dtype, () if count.size == 1 else (count, count))


_CASTS: dict[_Cast, str] = {
    dtypes.as_sum: "sum prod nansum nanprod",
    dtypes.as_float64: "mean nanmean median nanmedian",
    dtypes.as_real_float: "std var nanstd nanvar",
    dtypes.same: "max min amax amin nanmax nanmin ptp",
}
_DTYPES = {BOOL: "all any", INT64: "argmax argmin nanargmax nanargmin count_nonzero"}

FUNCTIONS: dict[str, Function] = {
    **{
        name: functools.partial(_arithmetic, name, cast)
        for cast, names in _CASTS.items()
        for name in names.split()
    },
    **{
        name: functools.partial(_to, dtype)
        for dtype, names in _DTYPES.items()
        for name in names.split()
    },
    "average": _average,
    **dict.fromkeys(("percentile", "quantile", "nanpercentile", "nanquantile"), _quantile),
    **dict.fromkeys(("cumsum", "cumprod", "nancumsum", "nancumprod"), _scan),
    "diff": _diff,
    **dict.fromkeys(("cov", "corrcoef"), _covariance),
}
