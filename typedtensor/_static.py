"""What the mypy plugin hands to the native rules, in place of tensors and numbers.

`_native.infer` takes a call's arguments as the user wrote them: literals, dtypes, tuples and
slices stand for themselves, and these classes for the rest.
"""

from __future__ import annotations

import functools
from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple, TypeVar, dataclass_transform

ANY_VALUE = 0xFFFF_FFFF
_Class = TypeVar("_Class")


@dataclass_transform(frozen_default=True)
def record(cls: type[_Class]) -> type[_Class]:
    """A dataclass that only mypy holds frozen: a truly frozen one is much slower to make."""
    return dataclass(cls, slots=True, unsafe_hash=True)


class Symbol:
    """A size that is not a constant. Equal symbols must compare and hash alike.

    Arithmetic gives an int where the result is constant, and None where it is unknown.
    """

    __slots__ = ()

    @abstractmethod
    def combine(self, operator: str, left: int | Symbol, right: int | Symbol) -> StaticSize:
        """`left operator right` for `+`, `-`, `*` or `//`; one of the two is `self`."""

    @abstractmethod
    def equals(self, other: int | Symbol) -> bool | None:
        """False makes a rule report a mistake; None lets it pass."""

    @abstractmethod
    def factors(self) -> list[Symbol]:
        """The size variables of a product; none for any other expression."""


StaticSize = int | Symbol | None


@record
class Property:
    """Bit i of `possible` stands for item i of the property's tuple in `_properties`.

    `variable` is any nonzero number by which the plugin knows a type variable; a result that
    takes the property from an operand carries it on. It may be passed as `dtype=` or `device=`.
    """

    possible: int = ANY_VALUE
    variable: int = 0


# There are few different ones, so the rules' results share them.
shared_property = functools.cache(Property)


class StaticDim(NamedTuple):
    """One dim, or with `run` any number of them (`*batch`, `...`) whose product is `size`."""

    size: StaticSize
    name: str | None = None
    run: bool = False
    may_be_1: bool = False


UNCHECKED_SHAPE = (StaticDim(None, run=True),)


@record
class StaticTensor:
    gradient: Property = Property()
    layout: Property = Property()
    device: Property = Property()
    dtype: Property = Property()
    shape: tuple[StaticDim, ...] = UNCHECKED_SHAPE


@record
class Unknown:
    """An argument whose value is not known: a `bool`, `int`, `float`, `complex`, or anything."""

    kind: type | None = None
