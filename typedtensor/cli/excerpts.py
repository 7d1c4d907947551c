"""The full output format: each finding with its source lines, and the expressions underlined."""

from __future__ import annotations

import os
from typing import TextIO

from typedtensor.checker.diagnostics import Diagnostic, Location
from typedtensor.cli.places import Places

BOLD, RED, BLUE, CYAN = "1", "1;31", "1;34", "36"  # ANSI
MAX_LINES = 4  # of one expression
# Control characters in the source must not reach the terminal.
_PRINTABLE = dict.fromkeys((*range(32), *range(127, 160)), " ") | {ord("\t"): "    "}


class Excerpts:
    def __init__(self, places: Places, stream: TextIO) -> None:
        self.places = places
        wanted = stream.isatty() and os.environ.get("TERM") != "dumb"
        self.has_colour = not os.environ.get("NO_COLOR") and bool(
            wanted or os.environ.get("FORCE_COLOR")
        )

    def of(self, diagnostic: Diagnostic) -> str:
        colour = RED if diagnostic.severity == "error" else BLUE
        span = self.places.span(diagnostic.location)
        severity = self._painted(f"{diagnostic.severity}:", colour)
        code = diagnostic.code and "  " + self._painted(f"[{diagnostic.code}]", CYAN)
        lines = [f"{self._painted(f'{span}:', BOLD)} {severity} {diagnostic.message}{code}"]
        last = ""  # the source line above, which a note on that line does not repeat
        for row in range(min(span.end_line - span.line + 1, MAX_LINES)):
            if pair := self._underlined(diagnostic.location, row, "^", "", colour):
                lines += pair
                last = pair[0]
        for location, message in diagnostic.notes:
            previous, span = span, self.places.span(location)
            if span[:2] != previous[:2]:
                lines.append(f"{self._painted('     -->', BLUE)} {span}")
                last = ""
            if pair := self._underlined(location, 0, "-", f" {message}", BLUE):
                lines += pair[pair[0] == last :]
                last = pair[0]
        if diagnostic.operands:
            lines.append(f"{self._painted('       =', BLUE)} {diagnostic.operands}")
        return "\n".join(lines)

    def _underlined(
        self, location: Location, row: int, mark: str, label: str, colour: str
    ) -> list[str]:
        """One line of an expression and its marks, or nothing if that line is blank."""
        span = self.places.span(location)
        source = self.places.source(location.path, location.line + row).rstrip()
        if not source:
            return []
        start = span.column - 1 if row == 0 else len(source) - len(source.lstrip())
        end = span.end_column - 1 if span.line + row == span.end_line else len(source)
        marks = self._painted(mark * max(_width(source[start:end]), 1) + label, colour)
        return [
            f"{self._gutter(span.line + row)} {source.translate(_PRINTABLE)}",
            f"{self._gutter('')} {' ' * _width(source[:start])}{marks}",
        ]

    def _gutter(self, number: int | str) -> str:
        return self._painted(f"{number:>6} |", BLUE)

    def _painted(self, text: str, colour: str) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if self.has_colour else text


def _width(text: str) -> int:
    """In a terminal's columns: a wide character takes two, and a combining accent none."""
    if (text := text.translate(_PRINTABLE)).isascii():
        return len(text)
    from wcwidth import wcswidth

    return int(wcswidth(text))
