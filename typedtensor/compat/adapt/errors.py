"""Lets an `except` clause catch what it would catch in PyTorch."""

from __future__ import annotations

import functools
from typing import Any

from typedtensor import _errors


@functools.cache
def _also(kind: type[Exception], other: type[Exception]) -> type[Exception]:
    def reduce(error: Exception) -> tuple[object, ...]:
        return _rebuilt, (kind, other, error.args), vars(error)

    # It keeps the name that a traceback would show without it.
    members = {"__module__": kind.__module__, "__reduce__": reduce}
    return type(kind.__name__, (kind, other), members)


def _rebuilt(kind: Any, other: Any, args: tuple[object, ...]) -> Exception:
    return _also(kind, other)(*args)


def as_in_pytorch(error: BaseException) -> BaseException:
    """An operation's error. PyTorch's operations raise `RuntimeError` for nearly everything."""
    kind = type(error)
    if kind in (ValueError, IndexError, OverflowError, ZeroDivisionError, MemoryError):
        return _rebuilt(kind, RuntimeError, error.args)
    return error


def apply() -> None:
    _errors.TensorTypeError.__bases__ = (TypeError, RuntimeError)
    # PyTorch's layers and losses check shapes in Python, and its CPU builds assert against CUDA.
    _errors.ShapeError.__bases__ = (_errors.TensorTypeError, ValueError)
    _errors.DeviceError.__bases__ = (_errors.TensorTypeError, AssertionError, NotImplementedError)
