"""What `_native.infer` takes in place of tensors and numbers, to run a rule as mypy does.

Literals, dtypes, tuples and slices stand for themselves.
"""

from dataclasses import dataclass
from typing import NamedTuple

from typedtensor._properties import ANY_VALUE


class Property(NamedTuple):
    """Bit i stands for item i of the property's tuple in `_properties`."""

    possible: int = ANY_VALUE


class StaticDim(NamedTuple):
    """One dim, or with `run` any number of them."""

    size: int | None
    name: str | None = None
    run: bool = False


_ANY = Property()
UNCHECKED_SHAPE = (StaticDim(None, run=True),)


@dataclass(frozen=True)
class StaticTensor:
    gradient: Property = _ANY
    layout: Property = _ANY
    device: Property = _ANY
    dtype: Property = _ANY
    shape: tuple[StaticDim, ...] = UNCHECKED_SHAPE


@dataclass(frozen=True)
class Unknown:
    """An argument whose value is not known: a `bool`, `int`, `float`, `complex`, or anything."""

    kind: type | None = None
