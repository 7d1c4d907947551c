"""`np.mean(x)` and NumPy's other functions, on tensors."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from typedtensor._native import Tensor

# NumPy's code for these only indexes its argument or calls a method, and so gives a tensor.
_KEEP_TENSORS = frozenset({"diff", "flip", "real", "squeeze", "swapaxes", "trim_zeros"})


def _as_arrays(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_as_arrays, value))
    return value.__array__() if isinstance(value, Tensor) else value


def undispatched(function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    """What NumPy does with arguments that have no `__array_function__`."""
    import numpy as np

    return np.empty(0).__array_function__(function, (np.ndarray,), args, kwargs)


def array_function(
    self: Tensor, func: Callable[..., Any], types: Any, args: Any, kwargs: dict[str, Any]
) -> Any:
    """Left alone, NumPy would call our method of the same name, whose meaning may differ."""
    if func.__name__ in ("shape", "ndim") or func.__name__ in _KEEP_TENSORS:
        return undispatched(func, args, kwargs)
    return undispatched(func, _as_arrays(args), {k: _as_arrays(v) for k, v in kwargs.items()})
