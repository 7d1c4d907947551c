"""Runs the pointwise operations of a function in one pass over memory."""

from collections.abc import Callable
from typing import TypeVar, cast

from typedtensor._recording import FUSE, recorded

Function = TypeVar("Function", bound=Callable[..., object])


def fuse(function: Function) -> Function:
    """Runs the function's pointwise operations together, on one cache-sized block at a time.

    The function itself runs on every call, on real tensors, so it may do anything: whatever cannot
    be fused runs normally. Values and gradients are those of the plain function.

    >>> @tt.fuse
    ... def swish(x, beta):
    ...     return x * tt.sigmoid(beta * x)
    >>> swish(tt.zeros(100_000), 1.5).shape
    (100000,)
    """
    if not callable(function):
        raise TypeError(f"fuse(): takes a function, not {type(function).__name__}")
    return cast(Function, recorded(function, FUSE))
