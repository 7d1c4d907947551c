"""The text of inlay hints and hovers."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence

from typedtensor._static import Unknown
from typedtensor.checker.diagnostics import Location, Place
from typedtensor.checker.observations import Seen, is_unchecked, why_unchecked
from typedtensor.checker.sizes.symbolic import Origin, origins_of
from typedtensor.checker.source import scans
from typedtensor.checker.source.modules import Module
from typedtensor.checker.values import notation, properties
from typedtensor.checker.values.heap import STATIC
from typedtensor.checker.values.joining import join_all
from typedtensor.checker.values.kinds import (
    Array,
    External,
    Text,
    Value,
    if_present,
    is_anything,
    is_size,
    is_tuple,
    options_of,
)
from typedtensor.server.text import Point

MAX_IN_HINT = 2  # shapes; more are joined into one
MAX_IN_HOVER = 8


def inlay_hints(module: Module, seen: Mapping[ast.AST, Seen]) -> Iterator[tuple[Point, str]]:
    """After each target of an assignment, and each parameter that has no shape hint."""
    for node in ast.walk(module.tree):
        places: Sequence[ast.expr | ast.arg] = ()
        if isinstance(node, (ast.Assign, ast.For, ast.AsyncFor)):
            places = scans.targets_of(node)
        elif isinstance(node, ast.AnnAssign) and not _has_shape(node.annotation):
            places = [node.target]
        elif isinstance(node, ast.arg) and not _has_shape(node.annotation):
            places = [node]
        for place in places:
            if place in seen and not isinstance(place, ast.Subscript):
                annotation = getattr(node, "annotation", None)
                last = annotation or place
                if label := _label(seen[place].values()):
                    point = last.end_lineno or 0, last.end_col_offset or 0
                    yield point, f" {label}" if annotation else f": {label}"


def hover(
    module: Module, seen: Mapping[ast.AST, Seen], point: Point
) -> tuple[Location, str] | None:
    """Markdown about the innermost expression at a point."""
    around = _nodes_at(module.tree, point)
    while len(around) > 1 and getattr(around[-2], "func", None) is around[-1]:
        around.pop()  # the name of a function stands for its call
    if (node := around[-1]) not in seen:
        return None
    values = seen[node].values()
    value = if_present(join_all(STATIC, values))
    types = list(dict.fromkeys(filter(None, map(notation.value_text, values))))
    shown = [*types[:MAX_IN_HOVER], *["..."] * (len(types) > MAX_IN_HOVER)]
    paragraphs = ["\n".join(["```python", *shown, "```"])] if types else []
    if isinstance(value, Array):
        paragraphs.append(_properties(value, values))
    if unchecked := next(filter(_lacks_sizes, map(if_present, values)), None):
        paragraphs += _explanation(unchecked, around)
    return (Place(module, node).location, "\n\n".join(paragraphs)) if paragraphs else None


def wants_hints(function: scans.Definition, seen: Mapping[ast.AST, Seen]) -> bool:
    """Whether it has no hints, and a call in sight gives it an array or gets one back."""
    returned = (s.value for s in scans.flattened(function.body) if isinstance(s, ast.Return))
    nodes = (*ast.iter_child_nodes(function.args), *filter(None, returned))
    places = [seen[node] for node in nodes if node in seen]
    return any(not place.is_hinted and _label(list(place.called.values())) for place in places)


def _has_shape(annotation: ast.expr | None) -> bool:
    return annotation is not None and bool(re.search(r", ['\"]|Shape\[", ast.unparse(annotation)))


def _is_vague(value: Value) -> bool:
    """Whether it comes from a call whose argument was not known, and so only repeats the code."""
    sizes = (dim.size for dim in value.type.shape) if isinstance(value, Array) else ()
    return any(is_size(size) and Origin.OBSERVED in origins_of(size) for size in sizes)


def _label(values: list[Value]) -> str:
    values = [value for value in values if not _is_vague(value)] or values
    labels = list(dict.fromkeys(_brief(value) for v in values for value in options_of(v)))
    if len([label for label in labels if label != "None"]) > MAX_IN_HINT:
        labels = list(map(_brief, options_of(join_all(STATIC, values))))
    return " | ".join(labels) if any("[" in label for label in labels) else ""


def _brief(value: Value) -> str:
    if isinstance(value, Array) and (shape := notation.shape_text(value.type.shape)) != "...":
        return f"{notation.group_of(value.type.dtype)}[{shape}]"
    if is_tuple(value) and len(value) <= 4:
        return f"({', '.join(map(_brief, value))})"
    return "None" if value is None else "?"


def _nodes_at(tree: ast.AST, point: Point) -> list[ast.AST]:
    """From the outermost to the innermost."""

    def holds(node: ast.AST) -> bool:
        if not isinstance(node, (ast.expr, ast.stmt, ast.arg)):
            return False
        end = node.end_lineno or 0, node.end_col_offset or 0
        return (node.lineno, node.col_offset) <= point < end

    return [tree, *filter(holds, ast.walk(tree))]


def _properties(array: Array, values: list[Value]) -> str:
    rows = {
        role: notation.property_text(role, getattr(array.type, role)) for role in properties.ROLES
    }
    arrays = (value for value in map(if_present, values) if isinstance(value, Array))
    shapes = list(dict.fromkeys(notation.shape_text(each.type.shape) for each in arrays))
    if len(shapes) > MAX_IN_HOVER:
        shapes = [notation.shape_text(array.type.shape)]
    rows["shape"] = " or ".join(f'"{shape}"' for shape in shapes)
    return "\n".join(
        f"- {role}: " + ("unchecked" if text in ("Any", "Shaped", '"..."') else f"`{text}`")
        for role, text in rows.items()
    )


def _lacks_sizes(value: Value) -> bool:
    if isinstance(value, Array):
        return any(str(dim.size) in ("None", "_") for dim in value.type.shape)
    # A library's function or a string is no array, and the other server says what it is.
    is_other = isinstance(value, (External, Text))
    return isinstance(value, Unknown) and is_anything(value) and not is_other


def _explanation(value: Value, around: list[ast.AST]) -> list[str]:
    reason = why_unchecked(value) or "the checker could not work out this value"
    subject = "The shape is" if is_unchecked(value) else "A size is"
    group, array, shape = "Float", "Tensor", "batch features"
    if isinstance(value, Array):
        array = value.library.shown_class
        group = notation.group_of(value.type.dtype)
        if not is_unchecked(value):
            words = notation.shape_text(value.type.shape).split()
            shape = " ".join(f"n{i}" if word == "_" else word for i, word in enumerate(words))
    hint = f'{group}[{array}, "{shape}"]'
    if parameter := re.match(r"'(\w+)' has no hint", reason):
        hint = f'Float[{array}, "batch features"]'
        advice = f"call the function, or give the parameter a hint such as `{parameter[1]}: {hint}`"
    elif isinstance(around[-1], ast.arg):
        advice = f"give the parameter a hint such as `{around[-1].arg}: {hint}`"
    else:
        statement = next(node for node in reversed(around) if isinstance(node, ast.stmt))
        targets = scans.targets_of(statement)
        is_assigned = len(targets) == 1 and around[-1] in (targets[0], vars(statement).get("value"))
        named = targets[0] if is_assigned else around[-1]
        name = ast.unparse(named) if isinstance(named, ast.Name) or is_assigned else "value"
        advice = f"state the shape where it is assigned, as in `{name}: {hint} = ...`"
    return [f"{subject} unchecked: {reason}.", f"To restore it, {advice}."]
