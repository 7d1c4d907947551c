"""Sums, products and quotients."""

from .declare import Elementwise, operation
from .kinds import INEXACT, NUMERIC, Number, Operand, Tensor


@operation(
    Elementwise("alpha == 1 ? input + other : input + alpha * other"),
    gradient={
        "input": "grad",
        "other": "alpha.is(1) ? grad : grad * alpha",
    },
)
def add(input: Operand, other: Operand, *, alpha: Number = 1) -> Tensor:
    """`input + alpha * other`.

    >>> tt.add(tt.tensor([1, 2]), tt.tensor([10, 20]), alpha=2).tolist()
    [21, 42]
    """


@operation(
    Elementwise("alpha == 1 ? input - other : input - alpha * other"),
    dtypes=NUMERIC,
    gradient={
        "input": "grad",
        "other": "alpha.is(1) ? neg(grad) : neg(grad) * alpha",
    },
    aliases=("subtract",),
)
def sub(input: Operand, other: Operand, *, alpha: Number = 1) -> Tensor:
    """`input - alpha * other`.

    >>> tt.sub(tt.tensor([10, 20]), 1).tolist()
    [9, 19]
    """


@operation(
    Elementwise("input * other"),
    gradient={"input": "grad * other", "other": "grad * input"},
    aliases=("multiply",),
)
def mul(input: Operand, other: Operand) -> Tensor:
    """`input * other`.

    >>> tt.mul(tt.tensor([1, 2]), 3).tolist()
    [3, 6]
    """


@operation(
    Elementwise("input / other"),
    dtypes=INEXACT,
    gradient={"input": "grad / other", "other": "neg(grad) * (div(input, other) / other)"},
    aliases=("divide", "true_divide"),
)
def div(input: Operand, other: Operand) -> Tensor:
    """`input / other`.

    >>> tt.div(tt.tensor([1.0, 3.0]), 2).tolist()
    [0.5, 1.5]
    """


@operation(Elementwise("-input"), dtypes=NUMERIC, gradient="neg(grad)", aliases=("negative",))
def neg(input: Tensor) -> Tensor:
    """`-input`.

    >>> tt.neg(tt.tensor([1, -2])).tolist()
    [-1, 2]
    """
