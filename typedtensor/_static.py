"""What the static checker hands to the native type rules, in place of tensors and numbers.

`_native.infer` takes a call's arguments as the user wrote them. Literals, dtypes, tuples and slices
stand for themselves, and these classes stand for the rest.
"""

from __future__ import annotations

from typing import NamedTuple, Protocol, TypeAlias

from typedtensor._properties import ANY_VALUE

# What is known of a gradient, layout, device or dtype. Each of the low 32 bits says that it may be
# that item of its tuple in `_properties`. The higher bits number its type variable, if it has one.
Bits: TypeAlias = int
_variable_names = [""]


def with_variable(bits: Bits, name: str | None) -> Bits:
    """The same values, tied to the type variable of that name."""
    name = name or ""
    if name not in _variable_names:
        _variable_names.append(name)
    return possible(bits) | _variable_names.index(name) << 32


def variable_of(bits: Bits) -> str:
    """Empty if it has none."""
    return _variable_names[bits >> 32]


def possible(bits: Bits) -> Bits:
    return bits & ANY_VALUE


class Symbol:
    """A size that is not a constant. Equal symbols must be one object."""

    __slots__ = ()


class Dim(NamedTuple):
    """One dim. A variadic one (`*batch`, `...`) is any number of dims, whose product is `size`."""

    size: int | Symbol | None
    name: str | None = None
    variadic: bool = False
    may_be_1: bool = False


Shape: TypeAlias = tuple[Dim, ...]
UNCHECKED_SHAPE: Shape = (Dim(None, variadic=True),)


class ArrayType(NamedTuple):
    gradient: Bits = ANY_VALUE
    layout: Bits = ANY_VALUE
    device: Bits = ANY_VALUE
    dtype: Bits = ANY_VALUE
    shape: Shape = UNCHECKED_SHAPE


class StandIn:
    """A tensor of which only the type is known."""

    def __init__(self, type: ArrayType) -> None:
        self.type = type


class Choice:
    """A dtype, device or layout. `role` says which."""

    __slots__ = ("bits", "role")

    def __init__(self, role: str, bits: Bits = ANY_VALUE) -> None:
        self.role, self.bits = role, bits


class Unknown:
    """A value that is not known: a `bool`, `int`, `float` or `complex`, or with no `kind` anything.

    `size` is what it equals if it is a number, and `reason` says why it is not known.
    """

    __slots__ = ("kind", "reason", "size")

    def __init__(
        self, kind: type | None = None, size: Symbol | None = None, reason: str = ""
    ) -> None:
        self.kind, self.size, self.reason = kind, size, reason


class Algebra(Protocol):
    """The arithmetic on symbols that a rule asks for. At least one operand is always a symbol."""

    def apply(self, operator: str, a: int | Symbol, b: int | Symbol, /) -> int | Symbol | None:
        """`a + b`, `a - b`, `a * b` or `a // b`; None if it is not known."""

    def equal(self, a: int | Symbol, b: int | Symbol, /) -> bool | None:
        """False makes a rule report a mistake, and None lets it pass."""

    def factors(self, size: Symbol, /) -> list[Symbol]:
        """The size variables of a product; none for any other expression."""

    def describe(self, size: Symbol, /) -> str: ...
