"""Custom functions, and gradients as values."""

from __future__ import annotations

from typing import Any

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.checker.libraries.models.torch.primitives import (
    Opaque,
    is_known,
    may_have_gradient,
    surely,
    unknown,
)


class _Context(Opaque):
    def __init__(self) -> None:
        pass

    def save_for_backward(self, *tensors: Tensor) -> None:
        self.saved_tensors = tensors


class Function:
    forward: Any

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        context = () if hasattr(cls, "setup_context") else (_Context(),)
        with tt.no_grad():
            result = cls.forward(*context, *args, **kwargs)
        return may_have_gradient(result, args)


def Variable(data: Tensor, requires_grad: bool = False, volatile: bool = False) -> Tensor:
    return data.detach().requires_grad_(requires_grad)


def grad(
    outputs: Any,
    inputs: Any,
    grad_outputs: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool | None = None,
    is_grads_batched: bool = False,
    materialize_grads: bool = False,
) -> Any:
    if allow_unused or is_grads_batched or not is_known(inputs) or isinstance(inputs, dict):
        return unknown()
    tensors = (inputs,) if surely(isinstance(inputs, Tensor)) else tuple(inputs)
    gradients = tuple(tensor.detach() for tensor in tensors)
    return may_have_gradient(gradients, tensors) if create_graph else gradients
