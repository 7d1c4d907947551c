"""Making a module without initialising its parameters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from typedtensor.nn._module import Module

M = TypeVar("M", bound=Module)


def skip_init(module_cls: Callable[..., M], *args: Any, **kwargs: Any) -> M:
    """`module_cls(*args, **kwargs)` with uninitialised tensors. The class must take `device=`.

    >>> tt.nn.utils.skip_init(tt.nn.Linear, 3, 2).weight.shape
    (2, 3)
    """
    device = kwargs.pop("device", None)
    return module_cls(*args, **kwargs, device="meta").to_empty(device=device or "cpu")
