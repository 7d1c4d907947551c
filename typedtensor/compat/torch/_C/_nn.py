"""Reads the arguments of `to`, for modules that override it."""

from __future__ import annotations

from typing import Any

import typedtensor as tt


def _parse_to(*args: Any, **kwargs: Any) -> tuple[Any, Any, bool, Any]:
    """The device, the dtype, `non_blocking` and the memory format."""
    first = args[0] if args else kwargs.get("tensor")
    if isinstance(first, tt.Tensor):
        args = (first.device, first.dtype, *args[1:])
    elif isinstance(first, tt.dtype):
        args = (None, *args)
    given = dict(zip(("device", "dtype", "non_blocking"), args, strict=False)) | kwargs
    device = None if given.get("device") is None else tt.device(given["device"])
    return device, given.get("dtype"), given.get("non_blocking", False), given.get("memory_format")
