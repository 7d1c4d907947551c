"""What the dispatcher tells a policy about a call, and what the policy answers.

It calls `decide(name, taken, arguments)`. `taken` is the mask of the dtypes that the operation
computes in, and `arguments` has the fields of an `Argument` for each that is not None.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from typedtensor._properties import DTYPES, dtype


def mask_of(*dtypes: dtype) -> int:
    return sum(1 << DTYPES.index(each) for each in set(dtypes))


def dtypes_in(mask: int) -> list[dtype]:
    return [each for position, each in enumerate(DTYPES) if mask >> position & 1]


class Argument(NamedTuple):
    position: int
    name: str
    is_operand: bool  # whether it must have the dtype that the operation computes in
    with_dims: int  # a mask of the dtypes of its tensors that have dims
    zero_dim: int  # and of the others
    devices: int  # a mask of positions in `DEVICES`
    number: int  # a Python number's kind, as `kind_of` counts them, or -1
    asked: int  # the position in `DTYPES` of a dtype that is given as such, or -1
    text: str | None

    @property
    def dtypes(self) -> list[dtype]:
        return dtypes_in(self.with_dims | self.zero_dim)


class Cast(NamedTuple):
    position: int
    sources: int  # a mask of the dtypes that are cast; a number always is
    target: dtype


class Plan(NamedTuple):
    casts: tuple[Cast, ...] = ()
    of_results: Cast | None = None
    moves_scalars: bool = False  # whether 0-d CPU tensors go to the device of the others


def casts_to(target: dtype, arguments: Iterable[Argument], among: int = -1) -> tuple[Cast, ...]:
    """For those tensors of `arguments` whose dtypes are in the mask `among`."""
    among &= ~mask_of(target)
    return tuple(
        Cast(argument.position, sources, target)
        for argument in arguments
        if (sources := (argument.with_dims | argument.zero_dim) & among)
    )
