"""The values of axes such as `2*n` and `{self.size}`."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from typedtensor._errors import AnnotationError
from typedtensor._hints.grammar import (
    MAX_SIZE,
    Argument,
    Axis,
    Expression,
    Number,
    Variable,
    leaves,
)
from typedtensor._native.checker import Scope

# From the sizes of its variables. None if an argument's value is symbolic.
Formula = Callable[[tuple[int, ...], Scope], Any]

_MAX_EXPONENT = 64


def _power(base: Any, exponent: Any) -> Any:
    if abs(base) > 1 and (abs(base) > MAX_SIZE or abs(exponent) > _MAX_EXPONENT):
        raise OverflowError("the power is too large")
    return base**exponent


def _divide(left: Any, right: Any) -> Any:
    exact = isinstance(left, int) and isinstance(right, int) and right != 0
    return Fraction(left, right) if exact else left / right


_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": _power,
    "min": min,
    "max": max,
}


def inputs_of(axis: Axis) -> tuple[str, ...]:
    """The variables that the axis reads but does not bind."""
    if isinstance(axis.size, Variable):
        return ()
    terms = leaves(axis.size)
    return tuple(dict.fromkeys(term.name for term in terms if isinstance(term, Variable)))


def formula(axis: Axis) -> Formula:
    assert axis.size is not None
    evaluate = _compile(axis.size, inputs_of(axis))

    def value(sizes: tuple[int, ...], scope: Scope) -> Any:
        try:
            return evaluate(sizes, scope)
        except (ArithmeticError, AttributeError, LookupError, TypeError) as error:
            problem = f"{type(error).__name__}: {error}"
        where = f"{scope.owner.name}(): " if scope.owner else ""
        raise AnnotationError(f'{where}the axis "{axis.text}" has no value; {problem}')

    return value


def _compile(size: Expression, inputs: tuple[str, ...]) -> Formula:
    if isinstance(size, Number):
        return lambda sizes, scope: size.value
    if isinstance(size, Variable):
        index = inputs.index(size.name)
        return lambda sizes, scope: sizes[index]
    if isinstance(size, Argument):
        return lambda sizes, scope: _read(size, scope)
    combine = _OPERATORS[size.operator]
    left, right = _compile(size.left, inputs), _compile(size.right, inputs)

    def operation(sizes: tuple[int, ...], scope: Scope) -> Any:
        a, b = left(sizes, scope), right(sizes, scope)
        return None if a is None or b is None else combine(a, b)

    return operation


def _read(argument: Argument, scope: Scope) -> Any:
    if scope.owner is None:
        raise LookupError("braces read a function's arguments, and this is no checked call")
    value = scope.owner.argument(argument.name, scope)
    for step in argument.steps:
        value = getattr(value, step) if isinstance(step, str) else value[step.key]
    if argument.length:
        return len(value)
    if type(value) is int or isinstance(value, float):
        return value
    if type(value).__name__ in ("SymInt", "_DimExpr") or type(value).__name__.endswith("Tracer"):
        return None  # a compiler's stand-in for a number
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
        return float(value)
    return operator.index(value)
