# Generated from typedtensor/_ops and native/codegen by `python -m codegen stubs`. Do not edit.
# mypy: disable-error-code="overload-overlap, overload-cannot-match, override, misc"
import builtins
from collections.abc import Sequence
from typing import Any, Literal, SupportsFloat, SupportsIndex, overload

from typedtensor._native import Generator, results
from typedtensor._native.tensor import (
    DeviceLike,
    DimLike,
    DTypeLike,
    LayoutLike,
    NameOrGap,
    Number,
    Subscript,
    Tensor,
)

__all__ = [
    "adam_step",
    "adam_update_",
    "add4",
    "add_mul_v",
    "add_relu_d",
    "add_tanh",
    "mul_mul_add",
    "rmsprop_step",
    "rmsprop_update_",
    "sgd_update_",
    "sigmoid_d",
    "tanh_d",
]

def adam_step(w: Tensor, grad: Tensor, m: Tensor, v: Tensor, *, batch_size: SupportsFloat, lr: SupportsFloat, clip: SupportsFloat, beta_m: SupportsFloat, beta_v: SupportsFloat, step: SupportsIndex, eps: SupportsFloat) -> Tensor:
    """An Adam step that changes all four tensors, and only where `grad` is not zero: """
def adam_update_(param: Tensor, grad: Tensor, exp_avg: Tensor, exp_avg_sq: Tensor, max_exp_avg_sq: Tensor | None, step: SupportsIndex, lr: SupportsFloat, beta1: SupportsFloat = 0.9, beta2: SupportsFloat = 0.999, eps: SupportsFloat = 1e-08, weight_decay: SupportsFloat = 0.0, decoupled_weight_decay: builtins.bool = False, maximize: builtins.bool = False) -> Tensor:
    """The step of `optim.Adam` for one parameter, which it changes along with the averages."""
def add4(x: Tensor, y: Tensor, z: Tensor, w: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`x + y + z + w`."""
def add_mul_v(x: Tensor, y: Tensor, s: Number | Tensor, *, out: Tensor | None = None) -> Tensor:
    """`x + y * s`, for a number `s`."""
def add_relu_d(t: Tensor, w: Tensor, g: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`t + g` where `w > 0`, and `t` elsewhere: adds the gradient that passes a relu."""
def add_tanh(x: Tensor, y: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`tanh(x + y)`."""
def mul_mul_add(x: Tensor, y: Tensor, z: Tensor, w: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`x * y + z * w`."""
def rmsprop_step(w: Tensor, grad: Tensor, cache: Tensor, *, batch_size: SupportsFloat, lr: SupportsFloat, clip: SupportsFloat, weight_decay: SupportsFloat, decay: SupportsFloat, eps: SupportsFloat) -> Tensor:
    """An RMSprop step that changes all three tensors, and only where `grad` is not zero: """
def rmsprop_update_(param: Tensor, grad: Tensor, square_avg: Tensor, grad_avg: Tensor | None, momentum_buffer: Tensor | None, lr: SupportsFloat, alpha: SupportsFloat = 0.99, eps: SupportsFloat = 1e-08, weight_decay: SupportsFloat = 0.0, momentum: SupportsFloat = 0.0, maximize: builtins.bool = False) -> Tensor:
    """The step of `optim.RMSprop` for one parameter, which it changes along with the state."""
def sgd_update_(param: Tensor, grad: Tensor, momentum_buffer: Tensor | None, lr: SupportsFloat, momentum: SupportsFloat = 0.0, dampening: SupportsFloat = 0.0, weight_decay: SupportsFloat = 0.0, nesterov: builtins.bool = False, maximize: builtins.bool = False) -> Tensor:
    """The step of `optim.SGD` for one parameter, which it changes along with the buffer."""
def sigmoid_d(y: Tensor, g: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`g * y * (1 - y)`: the gradient that passes a sigmoid whose output was `y`."""
def tanh_d(y: Tensor, g: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`g * (1 - y**2)`: the gradient that passes a tanh whose output was `y`."""
