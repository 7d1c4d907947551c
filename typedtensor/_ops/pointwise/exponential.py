"""Exponentials, logarithms and powers."""

from ..declare import Composite, Elementwise, operation
from ..kinds import FLOATING, INEXACT, NUMERIC, AnyDType, AnyNumber, Operand, Tensor


@operation(
    Elementwise("exp(input)", ulp=1.5),
    dtypes=INEXACT,
    gradient="times_conj(grad, result)",
    saves="result",
)
def exp(input: Tensor) -> Tensor:
    """The exponential.

    >>> round(tt.exp(tt.tensor(1.0)).item(), 4)
    2.7183
    """


@operation(
    Elementwise("exp2(input)", ulp=1.5),
    dtypes=INEXACT,
    gradient="times_conj(grad, result * kLn2)",
    saves="result",
)
def exp2(input: Tensor) -> Tensor:
    """`2**input`.

    >>> tt.exp2(tt.tensor([3.0, -1.0])).tolist()
    [8.0, 0.5]
    """


@operation(
    Elementwise("expm1(input)", ulp=2),
    dtypes=INEXACT,
    gradient="times_conj(grad, result + 1)",
    saves="result",
)
def expm1(input: Tensor) -> Tensor:
    """`exp(input) - 1`, accurate near zero.

    >>> round(tt.expm1(tt.tensor(1.0)).item(), 4)
    1.7183
    """


@operation(
    Elementwise("log(input)", ulp=1.5),
    dtypes=INEXACT,
    gradient="over_conj(grad, input)",
    saves="input",
)
def log(input: Tensor) -> Tensor:
    """The natural logarithm.

    >>> round(tt.log(tt.tensor(10.0)).item(), 4)
    2.3026
    """


@operation(
    Elementwise("log2(input)", ulp=2.5),
    dtypes=INEXACT,
    gradient="over_conj(grad, input * kLn2)",
    saves="input",
)
def log2(input: Tensor) -> Tensor:
    """The logarithm to base 2.

    >>> tt.log2(tt.tensor([8.0, 0.5])).tolist()
    [3.0, -1.0]
    """


@operation(
    Elementwise("log10(input)", ulp=2.5),
    dtypes=INEXACT,
    gradient="over_conj(grad, input * kLn10)",
    saves="input",
)
def log10(input: Tensor) -> Tensor:
    """The logarithm to base 10.

    >>> round(tt.log10(tt.tensor(1000.0)).item(), 4)
    3.0
    """


@operation(
    Elementwise("log1p(input)", ulp=1.5),
    dtypes=INEXACT,
    gradient="over_conj(grad, input + 1)",
    saves="input",
)
def log1p(input: Tensor) -> Tensor:
    """`log(1 + input)`, accurate near zero.

    >>> round(tt.log1p(tt.tensor(1.0)).item(), 4)
    0.6931
    """


@operation(
    Elementwise("sigmoid(input)", ulp=2.5),
    dtypes=INEXACT,
    gradient="through_sigmoid(grad, result)",
    saves="result",
    aliases=("nn.functional.sigmoid",),
)
def sigmoid(input: Tensor) -> Tensor:
    """The logistic function, `1 / (1 + exp(-input))`.

    >>> tt.sigmoid(tt.tensor([0.0, tt.inf])).tolist()
    [0.5, 1.0]
    """


@operation(
    Elementwise("input * conj((1 - output) * output)"),
    dtypes=INEXACT,
    gradient={
        "input": "through_sigmoid(grad, conj_physical(output))",
        "output": "times_conj(times_conj(input, grad), 1 - 2 * output)",
    },
    saves={"input": "output", "output": "input, output"},
)
def _through_sigmoid(input: Tensor, output: Tensor) -> Tensor: ...


@operation(
    Elementwise("logaddexp(input, other)", work=8),
    dtypes=INEXACT,
    gradient={
        "input": "times_conj(grad, sigmoid(input - other))",
        "other": "times_conj(grad, sigmoid(other - input))",
    },
    saves="input, other",
    inplace=False,
)
def logaddexp(input: Tensor, other: Tensor) -> Tensor:
    """`log(exp(input) + exp(other))`, without overflow.

    >>> round(tt.logaddexp(tt.tensor(100.0), tt.tensor(100.0)).item(), 3)
    100.693
    """


