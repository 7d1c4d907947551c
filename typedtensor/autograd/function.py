"""Custom functions, and a decorator for their `backward`."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from typedtensor import _native
from typedtensor._errors import GradientError
from typedtensor._native import Tensor
from typedtensor.autograd._function import Function, FunctionCtx
from typedtensor.autograd._modes import no_grad

__all__ = ["Function", "FunctionCtx", "once_differentiable"]

F = TypeVar("F", bound=Callable[..., Any])


class _Refusal(Function):
    """Gives `gradients` as results that depend on `sources`, and that cannot be differentiated."""

    @staticmethod
    def forward(ctx: FunctionCtx, gradients: tuple[Any, ...], *sources: object) -> tuple[Any, ...]:
        return gradients

    @staticmethod
    def backward(ctx: FunctionCtx, *grads: Tensor) -> None:
        raise GradientError("a backward that is once_differentiable cannot be differentiated")


def once_differentiable(backward: F) -> F:
    """Runs `backward` without a graph. A second derivative, which would be wrong, raises."""

    @functools.wraps(backward)
    def wrapper(ctx: FunctionCtx, *grads: Any) -> Any:
        with no_grad():
            found = backward(ctx, *grads)
        if not _native.is_grad_enabled():
            return found
        gradients = found if isinstance(found, tuple) else (found,)
        return _Refusal.apply(gradients, *grads, *ctx.saved_tensors)

    return cast(F, wrapper)
