"""A value that does not fit its hint, and where the value was found."""

from __future__ import annotations

import json
import reprlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from typedtensor._errors import TensorTypeError
from typedtensor._hints.arrays import hint_text

# An argument's name; a phrase such as "the result"; a pair of a place and an index, key or
# `PathStep`; or, under beartype, which does not tell the name, the `id` of the value.
Place = Any
Names = Mapping[int, str]  # the arguments' names by their `id`

RESULT = "the result"


class PathStep(str):
    """A part of a path as it is printed, such as `.field`."""


def place_text(place: Place, names: Names, subject: bool = False) -> str:
    """`'xs[3].mask'`, which as a sentence's subject is `argument 'xs[3].mask'`."""
    path = ""
    while isinstance(place, tuple):
        place, key = place
        if type(key) is str:
            key = PathStep(f"[{json.dumps(key, ensure_ascii=False)}]")
        path = (key if isinstance(key, PathStep) else f"[{reprlib.repr(key)}]") + path
    if isinstance(place, int):
        place = names.get(place, "this value" if subject else "an earlier value")
    if " " in place:
        return f"{place[:-1]}{path}'" if place.endswith("'") else f"{place}{path}"
    return f"{'argument ' if subject else ''}'{place}{path}'"


@dataclass
class Mismatch:
    """It is put into words only if it is reported, since a union tries many and drops them."""

    kind: type[TensorTypeError]
    place: Place
    words: Callable[[Names], str]  # what follows the subject
    wrong_class: bool = False

    def text(self, names: Names) -> str:
        return f"{place_text(self.place, names, subject=True)} {self.words(names)}"

    def error(self, function: str) -> TensorTypeError:
        return self.kind(f"{function}(): {self.text({})}")


def refusal(place: Place, words: str) -> Mismatch:
    return Mismatch(TensorTypeError, place, lambda _: words)


def wrong_class(value: object, place: Place, expected: str) -> Mismatch:
    def words(_: Names) -> str:
        shown = "None" if value is None else hint_text(type(value))
        if type(value) in (bool, int, float, complex, str, bytes, list, tuple, set, dict):
            shown = f"{_SHORT.repr(value)} ({shown})"
        return f"is {shown}, expected {expected}"

    return Mismatch(TensorTypeError, place, words, wrong_class=True)


class _ShortRepr(reprlib.Repr):
    """Shows an array by its class, as its values would fill the screen."""

    def repr_instance(self, value: Any, level: int) -> str:
        if hasattr(value, "shape"):
            return f"<{hint_text(type(value))}>"
        return super().repr_instance(value, level)


_SHORT = _ShortRepr()
_SHORT.maxlevel = 2
