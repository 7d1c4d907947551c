"""Special functions: Bessel's, orthogonal polynomials, and those of probability."""

from collections.abc import Mapping
from functools import partial

from ..declare import Elementwise, Kernel, operation
from ..kinds import FLOATING, INEXACT, Operand, Tensor

in_special = partial(operation, dtypes=FLOATING, module="special", inplace=False)


@operation(
    Elementwise("log_odds(has_eps ? away_from_ends(input, eps) : input)", work=8),
    dtypes=FLOATING,
    gradient="logit_gradient(grad, input, eps)",
    saves="input",
)
def logit(input: Tensor, eps: float | None = None) -> Tensor:
    """`log(p / (1 - p))`, the inverse of `sigmoid`. `eps` first clamps p to [eps, 1 - eps].

    >>> tt.logit(tt.tensor([0.0, 0.5])).tolist()
    [-inf, 0.0]
    """


# The first derivatives of `logit` and `erfcx` in one pass, for when no second one is wanted.
@operation(
    Elementwise("through_log_odds(upstream, input, margin, outside)"), FLOATING, inplace=False
)
def _through_logit(input: Tensor, upstream: Tensor, margin: float, outside: float) -> Tensor: ...


@operation(
    Elementwise("upstream * erfcx_slope(input, value)", work=16), "DType::Float32", inplace=False
)
def _through_erfcx(input: Tensor, value: Tensor, upstream: Tensor) -> Tensor: ...


@operation(
    Elementwise("cardinal_sine(input)", work=8),
    dtypes=INEXACT,
    gradient="sinc_gradient(grad, input)",
    saves="input",
)
def sinc(input: Tensor) -> Tensor:
    """`sin(pi * x) / (pi * x)`, and 1 at zero.

    >>> tt.sinc(tt.tensor([0.0, 2.0])).tolist()
    [1.0, 0.0]
    """


@operation(
    Elementwise("times_logarithm(input, other, log(other))", work=4),
    dtypes=FLOATING,
    gradient={
        "input": "logarithm_factor_gradient(grad, input, other, 0)",
        "other": "grad * input / other",
    },
    saves="input, other",
)
def xlogy(input: Operand, other: Operand) -> Tensor:
    """`input * log(other)`, and zero where `input` is zero, unless `other` is NaN.

    >>> tt.xlogy(tt.tensor([0.0, 1.0]), 0).tolist()
    [0.0, -inf]
    """


@in_special(
    Elementwise("times_logarithm(input, other, log1p(other))", work=4),
    gradient={
        "input": "logarithm_factor_gradient(grad, input, other, 1)",
        "other": "grad * input / (other + 1)",
    },
    saves="input, other",
)
def xlog1py(input: Operand, other: Operand) -> Tensor:
    """`input * log1p(other)`, and zero where `input` is zero, unless `other` is NaN.

    >>> tt.special.xlog1py(tt.tensor([0.0, 1.0]), -1).tolist()
    [0.0, -inf]
    """


@in_special(
    Elementwise("entropy_term(input)", work=4), gradient="grad * (-1 - log(input))", saves="input"
)
def entr(input: Tensor) -> Tensor:
    """`-x * log(x)`: zero at zero, and minus infinity below it.

    >>> tt.special.entr(tt.tensor([-1.0, 0.0])).tolist()
    [-inf, 0.0]
    """


@in_special(
    Elementwise("normal_distribution(input)", work=8),
    gradient="normal_density_times(grad, input)",
    saves="input",
)
def ndtr(input: Tensor) -> Tensor:
    """The standard normal distribution function.

    >>> round(tt.special.ndtr(tt.tensor(0.5)).item(), 4)
    0.6915
    """


@in_special(
    Elementwise("zeta_in_double(input, other)", vectorised=False, work=512),
    gradient={
        "input": 'no_derivative("zeta", "input")',
        "other": "-grad * input * zeta(as_tensor_like(input, grad) + 1, other)",
    },
    saves={"other": "input, other"},
)
def zeta(input: Operand, other: Operand) -> Tensor:
    """Hurwitz's zeta function: the sum of `(other + k) ** -input` over k = 0, 1, ...

    Only `other` has a derivative.

    >>> round(tt.special.zeta(tt.tensor(2.0), 1).item(), 4)
    1.6449
    """


def incomplete_gamma(name: str, call: str, sign: str) -> operation:
    gradient: Mapping[str, str] = {
        "input": f'no_derivative("{name}", "input")',
        "other": f"gamma_density_times({sign}grad, input, other)",
    }
    kernel = Kernel(call, devices=("cpu",))
    return operation(
        kernel, dtypes=FLOATING, gradient=gradient, saves={"other": "input, other"}, inplace=True
    )


@incomplete_gamma("igamma", "incomplete_gamma(result, input, other, false)", "")
def igamma(input: Tensor, other: Tensor) -> Tensor:
    """The regularised lower incomplete gamma function, of shape `input`, up to `other`.

    Only `other` has a derivative.

    >>> round(tt.igamma(tt.tensor(1.0), tt.tensor(1.0)).item(), 4)
    0.6321
    """


@incomplete_gamma("igammac", "incomplete_gamma(result, input, other, true)", "-")
def igammac(input: Tensor, other: Tensor) -> Tensor:
    """`1 - igamma(input, other)`, accurate where that is tiny.

    >>> round(tt.igammac(tt.tensor(1.0), tt.tensor(1.0)).item(), 4)
    0.3679
    """


