"""`Variable`, which PyTorch has long since merged into `Tensor`."""

from __future__ import annotations

from typedtensor import Tensor


class _VariableClass(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, Tensor)

    def __call__(cls, data: Tensor, requires_grad: bool = False, volatile: bool = False) -> Tensor:
        return data.detach().requires_grad_(requires_grad)


class Variable(metaclass=_VariableClass):
    """Calling it gives a leaf on the same memory."""
