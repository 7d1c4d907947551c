"""Compares the ranks' calls before any data moves, so that a mistake raises on all of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from typedtensor._errors import DeviceError, DTypeError, LayoutError, ShapeError
from typedtensor._native import Tensor
from typedtensor._printing import shape_text
from typedtensor.distributed._transport import Transport

Facts: TypeAlias = tuple[str, str, str, str] | str
"""A tensor's type, or the name of the class of something else."""
_ERRORS = {"shape": ShapeError, "dtype": DTypeError, "device": DeviceError, "layout": LayoutError}


def facts_of(tensor: object) -> Facts:
    if not isinstance(tensor, Tensor):
        return type(tensor).__name__
    return shape_text(tensor), tensor.dtype.__name__, tensor.device.type, tensor.layout.__name__


def require_alike(call: str, what: str, *sides: tuple[int, Facts]) -> None:
    """Each side is a rank and what it passed."""
    for rank, facts in sides:
        if isinstance(facts, str):
            raise TypeError(f"{call}: rank {rank} passed {facts}, not a tensor")
    (first_rank, first), (rank, other) = sides
    for (fact, error), mine, theirs in zip(_ERRORS.items(), first, other, strict=True):
        if mine != theirs:
            raise error(
                f"{call}: {what} has {fact} {mine} on rank {first_rank},"
                f" but {theirs} on rank {rank}"
            )


def agree(
    transport: Transport, call: str, tensors: Sequence[object] = (), note: object = None
) -> list[Any]:
    """Requires one call, and tensors of the same types, everywhere. Gives each rank's note."""
    everyone = transport.all_gather((call, list(map(facts_of, tensors)), note))
    first_call, first_types, _ = everyone[0]
    for rank, (their_call, types, _) in enumerate(everyone):
        if (their_call, len(types)) != (first_call, len(first_types)):
            raise ValueError(
                f"rank 0 called {first_call} with {len(first_types)} tensors, "
                f"but rank {rank} called {their_call} with {len(types)}"
            )
        for i, (first, theirs) in enumerate(zip(first_types, types, strict=True)):
            if theirs != first or isinstance(theirs, str):
                require_alike(call, f"tensor {i}", (0, first), (rank, theirs))
    return [their_note for _, _, their_note in everyone]
