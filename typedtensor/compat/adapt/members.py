"""Adds members to a class that exists already."""

from __future__ import annotations

from typing import Any


def extend(target: type, additions: type) -> None:
    """Sets on `target` each function, property and constant in the body of `additions`."""
    automatic = vars(type("Empty", (), {})).keys() | {"__firstlineno__", "__static_attributes__"}
    members: dict[str, Any] = dict(vars(additions))
    for name in members.keys() - automatic - {"__annotations__", "__hash__"}:
        setattr(target, name, members[name])
