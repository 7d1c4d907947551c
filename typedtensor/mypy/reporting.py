"""Gives mypy the mistakes that the checker found."""

from __future__ import annotations

import os
from collections.abc import Iterator

from mypy import errorcodes
from mypy.build import State
from mypy.errorcodes import ErrorCode
from mypy.errors import ErrorInfo, Errors

from typedtensor.checker import diagnostics
from typedtensor.checker.diagnostics import Diagnostic, Location
from typedtensor.checker.settings import Settings
from typedtensor.checker.suppressions import Suppressions
from typedtensor.mypy.codes import CODES
from typedtensor.mypy.verdicts import Verdicts

# mypy checks the written-out form itself, where it knows both types.
MYPY_OWN = (errorcodes.ARG_TYPE, errorcodes.RETURN_VALUE, errorcodes.ASSIGNMENT)


def publish(state: State, verdicts: Verdicts) -> None:
    found = verdicts.of(state).diagnostics
    if not found or 0 in _comments(state.xpath, verdicts).ignores:
        return
    errors, path = state.manager.errors, os.path.abspath(state.xpath)
    outer = errors.file, errors.target_module, errors.options, errors.scope
    errors.set_file(state.xpath, state.id, state.options)
    taken = {info.line for info in errors.error_info_map.get(state.xpath, ()) if is_shared(info)}
    for diagnostic in found:
        if diagnostic.location.path == path or not _is_silenced_elsewhere(diagnostic, verdicts):
            _publish(diagnostic, path, taken, errors)
    errors.set_file(*outer)


def is_shared(info: ErrorInfo) -> bool:
    """Whether this error of mypy's is of a kind that the checker reports too."""
    if info.code is None or info.code.category == "typedtensor":
        return False
    return (info.code in MYPY_OWN and "Tensor[" in info.message) or " to unpack" in info.message


def _publish(diagnostic: Diagnostic, path: str, taken: set[int], errors: Errors) -> None:
    # mypy keeps errors by module, so one in another file is shown at the call that leads to it.
    places = diagnostic.location, *(call.location for call in diagnostic.calls)
    own = [place for place in places if place.path == path] or [Location(path, 1)]
    shown, lines = own[0], [line for place in own for line in _lines(place)]
    code = _code(diagnostic.code, lines, errors)
    if code is None or not taken.isdisjoint(lines):
        return
    message = diagnostic.message
    if shown != diagnostic.location:
        message = f"in {_spelled(diagnostic.location, errors)}: {message}"
    parent = None
    for text in (message, *_notes(diagnostic, shown, errors)):
        info = errors.report(
            shown.line,
            shown.column,
            text,
            code,
            severity="note" if parent else diagnostic.severity,
            origin_span=lines,
            end_line=shown.end_line,
            end_column=shown.end_column,
            parent_error=parent,
        )
        parent = parent or info


def _notes(diagnostic: Diagnostic, shown: Location, errors: Errors) -> Iterator[str]:
    if diagnostic.operands:
        yield diagnostic.operands
    for place, message in (*diagnostic.origins, *diagnostic.calls):
        if place[:2] != shown[:2]:
            start = message.removesuffix(" here")
            yield f"{start} {'' if start.endswith('from') else 'at '}{_spelled(place, errors)}"


def _code(name: str, lines: list[int], errors: Errors) -> ErrorCode | None:
    """Lets `tensor-shape` and `tensor-dtype` switch off the codes under them, which mypy cannot."""
    code, above = CODES[name], diagnostics.CODES.get(name, ("", None))[1]
    if above not in (diagnostics.SHAPE, diagnostics.DTYPE):
        return code
    wider = CODES[above]
    if wider in errors.options.disabled_error_codes:
        return code if code in errors.options.enabled_error_codes else None
    ignores = errors.ignored_lines.get(errors.file, {})
    return wider if any(wider.code in ignores.get(line, ()) for line in lines) else code


def _is_silenced_elsewhere(diagnostic: Diagnostic, verdicts: Verdicts) -> bool:
    """By a `type: ignore` in another file, where mypy would not look."""
    places = diagnostic.location, *(call.location for call in diagnostic.calls)
    others = [place for place in places if place.path != places[-1].path]
    return any(_comments(place.path, verdicts).hides(diagnostic.code, place) for place in others)


def _comments(path: str, verdicts: Verdicts) -> Suppressions:
    return Suppressions(verdicts.project.module(path), Settings(""))


def _lines(place: Location) -> range:
    return range(place.line, max(place.line, place.end_line) + 1)


def _spelled(place: Location, errors: Errors) -> str:
    return f"{errors.simplify_path(place.path)}:{place.line}"
