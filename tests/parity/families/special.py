import torch

from parity.spec import Difference, spec, theirs_is_nan

EXACT = "More exact special functions"


def in_late_digits(sample, ours, theirs):
    return (ours != theirs) & torch.isclose(ours, theirs, 1e-6, 1e-6)


def holds(argument, test):
    return bool(test(torch.as_tensor(argument)).any())


spec(
    *(
        f"special.{name}"
        for name in ("bessel_j0", "bessel_j1", "bessel_y0", "bessel_y1", "airy_ai")
    ),
    differences=[
        Difference(EXACT, lambda sample: sample.args[0].dtype == torch.float64, in_late_digits)
    ],
)
spec(
    "special.zeta",
    differences=[
        Difference(EXACT, lambda sample: holds(sample.args[1], torch.isposinf), theirs_is_nan)
    ],
)


def has_an_infinite_degree(sample):
    return holds(sample.args[1], torch.isposinf)


def not_finite_as_its_input(sample, ours, theirs):
    x, n = map(torch.as_tensor, sample.args)
    return (x.isinf() & ours.isinf()) | ((x.isnan() | n.isnan()) & ours.isnan())


CHEBYSHEV = [f"{shift}chebyshev_polynomial_{kind}" for shift in ("", "shifted_") for kind in "tuvw"]
OTHERS = ["hermite_polynomial_h", "hermite_polynomial_he", "laguerre_polynomial_l"]
spec(
    *(f"special.{name}" for name in (*CHEBYSHEV, *OTHERS, "legendre_polynomial_p")),
    differences=[
        Difference("Degrees of polynomials", has_an_infinite_degree),
        Difference("Degrees of polynomials", lambda sample: True, not_finite_as_its_input),
    ],
)
