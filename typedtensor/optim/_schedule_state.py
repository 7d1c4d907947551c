"""A schedule's attributes as data, with those of the schedules and callables that it holds."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from copy import deepcopy
from typing import Any


def _is_part(value: object) -> bool:
    """Whether loading must keep this very object, since the program is wired to it."""
    return callable(value) or hasattr(value, "load_state_dict")


def _holds_parts(value: object) -> bool:
    return isinstance(value, list | tuple) and any(map(_is_part, value))


def saved_attributes(owner: object, ancestors: tuple[int, ...] = ()) -> dict[str, Any]:
    ancestors = (*ancestors, id(owner))
    return {name: _saved(value, ancestors) for name, value in vars(owner).items()}


def _saved(value: Any, ancestors: tuple[int, ...]) -> Any:
    if _holds_parts(value):
        return [_saved(item, ancestors) for item in value]
    if not _is_part(value):
        return deepcopy(value)
    if id(value) in ancestors:
        return None
    if hasattr(value, "get_last_lr"):
        return value.state_dict()
    # Code has no state, and models, optimisers and the like are saved by themselves.
    is_code = inspect.isroutine(value) or inspect.isclass(value) or not hasattr(value, "__dict__")
    is_apart = hasattr(value, "load_state_dict")
    return None if is_code or is_apart else saved_attributes(value, ancestors)


def load_attributes(owner: object, state: Mapping[str, Any]) -> None:
    attributes = vars(owner)
    attributes.update({name: _loaded(attributes.get(name), saved) for name, saved in state.items()})


def _loaded(own: Any, saved: Any) -> Any:
    if _holds_parts(own) and isinstance(saved, list | tuple) and len(saved) == len(own):
        items = map(_loaded, own, saved)
        return getattr(own, "_make", type(own))(items)
    if _holds_parts(own):
        raise ValueError(f"load_state_dict(): needs a list of {len(own)} states, not {saved!r}")
    if not _is_part(own):
        return deepcopy(saved)
    if _is_part(saved):  # an older checkpoint holds a copy of the object itself
        saved = _saved(saved, ())
    if saved is not None and hasattr(own, "get_last_lr"):
        own.load_state_dict(saved)
    elif saved is not None:
        load_attributes(own, saved)
    return own
