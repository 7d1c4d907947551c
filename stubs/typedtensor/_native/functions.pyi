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
    "add",
    "broadcast_to",
    "clone",
    "detach",
    "div",
    "divide",
    "empty",
    "empty_like",
    "flatten",
    "full",
    "full_like",
    "matmul",
    "mul",
    "multiply",
    "narrow",
    "neg",
    "negative",
    "ones",
    "ones_like",
    "permute",
    "reshape",
    "select",
    "squeeze",
    "sub",
    "subtract",
    "sum",
    "swapaxes",
    "swapdims",
    "t",
    "transpose",
    "true_divide",
    "unflatten",
    "unsqueeze",
    "zeros",
    "zeros_like",
]

def add(input: Tensor | Number, other: Tensor | Number, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """`input + alpha * other`."""
@overload
def broadcast_to(input: Tensor, *size: builtins.int | Sequence[builtins.int]) -> Tensor:
    """The tensor repeated to that shape, without a copy."""
@overload
def broadcast_to(input: Tensor, *, size: builtins.int | Sequence[builtins.int]) -> Tensor: ...
def clone(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """A contiguous copy, through which the gradient flows."""
def detach(input: Tensor) -> Tensor:
    """The same memory, without gradient."""
def div(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input / other`."""
def divide(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """Another name for `div`."""
@overload
def empty(*size: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """A tensor whose elements are whatever its memory held."""
@overload
def empty(*, size: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
def empty_like(input: Tensor, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """As `empty`, with the shape, names, dtype and device of `input`."""
@overload
def flatten(input: Tensor, start_dim: builtins.int | str = 0, end_dim: builtins.int | str = -1, out_dim: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """Merges the dims from `start_dim` to `end_dim`, or the adjacent `dims`, into one."""
@overload
def flatten(input: Tensor, dims: builtins.int | str | Sequence[builtins.int | str], out_dim: str, *, out: Tensor | None = None) -> Tensor: ...
def full(size: builtins.int | Sequence[builtins.int], fill_value: Number, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """A tensor of one value, whose kind gives the default dtype."""
def full_like(input: Tensor, fill_value: Number, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """One value, with the shape, names, dtype and device of `input`."""
def matmul(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The matrix product, `input @ other`. A vector is a row or a column; batch dims broadcast."""
def mul(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input * other`."""
def multiply(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """Another name for `mul`."""
def narrow(input: Tensor, dim: builtins.int | str, start: builtins.int, length: builtins.int) -> Tensor:
    """`length` elements of `dim`, from `start`."""
def neg(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`-input`."""
def negative(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Another name for `neg`."""
@overload
def ones(*size: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """A tensor of ones."""
@overload
def ones(*, size: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
def ones_like(input: Tensor, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """Ones, with the shape, names, dtype and device of `input`."""
@overload
def permute(input: Tensor, *dims: builtins.int | str | Sequence[builtins.int | str]) -> Tensor:
    """Puts the dims in the given order."""
@overload
def permute(input: Tensor, *, dims: builtins.int | str | Sequence[builtins.int | str]) -> Tensor: ...
@overload
def reshape(input: Tensor, *shape: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None, out: Tensor | None = None) -> Tensor:
    """The elements in another shape: a view if the strides allow, else a copy."""
@overload
def reshape(input: Tensor, *, shape: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None, out: Tensor | None = None) -> Tensor: ...
def select(input: Tensor, dim: builtins.int | str, index: builtins.int) -> Tensor:
    """One slice along `dim`, which is dropped."""
def squeeze(input: Tensor, dim: builtins.int | str | Sequence[builtins.int | str] | None = None) -> Tensor:
    """Drops the dims of size 1: all of them, or those among `dim`."""
def sub(input: Tensor | Number, other: Tensor | Number, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """`input - alpha * other`."""
def subtract(input: Tensor | Number, other: Tensor | Number, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """Another name for `sub`."""
def sum(input: Tensor, dim: builtins.int | str | Sequence[builtins.int | str] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, out: Tensor | None = None) -> Tensor:
    """The sum. Bools and integers sum to int64."""
def swapaxes(input: Tensor, dim0: builtins.int | str, dim1: builtins.int | str) -> Tensor:
    """Another name for `transpose`."""
def swapdims(input: Tensor, dim0: builtins.int | str, dim1: builtins.int | str) -> Tensor:
    """Another name for `transpose`."""
def t(input: Tensor) -> Tensor:
    """Transposes a matrix, and leaves a vector or a 0-d tensor as it is."""
def transpose(input: Tensor, dim0: builtins.int | str, dim1: builtins.int | str) -> Tensor:
    """Swaps two dims."""
def true_divide(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """Another name for `div`."""
def unflatten(input: Tensor, dim: builtins.int | str, sizes: Sequence[builtins.int | tuple[str, builtins.int]]) -> Tensor:
    """Splits a dim into several, each a size or a `(name, size)` pair. One size may be -1."""
def unsqueeze(input: Tensor, dim: builtins.int | str) -> Tensor:
    """Adds an unnamed dim of size 1."""
@overload
def zeros(*size: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """A tensor of zeros."""
@overload
def zeros(*, size: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
def zeros_like(input: Tensor, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """Zeros, with the shape, names, dtype and device of `input`."""
