"""Prints findings in each of the output formats."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence

from typedtensor.checker.diagnostics import LIMIT, SYNTAX, Diagnostic, Note
from typedtensor.cli.places import Places, SourceSpan

FORMATS = ("full", "concise", "json", "github")


def show(diagnostics: Sequence[Diagnostic], format: str) -> None:
    places = Places()
    if format == "json":
        print(json.dumps([_record(each, places) for each in diagnostics], indent=2))
    elif format == "full" and diagnostics:
        from typedtensor.cli.excerpts import Excerpts

        excerpts = Excerpts(places, sys.stdout)
        for each in diagnostics:
            print(excerpts.of(each), end="\n\n")
    else:
        for each in diagnostics:
            print(_annotation(each, places) if format == "github" else concise(each, places))


def concise(diagnostic: Diagnostic, places: Places) -> str:
    """One line, in mypy's form, with the notes in brackets."""
    span = places.span(diagnostic.location)
    notes = "; ".join(_in_words(note, span, places) for note in diagnostic.notes)
    message = diagnostic.message + (notes and f" ({notes})")
    code = diagnostic.code and f"  [{diagnostic.code}]"
    return f"{span}: {diagnostic.severity}: {message}{code}"


def summary(diagnostics: Sequence[Diagnostic], checked: int, has_problems: bool) -> str:
    errors = [each for each in diagnostics if each.severity == "error"]
    sources = _counted(checked, "source file")
    if errors:
        files = _counted(len({error.location.path for error in errors}), "file")
        found = f"Found {_counted(len(errors), 'error')} in {files} (checked {sources})"
    elif has_problems or is_incomplete(diagnostics):
        found = f"Found no errors in {sources}"
    else:
        return f"Success: no issues found in {sources}"
    return found + ", but some code was not checked" * (has_problems or is_incomplete(diagnostics))


def is_incomplete(diagnostics: Sequence[Diagnostic]) -> bool:
    return any(each.code in (SYNTAX, LIMIT) for each in diagnostics)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _in_words(note: Note, beside: SourceSpan, places: Places) -> str:
    """With the place for the "here" that its message ends in."""
    span = places.span(note.location)
    place = f"line {span.line}" if span[:2] == beside[:2] else str(span)
    if span.path == beside.path and span.cell != beside.cell:
        place = f"cell {span.cell}, line {span.line}"
    words = note.message.removesuffix(" here")
    return f"{words} {place}" if words.endswith(" from") else f"{words} at {place}"


def _record(diagnostic: Diagnostic, places: Places) -> dict[str, object]:
    def records(notes: Sequence[Note]) -> list[dict[str, object]]:
        return [places.span(at)._asdict() | {"message": message} for at, message in notes]

    return places.span(diagnostic.location)._asdict() | {
        "severity": diagnostic.severity,
        "code": diagnostic.code or None,
        "message": diagnostic.message,
        "operands": diagnostic.operands or None,
        "origins": records(diagnostic.origins),
        "calls": records(diagnostic.calls),
    }


def _annotation(diagnostic: Diagnostic, places: Places) -> str:
    """A workflow command. The log shows its message alone, so that names the place too."""
    span = places.span(diagnostic.location)
    fields: dict[str, object] = {"title": diagnostic.code or "typedtensor", "file": span.path}
    if span.cell is None:  # GitHub would count lines in a notebook's JSON
        fields |= {"line": span.line, "endLine": span.end_line}
        if span.line == span.end_line:
            fields |= {"col": span.column, "endColumn": span.end_column}
    notes = (_in_words(note, span, places) for note in diagnostic.notes)
    lines = filter(None, (f"{span}: {diagnostic.message}", diagnostic.operands, *notes))
    stated = ",".join(f"{name}={_escaped(str(value), ':,')}" for name, value in fields.items())
    level = "warning" if diagnostic.code == LIMIT else "notice"
    message = _escaped("\n".join(lines))
    return f"::{'error' if diagnostic.severity == 'error' else level} {stated}::{message}"


def _escaped(text: str, more: str = "") -> str:
    return text.translate({ord(mark): f"%{ord(mark):02X}" for mark in f"%\r\n{more}"})
