"""Aliases for annotations, such as `_size_2_t`."""

from typing import Any


def __getattr__(name: str) -> Any:
    if name.startswith("_size_"):
        return int | tuple[int, ...]
    if name.startswith("_ratio_"):
        return float | tuple[float, ...]
    raise AttributeError(name)
