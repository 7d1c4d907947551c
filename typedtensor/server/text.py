"""Positions in a text: the engine's, the editor's, and from one version to the next."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Sequence

from lsprotocol import types

from typedtensor.checker.diagnostics import Location

Point = tuple[int, int]  # as the engine counts: the line from 1, the column in bytes of UTF-8

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_LINE_END = re.compile(r"\r\n|\r|\n")
_BOM = "\ufeff"


class Text:
    """A file as the editor has it. `encoding` names the unit in which it counts columns."""

    def __init__(self, text: str, encoding: str) -> None:
        self.lines = _LINE_END.split(text.removeprefix(_BOM))
        self.newline = found[0] if (found := _LINE_END.search(text)) else "\n"
        self.codec, self.unit = _CODECS[encoding]
        self.indent = self._units(_BOM) if text.startswith(_BOM) else 0  # of the first line

    def position(self, line: int, column: int) -> types.Position:
        line = min(max(line, 1), len(self.lines))
        before = _utf8(self.lines[line - 1])[:column].decode(errors="ignore")
        return types.Position(line - 1, self._units(before) + self.indent * (line == 1))

    def range(self, location: Location) -> types.Range:
        _, line, column, *end = location
        return types.Range(self.position(line, column), self.position(*max(end, [line, column])))

    def point(self, position: types.Position) -> Point:
        line = self.lines[position.line] if position.line < len(self.lines) else ""
        units = max(position.character - self.indent * (position.line == 0), 0)
        before = line.encode(self.codec, "surrogatepass")[: units * self.unit]
        return position.line + 1, len(before.decode(self.codec, "ignore").encode())

    def edits_to(self, text: str) -> Iterator[types.TextEdit]:
        """For a `text` that adds or changes lines, and removes none."""
        lines = _LINE_END.split(text.removeprefix(_BOM))
        for gone, come in Shift(self.lines, lines).changes:
            start = end = self.position(gone.start + 1, 0)
            if gone:
                end = self.position(gone.stop, len(_utf8(self.lines[gone.stop - 1])))
            new = self.newline.join(lines[come.start : come.stop]) + self.newline * (not gone)
            yield types.TextEdit(types.Range(start, end), new)

    def _units(self, text: str) -> int:
        return len(text.encode(self.codec, "surrogatepass")) // self.unit


class Shift:
    """Where the lines of one version of a file are in another."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self.old, self.new = old, new
        # The diff is slow, so it gets only what lies between the first change and the last.
        head = _shared(old, new)
        tail = _shared(old[head:][::-1], new[head:][::-1])
        middles = old[head : len(old) - tail], new[head : len(new) - tail]
        # Pairs of slices, of the old lines and of the new ones that took their place.
        self.changes = [
            (range(head + a, head + b), range(head + c, head + d))
            for tag, a, b, c, d in difflib.SequenceMatcher(None, *middles).get_opcodes()
            if tag != "equal"
        ]

    def line(self, line: int) -> int:
        """A line that was removed goes to the nearest that is left."""
        offset = 0
        for gone, come in self.changes:
            if line - 1 in gone:
                return come.start + 1 + min(line - 1 - gone.start, max(len(come) - 1, 0))
            if line > gone.stop:
                offset = come.stop - gone.stop
        return line + offset

    def point(self, line: int, column: int) -> Point | None:
        """None if what comes before it on its line has changed."""
        moved = self.line(line)
        if not (0 < line <= len(self.old) and 0 < moved <= len(self.new)):
            return None
        is_kept = _utf8(self.old[line - 1])[:column] == _utf8(self.new[moved - 1])[:column]
        return (moved, column) if is_kept else None

    def location(self, location: Location) -> Location:
        line, end_line = self.line(location.line), self.line(location.end_line)
        return location._replace(line=line, end_line=end_line)


def _shared(a: Sequence[str], b: Sequence[str]) -> int:
    """How many lines both start with."""
    return next(
        (i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b))
    )


def _utf8(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
