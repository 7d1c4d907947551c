"""Reads a Jupyter notebook as one Python program: its code cells, from top to bottom."""

from __future__ import annotations

import ast
import bisect
import json
import re

from typedtensor.checker.source.parsing import Unreadable, parse

# The cell magics whose body runs as Python, in the notebook's own namespace.
_PYTHON_CELL = re.compile(r"%%(time|capture|prun|debug)\b")
_TIMED_LINE = re.compile(r"(\s*)%time (.*)")
_ASSIGNED_MAGIC = re.compile(r"(\s*[\w.,()\[\] ]+=\s*)([%!].*)")
# IPython takes these commands without their `%`.
_AUTOMAGIC = (
    "autoreload cat cd clear conda cp env history less load load_ext ls mamba matplotlib mkdir "
    "more mv pip pwd reload_ext reset rm rmdir run set_env store time timeit uv who whos"
).split()
_MAGIC = re.compile(rf"(\s*)([%!?,;/].*|[\w.*]+\?\??\s*|(?:{'|'.join(_AUTOMAGIC)}) +[^\s=(].*)")


class Notebook:
    """Each line of a cell becomes one line of `text`, in which code keeps its columns."""

    def __init__(self, data: bytes) -> None:
        """Raises `Unreadable` if it is not a notebook."""
        self.shown: list[str] = []  # the lines as they were written
        self.headers: list[int] = []  # the line of `text` that comes before each code cell
        self.numbers: list[int] = []  # each code cell's place among all the cells, from 1
        self.problems: list[Unreadable] = []  # one for each cell that cannot be parsed
        program: list[str] = []
        for number, source in _code_cells(data):
            lines = _dedented(re.split(r"\r\n|\r|\n", source.removesuffix("\n")))
            self.headers.append(header := len(program) + 1)
            self.numbers.append(number)
            try:
                code = _as_python(lines)
            except Unreadable as problem:
                problem.line = header + min(problem.line, len(lines))
                self.problems.append(problem)
                code = _commented(lines)
            program += [f"# %% cell {number}", *code, ""]
            self.shown += ["", *lines, ""]
        self.text = "\n".join(program)

    def position(self, line: int) -> tuple[int, int]:
        """The cell that a line of `text` is in, and its line in that cell."""
        index = bisect.bisect_right(self.headers, line) - 1
        return self.numbers[index], max(line - self.headers[index], 1)


def _code_cells(data: bytes) -> list[tuple[int, str]]:
    try:
        notebook = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"the notebook is not valid JSON: {error}") from None
    try:
        metadata = notebook.get("metadata", {})
        language = metadata.get("kernelspec", {}).get("language")
        language = language or metadata.get("language_info", {}).get("name") or "python"
        return [
            (number, "".join(cell["source"]))
            for number, cell in enumerate(notebook["cells"], 1)
            if cell["cell_type"] == "code" and "python" in language.lower()
        ]
    except (AttributeError, KeyError, TypeError):
        raise Unreadable("this is not a notebook of format 4, with a list of cells") from None


def _dedented(lines: list[str]) -> list[str]:
    """IPython takes the first line's indentation off the whole cell."""
    first = next(filter(str.strip, lines), "")
    return [line.removeprefix(first[: len(first) - len(first.lstrip())]) for line in lines]


def _commented(lines: list[str]) -> list[str]:
    # The second mark keeps a line from being read as `# type: ignore`.
    return [f"## {line}".replace("\0", "") for line in lines]


def _as_python(lines: list[str]) -> list[str]:
    """A line is taken for a magic only if Python refuses it, so `% 2` in brackets is safe."""
    code = list(lines)
    for index, line in enumerate(lines):
        if line.startswith("%%") and not _PYTHON_CELL.match(line):
            return _commented(lines)
        if line.startswith("%%"):
            code[index] = f"## {line}"
        elif line.strip() and not line.startswith("#"):
            break
    replaced: set[int] = set()
    while isinstance(result := _parsed(code), Unreadable):
        index = min(result.line, len(code)) - 1
        if index in replaced or not (statement := _statement_for(code[index])):
            raise result
        replaced.add(index)
        code[index] = statement
        while lines[index].endswith("\\") and (index := index + 1) < len(code):
            code[index] = f"## {lines[index]}"
    return code


def _parsed(lines: list[str]) -> ast.Module | Unreadable:
    try:
        return parse("\n".join(lines) + "\n")
    except Unreadable as problem:
        return problem


def _statement_for(magic: str) -> str | None:
    if (match := _TIMED_LINE.fullmatch(magic)) and not isinstance(
        _parsed([timed := f"pass; {match[2]}"]), Unreadable
    ):
        return match[1] + timed
    if match := _ASSIGNED_MAGIC.fullmatch(magic):
        return f"{match[1]}get_ipython()  # {match[2]}"
    return (match := _MAGIC.fullmatch(magic)) and f"{match[1]}pass  # {match[2]}"
