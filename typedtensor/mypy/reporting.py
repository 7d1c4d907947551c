"""Gives mypy what the interpreter found."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Mapping

from mypy import errorcodes
from mypy.errors import ErrorInfo, Errors
from mypy.nodes import Context, Expression, FuncDef
from mypy.scope import Scope

from typedtensor.mypy.findings import CODES, Findings, Mistake
from typedtensor.mypy.program import Program

# mypy checks the written-out form itself, where it knows both types.
_MYPY_OWN = (errorcodes.ARG_TYPE, errorcodes.RETURN_VALUE, errorcodes.ASSIGNMENT)


def report(findings: Findings, program: Program, errors: Errors) -> None:
    for function, error in findings.failures:
        if program.options.raise_exceptions:
            raise error
        message = f"typedtensor could not finish checking this code: {error!r}"
        with _inside(function, program, errors):
            errors.report(function.line if function else 1, -1, message, severity="note")
    reported = errors.error_info_map.get(program.module.path, [])
    if reported and (findings.instance_tests or findings.overloads or findings.stale):
        _drop_false_errors(reported, findings)
    if findings.revealed:
        _reword_reveals(reported, findings.revealed)
    if not findings.mistakes:
        return
    taken = {info.line for info in reported if _says_the_same(info)}
    for function, mistakes in itertools.groupby(findings.mistakes, lambda mistake: mistake[0]):
        with _inside(function, program, errors):
            _publish(mistakes, taken, errors)


@contextlib.contextmanager
def _inside(function: FuncDef | None, program: Program, errors: Errors) -> Iterator[None]:
    """The daemon drops a function's messages when it checks that function again."""
    outer = errors.file, errors.target_module, errors.options, errors.scope
    module, scope = program.module, Scope()
    errors.set_file(module.path, module.fullname, program.options, scope)
    with scope.saved_scope((module.fullname, (function and function.info) or None, function)):
        yield
    errors.set_file(*outer)


def _publish(mistakes: Iterable[Mistake], taken: set[int], errors: Errors) -> None:
    seen: set[Context] = set()
    for _, node, message, code, note in mistakes:
        lines = range(node.line, (node.end_line or node.line) + 1)
        if isinstance(node, FuncDef):
            lines = lines[:1]
        if node in seen or not taken.isdisjoint(lines):
            continue
        seen.add(node)
        for severity, text in (("error", message), ("note", note)):
            if text:
                errors.report(
                    node.line,
                    node.column,
                    text,
                    CODES[code],
                    severity=severity,
                    origin_span=lines,
                    end_line=lines[-1],
                    end_column=None if isinstance(node, FuncDef) else node.end_column,
                )


def _says_the_same(info: ErrorInfo) -> bool:
    return (info.code in _MYPY_OWN and "Tensor[" in info.message) or " to unpack" in info.message


def _drop_false_errors(reported: list[ErrorInfo], findings: Findings) -> None:
    tests = {(node.line, node.column) for node in findings.instance_tests}
    overloads = {node.line for node in findings.overloads}
    stale = {node.line for node in findings.stale}

    def is_false(info: ErrorInfo) -> bool:
        if info.message.startswith("Parameterized generics"):
            return (info.line, info.column) in tests
        if info.code == errorcodes.OVERLOAD_CANNOT_MATCH:
            return info.line in overloads
        # After `x = x.T`, mypy still credits `x` with the written-out type that it had before.
        return info.line in stale and info.code in _MYPY_OWN and info.message.count('"Tensor[') > 1

    reported[:] = itertools.filterfalse(is_false, reported)


def _reword_reveals(reported: list[ErrorInfo], revealed: Mapping[Expression, str]) -> None:
    texts = {(node.line, node.column): text for node, text in revealed.items()}
    for info in reported:
        text = texts.get((info.line, info.column))
        if text and info.message.startswith("Revealed type is"):
            if "Tensor" in text or '"' in text:
                info.message = f"Revealed type is {text}"
            elif info.message.endswith(('"int"', '"tuple[int, ...]"')):
                info.message += f" = {text.removeprefix('int = ')}"
