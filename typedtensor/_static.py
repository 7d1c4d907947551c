"""What the mypy plugin hands to the native rules, in place of tensors and numbers.

`_native.infer` takes a call's arguments as the user wrote them: literals, dtypes, tuples and
slices stand for themselves, and these classes for the rest.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

ANY_VALUE = 0xFFFF_FFFF


class Symbol(ABC):
    """A size that is not a constant. Equal symbols must compare and hash alike.

    Arithmetic gives an int where the result is constant, and None where it is unknown.
    """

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


@dataclass(frozen=True)
class Property:
    """Bit i of `possible` stands for item i of the property's tuple in `_properties`.

    `variable` is any nonzero number by which the plugin knows a type variable; a result that
    takes the property from an operand carries it on. It may be passed as `dtype=` or `device=`.
    """

    possible: int = ANY_VALUE
    variable: int = 0


@dataclass(frozen=True)
class StaticDim:
    """One dim, or with `run` any number of them (`*batch`, `...`) whose product is `size`."""

    size: StaticSize
    name: str | None = None
    run: bool = False
    may_be_1: bool = False


UNCHECKED_SHAPE = (StaticDim(None, run=True),)


@dataclass(frozen=True)
class StaticTensor:
    gradient: Property = Property()
    layout: Property = Property()
    device: Property = Property()
    dtype: Property = Property()
    shape: tuple[StaticDim, ...] = UNCHECKED_SHAPE


@dataclass(frozen=True)
class Unknown:
    """An argument whose value is not known: a `bool`, `int`, `float`, `complex`, or anything."""

    kind: type | None = None
