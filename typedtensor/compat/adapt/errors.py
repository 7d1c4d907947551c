"""Lets `except RuntimeError` catch what it catches in PyTorch."""

from typedtensor import _errors


def apply() -> None:
    _errors.TensorTypeError.__bases__ = (TypeError, RuntimeError)
