"""The dtypes of tensors that are made from lists of tensors and numbers, or unsigned arrays."""

from __future__ import annotations

import functools
from collections import deque
from typing import Any

import typedtensor as tt
from typedtensor import Tensor, _construct
from typedtensor.compat.spellings.functions import wider_dtype

_read_by_numpy = _construct._read


def _plain(data: Any, dtypes: set[Any], depth: int = 0) -> Any:
    """`data` without tensors. It adds the dtype of each leaf to `dtypes`."""
    if isinstance(data, list | tuple) and depth < _construct.MAX_RANK:
        return [_plain(item, dtypes, depth + 1) for item in data]
    dtypes.add(data.dtype if isinstance(data, Tensor) else _read_by_numpy(data, None)[1])
    if isinstance(data, Tensor):
        return data.item() if data.numel() == 1 else data.tolist()
    return data


def _kinds(data: Any, depth: int = 0) -> set[type]:
    """The classes of the leaves."""
    kinds = set(map(type, data))
    nested = {kind for kind in kinds if issubclass(kind, list | tuple)}
    if not nested or depth >= _construct.MAX_RANK:
        return kinds
    inner = (_kinds(item, depth + 1) for item in data if type(item) in nested)
    return (kinds - nested).union(*inner)


def _read(data: object, dtype: Any) -> tuple[Tensor, Any, bool]:
    """NumPy would give float64 for a float32 tensor beside a number, and PyTorch float32."""
    if isinstance(data, deque):
        data = list(data)
    dtype = dtype or wider_dtype(data)
    kinds = _kinds(data) if isinstance(data, list | tuple) else set()
    is_mixed = len(kinds) > 1 and dtype is None and not kinds <= {bool, int, float, complex}
    if is_mixed or any(issubclass(kind, Tensor) for kind in kinds):
        dtypes: set[Any] = set()
        data = _plain(data, dtypes)
        dtype = dtype or functools.reduce(tt.promote_types, dtypes)
    return _read_by_numpy(data, dtype)


def apply() -> None:
    _construct._read = _read
