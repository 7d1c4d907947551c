"""NumPy's functions that sort, search and count."""

from __future__ import annotations

from typedtensor._static import Dim, Shape
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import arrays, shapes
from typedtensor.checker.libraries.numpy import dtypes, rules
from typedtensor.checker.libraries.numpy.dtypes import BOOL, FLOAT64, INT64
from typedtensor.checker.libraries.numpy.rules import Function
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Origin
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import Many, Value


def _selected() -> Shape:
    """One dim, whose size depends on the data."""
    return arrays.with_fresh_sizes((Dim(None),), Origin.DATA)


def _sort(m: Machine, a: Value, axis: Value = -1) -> Value:
    dtype, shape = rules.operand(m, a).type[3:]
    return rules.array(m, dtype, rules.along(shape, axis)[0])


def _argsort(m: Machine, a: Value, axis: Value = -1) -> Value:
    return rules.array(m, INT64, rules.along(rules.operand(m, a).type.shape, axis)[0])


def nonzero(m: Machine, a: Value) -> Value:
    shape, indices = rules.converted(m, a).type.shape, rules.array(m, INT64, _selected())
    if not shapes.has_rank(shape):
        return (Many(indices),)
    return tuple(rules.array(m, INT64, indices.type.shape) for _ in shape)


def _argwhere(m: Machine, a: Value) -> Value:
    shape = rules.operand(m, a).type.shape
    return rules.array(
        m, INT64, (*_selected(), Dim(len(shape) if shapes.has_rank(shape) else None))
    )


def _unique(
    m: Machine,
    ar: Value,
    return_index: Value = False,
    return_inverse: Value = False,
    return_counts: Value = False,
    axis: Value = None,
) -> Value:
    dtype, shape = rules.converted(m, ar).type[3:]
    count, (whole, index) = _selected(), rules.along(shape, axis)
    inverse = shape if axis is None else (whole[index],)
    extras = zip(
        (return_index, return_inverse, return_counts), (count, inverse, count), strict=True
    )
    values = rules.array(m, dtype, rules.spliced(whole, index, count))
    more = [rules.array(m, INT64, dims) for wanted, dims in extras if rules.flag(wanted)]
    return (values, *more) if more else values


def _set_operation(m: Machine, ar1: Value, ar2: Value) -> Value:
    first, second = (rules.converted(m, value).type.dtype for value in (ar1, ar2))
    return rules.array(m, properties.possible(first | dtypes.promoted(first, second)), _selected())


def _bincount(m: Machine, x: Value, /, weights: Value = None, minlength: Value = 0) -> Value:
    rules.require_rank(rules.converted(m, x).type.shape, 1, 1)
    return rules.array(m, INT64 if weights is None else INT64 | FLOAT64, (Dim(None),))


def _histogram(
    m: Machine,
    a: Value,
    bins: Value = 10,
    range: Value = None,
    density: Value = None,
    weights: Value = None,
) -> Value:
    count = rules.count(bins) if rules.is_integer(bins) else None
    if count is None and len(edges := rules.converted(m, bins).type.shape) == 1:
        count = None if edges[0].variadic else symbolic.calculate("-", shapes.size_of(edges[0]), 1)
    count = symbolic.fresh() if count is None else count
    dtype = INT64 if not density and weights is None else properties.ANY_VALUE
    bounds = rules.array(m, properties.ANY_VALUE, (Dim(symbolic.add(count, 1)),))
    return rules.array(m, dtype, (Dim(count),)), bounds


def _like(m: Machine, dtype: int, value: Value) -> Value:
    return rules.array(m, dtype, rules.converted(m, value).type.shape)


FUNCTIONS: dict[str, Function] = {
    "sort": _sort,
    "argsort": _argsort,
    "partition": lambda m, a, kth, axis=-1: _sort(m, a, axis),
    "argpartition": lambda m, a, kth, axis=-1: _argsort(m, a, axis),
    "nonzero": lambda m, a: nonzero(m, rules.operand(m, a)),
    "flatnonzero": lambda m, a: rules.array(m, INT64, _selected()),
    "argwhere": _argwhere,
    "unique": _unique,
    **dict.fromkeys(("union1d", "intersect1d", "setdiff1d", "setxor1d"), _set_operation),
    "isin": lambda m, element, test_elements: _like(m, BOOL, element),
    "searchsorted": lambda m, a, v, side="left": _like(m, INT64, v),
    "digitize": lambda m, x, bins, right=False: _like(m, INT64, x),
    "bincount": _bincount,
    "histogram": _histogram,
}
