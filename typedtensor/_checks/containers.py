"""Checks of containers. They visit every item once, and name the one that does not fit."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from typedtensor._checks.mismatch import Mismatch, PathStep, Place, refusal, wrong_class
from typedtensor._checks.nodes import ANYTHING, Node, composed
from typedtensor._native.checker import Scope

_KEYS = PathStep(".keys()")


def items_of(cls: type, item: Node, expected: str) -> Node:
    check_item = item.check

    def check(value: Any, scope: Scope, place: Place) -> Mismatch | None:
        if not isinstance(value, cls):
            return wrong_class(value, place, expected)
        # Looking into any other iterable could use it up, or load a whole data set.
        if isinstance(value, Collection) and not isinstance(value, Iterator):
            for index, member in enumerate(value):
                if mismatch := check_item(member, scope, (place, index)):
                    return mismatch
        return None

    return composed(check, [item])


def mapping_of(cls: type, key: Node, item: Node, expected: str) -> Node:
    def check(value: Any, scope: Scope, place: Place) -> Mismatch | None:
        if not (isinstance(value, cls) and isinstance(value, Mapping)):
            return wrong_class(value, place, expected)
        for index, (name, member) in enumerate(value.items()):
            if not isinstance(name, key.accepted) and (
                mismatch := key.check(name, scope, ((place, _KEYS), index))
            ):
                return mismatch
            if mismatch := item.check(member, scope, (place, name)):
                return mismatch
        return None

    return composed(check, [key, item])


def tuple_of(parts: Sequence[Node], repeated: int | None, expected: str) -> Node:
    """`parts[repeated]` stands for any number of items."""

    def check(value: Any, scope: Scope, place: Place) -> Mismatch | None:
        if not isinstance(value, tuple):
            return wrong_class(value, place, expected)
        spare = len(value) - len(parts)
        if spare != 0 if repeated is None else spare < -1:
            return refusal(place, f"has length {len(value)}, expected {expected}")
        for index, member in enumerate(value):
            is_early = repeated is None or index < repeated
            part = parts[index if is_early else max(index - spare, repeated or 0)]
            if mismatch := part.check(member, scope, (place, index)):
                return mismatch
        return None

    return composed(check, parts)


def typed_dict(fields: Mapping[str, Node], required: Collection[str], expected: str) -> Node:
    def check(value: Any, scope: Scope, place: Place) -> Mismatch | None:
        if not isinstance(value, Mapping):
            return wrong_class(value, place, expected)
        for name, field in fields.items():
            if name in value:
                if mismatch := field.check(value[name], scope, (place, name)):
                    return mismatch
            elif name in required:
                return refusal(place, f"lacks the key {name!r}, which {expected} requires")
        return None

    return composed(check, fields.values())


def record(cls: type, fields: Mapping[str, Node], defaults: Mapping[str, Any], text: str) -> Node:
    """Attributes of an instance. One that is unset, or left at its default, is not checked."""
    steps = [
        (name, PathStep(f".{name}"), field.check, defaults.get(name, ANYTHING))
        for name, field in fields.items()
    ]

    def check(value: Any, scope: Scope, place: Place) -> Mismatch | None:
        if not isinstance(value, cls):
            return wrong_class(value, place, text)
        for name, step, check_field, default in steps:
            member = getattr(value, name, default)
            if member is not default and (mismatch := check_field(member, scope, (place, step))):
                return mismatch
        return None

    return composed(check, fields.values())


def in_own_scope(node: Node, fields: Collection[str]) -> Node:
    """A dataclass's variables mean nothing to the function that it is passed to."""

    def check(value: Any, scope: Scope, place: Place) -> Mismatch | None:
        own = Scope()
        own.owner = Fields(value, fields)
        return node.check(value, own, place)

    return Node(check, deep=True)


class Fields:
    """Lets `{size}` read a field, as it read an argument of the constructor."""

    def __init__(self, instance: object, fields: Collection[str]) -> None:
        self.instance, self.fields = instance, fields
        self.name = type(instance).__qualname__

    def argument(self, name: str, scope: Scope) -> Any:
        return (
            getattr(self.instance, name) if name in self.fields else {"self": self.instance}[name]
        )