@operation(
    Elementwise("logaddexp2(input, other)", work=8),
    dtypes=FLOATING,
    gradient={
        "input": "grad / (1 + exp2(other - input))",
        "other": "grad / (1 + exp2(input - other))",
    },
    saves="input, other",
    inplace=False,
)
def logaddexp2(input: Tensor, other: Tensor) -> Tensor:
    """`log2(2**input + 2**other)`, without overflow.

    >>> tt.logaddexp2(tt.tensor([200.0]), tt.tensor([200.0])).tolist()
    [201.0]
    """


@operation(
    Elementwise("input * input"),
    dtypes=NUMERIC,
    gradient="times_conj(grad, 2 * input)",
    saves="input",
)
def square(input: Tensor) -> Tensor:
    """`input * input`.

    >>> tt.square(tt.tensor([-3, 4])).tolist()
    [9, 16]
    """


@operation(
    Elementwise("sqrt(input)", work=2),
    dtypes=INEXACT,
    gradient="over_conj(grad, 2 * result)",
    saves="result",
)
def sqrt(input: Tensor) -> Tensor:
    """The square root.

    >>> tt.sqrt(tt.tensor([4.0, 9.0])).tolist()
    [2.0, 3.0]
    """


@operation(
    Elementwise("1 / sqrt(input)", ulp=1.5),
    dtypes=INEXACT,
    gradient="times_conj(grad, -0.5 * cube(result))",
    saves="result",
)
def rsqrt(input: Tensor) -> Tensor:
    """`1 / sqrt(input)`.

    >>> tt.rsqrt(tt.tensor([4.0, 0.0])).tolist()
    [0.5, inf]
    """


@operation(
    Elementwise("hypot(input, other)", ulp=1.5),
    dtypes=FLOATING,
    gradient={"input": "grad * (input / result)", "other": "grad * (other / result)"},
    saves={"input": "input, result", "other": "other, result"},
)
def hypot(input: Tensor, other: Tensor) -> Tensor:
    """`sqrt(input**2 + other**2)`, without overflow.

    >>> tt.hypot(tt.tensor([3.0]), tt.tensor([4.0])).tolist()
    [5.0]
    """


@operation(
    Composite("raised(input, exponent)"),
    dtypes=NUMERIC,
    gradient={
        "input": "pow_base_gradient(grad, input, exponent)",
        "exponent": "pow_exponent_gradient(grad, input, exponent, result)",
    },
    saves={"input": "input, exponent", "exponent": "input, exponent, result"},
    inplace=True,
)
def pow(input: Operand, exponent: Operand) -> Tensor:
    """`input**exponent`. Integers wrap, and cannot be raised to a negative Python number.

    >>> tt.pow(tt.tensor([2, 3]), 3).tolist()
    [8, 27]
    """


@operation(Elementwise("pow(input, exponent)", ulp=2, work=16), dtypes=NUMERIC)
def _any_power(input: Operand, exponent: Operand) -> Tensor: ...


@operation(
    Elementwise("input * input * input"),
    dtypes=NUMERIC,
    gradient="times_conj(grad, 3 * square(input))",
    saves="input",
)
def _cube(input: Tensor) -> Tensor: ...


@operation(Elementwise("1 / (input * input)"), dtypes=INEXACT)
def _inverse_square(input: Tensor) -> Tensor: ...


@operation(
    Composite("pow(converted(input, result_type), converted(exponent, result_type))"),
    dtype="doubled(input_type.dtype, exponent_type.dtype)",
    inplace=True,
)
def float_power(input: AnyDType, exponent: AnyDType) -> Tensor:
    """`input**exponent` in float64, or in complex128 if either is complex. It takes any dtypes.

    >>> tt.float_power(tt.tensor([4, 9]), 0.5).tolist()
    [2.0, 3.0]
    """


@operation(
    Composite("pow(converted(input, result_type), exponent)"),
    dtype="doubled(input_type.dtype, default_dtype(exponent.kind()))",
    name="float_power",
    inplace=True,
)
def float_power_by_number(input: AnyDType, exponent: AnyNumber) -> Tensor: ...


@operation(
    Composite("pow(input, converted(exponent, result_type))"),
    dtype="doubled(default_dtype(input.kind()), exponent_type.dtype)",
    name="float_power",
)
def float_power_of_number(input: AnyNumber, exponent: AnyDType) -> Tensor: ...
