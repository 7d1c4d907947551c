"""Helpers for writing a distribution."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import typedtensor as tt
from typedtensor import Tensor

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike, DTypeLike

T = TypeVar("T")

euler_constant = 0.5772156649015329


class lazy_property(Generic[T]):
    """An attribute that is computed, with gradients on, when it is first read."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        # A first read under `no_grad` must not cut later uses off from the graph.
        with tt.enable_grad():
            value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value


def broadcast_all(*values: Tensor | float) -> tuple[Tensor, ...]:
    """Tensors of one shape. Numbers take the first tensor's device, and its dtype if a float."""
    like = next((value for value in values if isinstance(value, Tensor)), None)
    tensors = [value if isinstance(value, Tensor) else _number(value, like) for value in values]
    shape = tensors[0].shape
    if all(tensor.shape == shape for tensor in tensors):
        return tuple(tensors)
    return tuple(tt.broadcast_tensors(*tensors))


def _number(value: float, like: Tensor | None) -> Tensor:
    if not hasattr(value, "__float__") or getattr(value, "shape", None):
        raise ValueError(f"a parameter must be a tensor or a number, not {type(value).__name__}")
    if like is not None and like.is_floating_point():
        return like.new_full((), float(value))
    return tt.full((), float(value), device=None if like is None else like.device)


def clamp_probs(probs: Tensor) -> Tensor:
    """Keeps probabilities one rounding step away from 0 and 1."""
    eps = tt.finfo(probs.dtype).eps
    return probs.clamp(eps, 1 - eps)


def logits_to_probs(logits: Tensor, is_binary: bool = False) -> Tensor:
    """From log-odds if `is_binary`, and otherwise from log-weights along the last dim."""
    return logits.sigmoid() if is_binary else logits.softmax(-1)


def probs_to_logits(probs: Tensor, is_binary: bool = False) -> Tensor:
    """Undoes `logits_to_probs`. The result is finite."""
    probs = clamp_probs(probs)
    return probs.log() - (-probs).log1p() if is_binary else probs.log()


def _standard_normal(shape: Sequence[int], dtype: DTypeLike, device: DeviceLike) -> Tensor:
    """Private in PyTorch too, but subclasses call it."""
    return tt.randn(shape, dtype=dtype, device=device)


def _sum_rightmost(value: Tensor, dim: int) -> Tensor:
    return value.sum(tuple(range(-dim, 0))) if dim else value


def open_uniform(shape: Sequence[int], like: Tensor) -> Tensor:
    """Uniform draws that are never 0 or 1, so that their logarithms are finite."""
    return clamp_probs(tt.rand(shape, dtype=like.dtype, device=like.device))


def kept_inside(draws: Tensor, low: float, high: float | None = None) -> Tensor:
    """Moves draws that rounding has put on the support's edge, and keeps their gradients."""
    plain = draws.detach()
    inside = plain.clamp(low, high)
    return inside + (draws - plain) if draws.requires_grad else inside


def log_beta(a: Tensor, b: Tensor) -> Tensor:
    return a.lgamma() + b.lgamma() - (a + b).lgamma()


def softplus(x: Tensor) -> Tensor:
    """`log(1 + exp(x))`, with no cut-off."""
    return -tt.nn.functional.logsigmoid(-x)
