"""The multivariate gamma function."""

import math

import typedtensor as tt
from typedtensor import Tensor

_TERMS_AT_ONCE = 1 << 16


def multivariate_polygamma(n: int, input: Tensor, p: int) -> Tensor:
    """Derivative `n + 1` of the function's logarithm, summed in double precision."""
    x, step = input.double(), max(_TERMS_AT_ONCE // max(input.numel(), 1), 1)
    halves = tt.arange(0, p / 2, 0.5, dtype=tt.float64, device=x.device).view(p, *[1] * x.ndim)
    total = tt.full_like(x, p * (p - 1) * math.log(math.pi) / 4 if n < 0 else 0)
    for first in range(0, p, step):
        points = x - halves[first : first + step]
        terms = points.lgamma_() if n < 0 else points.polygamma_(n) if n else points.digamma_()
        total += terms.sum(0) if len(terms) > 1 else terms[0]
    return total.to(input.dtype)
