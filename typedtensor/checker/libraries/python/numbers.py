"""Numbers, `math` and `operator`."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from typedtensor._static import Unknown
from typedtensor.checker.interpreter import conditions, operators, sequences
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries.python import tables
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Origin, Polynomial, Size
from typedtensor.checker.source.annotations import Scalar
from typedtensor.checker.values.joining import element_of
from typedtensor.checker.values.kinds import (
    SOME_BOOL,
    SOME_FLOAT,
    SOME_INT,
    UNKNOWN,
    Array,
    Call,
    Class,
    Items,
    Many,
    Ratio,
    Rule,
    Value,
    if_present,
    int_value,
    is_counted,
    is_size,
    number_kind,
)

_OF_FLOATS = (
    "acos asin atan atan2 cos cosh erf exp expm1 fabs fmod hypot log log10 log1p log2 pow sin sinh "
    "sqrt tan tanh"
).split()


def _computed(function: Callable[..., Any], call: Call, otherwise: Value) -> Value:
    """Python's own answer, where all the arguments are constants."""
    if call.keywords or not all(isinstance(arg, (int, float, str)) for arg in call.args):
        return otherwise
    try:
        result = function(*call.args)
    except (ArithmeticError, TypeError, ValueError):
        return otherwise
    return otherwise if type(result) is int and abs(result) >= symbolic.MAX_COEFFICIENT else result


def _constant(function: Callable[..., Any], otherwise: Value) -> Rule:
    return lambda m, call: _computed(function, call, otherwise)


def _rounding(name: str, function: Callable[..., Any]) -> Rule:
    """`int(dim * ratio)` is a variable of its own, which is the same wherever that is written."""

    def rule(m: Machine, call: Call) -> Value:
        value = if_present(call.argument(0, "", 0))
        if len(call.args) + len(call.keywords) > 1:
            return _computed(function, call, UNKNOWN if name == "round" else SOME_INT)
        if is_size(value):
            return value
        if isinstance(value, Ratio) and name != "round":
            extra = symbolic.add(value.divisor, -1) if name == "ceil" else 0
            return int_value(
                symbolic.calculate("//", symbolic.add(value.dividend, extra), value.divisor)
            )
        if isinstance(value, Unknown) and type(size := value.size) is Polynomial:
            is_whole = symbolic.origins_of(size).isdisjoint((Origin.REAL, Origin.UNTYPED))
            return size if is_whole else symbolic.function_of(name, size)
        if name == "round" and not number_kind(value):
            return UNKNOWN
        return _computed(function, Call((value,)), SOME_INT)

    return rule


def _float(m: Machine, call: Call) -> Value:
    value = call.argument(0, "", 0.0)
    if type(value) is Polynomial or isinstance(value, Ratio):
        return value if isinstance(value, Ratio) else Unknown(float, value)
    return _computed(float, Call((value,)), SOME_FLOAT)


def _extreme(name: str) -> Rule:
    def rule(m: Machine, call: Call) -> Value:
        items: Any = sequences.expanded(
            call.args if len(call.args) > 1 else m.items_of(call.argument(0))
        )
        if "key" in call.keywords or not is_counted(items) or not items:
            return element_of(
                m.heap, items + tuple(v for k, v in call.keywords.items() if k == "default")
            )
        if all(isinstance(item, (int, float)) for item in items):
            return (min if name == "min" else max)(items)
        if not all(map(is_size, items)):
            kinds = set(map(number_kind, items))
            return SOME_INT if kinds == {int} else SOME_FLOAT if kinds == {float} else UNKNOWN
        best: Size = items[0]
        for size in items[1:]:
            known = symbolic.calculate(name, m.known.reduce(best), m.known.reduce(size))
            best = (
                symbolic.function_of(name, best, size, origin=Origin.OPAQUE)
                if known is None
                else known
            )
        return best

    return rule


