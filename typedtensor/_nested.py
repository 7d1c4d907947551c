"""Maps a function over what nested dicts, lists and tuples hold."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping, MutableMapping, MutableSequence, Sequence
from typing import Any


def mapping_like(model: Mapping[Any, Any], items: dict[Any, Any]) -> Any:
    """`items` in a mapping of the model's class, or in a dict if that cannot be made."""
    kind: Any = type(model)
    if kind is dict:
        return items
    try:
        if not isinstance(model, MutableMapping):
            return kind(items)
        # A copy keeps any other attributes.
        result = copy.copy(model)
        for key, item in items.items():
            result[key] = item
    except TypeError:
        return items
    return result


def sequence_like(model: Sequence[Any], items: list[Any]) -> Any:
    """`items` in a sequence of the model's class, or in a list if that cannot be made."""
    kind: Any = type(model)
    if kind is list:
        return items
    try:
        if not isinstance(model, MutableSequence):
            return kind(*items) if hasattr(model, "_fields") else kind(items)
        result = copy.copy(model)
        for i, item in enumerate(items):
            result[i] = item
    except TypeError:
        return items
    return result


def map_leaves(function: Callable[[Any], Any], value: Any) -> Any:
    """The same containers, holding what `function` gives for everything else."""
    if isinstance(value, Mapping):
        return mapping_like(value, {key: map_leaves(function, value[key]) for key in value})
    if isinstance(value, list | tuple):
        return sequence_like(value, [map_leaves(function, item) for item in value])
    return function(value)
