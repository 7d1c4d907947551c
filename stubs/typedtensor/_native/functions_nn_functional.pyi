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
    "relu",
    "relu_",
    "sigmoid",
    "sigmoid_",
    "tanh",
    "tanh_",
]

def relu(input: Tensor, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`input` where it is positive, and 0 elsewhere."""
def relu_(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """`relu` in place: changes the tensor itself, and returns it."""
def sigmoid(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logistic function, `1 / (1 + exp(-input))`."""
def sigmoid_(input: Tensor) -> Tensor:
    """`sigmoid` in place: changes the tensor itself, and returns it."""
def tanh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic tangent."""
def tanh_(input: Tensor) -> Tensor:
    """`tanh` in place: changes the tensor itself, and returns it."""
