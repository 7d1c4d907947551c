"""Sums, products and quotients. Either operand may be a Python number."""

from typing import Literal

from ..declare import Composite, Elementwise, operation
from ..kinds import INEXACT, NUMERIC, REAL, Number, Operand, Tensor


@operation(
    Elementwise("alpha == 1 ? input + other : input + alpha * other", arithmetic="Add"),
    gradient={"input": "grad", "other": "times_conj(grad, alpha)"},
)
def add(input: Operand, other: Operand, *, alpha: Number = 1) -> Tensor:
    """`input + alpha * other`.

    >>> tt.add(tt.tensor([1, 2]), tt.tensor([10, 20]), alpha=2).tolist()
    [21, 42]
    """


@operation(
    Elementwise("alpha == 1 ? input - other : input - alpha * other", arithmetic="Subtract"),
    dtypes=NUMERIC,
    gradient={"input": "grad", "other": "times_conj(-grad, alpha)"},
    aliases=("subtract",),
)
def sub(input: Operand, other: Operand, *, alpha: Number = 1) -> Tensor:
    """`input - alpha * other`.

    >>> tt.sub(tt.tensor([10, 20]), 1).tolist()
    [9, 19]
    """


@operation(
    Elementwise("input * other", arithmetic="Multiply"),
    gradient={"input": "times_conj(grad, other)", "other": "times_conj(grad, input)"},
    saves={"input": "other", "other": "input"},
    aliases=("multiply",),
)
def mul(input: Operand, other: Operand) -> Tensor:
    """`input * other`.

    >>> tt.mul(tt.tensor([1, 2]), 3).tolist()
    [3, 6]
    """


@operation(
    Elementwise("input / other", arithmetic="Divide"),
    dtypes=INEXACT,
    gradient={
        "input": "over_conj(grad, other)",
        "other": "times_conj(-grad, input / other / other)",
    },
    saves={"input": "other", "other": "input, other"},
    aliases=("divide", "true_divide"),
)
def div(input: Operand, other: Operand, *, rounding_mode: None = None) -> Tensor:
    """`input / other`. Integers need a `rounding_mode`: `"floor"` rounds the quotient down and
    `"trunc"` towards zero. An integer zero divisor raises `ZeroDivisionError`.

    >>> tt.div(tt.tensor([7.0]), 2).tolist()
    [3.5]
    """


@operation(Composite("floor_divide(input, other)"), dtypes=REAL, name="div", inplace=True)
def div_floor(input: Operand, other: Operand, *, rounding_mode: Literal["floor"]) -> Tensor: ...


@operation(
    Elementwise("trunc_divide(input, other)", divisor="other"),
    dtypes=REAL,
    gradient={"input": "zeros_like(grad)", "other": "zeros_like(grad)"},
    name="div",
)
def div_trunc(input: Operand, other: Operand, *, rounding_mode: Literal["trunc"]) -> Tensor: ...


@operation(
    Elementwise(
        "floor_quotient(input, other, fmod(input, other))",
        divisor="other",
        shortcut=(
            "is_moderate_quotient(input, other)",
            "floor_quotient(input, other, moderate_fmod(input, other))",
        ),
    ),
    dtypes=REAL,
    gradient={"input": "zeros_like(grad)", "other": "zeros_like(grad)"},
)
def floor_divide(input: Operand, other: Operand) -> Tensor:
    """`input // other`: the quotient rounded down, as in Python.

    >>> tt.floor_divide(tt.tensor([7, -7]), 2).tolist()
    [3, -4]
    """


@operation(
    Elementwise(
        "floor_remainder(fmod(input, other), other)",
        divisor="other",
        shortcut=(
            "is_moderate_quotient(input, other)",
            "floor_remainder(moderate_fmod(input, other), other)",
        ),
    ),
    dtypes=REAL,
    gradient={"input": "grad", "other": "-grad * floor_divide(input, other)"},
    saves={"other": "input, other"},
)
def remainder(input: Operand, other: Operand) -> Tensor:
    """`input % other`, with the sign of `other`, as in Python.

    >>> tt.remainder(tt.tensor([7, -7]), 3).tolist()
    [1, 2]
    """


@operation(
    Elementwise(
        "fmod(input, other)",
        divisor="other",
        shortcut=("is_moderate_quotient(input, other)", "moderate_fmod(input, other)"),
    ),
    dtypes=REAL,
    gradient={"input": "grad", "other": "-grad * trunc(input / other)"},
    saves={"other": "input, other"},
)
def fmod(input: Operand, other: Operand) -> Tensor:
    """The remainder with the sign of `input`, as in C.

    >>> tt.fmod(tt.tensor([7, -7]), 3).tolist()
    [1, -1]
    """


@operation(Elementwise("-input"), dtypes=NUMERIC, gradient="-grad", aliases=("negative",))
def neg(input: Tensor) -> Tensor:
    """`-input`.

    >>> tt.neg(tt.tensor([1, -2])).tolist()
    [-1, 2]
    """


@operation(Composite("input"), dtypes=NUMERIC)
def positive(input: Tensor) -> Tensor:
    """`+input`: the tensor itself.

    >>> tt.positive(tt.tensor([1, -2])).tolist()
    [1, -2]
    """


@operation(
    Elementwise("1 / input"),
    dtypes=INEXACT,
    gradient="times_conj(-grad, square(result))",
    saves="result",
)
def reciprocal(input: Tensor) -> Tensor:
    """`1 / input`.

    >>> tt.reciprocal(tt.tensor([2.0, 0.0])).tolist()
    [0.5, inf]
    """


@operation(
    Elementwise("input + value * tensor1 * tensor2"),
    dtypes=NUMERIC,
    gradient={
        "input": "grad",
        "tensor1": "times_conj(grad, tensor2 * value)",
        "tensor2": "times_conj(grad, tensor1 * value)",
    },
    saves={"tensor1": "tensor2", "tensor2": "tensor1"},
)
def addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
    """`input + value * tensor1 * tensor2`.

    >>> tt.addcmul(tt.tensor([1]), tt.tensor([2]), tt.tensor([3]), value=10).tolist()
    [61]
    """


@operation(
    Elementwise("input + value * tensor1 / tensor2"),
    dtypes=INEXACT,
    gradient={
        "input": "grad",
        "tensor1": "times_conj(grad, value / tensor2)",
        "tensor2": "times_conj(-grad, value * tensor1 / tensor2 / tensor2)",
    },
    saves={"tensor1": "tensor2", "tensor2": "tensor1, tensor2"},
)
def addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
    """`input + value * tensor1 / tensor2`.

    >>> tt.addcdiv(tt.tensor([1.0]), tt.tensor([3.0]), tt.tensor([2.0]), value=10).tolist()
    [16.0]
    """


@operation(
    Elementwise("lerp(input, end, weight)"),
    dtypes=INEXACT,
    gradient={
        "input": "times_conj(grad, complement(weight))",
        "end": "times_conj(grad, weight)",
        "weight": "times_conj(grad, end - input)",
    },
    saves={"input": "weight", "end": "weight", "weight": "input, end"},
)
def lerp(input: Tensor, end: Tensor, weight: Operand) -> Tensor:
    """`input + weight * (end - input)`, exact at both ends.

    >>> tt.lerp(tt.tensor([0.0, 10.0]), tt.tensor([4.0, 20.0]), 0.25).tolist()
    [1.0, 12.5]
    """
