"""Whether a chain of layers can fit together, whatever its input."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from typedtensor._errors import ShapeError

if TYPE_CHECKING:
    from typedtensor.nn._module import Module


class Fit(NamedTuple):
    """Sizes by axis, counted from the end. Other axes pass through, and None is any size."""

    takes: Mapping[int, int]
    gives: Mapping[int, int | None]


SAME_SHAPE = Fit({}, {})


def any_extent(rank: int) -> dict[int, int | None]:
    return dict.fromkeys(range(-rank, 0))


def is_built_in(layer: Module) -> bool:
    """False for a subclass with a `forward` of its own, which may do anything."""
    return type(layer).forward.__module__.startswith("typedtensor.nn.") and not layer._hooks


def require_fit(layers: Iterable[tuple[str, Module]]) -> None:
    known: dict[int, tuple[int | None, str, Module]] = {}
    for name, layer in layers:
        fit = layer._fit() if is_built_in(layer) else None
        if fit is None:
            known.clear()
            continue
        for axis, wanted in fit.takes.items():
            size, source_name, source = known.get(axis, (None, name, layer))
            if size is not None and size != wanted:
                raise ShapeError(
                    f"Sequential(): layer {name} takes size {wanted} at axis {axis}, but layer"
                    f" {source_name} gives {size}\n  {source_name}: {source}\n  {name}: {layer}"
                )
        known |= {axis: (size, name, layer) for axis, size in {**fit.takes, **fit.gives}.items()}
