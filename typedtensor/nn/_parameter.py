"""The tensors that a module learns, and those that it only keeps."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self

from typedtensor._copying import deep_copy_with
from typedtensor._native import Tensor, functions


class Parameter(Tensor):
    """A tensor that a module lists in `parameters()`. It shares the memory of `data`.

    >>> tt.nn.Parameter(tt.zeros(3)).requires_grad
    True
    """

    __module__ = "typedtensor.nn"

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Self:
        if data is not None and not isinstance(data, Tensor):
            raise TypeError(f"Parameter(): takes a tensor, not {type(data).__name__}")
        parameter = super().__new__(cls, functions.empty(0) if data is None else data)
        parameter.requires_grad = requires_grad
        return parameter

    def __deepcopy__(self, memo: dict[Any, Any]) -> Self:
        """As in PyTorch, the copy has memory of its own and no `grad`."""
        return deep_copy_with(self, self.detach().clone(), memo)

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"


class Buffer(Tensor):
    """A tensor that a module registers as a buffer when it is assigned to an attribute.

    >>> module = tt.nn.Module()
    >>> module.count = tt.nn.Buffer(tt.zeros(()))
    >>> list(module.state_dict())
    ['count']
    """

    __module__ = "typedtensor.nn"
    persistent: bool

    def __new__(cls, data: Tensor | None = None, *, persistent: bool = True) -> Self:
        if data is not None and not isinstance(data, Tensor):
            raise TypeError(f"Buffer(): takes a tensor, not {type(data).__name__}")
        buffer = super().__new__(cls, functions.empty(0) if data is None else data)
        buffer.requires_grad = data is not None and data.requires_grad
        buffer.persistent = persistent
        return buffer


def clear_gradients(tensors: Iterable[Tensor], set_to_none: bool) -> None:
    for tensor in tensors:
        keeps = not set_to_none and tensor.grad is not None
        tensor.grad = tensor.grad.detach().zero_() if keeps else None
