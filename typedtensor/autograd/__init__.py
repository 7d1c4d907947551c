"""Gradients: of a graph, of your own functions, and switching them off."""

from typedtensor._native import is_grad_enabled
from typedtensor.autograd._engine import backward, grad
from typedtensor.autograd._function import Function, FunctionCtx
from typedtensor.autograd._modes import enable_grad, inference_mode, no_grad, set_grad_enabled

__all__ = [
    "Function",
    "FunctionCtx",
    "backward",
    "enable_grad",
    "grad",
    "inference_mode",
    "is_grad_enabled",
    "no_grad",
    "set_grad_enabled",
]
