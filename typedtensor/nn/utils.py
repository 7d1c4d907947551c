"""Functions of all a model's parameters at once."""

from __future__ import annotations

import math
from collections.abc import Iterable

import typedtensor as tt
from typedtensor import ShapeError, Tensor

__all__ = ["clip_grad_norm_", "clip_grad_value_", "parameters_to_vector", "vector_to_parameters"]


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
    if not max_norm >= 0:
        raise ValueError(f"clip_grad_norm_(): 'max_norm' must be at least 0, not {max_norm}")
    gradients = [gradient for gradient in _gradients(parameters) if gradient.numel()]
    if not gradients:
        return tt.zeros(())
    norms = [gradient.norm(float(norm_type)) for gradient in gradients]
    # Mixed dtypes meet in float32, unless there is a wider one.
    dtypes = {norm.dtype for norm in norms}
    dtype = (
        norms[0].dtype if len(dtypes) == 1 else tt.float64 if tt.float64 in dtypes else tt.float32
    )
    total = tt.stack([norm.to(norms[0].device, dtype) for norm in norms]).norm(float(norm_type))
    # Reading a GPU's result would make the host wait for it.
    known = total.item() if total.is_cpu or error_if_nonfinite else None
    if error_if_nonfinite and not math.isfinite(total.item()):
        raise RuntimeError(f"clip_grad_norm_(): the gradients' norm is {known}")
    if known is None or not known + 1e-6 <= max_norm:
        factor = (max_norm / (total + 1e-6)).clamp(max=1.0)
        for gradient in gradients:
            gradient.mul_(factor.to(gradient))
    return total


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
    if not clip_value >= 0:
        raise ValueError(f"clip_grad_value_(): 'clip_value' must be at least 0, not {clip_value}")
    for gradient in _gradients(parameters):
        gradient.clamp_(-clip_value, clip_value)


def parameters_to_vector(parameters: Iterable[Tensor]) -> Tensor:
    """All their elements in one vector, through which the gradient flows.

    >>> tt.nn.utils.parameters_to_vector(tt.nn.Linear(3, 2).parameters()).shape
    (8,)
    """
    return tt.cat([parameter.reshape(-1) for parameter in parameters])


def vector_to_parameters(vec: Tensor, parameters: Iterable[Tensor]) -> None:
    """Copies the elements of `vec` into the parameters: the inverse of `parameters_to_vector`.

    >>> layer = tt.nn.Linear(1, 1)
    >>> tt.nn.utils.vector_to_parameters(tt.tensor([2.0, 3.0]), layer.parameters())
    >>> layer.bias.tolist()
    [3.0]
    """
    tensors = list(parameters)
    counts = [tensor.numel() for tensor in tensors]
    if vec.shape != (sum(counts),):
        raise ShapeError(
            f"vector_to_parameters(): 'vec' has shape {vec.shape}, expected ({sum(counts)},)"
        )
    for tensor, piece in zip(tensors, vec.detach().split(counts), strict=True):
        tensor.detach().copy_(piece.reshape(tensor.shape))