def declare_function(
    name: str, kernel: str, words: str, at_half: float, gradient: str | None = None, saves: str = ""
) -> None:
    """A function of one argument, whose value at 0.5 is its example."""

    def function(input: Tensor) -> Tensor: ...

    module, _, function.__name__ = name.rpartition(".")
    function.__doc__ = f"""{words}

    >>> round(tt.{name}(tt.tensor(0.5)).item(), 4)
    {at_half}
    """
    operation(
        Kernel(kernel, devices=("cpu",)),
        FLOATING,
        gradient=gradient,
        saves=saves,
        module=module,
        inplace=not module,
    )(function)


def scipy(name: str) -> str:
    """Cython numbers the versions of a function that takes several types."""
    fused = "__pyx_fuse_1" if name in ("erfcx", "log_ndtr") else ""
    return f'special(result, "{fused}{name}", input)'


def bessel(kind: str, order: int) -> str:
    return f"The {kind} kind, of order {order}."


J = "Bessel function of the first"
Y = "Bessel function of the second"
I = "modified Bessel function of the first"  # noqa: E741
K = "modified Bessel function of the second"
I_OF = "modified_bessel(result, input, {})"

for name, kernel, words, at_half, gradient in (
    ("i0", I_OF.format(0), bessel(I, 0), 1.0635, "0, false"),
    ("special.i1", I_OF.format(1), bessel(I, 1), 0.2579, "1, false"),
    ("special.i0e", scipy("i0e"), "`exp(-abs(x)) * i0(x)`, without overflow.", 0.645, "0, true"),
    ("special.i1e", scipy("i1e"), "`exp(-abs(x)) * i1(x)`, without overflow.", 0.1564, "1, true"),
):
    declare_function(
        name, kernel, words, at_half, f"bessel_i_gradient(grad, input, {gradient})", saves="input"
    )

for name, kernel, words, at_half in (
    ("bessel_j0", scipy("j0"), bessel(J, 0), 0.9385),
    ("bessel_j1", scipy("j1"), bessel(J, 1), 0.2423),
    ("bessel_y0", scipy("y0"), bessel(Y, 0), -0.4445),
    ("bessel_y1", scipy("y1"), bessel(Y, 1), -1.4715),
    ("modified_bessel_i0", I_OF.format(0), bessel(I, 0), 1.0635),
    ("modified_bessel_i1", I_OF.format(1), bessel(I, 1), 0.2579),
    ("modified_bessel_k0", scipy("k0"), bessel(K, 0), 0.9244),
    ("modified_bessel_k1", scipy("k1"), bessel(K, 1), 1.6564),
    ("scaled_modified_bessel_k0", scipy("k0e"), "`exp(x) * modified_bessel_k0(x)`.", 1.5241),
    ("scaled_modified_bessel_k1", scipy("k1e"), "`exp(x) * modified_bessel_k1(x)`.", 2.731),
    ("spherical_bessel_j0", "spherical_bessel(result, input)", "`sin(x) / x`.", 0.9589),
    ("airy_ai", "airy_function(result, input)", "The Airy function Ai.", 0.2317),
):
    declare_function(f"special.{name}", kernel, f"{words} It has no gradient.", at_half)

declare_function(
    "special.erfcx",
    scipy("erfcx"),
    "`exp(x * x) * erfc(x)`, without overflow.",
    0.6157,
    "erfcx_gradient(grad, input)",
    saves="input",
)
declare_function(
    "special.log_ndtr",
    scipy("log_ndtr"),
    "The logarithm of `ndtr`, without underflow.",
    -0.3689,
    "log_ndtr_gradient(grad, input)",
    saves="input",
)
declare_function(
    "special.ndtri",
    scipy("ndtri"),
    "The inverse of `ndtr`.",
    0.0,
    "ndtri_gradient(grad, result)",
    saves="result",
)


def declare_polynomial(
    name: str, family: str, words: str, example: float, shifted: bool = False
) -> None:
    """`example` is its value of degree 2 at 2."""

    def polynomial(input: Operand, n: Operand) -> Tensor: ...

    polynomial.__name__ = name
    polynomial.__doc__ = f"""{words}, of degree `n`. It has no gradient.

    `n` is rounded towards zero and may be at most 1,000,000. A negative degree gives zero.

    >>> round(tt.special.{name}(tt.tensor(2.0), 2).item(), 4)
    {example:.1f}
    """
    arguments = f"'{family}', input, n, {str(shifted).lower()}"
    in_special(Kernel(f"orthogonal_polynomial(result, {arguments})", devices=("cpu",)))(polynomial)


for letter, ordinal, at_two, at_three in (
    ("t", "first", 7, 17),
    ("u", "second", 15, 35),
    ("v", "third", 11, 29),
    ("w", "fourth", 19, 41),
):
    name, words = f"chebyshev_polynomial_{letter}", f"Chebyshev's polynomial of the {ordinal} kind"
    declare_polynomial(name, letter, words, at_two)
    declare_polynomial(
        f"shifted_{name}", letter, f"`{name}` at `2 * x - 1`", at_three, shifted=True
    )

declare_polynomial("hermite_polynomial_h", "h", "The physicists' Hermite polynomial", 14)
declare_polynomial("hermite_polynomial_he", "e", "The probabilists' Hermite polynomial", 3)
declare_polynomial("laguerre_polynomial_l", "l", "Laguerre's polynomial", -1)
declare_polynomial("legendre_polynomial_p", "p", "Legendre's polynomial", 5.5)
