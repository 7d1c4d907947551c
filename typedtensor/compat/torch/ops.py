"""Operations by namespace and name. Only those of `torch.library.custom_op` exist."""

from __future__ import annotations

import sys
from typing import Any

from typedtensor.compat.torch.library import OPERATIONS
from typedtensor.compat.unsupported import mentioned


class _Namespace:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Any:
        operation = OPERATIONS.get(f"{self._name}::{name}")
        return operation or mentioned(f"torch.ops.{self._name}.{name}", sys._getframe(1))


def load_library(path: str) -> None:
    """Libraries do without their extension if it fails to load in this way."""
    raise OSError(f"{path} is an extension for PyTorch, which is not supported by typedtensor")


def __getattr__(name: str) -> _Namespace:
    if name.startswith("__"):
        raise AttributeError(name)
    return _Namespace(name)
