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


# The methods that have a say in what a call takes and gives.
_COMPUTING = frozenset(
    "__call__ __iter__ _call_impl forward _fit _conv_forward _check_input_dim"
    " _apply_instance_norm _handle_no_batch_input".split()
)


def is_built_in(layer: Module) -> bool:
    """False if an override or a hook takes part in a call, since it may do anything."""
    foreign = [
        kind for kind in type(layer).__mro__ if not kind.__module__.startswith("typedtensor.")
    ]
    overridden = any(not _COMPUTING.isdisjoint(vars(owner)) for owner in (layer, *foreign))
    return not (overridden or layer._forward_hooks or layer._forward_pre_hooks)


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
