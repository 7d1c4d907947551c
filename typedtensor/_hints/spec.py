"""What an array hint demands, whichever way it was spelt."""

from __future__ import annotations

import enum
import re
from dataclasses import dataclass

from typedtensor import _properties as properties
from typedtensor._hints.grammar import ANY_DIMS, Axis, Variable
from typedtensor._properties import ANY_VALUE
from typedtensor._static import Bits, possible


class VariableKind(enum.IntEnum):
    """What a variable stands for. The build generates the C++ enum from this."""

    GRADIENT = 0
    LAYOUT = 1
    DEVICE = 2
    DTYPE = 3
    SIZE = 4
    DIM_NAME = 5
    VARIADIC = 6


@dataclass(frozen=True)
class DTypes:
    """A dtype group: names, and patterns for names."""

    name: str
    members: tuple[str | re.Pattern[str], ...]

    def __contains__(self, dtype: str) -> bool:
        return any(
            member == dtype if isinstance(member, str) else member.match(dtype)
            for member in self.members
        )


@dataclass(frozen=True)
class WrittenAxis(Axis):
    """A `Dim[name, size]`, whose name and size are tied apart from each other."""

    name_variable: str | None = None


@dataclass(frozen=True)
class ArraySpec:
    array: type | None  # None for anything with a shape and a dtype
    demands: tuple[Bits, ...] = (ANY_VALUE,) * 4  # by `VariableKind`
    groups: tuple[DTypes, ...] = ()  # the dtype is in each of them
    axes: tuple[Axis, ...] | None = None  # None while no shape has been given

    @property
    def shape(self) -> tuple[Axis, ...]:
        return (ANY_DIMS,) if self.axes is None else self.axes

    @property
    def shape_text(self) -> str:
        return '"' + " ".join(axis.text for axis in self.shape) + '"'

    def allows_dtype(self, name: str) -> bool:
        allowed = possible(self.demands[VariableKind.DTYPE])
        listed = (dtype.__name__ for i, dtype in enumerate(properties.DTYPES) if allowed >> i & 1)
        return (allowed == ANY_VALUE or name in listed) and all(name in g for g in self.groups)

    def name_variable(self, axis: Axis) -> str | None:
        """A bare variable stands for a whole dim, unless the shape repeats it."""
        if isinstance(axis, WrittenAxis):
            return axis.name_variable
        if not isinstance(axis.size, Variable) or axis.name or axis.variadic:
            return None
        uses = sum(other.size == axis.size and not other.variadic for other in self.shape)
        return axis.size.name if uses == 1 else None


def dtype_mask(spec: ArraySpec) -> int:
    """Which of our own dtypes the spec allows."""
    dtypes = enumerate(properties.DTYPES)
    return sum(1 << code for code, dtype in dtypes if spec.allows_dtype(dtype.__name__))
