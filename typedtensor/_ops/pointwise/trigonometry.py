"""The circular and hyperbolic functions, and their inverses. Angles are in radians."""

from ..declare import Elementwise, operation
from ..kinds import FLOATING, INEXACT, Tensor


@operation(
    Elementwise(
        "sin(input)", ulp=1.5, shortcut=("is_moderate_angle(input)", "moderate_sin(input)")
    ),
    dtypes=INEXACT,
    gradient="times_conj(grad, cos(input))",
    saves="input",
)
def sin(input: Tensor) -> Tensor:
    """The sine.

    >>> round(tt.sin(tt.tensor(1.0)).item(), 4)
    0.8415
    """


@operation(
    Elementwise(
        "cos(input)", ulp=1.5, shortcut=("is_moderate_angle(input)", "moderate_cos(input)")
    ),
    dtypes=INEXACT,
    gradient="times_conj(grad, -sin(input))",
    saves="input",
)
def cos(input: Tensor) -> Tensor:
    """The cosine.

    >>> round(tt.cos(tt.tensor(1.0)).item(), 4)
    0.5403
    """


@operation(
    Elementwise("tan(input)", ulp=2, shortcut=("is_moderate_angle(input)", "moderate_tan(input)")),
    dtypes=INEXACT,
    gradient="times_conj(grad, 1 + square(result))",
    saves="result",
)
def tan(input: Tensor) -> Tensor:
    """The tangent.

    >>> round(tt.tan(tt.tensor(1.0)).item(), 4)
    1.5574
    """


@operation(
    Elementwise("asin(input)", ulp=2.5),
    dtypes=INEXACT,
    gradient="times_conj(grad, rsqrt(1 - square(input)))",
    saves="input",
    aliases=("arcsin",),
)
def asin(input: Tensor) -> Tensor:
    """The inverse sine.

    >>> round(tt.asin(tt.tensor(1.0)).item(), 4)
    1.5708
    """


@operation(
    Elementwise("acos(input)", ulp=1.5),
    dtypes=INEXACT,
    gradient="times_conj(grad, -rsqrt(1 - square(input)))",
    saves="input",
    aliases=("arccos",),
)
def acos(input: Tensor) -> Tensor:
    """The inverse cosine.

    >>> round(tt.acos(tt.tensor(-1.0)).item(), 4)
    3.1416
    """


@operation(
    Elementwise("atan(input)", ulp=1.5),
    dtypes=INEXACT,
    gradient="over_conj(grad, square(input) + 1)",
    saves="input",
    aliases=("arctan",),
)
def atan(input: Tensor) -> Tensor:
    """The inverse tangent.

    >>> round(tt.atan(tt.tensor(1.0)).item(), 4)
    0.7854
    """


@operation(
    Elementwise("atan2(input, other)", ulp=2),
    dtypes=FLOATING,
    gradient={
        "input": "grad * other * inverse_square_length(input, other)",
        "other": "grad * -input * inverse_square_length(input, other)",
    },
    saves="input, other",
    aliases=("arctan2",),
)
def atan2(input: Tensor, other: Tensor) -> Tensor:
    """The angle of the point whose x is `other` and whose y is `input`, from -pi to pi.

    >>> round(tt.atan2(tt.tensor(1.0), tt.tensor(-1.0)).item(), 4)
    2.3562
    """


@operation(
    Elementwise("sinh(input)", ulp=2),
    dtypes=INEXACT,
    gradient="times_conj(grad, cosh(input))",
    saves="input",
)
def sinh(input: Tensor) -> Tensor:
    """The hyperbolic sine.

    >>> round(tt.sinh(tt.tensor(1.0)).item(), 4)
    1.1752
    """


@operation(
    Elementwise("cosh(input)", ulp=2),
    dtypes=INEXACT,
    gradient="times_conj(grad, sinh(input))",
    saves="input",
)
def cosh(input: Tensor) -> Tensor:
    """The hyperbolic cosine.

    >>> round(tt.cosh(tt.tensor(1.0)).item(), 4)
    1.5431
    """


@operation(
    Elementwise("tanh(input)", ulp=2),
    dtypes=INEXACT,
    gradient="through_tanh(grad, result)",
    saves="result",
    aliases=("nn.functional.tanh",),
)
def tanh(input: Tensor) -> Tensor:
    """The hyperbolic tangent.

    >>> round(tt.tanh(tt.tensor(1.0)).item(), 4)
    0.7616
    """


@operation(
    Elementwise("input * conj(1 - output * output)"),
    dtypes=INEXACT,
    gradient={
        "input": "through_tanh(grad, conj_physical(output))",
        "output": "times_conj(times_conj(input, grad), -2 * output)",
    },
    saves={"input": "output", "output": "input, output"},
)
def _through_tanh(input: Tensor, output: Tensor) -> Tensor: ...


@operation(
    Elementwise("asinh(input)", ulp=2.5),
    dtypes=INEXACT,
    gradient="times_conj(grad, rsqrt(square(input) + 1))",
    saves="input",
    aliases=("arcsinh",),
)
def asinh(input: Tensor) -> Tensor:
    """The inverse hyperbolic sine.

    >>> round(tt.asinh(tt.tensor(1.0)).item(), 4)
    0.8814
    """


@operation(
    Elementwise("acosh(input)", ulp=2.5),
    dtypes=INEXACT,
    gradient="times_conj(grad, acosh_derivative(input))",
    saves="input",
    aliases=("arccosh",),
)
def acosh(input: Tensor) -> Tensor:
    """The inverse hyperbolic cosine.

    >>> round(tt.acosh(tt.tensor(2.0)).item(), 4)
    1.317
    """


@operation(
    Elementwise("atanh(input)", ulp=2.5),
    dtypes=INEXACT,
    gradient="over_conj(grad, 1 - square(input))",
    saves="input",
    aliases=("arctanh",),
)
def atanh(input: Tensor) -> Tensor:
    """The inverse hyperbolic tangent.

    >>> round(tt.atanh(tt.tensor(0.5)).item(), 4)
    0.5493
    """


@operation(Elementwise("input * T(kPi / 180)", ulp=1.5), dtypes=FLOATING, gradient="deg2rad(grad)")
def deg2rad(input: Tensor) -> Tensor:
    """Degrees as radians.

    >>> round(tt.deg2rad(tt.tensor(180.0)).item(), 4)
    3.1416
    """


@operation(Elementwise("input * T(180 / kPi)", ulp=1.5), dtypes=FLOATING, gradient="rad2deg(grad)")
def rad2deg(input: Tensor) -> Tensor:
    """Radians as degrees.

    >>> round(tt.rad2deg(tt.tensor(1.0)).item(), 4)
    57.2958
    """
