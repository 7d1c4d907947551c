import math

import torch

from parity.spec import Difference, spec

EXACT = "More exact special functions"


def holds(argument, test):
    return bool(test(torch.as_tensor(argument)).any())


spec(
    *(
        f"special.{name}"
        for name in ("bessel_j0", "bessel_j1", "bessel_y0", "bessel_y1", "airy_ai")
    ),
    differences=[Difference(EXACT, lambda sample: sample.args[0].dtype == torch.float64)],
)
spec(
    "special.zeta",
    differences=[Difference(EXACT, lambda sample: holds(sample.args[1], torch.isposinf))],
)


def out_of_range(sample):
    x, n = sample.args
    return holds(x, torch.isinf) or holds(n, lambda degree: ~(degree < math.inf))


CHEBYSHEV = [f"{shift}chebyshev_polynomial_{kind}" for shift in ("", "shifted_") for kind in "tuvw"]
OTHERS = ["hermite_polynomial_h", "hermite_polynomial_he", "laguerre_polynomial_l"]
spec(
    *(f"special.{name}" for name in (*CHEBYSHEV, *OTHERS, "legendre_polynomial_p")),
    differences=[Difference("Degrees of polynomials", out_of_range)],
)
