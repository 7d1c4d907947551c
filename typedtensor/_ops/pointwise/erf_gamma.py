"""The error function and the gamma function."""

from ..declare import Composite, Elementwise, Python, operation
from ..kinds import FLOATING, Tensor


@operation(
    Elementwise("erf(input)", ulp=2),
    dtypes=FLOATING,
    gradient="times_conj(grad, exp(-square(input)) * kTwoOverRootPi)",
    saves="input",
)
def erf(input: Tensor) -> Tensor:
    """The error function.

    >>> round(tt.erf(tt.tensor(1.0)).item(), 4)
    0.8427
    """


@operation(
    Elementwise("erfc(input)", ulp=4.5),
    dtypes=FLOATING,
    gradient="times_conj(grad, exp(-square(input)) * -kTwoOverRootPi)",
    saves="input",
)
def erfc(input: Tensor) -> Tensor:
    """`1 - erf(input)`, accurate where that is tiny.

    >>> round(tt.erfc(tt.tensor(1.0)).item(), 4)
    0.1573
    """


@operation(
    Elementwise("erfinv(input)", ulp=4.5),
    dtypes=FLOATING,
    gradient="times_conj(grad, exp(square(result)) / kTwoOverRootPi)",
    saves="result",
)
def erfinv(input: Tensor) -> Tensor:
    """The inverse of `erf`.

    >>> round(tt.erfinv(tt.tensor(0.5)).item(), 4)
    0.4769
    """


@operation(
    Elementwise("lgamma(input)", ulp=5, shortcut=("input > 0", "lgamma_of_positive(input)")),
    dtypes=FLOATING,
    gradient="grad * digamma(input)",
    saves="input",
)
def lgamma(input: Tensor) -> Tensor:
    """The logarithm of the magnitude of the gamma function.

    >>> round(tt.lgamma(tt.tensor(5.0)).item(), 4)
    3.1781
    """


@operation(
    Elementwise("digamma(input)", ulp=5.5, shortcut=("input >= 0", "digamma_of_positive(input)")),
    dtypes=FLOATING,
    gradient="grad * polygamma(1, input)",
    saves="input",
)
def digamma(input: Tensor) -> Tensor:
    """The derivative of `lgamma`.

    >>> round(tt.digamma(tt.tensor(1.0)).item(), 4)
    -0.5772
    """


@operation(
    Elementwise(
        "polygamma(n, input)",
        shortcut=("(n == 1) & (input > 0)", "trigamma_of_positive(input)"),
        work=32,
    ),
    dtypes=FLOATING,
    check='require_at_least(n, 0, "n")',
    gradient="grad * polygamma(n + 1, input)",
    saves="input",
)
def polygamma(n: int, input: Tensor) -> Tensor:
    """The `n`-th derivative of `digamma`.

    >>> round(tt.polygamma(1, tt.tensor(1.0)).item(), 4)
    1.6449
    """


@operation(
    Composite("multivariate_polygamma(-1, input, p)"),
    dtypes=FLOATING,
    check=('require_at_least(p, 1, "p")', 'require_at_most(p, 65536, "p")'),
    inplace=True,
)
def mvlgamma(input: Tensor, p: int) -> Tensor:
    """The logarithm of the multivariate gamma function of dimension `p`, from 1 to 65536.

    >>> round(tt.mvlgamma(tt.tensor(2.0), 2).item(), 4)
    0.4516
    """


@operation(
    Python(),
    dtypes=FLOATING,
    shape="input",
    gradient="grad * multivariate_polygamma(n + 1, input, p)",
    saves="input",
)
def _multivariate_polygamma(n: int, input: Tensor, p: int) -> Tensor: ...
