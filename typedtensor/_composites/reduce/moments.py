"""Bounds on norms."""

import typedtensor as tt
from typedtensor import Tensor

from ..precision import widened


def renorm(input: Tensor, p: float, dim: int, maxnorm: float) -> Tensor:
    if input.numel() == 0:
        return input.clone()
    x = widened(input)
    norms = x.norm(p, [other for other in range(x.ndim) if other != dim], keepdim=True)
    factors = tt.where(norms > maxnorm, maxnorm / (norms + 1e-7), 1)
    return (x * factors.to(x.dtype)).to(input.dtype)
