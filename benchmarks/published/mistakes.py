"""The mistakes that are planted in a published model, one at a time."""

import ast
import random
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import mutations

TAKE_AXES = "unsqueeze squeeze unflatten".split()
TAKE_SIZES = "expand repeat zeros ones randn empty chunk split Conv1d GroupNorm RMSNorm".split()
DTYPES = {
    "torch.float32": "torch.int64",
    "torch.float": "torch.int64",
    "torch.long": "torch.float32",
    "torch.int64": "torch.float32",
    "torch.bool": "torch.float32",
}


class Mutant(NamedTuple):
    path: str
    line: int
    start: int  # columns, in bytes
    end: int
    text: str
    kind: str

    @property
    def source(self) -> str:
        lines = Path(self.path).read_bytes().splitlines(keepends=True)
        line = lines[self.line - 1]
        lines[self.line - 1] = line[: self.start] + self.text.encode() + line[self.end :]
        return b"".join(lines).decode()


def changes(node: ast.AST) -> Iterator[tuple[str, ast.expr, str]]:
    """Those that are planted in our examples, and more for what only PyTorch code does."""
    yield from mutations.changes(node)
    if not isinstance(node, ast.Call):
        return
    text = ast.unparse
    name = text(node.func).rpartition(".")[2]
    axes = [keyword.value for keyword in node.keywords if keyword.arg == "dim"]
    for axis in axes + (node.args if name in TAKE_AXES else []):
        if re.fullmatch(r"-?\d", text(axis)):
            yield "change an axis", axis, str(int(text(axis)) - 1)
    for size in node.args if name in TAKE_SIZES else ():
        if not isinstance(size, (ast.Tuple, ast.Starred)):
            yield "alter a size", size, f"({text(size)}) + 1"
    if name in TAKE_AXES and isinstance(node.func, ast.Attribute):
        yield "drop an axis", node, text(node.func.value)
    for argument in (*node.args, *(keyword.value for keyword in node.keywords)):
        if text(argument) in DTYPES:
            yield "alter a dtype", argument, DTYPES[text(argument)]
        elif isinstance(argument, ast.Constant) and "->" in (pattern := str(argument.value)):
            for pair in re.finditer(r"\b(?=(\w+) (\w+))", pattern):
                swapped = f"{pattern[: pair.start()]}{pair[2]} {pair[1]}{pattern[pair.end(2) :]}"
                yield "swap two axes", argument, repr(swapped)


def shuffled(executed: Mapping[str, Collection[int]], seed: str) -> list[Mutant]:
    """The mutants of the simple statements that start on these lines of each file."""
    found = {
        Mutant(path, old.lineno, old.col_offset, old.end_col_offset or 0, new, kind)
        for path, lines in executed.items()
        for statement in ast.walk(ast.parse(Path(path).read_bytes()))
        if isinstance(statement, ast.stmt)
        and statement.lineno in lines
        and not hasattr(statement, "body")
        for node in ast.walk(statement)
        for kind, old, new in changes(node)
        if old.lineno == old.end_lineno
    }
    return random.Random(seed).sample(sorted(found), len(found))
