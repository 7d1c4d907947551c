"""Writes the cast that an error advises."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence

from typedtensor.annotate.imports import Imports
from typedtensor.checker.diagnostics import DEVICE, DTYPE, PROMOTION, Diagnostic, Place
from typedtensor.checker.observations import Seen
from typedtensor.checker.source.modules import Module
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import Array, if_present
from typedtensor.server.text import Point
from typedtensor.server.workspace import Workspace

Insertion = tuple[Point, str]

_ADVICE = re.compile(r"""\b(?:cast|move)\b[^;]*\.(?:to|astype)\((?:\w+\.|["'])([\w:]+)""")
_DEVICES = re.compile(r"\b(?:cpu|meta|cuda(?::\d+)?)\b")
_NEED_NO_BRACKETS = (ast.Name, ast.Attribute, ast.Call, ast.Subscript)


def fixes(workspace: Workspace, diagnostic: Diagnostic) -> list[tuple[str, list[Insertion]]]:
    """Each with its title. Only those that the engine finds to mend the error are given."""
    if diagnostic.code not in (DTYPE, PROMOTION, DEVICE):
        return []
    module = workspace.project.module(diagnostic.location.path)
    role, message = "device" if diagnostic.code == DEVICE else "dtype", diagnostic.message
    operands = dict(_operands(module, diagnostic, workspace.seen(module.path)))
    # The advice may be about a layer's weight, which the call does not show. The input then has to
    # take the other dtype or device that the message names.
    dtypes = [word for word in re.findall(r"\w+", message) if word in properties.DTYPE]
    named = dtypes if role == "dtype" else _DEVICES.findall(message)
    for target in dict.fromkeys(_ADVICE.findall(message) + named):
        bits = properties.DTYPE.get(target, 0) or properties.asked(role, target)
        wrong = {n: a for n, a in operands.items() if not getattr(a.type, role) & bits}
        for choices in (
            [{node: array} for node, array in wrong.items()],
            [wrong] * (len(wrong) > 1),
        ):
            casts = (_cast(module, chosen, role, target) for chosen in choices)
            if found := [cast for cast in casts if _mends(workspace, diagnostic, cast[1])]:
                return found
    return []


def _operands(
    module: Module, diagnostic: Diagnostic, seen: Mapping[ast.AST, Seen]
) -> Iterator[tuple[ast.expr, Array]]:
    pending = [n for n in ast.walk(module.tree) if Place(module, n).location == diagnostic.location]
    for node in pending:
        for child in ast.iter_child_nodes(node):
            value = if_present(seen[child].value()) if child in seen else None
            if isinstance(child, ast.expr) and isinstance(value, Array):
                if isinstance(getattr(child, "ctx", ast.Load()), ast.Load):
                    yield child, value
            elif isinstance(child, (ast.Attribute, ast.keyword, ast.List, ast.Tuple)):
                pending.append(child)


def _cast(
    module: Module, operands: Mapping[ast.expr, Array], role: str, target: str
) -> tuple[str, list[Insertion]]:
    imports, call = Imports(module), ""
    insertions: list[Insertion] = []
    for node, array in operands.items():
        library = array.library.name
        argument = imports.spelling(f"{library}.{target}") if role == "dtype" else f'"{target}"'
        call = f".{'astype' if library == 'numpy' else 'to'}({argument})"
        end = node.end_lineno or 0, node.end_col_offset or 0
        if isinstance(node, _NEED_NO_BRACKETS):
            insertions.append((end, call))
        else:
            insertions += [((node.lineno, node.col_offset), "("), (end, f"){call}")]
    insertions += [((imports.line, 0), f"import {package}\n") for package, _ in imports.missing]
    names = " and ".join(f"`{ast.unparse(node)[:40]}`" for node in operands)
    return f"{'Cast' if role == 'dtype' else 'Move'} {names} with {call}", insertions


def _mends(workspace: Workspace, diagnostic: Diagnostic, insertions: Sequence[Insertion]) -> bool:
    place, scratch = diagnostic.location, workspace.scratch
    module = workspace.project.module(place.path)
    lines = [line.encode() for line in module.lines]
    for (line, column), text in sorted(insertions, reverse=True):
        lines[line - 1] = lines[line - 1][:column] + text.encode() + lines[line - 1][column:]
    line = place.line + sum(text.count("\n") for _, text in insertions)
    finder = next(part for part in workspace.all_parts() if diagnostic in part.diagnostics)
    scratch.update(place.path, b"\n".join(lines).decode())
    try:
        node = finder.node_in(scratch.module(finder.path))
        found = scratch.check(
            finder.path, None, workspace.switches_of(finder.path), node
        ).diagnostics
    finally:
        scratch.update(place.path, module.given)
    return not any(each.location[:3] == (place.path, line, place.column) for each in found)
