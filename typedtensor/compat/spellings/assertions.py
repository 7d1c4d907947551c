"""The assertions that programs write for PyTorch's compilers. Here they are checked at once."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from typedtensor import Tensor

__all__ = [
    "_assert",
    "_assert_async",
    "_check",
    "_check_index",
    "_check_is_size",
    "_check_tensor_all",
    "_check_tensor_all_with",
    "_check_type",
    "_check_value",
    "_check_with",
]

Message = Callable[[], str] | None


def _check_with(error_type: type[Exception], cond: Any, message: Message = None) -> None:
    if not cond:
        raise error_type(message() if message else "a condition that was checked is false")


def _check_tensor_all_with(
    error_type: type[Exception], cond: Tensor, message: Message = None
) -> None:
    _check_with(error_type, cond.is_meta or cond.all(), message)


def _check(cond: Any, message: Message = None) -> None:
    _check_with(RuntimeError, cond, message)


def _check_index(cond: Any, message: Message = None) -> None:
    _check_with(IndexError, cond, message)


def _check_type(cond: Any, message: Message = None) -> None:
    _check_with(TypeError, cond, message)


def _check_value(cond: Any, message: Message = None) -> None:
    _check_with(ValueError, cond, message)


def _check_is_size(i: int, message: Message = None, *, max: int | None = None) -> None:
    _check(i >= 0 and (max is None or i <= max), message)


def _check_tensor_all(cond: Tensor, message: Message = None) -> None:
    _check_tensor_all_with(RuntimeError, cond, message)


def _assert(condition: Any, message: str) -> None:
    _check_with(AssertionError, condition, lambda: message)


def _assert_async(tensor: Tensor, assert_msg: str = "the tensor is zero") -> None:
    _check_tensor_all(tensor, lambda: assert_msg)
