"""Limits on the size of gradients."""

from __future__ import annotations

import math
from collections.abc import Iterable

import typedtensor as tt
from typedtensor import Tensor


def _gradients(parameters: Tensor | Iterable[Tensor]) -> list[Tensor]:
    tensors = [parameters] if isinstance(parameters, Tensor) else parameters
    return [tensor.grad.detach() for tensor in tensors if tensor.grad is not None]


def clip_grad_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    """Scales the gradients so that their joint norm is at most `max_norm`. Returns the old norm.

    >>> w = tt.zeros(2, requires_grad=True)
    >>> w.grad = tt.tensor([3.0, 4.0])
    >>> tt.nn.utils.clip_grad_norm_(w, 1.0).item(), round(w.grad.norm().item(), 4)
    (5.0, 1.0)
    """
    _require_limit("clip_grad_norm_", "max_norm", max_norm)
    gradients = _gradients(parameters)
    total = get_total_norm(gradients, norm_type)
    if error_if_nonfinite:
        _require_finite("clip_grad_norm_(): the gradients'", total)
    _scale(gradients, max_norm, total)
    return total


def get_total_norm(
    tensors: Tensor | Iterable[Tensor],
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    """The norm of all the tensors' elements together.

    >>> tt.nn.utils.get_total_norm([tt.tensor([3.0]), tt.tensor([4.0])]).item()
    5.0
    """
    given = [tensors] if isinstance(tensors, Tensor) else tensors
    norms = [tensor.detach().norm(float(norm_type)) for tensor in given if tensor.numel()]
    if not norms:
        return tt.zeros(())
    # Mixed dtypes meet in float32, unless there is a wider one.
    dtypes = {norm.dtype for norm in norms}
    dtype = (
        norms[0].dtype if len(dtypes) == 1 else tt.float64 if tt.float64 in dtypes else tt.float32
    )
    total = tt.stack([norm.to(norms[0].device, dtype) for norm in norms]).norm(float(norm_type))
    if error_if_nonfinite:
        _require_finite("get_total_norm(): the", total)
    return total


def clip_grads_with_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    total_norm: Tensor,
    foreach: bool | None = None,
) -> None:
    """As `clip_grad_norm_`, for gradients whose joint norm is already known.

    >>> w = tt.zeros(1, requires_grad=True)
    >>> w.grad = tt.tensor([8.0])
    >>> tt.nn.utils.clip_grads_with_norm_(w, 1.0, tt.tensor(4.0))
    >>> round(w.grad.item(), 4)
    2.0
    """
    _require_limit("clip_grads_with_norm_", "max_norm", max_norm)
    _scale(_gradients(parameters), max_norm, total_norm.detach())


def _scale(gradients: list[Tensor], max_norm: float, total: Tensor) -> None:
    # Reading a GPU's result would make the host wait for it.
    if not (total.is_cpu and total.item() + 1e-6 <= max_norm):
        factor = (max_norm / (total + 1e-6)).clamp(max=1.0)
        for gradient in gradients:
            gradient.mul_(factor.to(gradient))


def _require_limit(function: str, name: str, limit: float) -> None:
    if not limit >= 0:
        raise ValueError(f"{function}(): {name!r} must be at least 0, not {limit}")


def _require_finite(whose: str, total: Tensor) -> None:
    if not math.isfinite(total.item()):
        raise RuntimeError(f"{whose} norm is {total.item()}")


def clip_grad_value_(
    parameters: Tensor | Iterable[Tensor], clip_value: float, foreach: bool | None = None
) -> None:
    """Clamps each element of the gradients to within `clip_value` of zero.

    >>> w = tt.zeros(2, requires_grad=True)
    >>> w.grad = tt.tensor([-3.0, 0.5])
    >>> tt.nn.utils.clip_grad_value_(w, 1.0)
    >>> w.grad.tolist()
    [-1.0, 0.5]
    """
    _require_limit("clip_grad_value_", "clip_value", clip_value)
    for gradient in _gradients(parameters):
        gradient.clamp_(-clip_value, clip_value)
