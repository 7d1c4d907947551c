"""Rounding, signs, and the parts of a float. Integers are already round."""

from ..declare import Composite, Elementwise, Result, operation
from ..kinds import FLOATING, INEXACT, NUMERIC, ORDERED, REAL, AnyDType, Operand, Tensor


@operation(Elementwise("floor(input)"), dtypes=REAL, gradient="zeros_like(grad)")
def floor(input: Tensor) -> Tensor:
    """Rounds down.

    >>> tt.floor(tt.tensor([1.5, -1.5])).tolist()
    [1.0, -2.0]
    """


@operation(Elementwise("ceil(input)"), dtypes=REAL, gradient="zeros_like(grad)")
def ceil(input: Tensor) -> Tensor:
    """Rounds up.

    >>> tt.ceil(tt.tensor([1.5, -1.5])).tolist()
    [2.0, -1.0]
    """


@operation(Elementwise("trunc(input)"), dtypes=REAL, gradient="zeros_like(grad)", aliases=("fix",))
def trunc(input: Tensor) -> Tensor:
    """Rounds towards zero.

    >>> tt.trunc(tt.tensor([1.5, -1.5])).tolist()
    [1.0, -1.0]
    """


@operation(Elementwise("round(input)"), dtypes=REAL, gradient="zeros_like(grad)")
def round(input: Tensor) -> Tensor:
    """Rounds to the nearest integer, or to `decimals` places. A tie goes to the even neighbour.

    >>> tt.round(tt.tensor([0.5, 1.5, 2.6])).tolist()
    [0.0, 2.0, 3.0]
    """


@operation(
    Composite("round_scaled(input, power_of_ten(decimals), decimals < 0)"),
    dtypes=FLOATING,
    name="round",
    inplace=True,
)
def round_to_decimals(input: Tensor, *, decimals: int) -> Tensor: ...


@operation(
    Elementwise("round_scaled(input, scale, coarse)"), dtypes=FLOATING, gradient="zeros_like(grad)"
)
def _round_scaled(input: Tensor, scale: float, coarse: bool) -> Tensor: ...


@operation(Elementwise("input - trunc(input)"), dtypes=FLOATING, gradient="grad")
def frac(input: Tensor) -> Tensor:
    """What `trunc` removes.

    >>> tt.frac(tt.tensor([1.25, -1.25])).tolist()
    [0.25, -0.25]
    """


@operation(
    Elementwise("abs(input)"),
    dtypes=NUMERIC,
    dtype="real_of(dtype)",
    gradient="converted(grad, input_type) * sgn(input)",
    saves="input",
    aliases=("absolute",),
)
def abs(input: Tensor) -> Tensor:
    """The absolute value, which is real for a complex number.

    >>> tt.abs(tt.tensor([-1, 2])).tolist()
    [1, 2]
    """


@operation(Elementwise("sign(input)"), dtypes=ORDERED, gradient="zeros_like(grad)")
def sign(input: Tensor) -> Tensor:
    """-1, 0 or 1. NaN gives 0.

    >>> tt.sign(tt.tensor([-2.5, 0.0, 3.0])).tolist()
    [-1.0, 0.0, 1.0]
    """


@operation(
    Elementwise("sign(input)"), gradient="sgn_gradient(grad, input, result)", saves="input, result"
)
def sgn(input: Tensor) -> Tensor:
    """`sign`, and for a complex number the point of the unit circle in its direction.

    >>> tt.sgn(tt.tensor([-0 - 2j, 0j])).tolist()
    [-1j, 0j]
    """


@operation(Elementwise("signbit(input)"), dtypes=ORDERED, dtype="kBool", inplace=False)
def signbit(input: Tensor) -> Tensor:
    """Whether the sign bit is set, as it is for -0.0.

    >>> tt.signbit(tt.tensor([-1.0, -0.0, 0.0])).tolist()
    [True, True, False]
    """


@operation(
    Elementwise("copysign(input, other)"),
    dtypes=FLOATING,
    gradient={
        "input": "grad * where(eq(input, 0), 0, result / input)",
        "other": "zeros_like(grad)",
    },
    saves={"input": "input, result"},
)
def copysign(input: Tensor, other: Operand) -> Tensor:
    """The magnitude of `input` with the sign of `other`.

    >>> tt.copysign(tt.tensor([1.0, -2.0]), -1.0).tolist()
    [-1.0, -2.0]
    """


