# Generated from typedtensor/_ops and native/codegen by `python -m codegen stubs`. Do not edit.
# mypy: disable-error-code="overload-overlap, overload-cannot-match, override, misc"
import builtins
from collections.abc import Sequence
from typing import Literal, overload

from typedtensor._native import Generator, results
from typedtensor._native.tensor import (
    DeviceLike,
    DTypeLike,
    LayoutLike,
    NameOrGap,
    Number,
    Subscript,
    Tensor,
)

__all__ = [
    "conv1d",
    "conv2d",
    "conv3d",
    "conv_transpose1d",
    "conv_transpose2d",
    "conv_transpose3d",
    "fold",
    "linear",
    "relu",
    "relu_",
    "scaled_dot_product_attention",
    "sigmoid",
    "sigmoid_",
    "tanh",
    "tanh_",
    "unfold",
]

@overload
def conv1d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: builtins.int | Sequence[builtins.int] = 1, padding: builtins.int | Sequence[builtins.int] = 0, dilation: builtins.int | Sequence[builtins.int] = 1, groups: builtins.int = 1, *, out: Tensor | None = None) -> Tensor:
    """Slides `weight` over a batch of signals, (batch, channels, length), or over one."""
@overload
def conv1d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: builtins.int | Sequence[builtins.int] = 1, padding: str = 'valid', dilation: builtins.int | Sequence[builtins.int] = 1, groups: builtins.int = 1, *, out: Tensor | None = None) -> Tensor: ...
@overload
def conv2d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: builtins.int | Sequence[builtins.int] = 1, padding: builtins.int | Sequence[builtins.int] = 0, dilation: builtins.int | Sequence[builtins.int] = 1, groups: builtins.int = 1, *, out: Tensor | None = None) -> Tensor:
    """Slides `weight` over a batch of images, (batch, channels, height, width), or over one."""
@overload
def conv2d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: builtins.int | Sequence[builtins.int] = 1, padding: str = 'valid', dilation: builtins.int | Sequence[builtins.int] = 1, groups: builtins.int = 1, *, out: Tensor | None = None) -> Tensor: ...
@overload
def conv3d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: builtins.int | Sequence[builtins.int] = 1, padding: builtins.int | Sequence[builtins.int] = 0, dilation: builtins.int | Sequence[builtins.int] = 1, groups: builtins.int = 1, *, out: Tensor | None = None) -> Tensor:
    """Slides `weight` over a batch of volumes, (batch, channels, depth, height, width), or over one."""
@overload
def conv3d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: builtins.int | Sequence[builtins.int] = 1, padding: str = 'valid', dilation: builtins.int | Sequence[builtins.int] = 1, groups: builtins.int = 1, *, out: Tensor | None = None) -> Tensor: ...
def conv_transpose1d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: builtins.int | Sequence[builtins.int] = 1, padding: builtins.int | Sequence[builtins.int] = 0, output_padding: builtins.int | Sequence[builtins.int] = 0, groups: builtins.int = 1, dilation: builtins.int | Sequence[builtins.int] = 1, *, out: Tensor | None = None) -> Tensor:
    """The adjoint of `conv1d`: each input element spreads a copy of `weight`."""
def conv_transpose2d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: builtins.int | Sequence[builtins.int] = 1, padding: builtins.int | Sequence[builtins.int] = 0, output_padding: builtins.int | Sequence[builtins.int] = 0, groups: builtins.int = 1, dilation: builtins.int | Sequence[builtins.int] = 1, *, out: Tensor | None = None) -> Tensor:
    """The adjoint of `conv2d`: each input element spreads a copy of `weight`."""
def conv_transpose3d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: builtins.int | Sequence[builtins.int] = 1, padding: builtins.int | Sequence[builtins.int] = 0, output_padding: builtins.int | Sequence[builtins.int] = 0, groups: builtins.int = 1, dilation: builtins.int | Sequence[builtins.int] = 1, *, out: Tensor | None = None) -> Tensor:
    """The adjoint of `conv3d`: each input element spreads a copy of `weight`."""
def fold(input: Tensor, output_size: builtins.int | Sequence[builtins.int], kernel_size: builtins.int | Sequence[builtins.int], dilation: builtins.int | Sequence[builtins.int] = 1, padding: builtins.int | Sequence[builtins.int] = 0, stride: builtins.int | Sequence[builtins.int] = 1, *, out: Tensor | None = None) -> Tensor:
    """Puts the columns that `unfold` makes back into images, and adds them where they overlap."""
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None, *, out: Tensor | None = None) -> Tensor:
    """`input @ weight.T + bias`, where `weight` is (out features, in features)."""
def relu(input: Tensor, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`input` where it is positive, and 0 elsewhere."""
def relu_(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """`relu` in place: changes the tensor itself, and returns it."""
def scaled_dot_product_attention(query: Tensor, key: Tensor, value: Tensor, attn_mask: Tensor | None = None, dropout_p: builtins.float = 0.0, is_causal: builtins.bool = False, *, scale: builtins.float | None = None, enable_gqa: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`softmax(query @ key.mT * scale + attn_mask) @ value`, where `scale` is 1 / sqrt(features)."""
def sigmoid(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logistic function, `1 / (1 + exp(-input))`."""
def sigmoid_(input: Tensor) -> Tensor:
    """`sigmoid` in place: changes the tensor itself, and returns it."""
def tanh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic tangent."""
def tanh_(input: Tensor) -> Tensor:
    """`tanh` in place: changes the tensor itself, and returns it."""
def unfold(input: Tensor, kernel_size: builtins.int | Sequence[builtins.int], dilation: builtins.int | Sequence[builtins.int] = 1, padding: builtins.int | Sequence[builtins.int] = 0, stride: builtins.int | Sequence[builtins.int] = 1, *, out: Tensor | None = None) -> Tensor:
    """Copies each window of (batch, channels, height, width) into a column. The batch is optional."""
