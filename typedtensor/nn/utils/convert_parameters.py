"""A model's parameters as one vector, and back."""

from __future__ import annotations

from collections.abc import Iterable

import typedtensor as tt
from typedtensor import ShapeError, Tensor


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
