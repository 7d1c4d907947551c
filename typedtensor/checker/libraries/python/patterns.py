"""`re`, on constant strings. Model builders read their layers' sizes out of short ones."""

from __future__ import annotations

import re
import warnings
from typing import Any

from typedtensor._static import Unknown
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries.python import tables
from typedtensor.checker.values.kinds import UNKNOWN, Call, List, Object, Rule, Value

MAX_LENGTH = 2000  # of a pattern or a string
MAX_WAYS = 200_000  # to match; it bounds the time that backtracking takes, whatever the pattern is
_REPEATED_GROUP = re.compile(r"\)[*+{]")
_HELD = "<held>"
_NOT_KNOWN = Unknown(reason="the result of a regular expression is not known")


def _is_quick(pattern: str, subject: str) -> bool:
    syntax = re.sub(r"\\.|(?<=\()\?", ".", pattern)
    repeats = sum(map(syntax.count, "*+{"))
    return (
        len(pattern) <= MAX_LENGTH
        and "(?#" not in pattern
        and not re.search(r"\(\?[a-z]*x", pattern)
        and not _REPEATED_GROUP.search(syntax)
        and _choices(syntax) * (len(subject) + 1) ** (repeats + 1) <= MAX_WAYS
    )


def _choices(syntax: str) -> int:
    """A bound on the ways through a pattern's alternatives and optional parts."""
    bars = syntax.count("|")
    return (bars + 1 if syntax.count("(") < 2 else 1 << bars) << syntax.count("?")


def _value(m: Machine, result: object) -> Value:
    if isinstance(result, re.Match):
        match = Object(m.heap, _MATCH)
        match.attributes[_HELD] = result
        return match
    return List(m.heap, tuple(result)) if isinstance(result, list) else result


def _function(name: str) -> Rule:
    def rule(m: Machine, call: Call) -> Value:
        pattern = call.argument(0)
        if isinstance(pattern, Object):
            pattern = pattern.attributes.get(_HELD)
        given: Any = call.args[1:]
        if (
            not isinstance(pattern, str)
            or len(given) != 1 + (name == "sub")
            or call.keywords
            or not all(isinstance(text, str) and len(text) <= MAX_LENGTH for text in given)
            or not _is_quick(pattern, given[-1])
        ):
            return _NOT_KNOWN
        try:
            with warnings.catch_warnings(action="ignore"):
                return _value(m, getattr(re, name)(pattern, *given))
        except (re.error, IndexError, OverflowError):
            return _NOT_KNOWN

    return rule


def _compile(m: Machine, call: Call) -> Value:
    if len(call.args) != 1 or call.keywords:
        return _NOT_KNOWN
    pattern = Object(m.heap, _PATTERN)
    pattern.attributes[_HELD], pattern.is_open = call.args[0], True
    return pattern


def _of_match(name: str) -> Rule:
    def rule(m: Machine, call: Call) -> Value:
        match = call.argument(0)
        held = match.attributes.get(_HELD) if isinstance(match, Object) else None
        is_constant = all(isinstance(arg, (int, str)) for arg in call.args[1:])
        if not isinstance(held, re.Match) or call.keywords or not is_constant:
            return UNKNOWN
        try:
            found: Value = getattr(held, name)(*call.args[1:])
        except (IndexError, TypeError):
            return UNKNOWN
        return found

    return rule


_FUNCTIONS = {name: _function(name) for name in "findall fullmatch match search split sub".split()}
_PATTERN = tables.library_class("re.Pattern", None, _FUNCTIONS)
_MATCH = tables.library_class(
    "re.Match",
    None,
    {name: _of_match(name) for name in "__getitem__ end group groups span start".split()},
)

NAMES: dict[str, Value] = {
    **tables.by_name(_PATTERN, _MATCH),
    **tables.functions("re", {**_FUNCTIONS, "compile": _compile}),
}
