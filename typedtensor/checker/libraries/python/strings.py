"""Strings. Those that are constant have Python's own methods, since code chooses layers by name."""

from __future__ import annotations

import re

from typedtensor.checker.interpreter import operators
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries.python import tables
from typedtensor.checker.source.annotations import Scalar
from typedtensor.checker.values.kinds import (
    SOME_BOOL,
    SOME_INT,
    SOME_TEXT,
    UNKNOWN,
    Call,
    List,
    Many,
    Rule,
    Value,
    is_tuple,
)

MAX_LENGTH = 400  # of an operand, which bounds the result
_GIVE_TEXT = """capitalize casefold join lower lstrip removeprefix removesuffix replace rstrip strip
    title upper""".split()
_GIVE_BOOL = """endswith isalnum isalpha isdecimal isdigit isidentifier islower isnumeric isspace
    isupper startswith""".split()
_GIVE_INT = "count find index rfind".split()
_GIVE_LIST = "partition rpartition rsplit split splitlines".split()


def _method(name: str) -> Rule:
    def rule(m: Machine, call: Call) -> Value:
        args = [m.items_of(a) if name == "join" and i else a for i, a in enumerate(call.args)]
        parts = [part for arg in args for part in (arg if is_tuple(arg) else (arg,))]
        if not call.keywords and all(
            isinstance(p, (str, int)) and len(str(p)) < MAX_LENGTH for p in parts
        ):
            try:
                result = getattr(str, name)(*args)
            except (TypeError, ValueError):
                m.surprises += 1
            else:
                return List(m.heap, tuple(result)) if isinstance(result, list) else result
        if name in _GIVE_LIST:
            return List(m.heap, (Many(SOME_TEXT),))
        return SOME_TEXT if name in _GIVE_TEXT else SOME_BOOL if name in _GIVE_BOOL else SOME_INT

    return rule


def _format(m: Machine, call: Call) -> Value:
    """Only plain fields are filled in, since others can read attributes."""
    template, given = call.argument(0), iter(call.args[1:])
    if (
        not isinstance(template, str)
        or len(template) > MAX_LENGTH
        or re.search(r"\{\{|\{(?!\})(?![a-z_]+\})", template)
    ):
        return SOME_TEXT
    pieces: list[Value] = list(re.split(r"\{(\w*)\}", template))
    pieces[1::2] = [
        operators.formatted(call.keywords.get(str(k), SOME_TEXT) if k else next(given, SOME_TEXT))
        for k in pieces[1::2]
    ]
    words = [piece for piece in pieces if isinstance(piece, str)]
    return "".join(words) if len(words) == len(pieces) else SOME_TEXT


NAMES = tables.by_name(
    tables.library_class(
        "builtins.bytes", lambda m, call: UNKNOWN, test=lambda value: isinstance(value, bytes)
    ),
    tables.library_class(
        "builtins.str",
        lambda m, call: operators.formatted(call.argument(0, "", "")),
        {
            **{name: _method(name) for name in (*_GIVE_TEXT, *_GIVE_BOOL, *_GIVE_INT, *_GIVE_LIST)},
            "format": _format,
        },
        Scalar(str),
    ),
)
