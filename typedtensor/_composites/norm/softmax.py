"""Softmax, and what is built on it."""

import typedtensor as tt
from typedtensor import Tensor

from ..precision import widened


def gumbel_softmax(
    logits: Tensor, tau: Tensor | float, hard: bool, dim: int, generator: tt.Generator | None
) -> Tensor:
    scores = widened(logits)
    # Minus the logarithm of an exponential draw is a Gumbel draw. One of 0 would give NaN.
    draws = tt.empty_like(scores).exponential_(generator=generator)
    scores = scores - draws.clamp_min_(tt.finfo(draws.dtype).tiny).log_()
    if isinstance(tau, Tensor):
        scores = scores / widened(tau)
    elif tau != 1:
        scores = scores / tau
    soft = scores.softmax(dim)
    if not hard or soft.numel() == 0:
        return soft.to(logits.dtype)
    chosen = soft.argmax(dim, keepdim=True)
    # The difference is exactly zero, and carries the gradient.
    return (
        (soft - soft.detach())
        .scatter_add_(dim, chosen, tt.ones_like(chosen, dtype=soft.dtype))
        .to(logits.dtype)
    )
