"""The functions of `nn.functional` that are a few other operations in a row."""

from __future__ import annotations

from collections.abc import Callable

from typedtensor._errors import ShapeError
from typedtensor._native import Tensor, functions
from typedtensor._native.functions_linalg import vector_norm
from typedtensor._native.functions_nn_functional import normalize
from typedtensor.nn._state import shape_text

__all__ = [
    "cosine_similarity",
    "pairwise_distance",
    "pixel_shuffle",
    "pixel_unshuffle",
    "triplet_margin_with_distance_loss",
]


def cosine_similarity(x1: Tensor, x2: Tensor, dim: int | str = 1, eps: float = 1e-8) -> Tensor:
    """The cosine of the angle between vectors along `dim`. No length counts as less than `eps`.

    >>> tt.nn.functional.cosine_similarity(tt.tensor([[2.0, 0.0]]), tt.tensor([[-1.0, 0.0]])).item()
    -1.0
    """
    x1, x2 = functions.broadcast_tensors(x1, x2)
    if x1.dtype != x2.dtype:
        both = functions.stack([x1, x2])  # which promotes them, or refuses to
        x1, x2 = both[0], both[1]
    if x1.dtype == x2.dtype and x1.is_floating_point() and x1.element_size() == 2:
        return _cosine(x1.float(), x2.float(), dim, eps).to(x1.dtype)
    return _cosine(x1, x2, dim, eps)


def _cosine(x1: Tensor, x2: Tensor, dim: int | str, eps: float) -> Tensor:
    if x2.is_complex():
        return (normalize(x1, 2.0, dim, eps) * normalize(x2, 2.0, dim, eps)).sum(dim)
    # One unit vector is enough to keep the products in range.
    return (normalize(x1, 2.0, dim, eps) * x2).sum(dim) / x2.norm(2.0, dim).clamp(eps)


def pairwise_distance(
    x1: Tensor, x2: Tensor, p: float = 2.0, eps: float = 1e-6, keepdim: bool = False
) -> Tensor:
    """The `p`-norm of `x1 - x2 + eps` along the last dim.

    >>> tt.nn.functional.pairwise_distance(tt.tensor([3.0, 4.0]), tt.zeros(2), eps=0).item()
    5.0
    """
    return vector_norm(x1 - x2 + eps, p, -1, keepdim)


def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    """Turns (..., channels * r * r, height, width) into (..., channels, height * r, width * r).

    >>> tt.nn.functional.pixel_shuffle(tt.arange(4).view(4, 1, 1), 2).tolist()
    [[[0, 1], [2, 3]]]
    """
    r = upscale_factor
    if r < 1 or input.ndim < 3 or input.size(-3) % (r * r):
        raise ShapeError(
            f"pixel_shuffle(): shape {shape_text(input)} has no channels at axis -3 that make"
            f" squares of side {r}"
        )
    squares = input.unflatten(-3, (input.size(-3) // (r * r), r, r))
    pixels = squares.movedim(-3, -1).transpose(-4, -3).clone()
    return pixels.flatten(-2).flatten(-3, -2).rename(input.names)


def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    """Undoes `pixel_shuffle`.

    >>> tt.nn.functional.pixel_unshuffle(tt.zeros(1, 4, 6), 2).shape
    (4, 2, 3)
    """
    r = downscale_factor
    if r < 1 or input.ndim < 3 or input.size(-2) % r or input.size(-1) % r:
        raise ShapeError(
            f"pixel_unshuffle(): shape {shape_text(input)} is not of images with channels that"
            f" divide into squares of side {r}"
        )
    pixels = input.unflatten(-2, (input.size(-2) // r, r)).unflatten(-1, (input.size(-1) // r, r))
    squares = pixels.transpose(-4, -3).movedim(-1, -3).clone()
    return squares.flatten(-5, -3).rename(input.names)


def triplet_margin_with_distance_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    *,
    distance_function: Callable[[Tensor, Tensor], Tensor] | None = None,
    margin: float = 1.0,
    swap: bool = False,
    reduction: str = "mean",
) -> Tensor:
    """`triplet_margin_loss` with any distance; by default, `pairwise_distance`.

    >>> x = tt.zeros(1, 2)
    >>> tt.nn.functional.triplet_margin_with_distance_loss(x, x, x).item()
    1.0
    """
    name = "triplet_margin_with_distance_loss()"
    if margin <= 0:
        raise ValueError(f"{name}: margin must be positive, not {margin}")
    if reduction not in ("none", "mean", "sum"):
        raise ValueError(f"{name}: reduction must be 'none', 'mean' or 'sum', not {reduction!r}")
    if not anchor.ndim == positive.ndim == negative.ndim:
        shapes = ", ".join(map(shape_text, (anchor, positive, negative)))
        raise ShapeError(f"{name}: shapes {shapes} must have the same number of dims")
    distance = pairwise_distance if distance_function is None else distance_function
    near, far = distance(anchor, positive), distance(anchor, negative)
    if swap:
        far = far.minimum(distance(positive, negative))
    losses = (margin + near - far).clamp_min(0)
    return losses if reduction == "none" else losses.mean() if reduction == "mean" else losses.sum()
