"""`Variable`, which PyTorch has long since merged into `Tensor`."""

from __future__ import annotations

from types import SimpleNamespace

from typedtensor import Tensor, autograd


class _VariableClass(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, Tensor)

    def __call__(cls, data: Tensor, requires_grad: bool = False, volatile: bool = False) -> Tensor:
        return data.detach().requires_grad_(requires_grad)


class Variable(metaclass=_VariableClass):
    """Calling it gives a leaf on the same memory."""

    _execution_engine = SimpleNamespace(queue_callback=autograd.queue_callback)