def folded(m: Machine, sign: str, items: Items, start: Value) -> Value:
    for item in sequences.expanded(items):
        if type(item) is not Many:
            start = operators.binary(m, sign, start, item)
        elif sign == "*" and item.dim:
            start = operators.binary(m, sign, start, int_value(item.dim.size))
        elif sign == "+" and is_size(item.element) and item.length is not None:
            start = operators.binary(
                m, sign, start, int_value(symbolic.calculate("*", item.element, item.length))
            )
        else:
            vague = Unknown(kind) if (kind := number_kind(item.element)) else item.element
            with m.silenced():
                result = operators.binary(m, sign, start, vague)
            start = result if isinstance(result, Array) or number_kind(result) else UNKNOWN
    return start


def _abs(m: Machine, call: Call) -> Value:
    value = call.argument(0)
    if isinstance(value, Array):
        return m.call(m.load(value, "__abs__"), Call())
    return _computed(abs, call, Unknown(kind) if (kind := number_kind(value)) else UNKNOWN)


def _binary(sign: str) -> Rule:
    return lambda m, call: operators.binary(m, sign, call.argument(0), call.argument(1))


def _abstract(name: str, *kinds: type) -> Class:
    def test(value: Value) -> bool | None:
        return None if isinstance(value, Array) else number_kind(value) in kinds

    return tables.library_class(f"numbers.{name}", test=test)


_INT = tables.library_class(
    "builtins.int",
    _rounding("int", int),
    {"bit_length": _constant(int.bit_length, SOME_INT)},
    Scalar(int),
)

NAMES: dict[str, Value] = {
    **tables.by_name(
        _INT,
        tables.library_class(
            "builtins.float",
            _float,
            {"is_integer": _constant(float.is_integer, SOME_BOOL)},
            Scalar(float),
        ),
        tables.library_class(
            "builtins.complex", lambda m, call: Unknown(complex), None, Scalar(complex)
        ),
        tables.library_class(
            "builtins.bool",
            lambda m, call: tables.answer(conditions.truth(m, call.argument(0))),
            None,
            Scalar(bool),
            [_INT],
        ),
        _abstract("Integral", bool, int),
        _abstract("Real", bool, int, float),
        _abstract("Number", bool, int, float, complex),
    ),
    **tables.functions(
        "builtins",
        {
            "round": _rounding("round", round),
            "min": _extreme("min"),
            "max": _extreme("max"),
            "sum": lambda m, call: folded(
                m, "+", m.items_of(call.argument(0)), call.argument(1, "start", 0)
            ),
            "abs": _abs,
            "pow": lambda m, call: _binary("**")(m, call) if len(call.args) == 2 else SOME_INT,
            "divmod": lambda m, call: (_binary("//")(m, call), _binary("%")(m, call)),
        },
    ),
    **tables.functions(
        "math",
        {
            **{name: _constant(getattr(math, name), SOME_FLOAT) for name in _OF_FLOATS},
            **{name: _constant(getattr(math, name), SOME_INT) for name in ("gcd", "lcm", "isqrt")},
            **{
                name: _constant(getattr(math, name), SOME_BOOL)
                for name in ("isfinite", "isinf", "isnan", "isclose")
            },
            **{name: _rounding(name, getattr(math, name)) for name in ("floor", "ceil", "trunc")},
            "prod": lambda m, call: folded(
                m, "*", m.items_of(call.argument(0)), call.keyword("start", 1)
            ),
        },
    ),
    **{f"math.{name}": getattr(math, name) for name in ("e", "inf", "nan", "pi", "tau")},
    **tables.functions(
        "operator", {name: _binary(sign) for sign, name in operators.METHODS.items()}
    ),
    **tables.functions(
        "random",
        {
            "random": lambda m, call: SOME_FLOAT,
            "uniform": lambda m, call: SOME_FLOAT,
            "randint": lambda m, call: SOME_INT,
            "randrange": lambda m, call: SOME_INT,
        },
    ),
    **tables.functions(
        "time", dict.fromkeys(("time", "perf_counter", "monotonic"), lambda m, call: SOME_FLOAT)
    ),
}
