"""NumPy's ufuncs, and the other functions that work element by element."""

from __future__ import annotations

import ast
import functools
import math
from collections.abc import Callable, Sequence

from typedtensor._static import Bits, Dim, Unknown
from typedtensor.checker.diagnostics import DTYPE, Mistake
from typedtensor.checker.interpreter import operators
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import shapes
from typedtensor.checker.libraries.numpy import dtypes, rules, searching
from typedtensor.checker.libraries.numpy.dtypes import DType
from typedtensor.checker.libraries.numpy.rules import Function, Undecided
from typedtensor.checker.values import notation, properties
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import (
    SOME_BOOL,
    SOME_FLOAT,
    Array,
    Call,
    Value,
    if_present,
    number_kind,
)

_Cast = Callable[[DType], DType]
# By the dtype that they make of their operands' common one. None stands for bool.
_UNARY: dict[_Cast | None, str] = {
    dtypes.same: "ceil fix floor invert bitwise_not nan_to_num negative positive sign trunc",
    dtypes.as_number: "conj conjugate reciprocal square",
    dtypes.as_real: "abs absolute imag real",
    dtypes.as_smallest_float: (
        "acos acosh arccos arccosh arcsin arcsinh arctan arctanh asin asinh atan atanh cbrt cos "
        "cosh deg2rad degrees exp exp2 expm1 fabs log log10 log1p log2 rad2deg radians rint sin "
        "sinh spacing sqrt tan tanh"
    ),
    None: "isfinite isinf isnan isneginf isposinf logical_not signbit",
}
_BINARY: dict[_Cast | None, str] = {
    dtypes.same: "add bitwise_and bitwise_or bitwise_xor fmax fmin gcd lcm maximum minimum "
    "multiply subtract",
    dtypes.as_number: "floor_divide fmod left_shift mod pow power remainder right_shift",
    dtypes.as_float64: "divide true_divide",
    dtypes.as_double: "float_power",
    dtypes.as_smallest_float: (
        "arctan2 atan2 copysign heaviside hypot logaddexp logaddexp2 nextafter"
    ),
    None: "equal greater greater_equal isclose less less_equal logical_and logical_or logical_xor "
    "not_equal",
}
_OF_INTEGERS = ("bitwise", "invert", "left_shift", "right_shift", "gcd", "lcm")
_NOT_OF_BOOLS = ("subtract", "negative")
# What these give for plain numbers, Python's own operators and functions give too.
_SIGNS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "floor_divide": "//"}
_SIGNS |= {"mod": "%", "remainder": "%", "power": "**"}
_BUILT_IN = {"abs": "abs", "absolute": "abs", "maximum": "max", "minimum": "min"}
_ROUNDINGS = {"ceil": "math.ceil", "floor": "math.floor", "trunc": "math.trunc"}
_ROUNDINGS |= {"rint": "builtins.round", "round": "builtins.round"}


def common_dtype(m: Machine, values: Sequence[Value], operands: Sequence[Array]) -> Bits:
    """NumPy's promotion, in which a Python number counts for less than an array or a scalar."""
    pairs = list(zip(map(if_present, values), operands, strict=True))
    strong = [operand.type.dtype for value, operand in pairs if not number_kind(value)]
    dtype = dtypes.promoted(*(strong or [operand.type.dtype for operand in operands]))
    for value, operand in pairs if strong else ():
        if kind := number_kind(value):
            # `np.sqrt(2)` is a plain number here, so only a literal is sure to be Python's own.
            as_scalar = 0 if _is_literal(m, value) else dtypes.promoted(dtype, operand.type.dtype)
            if isinstance(value, Unknown) and kind is float and not dtypes.must_be(dtype, "fc"):
                as_scalar |= dtype  # one that is declared a float may be an int
            dtype = dtypes.with_number(dtype, kind) | as_scalar
    return dtype


def _is_literal(m: Machine, value: Value) -> bool:
    """Whether the expression that is being run has this number written in it."""
    for child in ast.iter_child_nodes(m.frame.node) if m.frame.node else ():
        child = child.operand if isinstance(child, ast.UnaryOp) else child
        literal = child.value if isinstance(child, ast.Constant) else None
        if isinstance(literal, (int, float, complex)) and value in (literal, -literal):
            return True
    return False


