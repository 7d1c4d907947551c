"""`torch.Size`, the class of every shape in a PyTorch program."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from typing import Any, Self, SupportsIndex

from typedtensor import _native


class Size(_native.SizeBase):
    __module__ = "torch"
    __slots__ = ()

    def __new__(cls, sizes: Iterable[SupportsIndex] = (), /) -> Self:
        return super().__new__(cls, map(operator.index, sizes))

    def numel(self) -> int:
        return math.prod(self)

    def __add__(self, other: Any) -> Any:
        return _sizes(tuple.__add__(self, other)) if isinstance(other, tuple) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        return _sizes((*other, *self)) if isinstance(other, tuple) else NotImplemented

    def __mul__(self, count: SupportsIndex) -> Size:
        return Size(tuple.__mul__(self, count))

    __rmul__ = __mul__

    def __repr__(self) -> str:
        return f"torch.Size({list(self)})"


def _sizes(items: tuple[Any, ...]) -> tuple[Any, ...]:
    """Programs also join shapes to tuples of other things."""
    return Size(items) if all(type(item) is int for item in items) else items
