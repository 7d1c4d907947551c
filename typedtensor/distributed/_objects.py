"""The collective calls on any objects that pickle can copy. Ranks must trust each other."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from typedtensor.distributed._agreement import agree
from typedtensor.distributed._groups import resolve


def _require_length(call: str, name: str, items: Sequence[Any] | None, length: int) -> list[Any]:
    if not isinstance(items, list) or len(items) != length:
        raise ValueError(f"{call}: {name!r} must be a list of {length} items")
    return items


def all_gather_object(object_list: list[Any], obj: object, group: object = None) -> None:
    """Sets each item of `object_list` to one rank's object."""
    if transport := resolve(group)._transport:
        everyone = agree(transport, call := "all_gather_object()", note=obj)
        _require_length(call, "object_list", object_list, transport.size)[:] = everyone


def gather_object(
    obj: object, object_gather_list: list[Any] | None = None, dst: int = 0, group: object = None
) -> None:
    """Sets each item of the list, on rank `dst`, to one rank's object."""
    members = resolve(group)
    if transport := members._transport:
        everyone = agree(transport, call := f"gather_object(dst={dst})", note=obj)
        if members._index_of(dst, call) == transport.rank:
            _require_length(call, "object_gather_list", object_gather_list, len(everyone))[:] = (
                everyone
            )


def _from_rank(call: str, items: object, src: int, group: object) -> tuple[Any, int] | None:
    """What rank `src` passed, and this rank's number in the group."""
    members = resolve(group)
    if not (transport := members._transport):
        return None
    is_source = members._ranks[transport.rank] == src
    notes = agree(transport, call, note=items if is_source else None)
    return items if is_source else notes[members._index_of(src, call)], transport.rank


def broadcast_object_list(
    object_list: list[Any], src: int = 0, group: object = None, device: object = None
) -> None:
    """Sets each rank's items to those of rank `src`. They need no `device` to travel by."""
    if found := _from_rank(call := f"broadcast_object_list(src={src})", object_list, src, group):
        _require_length(call, "object_list", object_list, len(found[0]))[:] = found[0]


def scatter_object_list(
    scatter_object_output_list: list[Any],
    scatter_object_input_list: list[Any] | None = None,
    src: int = 0,
    group: object = None,
) -> None:
    """Sets the first item of each rank's output list to its own one of rank `src`'s inputs."""
    call = f"scatter_object_list(src={src})"
    if found := _from_rank(call, scatter_object_input_list, src, group):
        items = _require_length(call, "scatter_object_input_list", found[0], resolve(group).size())
        scatter_object_output_list[0] = items[found[1]]
