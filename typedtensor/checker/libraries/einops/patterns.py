"""Parses einops' patterns, and matches them with shapes.

The native rule of our own `rearrange` has no numbered axes, and none that are on one side only.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from typedtensor._static import UNCHECKED_SHAPE, Dim, Shape
from typedtensor.checker.diagnostics import SHAPE, Mistake
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import shapes
from typedtensor.checker.sizes.symbolic import Size

ELLIPSIS = "..."
MAX_DIGITS = 18

Axis: TypeAlias = str | int
Lengths: TypeAlias = Mapping[str, Size | None]


class Side(NamedTuple):
    """The axes of each dim; "1" and "()" have none. A bare `...` is the dim at `ellipsis`."""

    groups: tuple[tuple[Axis, ...], ...]
    ellipsis: int | None

    @property
    def axes(self) -> list[Axis]:
        return [axis for group in self.groups for axis in group]

    @property
    def names(self) -> list[str]:
        return [axis for axis in self.axes if isinstance(axis, str)]


@contextmanager
def explained(function: str, pattern: str) -> Iterator[None]:
    """Puts the function and its pattern in front of a mistake's message."""
    try:
        yield
    except Mistake as mistake:
        raise Mistake(mistake.code, f'{function}(): in "{pattern}", {mistake.message}') from None


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Mistake(SHAPE, problem)


def halves(pattern: str) -> list[str]:
    require(pattern.count("->") == 1, "there must be one '->'")
    return pattern.split("->")


@functools.lru_cache(maxsize=1024)
def parse(text: str, allows_repeats: bool = False, allows_blanks: bool = False) -> Side:
    groups: list[list[Axis]] = []
    ellipsis, is_open, seen = None, False, set()
    for word in re.findall(r"(?:\w|\.\.\.)+|\S", text.replace("\u2026", ELLIPSIS)):
        if word in ("(", ")"):
            require(is_open == (word == ")"), "the brackets are nested or unbalanced")
            is_open = not is_open
            groups += [[]] * is_open
            continue
        if not is_open:
            ellipsis = len(groups) if word == ELLIPSIS else ellipsis
            groups.append([])
        if word.isdecimal() and len(word) <= MAX_DIGITS:
            require(int(word), "an axis cannot be 0")
            groups[-1] += [int(word)] * (int(word) != 1)
            continue
        is_blank = allows_blanks and word == "_"
        require(is_blank or word == ELLIPSIS or is_name(word), f"{word!r} cannot name an axis")
        may_repeat = is_blank or (allows_repeats and word != ELLIPSIS)
        require(may_repeat or word not in seen, f"{word!r} is twice on one side")
        seen.add(word)
        groups[-1].append(word)
    require(not is_open, "the brackets are nested or unbalanced")
    return Side(tuple(map(tuple, groups)), ellipsis)


def is_name(word: str) -> bool:
    return word.isidentifier() and word == word.strip("_")


def aligned(shape: Shape, count: int, gap: int | None) -> list[Shape]:
    """Deals a shape out to `count` places. Each gets one dim, but that at `gap` gets the rest."""
    fixed, needed = sum(not dim.variadic for dim in shape), count - (gap is not None)
    too_few = fixed < needed and fixed == len(shape)
    if too_few or (gap is None and fixed > needed):
        least = "" if gap is None else "at least "
        dims = "dim" if needed == 1 else "dims"
        raise Mistake(
            SHAPE, f"the input needs {least}{needed} {dims}, not shape {shapes.text(shape)}"
        )
    lead = next((i for i, dim in enumerate(shape) if dim.variadic), len(shape))
    trail = next((i for i, dim in enumerate(reversed(shape)) if dim.variadic), len(shape))
    places: list[Shape] = []
    for i in range(count):
        if i == gap:
            after = count - 1 - i
            is_clear = i <= lead and after <= trail
            places.append(shape[i : len(shape) - after] if is_clear else UNCHECKED_SHAPE)
        elif i < lead and (gap is None or i < gap):
            places.append((shape[i],))
        elif count - i <= trail and (gap is None or i > gap):
            places.append((shape[i - count],))
        else:
            places.append((Dim(None),))
    return places


def matched(m: Machine, side: Side, shape: Shape, lengths: Lengths) -> dict[str, Shape]:
    """The dims that each name of an input's pattern stands for."""
    require(side.ellipsis is not None or ELLIPSIS not in side.names, "'...' cannot be split off")
    found: dict[str, Shape] = {}
    places = aligned(shape, len(side.groups), side.ellipsis)
    for group, dims in zip(side.groups, places, strict=True):
        if group == (ELLIPSIS,):
            found[ELLIPSIS] = tuple(dim._replace(name=None) for dim in dims)
        else:
            sizes = _split(m, group, shapes.size_of(dims[0]), lengths)
            found |= {name: (Dim(size),) for name, size in sizes.items()}
    return found


def composed(m: Machine, side: Side, axes: Mapping[str, Shape]) -> Shape:
    shape: Shape = ()
    for i, group in enumerate(side.groups):
        dims = sum((axes[a] if isinstance(a, str) else (Dim(a),) for a in group), ())
        size = shapes.element_count(dims)
        shape += dims if i == side.ellipsis else (Dim(size and m.known.tidy(size)),)
    return shape


def _split(
    m: Machine, group: tuple[Axis, ...], size: Size | None, lengths: Lengths
) -> dict[str, Size | None]:
    sizes = {axis: lengths.get(axis) for axis in group if isinstance(axis, str)}
    free = [name for name in sizes if name not in lengths]
    require(len(free) < 2, f"all but one of {', '.join(map(repr, free))} need a size")
    known = shapes.product(
        sizes[axis] if isinstance(axis, str) else axis for axis in group if axis not in free
    )
    if free:
        sizes[free[0]], fits = shapes.exact_quotient(m, size, known)
    else:
        fits = not shapes.differ(m, size, known)
        if len(group) == len(sizes) == 1 and size is not None and type(known) is not int:
            sizes[str(group[0])] = size
    if not fits:
        found, wanted = shapes.distinct_texts(size, known)
        written = str(group[0]) if len(group) == 1 else f"({' '.join(map(str, group))})"
        raise Mistake(
            SHAPE,
            f"'{written}' stands for a size of {found}, which is "
            f"{'no multiple of' if free else 'not'} {wanted}",
        )
    return sizes
