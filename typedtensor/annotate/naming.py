"""Names the sizes of a signature after the code's own variables."""

from __future__ import annotations

import ast
import itertools
import re
from collections.abc import Iterator, Sequence

from typedtensor.annotate.generalising import Axis, General, agree
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Size
from typedtensor.checker.source import scans

Names = dict[Size, str]

_NAME = re.compile(r"[A-Za-z]\w*", re.ASCII)  # a leading underscore would mean any size


def names_for(solutions: Sequence[General]) -> list[Names]:
    """For the functions of one file. One that names no sizes takes the names of its neighbours."""
    found = [_own_names(general) for general in solutions]
    known = [
        (axis, names[axis.size])
        for general, names in zip(solutions, found, strict=True)
        for axis in general.axes
        if axis.size in names
    ]
    for general, names in zip(solutions, found, strict=True):
        for axis in general.axes:
            values = set(axis.column) - {None}
            if axis.position and values == {1} and axis.size not in names:
                names[axis.size] = "1"  # an axis that is there to broadcast, or a single channel
            alike = (
                name
                for other, name in known
                if (other.position, other.variadic) == (axis.position, axis.variadic)
                and values <= set(other.column)
            )
            _choose(names, axis.size, itertools.chain(alike, _invented(axis)))
    return found


def stated_name(size: Size) -> str | None:
    """That of the int parameter, constructor argument or config field that a size is."""
    atom = symbolic.sole_atom(size)
    if atom is None or atom.origin not in (symbolic.Origin.PARAMETER, symbolic.Origin.UNTYPED):
        return None
    *_, last = words = atom.name.split(".")
    return last if all(map(_NAME.fullmatch, words)) else None


def _own_names(general: General) -> Names:
    names: Names = {}
    function, seen = general.function, general.trial.observations.nodes
    own = set(ast.walk(function.node))
    assigned = [
        (node in own, node.id, value)
        for nodes in seen.values()
        for node, values in nodes.items()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        for value in values.called.values()
    ]
    for axis in general.axes:
        variables = [(is_own, name) for is_own, name, value in assigned if value is axis.size]
        sizes = general.trial.sizes
        kept = sorted((path for path in sizes if sizes[path] == axis.size), key=len)
        candidates = (
            *(name for is_own, name in variables if is_own),
            *_in_patterns(general, axis),
            stated_name(axis.size) or "",
            *(path.rpartition(".")[2] for path in kept),
            *(name for _, name in variables),  # in the functions that it calls
        )
        _choose(names, axis.size, (n for n in candidates if not _is_other_int(general, n, axis)))
    return names


def _choose(names: Names, size: Size, candidates: Iterator[str]) -> None:
    if size not in names and not isinstance(size, int):
        free = (name for name in candidates if _NAME.fullmatch(name) and name not in names.values())
        if name := next(free, None):
            names[size] = name


def _is_other_int(general: General, name: str, axis: Axis) -> bool:
    """Whether a parameter of that name has another value, which would mislead."""
    size = general.trial.sizes.get(name)
    column = () if size is None else general.column(size)
    return any(column) and not agree(column, axis.column)


def _in_patterns(general: General, axis: Axis) -> Iterator[str]:
    """The name in an einops pattern such as that of `rearrange(x, "b n (h d) -> b h n d")`."""
    rank = sum(other.parameter == axis.parameter for other in general.axes)
    for statement in scans.flattened(getattr(general.function.node, "body", ())):
        for node in ast.walk(statement):
            match node:
                case ast.Call(args=[ast.Name(id=name), ast.Constant(value=str(pattern)), *_]):
                    words = re.findall(r"\([^)]*\)|\S+", pattern.partition("->")[0])
                    if name == axis.parameter and "->" in pattern and len(words) == rank:
                        yield words[axis.position]
        if axis.parameter in scans.names_bound(statement):
            return


def _invented(axis: Axis) -> Iterator[str]:
    yield "batch" if axis.position == 0 else f"dim{axis.position}"
    yield from (f"{axis.parameter.lstrip('_')}_dim{axis.position}", f"dim{axis.position}")
    yield from (f"dim{axis.position}_{i}" for i in itertools.count(2))
