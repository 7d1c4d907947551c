"""What a hint compiles to, and the checks that are about neither arrays nor containers."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from typedtensor._checks.mismatch import Mismatch, Names, Place, wrong_class
from typedtensor._hints.arrays import hint_text
from typedtensor._hints.grammar import Argument, Operation
from typedtensor._hints.spec import ArraySpec
from typedtensor._native.checker import Scope

Check = Callable[[Any, Scope, Place], Mismatch | None]


@dataclass(frozen=True)
class Node:
    check: Check
    specs: tuple[ArraySpec, ...] = ()  # the arrays in it that share the scope
    accepted: tuple[type, ...] = ()  # classes whose instances fit
    rest: Check | None = None  # a quicker `check` for instances of no accepted class
    deep: bool = False  # there are arrays in it, so every item of a container of these is checked
    ambiguous: bool = False  # what it binds depends on what is bound already

    @functools.cached_property
    def has_formulas(self) -> bool:
        sizes = (axis.size for spec in self.specs for axis in spec.shape)
        return any(isinstance(size, Operation | Argument) for size in sizes)


def composed(check: Check, parts: Iterable[Node]) -> Node:
    parts = list(parts)
    specs = tuple({id(spec): spec for part in parts for spec in part.specs}.values())
    deep, ambiguous = any(p.deep for p in parts), any(p.ambiguous for p in parts)
    return Node(check, specs, deep=deep, ambiguous=ambiguous)


ANYTHING = Node(lambda value, scope, place: None, accepted=(object,))


def notes(scope: Scope) -> dict[str, Any]:
    """What Python keeps with a scope. Its values are replaced, so a shallow copy saves it."""
    if scope.notes is None:
        scope.notes = {}
    found: dict[str, Any] = scope.notes
    return found


def attempt(check: Check, value: object, scope: Scope, place: Place) -> Mismatch | None:
    """A check that binds nothing if it fails."""
    mark, saved = scope.mark(), scope.notes and dict(scope.notes)
    mismatch = check(value, scope, place)
    if mismatch:
        scope.roll_back(mark)
        scope.notes = saved or None
    return mismatch


def probe(check: Check, value: object, scope: Scope, place: Place) -> Mismatch | None:
    """A check that binds nothing at all."""
    mark, saved = scope.mark(), scope.notes and dict(scope.notes)
    try:
        return check(value, scope, place)
    finally:
        scope.roll_back(mark)
        scope.notes = saved or None


def instance_of(*classes: type) -> Node:
    expected = "None" if classes[0] is type(None) else hint_text(classes[0])

    def check(value: object, scope: Scope, place: Place) -> Mismatch | None:
        return None if isinstance(value, classes) else wrong_class(value, place, expected)

    return Node(check, accepted=classes)


def one_of_values(values: Sequence[object], expected: str) -> Node:
    def check(value: object, scope: Scope, place: Place) -> Mismatch | None:
        if any(isinstance(value, type(allowed)) and value == allowed for allowed in values):
            return None
        return wrong_class(value, place, expected)

    return Node(check)


def by_beartype(hint: Any, expected: str) -> Node:
    def check(value: object, scope: Scope, place: Place) -> Mismatch | None:
        return None if _is_bearable()(value, hint) else wrong_class(value, place, expected)

    return Node(check)


@functools.cache
def _is_bearable() -> Callable[[object, Any], bool]:
    from beartype import BeartypeConf
    from beartype.door import is_bearable

    # As for static checkers, an int serves as a float.
    return functools.partial(is_bearable, conf=BeartypeConf(is_pep484_tower=True))


def all_of(*parts: Node) -> Node:
    def check(value: object, scope: Scope, place: Place) -> Mismatch | None:
        for part in parts:
            if mismatch := part.check(value, scope, place):
                return mismatch
        return None

    return parts[0] if len(parts) == 1 else composed(check, parts)


def any_of(parts: Sequence[Node], expected: str) -> Node:
    """The first alternative that fits binds its variables."""
    if len(parts) == 1:
        return parts[0]
    accepted = tuple(cls for part in parts for cls in part.accepted)
    others = [part.rest or part.check for part in parts if part.rest or not part.accepted]

    def check(value: object, scope: Scope, place: Place) -> Mismatch | None:
        if isinstance(value, accepted):
            return None
        near: list[Mismatch] = []
        for other in others:
            mismatch = attempt(other, value, scope, place)
            if mismatch is None:
                return None
            if not mismatch.wrong_class or mismatch.place is not place:
                near.append(mismatch)
        if len(near) > 1:
            return _none_fits(near, place, expected)
        return near[0] if near else wrong_class(value, place, expected)

    node = composed(check, parts)
    # The native caller tests real subclasses only, so an abstract class needs the whole check.
    is_quick = len(others) == 1 and node.deep and all(type(cls) is type for cls in accepted)
    ambiguous = node.ambiguous or sum(bool(part.specs) for part in parts) > 1
    return Node(check, node.specs, accepted, others[0] if is_quick else None, node.deep, ambiguous)


def _none_fits(near: list[Mismatch], place: Place, expected: str) -> Mismatch:
    def words(names: Names) -> str:
        reasons = (mismatch.text(names).replace("\n", "\n  ") for mismatch in near[:4])
        return "\n  ".join((f"fits no alternative of {expected}", *reasons))

    return Mismatch(near[0].kind, place, words)
