"""`isinstance(value, hint)`, which is also how beartype checks our hints."""

from __future__ import annotations

import functools
from collections.abc import Callable
from types import FrameType
from typing import Any

from typedtensor._checks import scopes
from typedtensor._checks.compiler import Compiler
from typedtensor._checks.mismatch import Mismatch, Names
from typedtensor._checks.namespaces import Namespace
from typedtensor._checks.nodes import Node, attempt, probe
from typedtensor._checks.scopes import beartype_scope
from typedtensor._hints.arrays import Hint
from typedtensor._native.checker import Pattern


@functools.lru_cache(maxsize=4096)
def _node(hint: Hint) -> Node:
    return Compiler(Namespace({})).compile(hint)


class CompiledTest(staticmethod):  # type: ignore[type-arg]
    """A hint's `test`. cloudpickle copies a hint's attributes, and the copy compiles its own."""

    def __init__(self, hint: Hint) -> None:
        super().__init__(_tester(hint))
        self.hint = hint

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial, (vars(Hint)["test"], self.hint)


def _tester(hint: Hint) -> Callable[[object, FrameType], bool]:
    node = _node(hint)
    reads_arguments = node.has_formulas
    # A pattern binds nothing when it fails.
    check = node.check if type(node.check) is Pattern else functools.partial(attempt, node.check)

    def test(value: object, caller: FrameType) -> bool:
        if scope := beartype_scope(caller, reads_arguments):
            return check(value, scope, id(value)) is None
        # At decoration beartype tries each hint on None, before any structure can have its name.
        if value is None and caller.f_globals.get("__name__", "").startswith("beartype._util."):
            return False
        return _mismatch(node, value, caller)[0] is None

    return test


def explain(hint: Hint, value: object, caller: FrameType) -> str:
    mismatch, names = _mismatch(_node(hint), value, caller)
    return mismatch.text(names()) if mismatch else ""


def _mismatch(
    node: Node, value: object, caller: FrameType
) -> tuple[Mismatch | None, Callable[[], Names]]:
    """beartype repeats a failed check from deep in its own code, to word its error."""
    frame = caller
    while frame.f_back and not beartype_scope(frame) and _is_beartypes(frame):
        frame = frame.f_back
    if scope := beartype_scope(frame):
        mismatch = attempt(node.check, value, scope, id(value))
    elif frame is not caller:
        # `beartype.door`, which also checks annotated locals, perhaps in a loop.
        scope = scopes.active(frame)
        mismatch = probe(node.check, value, scope, "the value")
    else:
        scope = scopes.active(frame)
        mismatch = scopes.check_now(node, value, scope, "the value")
    return mismatch, functools.partial(scopes.argument_names, scope)


def _is_beartypes(frame: FrameType) -> bool:
    module: str = frame.f_globals.get("__name__") or ""
    return module.startswith("beartype.") or frame.f_code.co_filename.startswith(
        scopes.BEARTYPE_FILE
    )