@operation(
    Elementwise("input == 0 ? values : T(input > 0)"),
    dtypes=ORDERED,
    gradient={"input": "zeros_of(input_type)", "values": "masked_fill(grad, ne(input, 0), false)"},
    saves={"values": "input"},
)
def heaviside(input: Tensor, values: Tensor) -> Tensor:
    """0 below zero, 1 above it, and `values` at it.

    >>> tt.heaviside(tt.tensor([-3.0, 0.0, 2.0]), tt.tensor([0.5])).tolist()
    [0.0, 0.5, 1.0]
    """


@operation(Composite("made_finite(input, nan, posinf, neginf)"), inplace=True)
def nan_to_num(
    input: Tensor, nan: float | None = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Tensor:
    """Replaces NaN and the infinities, these by default with the dtype's extremes.

    >>> tt.nan_to_num(tt.tensor([tt.nan, tt.inf, 2.0]), posinf=9.0).tolist()
    [0.0, 9.0, 2.0]
    """


@operation(
    Elementwise("replace_nonfinite(input, nan, posinf, neginf)"),
    dtypes=INEXACT,
    gradient="where(isfinite(input), grad, 0)",
    saves="input",
)
def _replace_nonfinite(input: Tensor, nan: float, posinf: float, neginf: float) -> Tensor: ...


@operation(
    Composite("next_float(input, other)"),
    dtypes=FLOATING,
    gradient={"input": "where(eq(input, other), 0, grad)", "other": "zeros_like(grad)"},
    saves={"input": "input, other"},
    inplace=True,
)
def nextafter(input: Tensor, other: Tensor) -> Tensor:
    """The float next to `input`, in the direction of `other`.

    >>> (tt.nextafter(tt.tensor(1.0), tt.tensor(2.0)) - 1).item() == 2**-23
    True
    """


@operation(Elementwise("next_after<T>(input, other)"), dtypes="kFloating - kHalf")
def _next_wide(input: Tensor, other: Tensor) -> Tensor: ...


@operation(
    Elementwise("next_after<Half>(input, other)", vectorised=False), dtypes="DTypes(DType::Float16)"
)
def _next_float16(input: Tensor, other: Tensor) -> Tensor: ...


@operation(
    Elementwise("next_after<BFloat16>(input, other)", vectorised=False),
    dtypes="DTypes(DType::BFloat16)",
)
def _next_bfloat16(input: Tensor, other: Tensor) -> Tensor: ...


@operation(
    Composite("Results{frexp_mantissa(input), frexp_exponent(input)}"),
    dtypes=FLOATING,
    results=(Result("mantissa"), Result("exponent", dtype="DType::Int32", differentiable=False)),
)
def frexp(input: Tensor) -> Tensor:
    """The parts of `mantissa * 2**exponent`, with the magnitude of the mantissa in [0.5, 1).

    >>> [part.item() for part in tt.frexp(tt.tensor(12.0))]
    [0.75, 4]
    """


@operation(
    Elementwise("frexp(input).fraction"),
    dtypes=FLOATING,
    gradient="ldexp(grad, -frexp_exponent(input))",
    saves="input",
)
def _frexp_mantissa(input: Tensor) -> Tensor: ...


@operation(Elementwise("frexp(input).exponent"), dtypes=FLOATING, dtype="DType::Int32")
def _frexp_exponent(input: Tensor) -> Tensor: ...


@operation(
    Elementwise("ldexp(input, other)", work=4),
    dtypes=INEXACT,
    check="require_exponent(input_type.dtype, other_type.dtype)",
    gradient={
        "input": "ldexp(grad, conj_physical(other))",
        "other": "times_conj(grad, result * kLn2)",
    },
    saves={"input": "other", "other": "result"},
)
def ldexp(input: Tensor, other: AnyDType) -> Tensor:
    """`input * 2**other`. The exponent has an integer dtype, or the input's.

    >>> tt.ldexp(tt.tensor([0.75]), tt.tensor([4])).tolist()
    [12.0]
    """
