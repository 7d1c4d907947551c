"""The arithmetic of weight norm and spectral norm, for their hooks and their parametrizations."""

from __future__ import annotations

from typing import TypeVar

import typedtensor as tt
from typedtensor import Tensor
from typedtensor._native.functions_linalg import vector_norm
from typedtensor._native.functions_nn_functional import normalize
from typedtensor.nn._module import Module

T = TypeVar("T")


def norm_except(weight: Tensor, dim: int | None) -> Tensor:
    """The norm of each slice along `dim`. As in PyTorch, -1 like None stands for the whole."""
    if dim is None or dim == -1:
        return vector_norm(weight)
    weight.size(dim)  # refuses a dim that is out of range
    others = [axis for axis in range(weight.ndim) if axis != dim % weight.ndim]
    return vector_norm(weight, 2, others, True) if others else weight.abs()


def with_norm(direction: Tensor, magnitude: Tensor, dim: int | None) -> Tensor:
    return direction * (magnitude / norm_except(direction, dim))


def output_dim(module: Module, dim: int | None) -> int:
    """The dim of a layer's weight that counts its outputs, unless the caller names one."""
    return int(getattr(module, "transposed", False) is True) if dim is None else dim


def require_iterations(count: int) -> int:
    if count < 1:
        raise ValueError(f"spectral_norm(): 'n_power_iterations' must be at least 1, not {count}")
    return count


def as_matrix(weight: Tensor, dim: int) -> Tensor:
    return weight.movedim(dim, 0).reshape(weight.size(dim), -1)


def random_unit_vectors(matrix: Tensor, eps: float) -> tuple[Tensor, Tensor]:
    """First guesses at the left and right singular vectors."""
    left, right = (normalize(matrix.new_empty(size).normal_(), 2, 0, eps) for size in matrix.shape)
    return left, right


def power_iteration_(matrix: Tensor, left: Tensor, right: Tensor, steps: int, eps: float) -> None:
    """Moves both vectors towards the first singular vectors, starting with `left`."""
    with tt.no_grad():
        for _ in range(steps):
            left.copy_(normalize(matrix.mv(right), 2, 0, eps))
            right.copy_(normalize(matrix.mH.mv(left), 2, 0, eps))


def singular_value(matrix: Tensor, left: Tensor, right: Tensor) -> Tensor:
    # Copies, because a second forward pass may update the vectors before the first one's backward.
    return (left.conj().clone() * matrix.mv(right.clone()).to(left.dtype)).sum()


def hook_for(module: Module, kind: type[T], name: str) -> tuple[int, T] | None:
    """The forward pre-hook of this class that computes `name`, with its key."""
    for key, hook in module._forward_pre_hooks.items():
        if getattr(hook, "name", None) == name and isinstance(hook, kind):
            return key, hook
    return None


def parameter_named(function: str, module: Module, name: str) -> Tensor:
    parameter: Tensor | None = module._parameters.get(name)
    if parameter is None:
        raise ValueError(f"{function}(): {type(module).__name__} has no parameter {name!r}")
    return parameter
