"""Nested lists in a subscript."""

from __future__ import annotations

import sys
from typing import Any

from typedtensor import Tensor, _construct
from typedtensor.compat.adapt.retry.call import Call


class _NestedIndex(Exception):
    """Whether PyTorch reads a nested list as a tensor or as a tuple depends on its place."""


_strict_index_tensor = _construct.index_tensor


def _is_nested(key: object) -> bool:
    kinds = (list, tuple, range, slice, Tensor, getattr(sys.modules.get("numpy"), "ndarray", ()))
    return isinstance(key, list) and any(
        item is None or item is ... or isinstance(item, kinds) for item in key[:32]
    )


def index_tensor(index: object) -> Tensor:
    if _is_nested(index):
        raise _NestedIndex
    return _strict_index_tensor(index)


def nested_index(call: Call) -> Any:
    if not isinstance(call.error, _NestedIndex):
        return NotImplemented
    tensor, key, *value = call.args
    if isinstance(key, list):
        key = tuple(key) if len(key) < 32 else _strict_index_tensor(key)
    else:
        key = tuple(_strict_index_tensor(part) if _is_nested(part) else part for part in key)
    return call.again(tensor, key, *value)
