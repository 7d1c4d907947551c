"""Minus the log-likelihood of the target."""

import math

import typedtensor as tt
from typedtensor import Tensor
from typedtensor._native import reduced_loss

from ..precision import widened


def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: bool,
    full: bool,
    size_average: bool | None,
    eps: float,
    reduce: bool | None,
    reduction: str,
) -> Tensor:
    x = widened(input)
    counts = target.to(x.dtype)
    losses = x.exp() - counts * x if log_input else x - counts * (x + eps).log()
    if full:
        large = tt.where(counts <= 1, 1, counts)
        stirling = large * large.log() - large + (2 * math.pi * large).log() / 2
        losses = losses + tt.where(counts <= 1, 0, stirling)
    return reduced_loss(losses, size_average, reduce, reduction).to(input.dtype)


def gaussian_nll_loss(
    input: Tensor, target: Tensor, var: Tensor | float, full: bool, eps: float, reduction: str
) -> Tensor:
    gaps = widened(input) - widened(target)
    variance = widened(var) if isinstance(var, Tensor) else gaps.new_full((), var)
    if not variance.is_meta and (variance < 0).any():
        raise ValueError("'var' must not be negative")
    if variance.ndim == input.ndim - 1:
        variance = variance.unsqueeze(-1)
    # A variance below `eps` keeps its gradient, so that it can grow again.
    variance = tt.where(variance < eps, variance - variance.detach() + eps, variance)
    losses = (variance.log() + gaps * gaps / variance) / 2
    if full:
        losses = losses + math.log(2 * math.pi) / 2
    return reduced_loss(losses, None, None, reduction).to(input.dtype)
