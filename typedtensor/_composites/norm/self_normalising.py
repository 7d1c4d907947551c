"""Dropout for self-normalising networks."""

import typedtensor as tt
from typedtensor import Tensor

from ..precision import widened

SELU_FLOOR = -1.7580993408473766


def dropped(
    input: Tensor, p: float, training: bool, size: tuple[int, ...], generator: tt.Generator | None
) -> Tensor:
    if not training or p == 0:
        return input
    if p == 1:
        return input * 0
    x = widened(input)
    kept = x.new_empty(size).bernoulli_(1 - p, generator=generator)
    scale = ((1 - p) * (1 + p * SELU_FLOOR**2)) ** -0.5
    shift = (kept - (1 - p)) * (-SELU_FLOOR * scale)
    return tt.addcmul(shift, x, kept, value=scale).to(input.dtype)


def alpha_dropout(
    input: Tensor, p: float, training: bool, generator: tt.Generator | None
) -> Tensor:
    return dropped(input, p, training, input.shape, generator)


def feature_alpha_dropout(
    input: Tensor, p: float, training: bool, generator: tt.Generator | None
) -> Tensor:
    return dropped(input, p, training, (*input.shape[:2], *[1] * (input.ndim - 2)), generator)
