"""Gradients: of a graph, of your own functions, and switching them off."""

from typing import TYPE_CHECKING

from typedtensor._native import is_grad_enabled
from typedtensor.autograd._engine import backward, grad, queue_callback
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
    "queue_callback",
    "set_grad_enabled",
]

if TYPE_CHECKING:
    from typedtensor.autograd import function as function
    from typedtensor.autograd import functional as functional
    from typedtensor.autograd import graph as graph
    from typedtensor.autograd import profiler as profiler
    from typedtensor.autograd.anomaly_mode import detect_anomaly as detect_anomaly
    from typedtensor.autograd.anomaly_mode import set_detect_anomaly as set_detect_anomaly
else:
    # These load on first use, which keeps the import quick. Each is a submodule, or names its home.
    _LAZY = {
        "anomaly_mode": None,
        "function": None,
        "functional": None,
        "graph": None,
        "profiler": None,
        "detect_anomaly": "anomaly_mode",
        "set_detect_anomaly": "anomaly_mode",
    }

    def __getattr__(name):
        from importlib import import_module

        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = import_module(f"{__name__}.{_LAZY[name] or name}")
        return globals().setdefault(name, getattr(module, name) if _LAZY[name] else module)

    def __dir__():
        return sorted({*globals(), *_LAZY})