def _on_numbers(m: Machine, name: str, values: Sequence[Value]) -> Value:
    """`np.sqrt(d)` stays a plain number, so that it keeps its value. `ABSENT` if it does not."""

    def python(function: str, *args: Value) -> Value:
        return m.call(m.world.resolve(m, function), Call(args))

    kinds = set(map(number_kind, values))
    if not kinds <= {int, float}:
        return ABSENT
    if name in _SIGNS:
        return operators.binary(m, _SIGNS[name], *values)
    if name in _ROUNDINGS and (float in kinds or name != "rint"):
        result = python(_ROUNDINGS[name], *values)
    elif name in _BUILT_IN:
        result = python(f"builtins.{_BUILT_IN[name]}", *values)
    elif name in ("sqrt", "exp", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "tanh"):
        return python(f"math.{name}", *values)
    else:
        return ABSENT
    if any(type(value) is float and not math.isfinite(value) for value in values):
        return SOME_FLOAT
    return python("builtins.float", result) if float in kinds else result


def _ufunc(
    name: str, count: int, cast: _Cast | None, m: Machine, *values: Value, dtype: Value = None
) -> Value:
    if len(values) != count:
        raise Undecided
    if dtype is None and (number := _on_numbers(m, name, values)) is not ABSENT:
        return number
    operands = [rules.operand(m, value) for value in values]
    shape, common = rules.broadcast(m, *operands), common_dtype(m, values, operands)
    if dtype is None:
        _check_dtype(name, common)
    if cast is dtypes.as_smallest_float and not any(map(number_kind, values)):
        common = dtypes.promoted(*(dtypes.mapped(cast, o.type.dtype) for o in operands))
    result = dtypes.BOOL if cast is None else dtypes.asked(dtype, dtypes.mapped(cast, common))
    return rules.array_or_scalar(m, result, shape)


def _check_dtype(name: str, dtype: Bits) -> None:
    if name.startswith(_OF_INTEGERS) and dtypes.must_be(dtype, "fc"):
        raise Mistake(
            DTYPE, f"needs integers or bools, not {notation.property_text('dtype', dtype)}"
        )
    if name in _NOT_OF_BOOLS and dtypes.must_be(dtype, "b"):
        raise Mistake(DTYPE, "does not take bools; use ~ or ^, or cast them with astype")


def _where(m: Machine, condition: Value, /, *choices: Value) -> Value:
    if not choices:
        return searching.nonzero(m, condition)
    operands = [rules.converted(m, value) for value in (condition, *choices)]
    return rules.array(m, common_dtype(m, choices, operands[1:]), rules.broadcast(m, *operands))


def _clip(
    m: Machine,
    a: Value,
    a_min: Value = None,
    a_max: Value = None,
    *,
    min: Value = None,
    max: Value = None,
) -> Value:
    values = [a, *(bound for bound in (a_min, a_max, min, max) if bound is not None)]
    operands = [rules.operand(m, value) for value in values]
    dtype = common_dtype(m, [operands[0], *values[1:]], operands)
    return rules.array_or_scalar(m, dtype, rules.broadcast(m, *operands))


def _round(m: Machine, a: Value, decimals: Value = 0) -> Value:
    if decimals == 0 and (number := _on_numbers(m, "round", (a,))) is not ABSENT:
        return number
    dtype, shape = rules.operand(m, a).type[3:]
    dtype = dtypes.mapped(lambda d: DType("f", 2) if d.kind == "b" else d, dtype)
    return rules.array_or_scalar(m, dtype, shape)


def _angle(m: Machine, z: Value, deg: Value = False) -> Value:
    dtype, shape = rules.operand(m, z).type[3:]
    real = dtypes.mapped(dtypes.as_real, dtype) if dtypes.must_be(dtype, "fc") else properties.FLOAT
    return rules.array(m, real, shape)


def _allclose(m: Machine, a: Value, b: Value) -> Value:
    rules.broadcast(m, rules.converted(m, a), rules.converted(m, b))
    return SOME_BOOL


def _interp(m: Machine, x: Value, xp: Value, fp: Value, left: Value = 0, right: Value = 0) -> Value:
    points, values = (rules.converted(m, value).type for value in (xp, fp))
    sizes = []
    for shape in (points.shape, values.shape):
        rules.require_rank(shape, 1, 1)
        sizes.append(shapes.size_of(shape[0] if shapes.has_rank(shape) else Dim(None)))
    rules.require(not shapes.differ(m, *sizes), f"xp has {sizes[0]} points, and fp {sizes[1]}")
    dtype = dtypes.mapped(dtypes.as_double, values.dtype)
    return rules.array(m, dtype, rules.converted(m, x).type.shape)


FUNCTIONS: dict[str, Function] = {
    **{
        name: functools.partial(_ufunc, name, count, cast)
        for count, table in ((1, _UNARY), (2, _BINARY))
        for cast, names in table.items()
        for name in names.split()
    },
    "where": _where,
    "clip": _clip,
    **dict.fromkeys(("round", "around"), _round),
    "angle": _angle,
    "allclose": _allclose,
    "array_equal": lambda m, a1, a2: SOME_BOOL,
    "interp": _interp,
}
