"""Pickles a checked function by name, or whole where a plain function would go whole."""

from __future__ import annotations

import copyreg
import functools
import sys
from typing import Any

from typedtensor._native.checker import CheckedFunction


def _reduce(checked: Any) -> str | tuple[Any, ...]:
    # The protocol does not say who asks, but cloudpickle and dill call from a method of their own.
    pickler = sys._getframe(1).f_locals.get("self")
    if _is_importable(checked) and not _sends_whole(type(pickler), checked.__module__):
        name: str = checked.__qualname__
        return name
    plan = checked._plan
    return CheckedFunction, (plan.function, plan), dict(vars(checked)), None, None, _set_attributes


def _is_importable(checked: Any) -> bool:
    try:
        path = checked.__qualname__.split(".")
        found = functools.reduce(getattr, path, sys.modules[checked.__module__])
    except (AttributeError, KeyError):
        return False
    return found is checked


def _sends_whole(pickler: type, module: str) -> bool:
    """Whether it copies that module's functions. joblib and Ray each have their own cloudpickle."""
    for home in (base.__module__ for base in pickler.__mro__):
        if home.endswith("cloudpickle"):
            whole = {"__main__", *sys.modules[home].list_registry_pickle_by_value()}
            return any(f"{module}.".startswith(f"{package}.") for package in whole)
        if home.startswith("dill."):
            return module == "__main__"
    return False


def _set_attributes(checked: Any, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        setattr(checked, name, value)


copyreg.pickle(CheckedFunction, _reduce)
