"""Turns the engine's locations into what people see: short paths, cells and characters."""

from __future__ import annotations

import functools
import os
from typing import NamedTuple

from typedtensor.checker.diagnostics import Location
from typedtensor.checker.source.modules import Module


class SourceSpan(NamedTuple):
    """Lines and columns count from 1, columns in characters. It ends before `end_column`."""

    path: str
    cell: int | None  # in a notebook, whose lines count within the cell
    line: int
    column: int
    end_line: int
    end_column: int

    def __str__(self) -> str:
        return f"{self.path}:{f'cell {self.cell}:' if self.cell else ''}{self.line}"


class Places:
    def __init__(self) -> None:
        self.module = functools.cache(lambda path: Module(path, ""))

    def source(self, path: str, line: int) -> str:
        """A line as it was written."""
        module = self.module(path)
        lines = module.notebook.shown if module.text and module.notebook else module.lines
        return lines[line - 1] if line <= len(lines) else ""

    def span(self, location: Location) -> SourceSpan:
        path, line, column, end_line, end_column = location
        end_line = max(line, end_line)
        column, end_column = (
            self._column(path, line, column),
            self._column(path, end_line, end_column),
        )
        cell, offset = None, 0
        if (notebook := self.module(path).notebook) and notebook.headers:
            cell, within = notebook.position(line)
            offset = line - within
        return SourceSpan(
            shown_path(path), cell, line - offset, column, end_line - offset, end_column
        )

    def _column(self, path: str, line: int, offset: int) -> int:
        before = self.source(path, line).encode(errors="replace")[:offset]
        return len(before.decode(errors="replace")) + 1


def shown_path(path: str) -> str:
    return path.removeprefix(os.path.join(os.getcwd(), ""))
