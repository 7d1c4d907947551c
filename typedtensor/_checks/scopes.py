"""Finds the scope that `isinstance`, `x.checked` and annotated locals share."""

from __future__ import annotations

import sys
from contextvars import ContextVar
from types import FrameType
from typing import Any

from typedtensor._checks import variables
from typedtensor._checks.mismatch import Mismatch, Names, Place
from typedtensor._checks.nodes import Node, attempt, notes
from typedtensor._checks.plan import Call
from typedtensor._checks.wording import latest
from typedtensor._errors import AnnotationError
from typedtensor._hints.spec import VariableKind
from typedtensor._native.checker import Scope

# These two are private to beartype. tests/checks/test_beartype.py notices if they change.
BEARTYPE_FILE = "<@beartype"
_BEARTYPE_FUNCTION = "__beartype_func"
BEARTYPE_SCOPE = "__typedtensor_scope"  # among the locals of beartype's wrapper
_WRAPPER_FILES = (BEARTYPE_FILE, "<dynamic-code>")  # the second is of cloudpickle's copies

_blocks: ContextVar[tuple[Block, ...]] = ContextVar("typedtensor.scope", default=())


class Block:
    """`with scope():`. It counts only in the call that opened it, not in checked calls below."""

    def __enter__(self) -> None:
        self.scope: Scope | None = Scope()
        self.call, self.beartype_call = Scope.current(), beartype_scope(sys._getframe(1).f_back)
        _blocks.set((*_blocks.get(), self))

    def __exit__(self, *exception: object) -> None:
        self.scope = self.call = self.beartype_call = None
        _blocks.set(tuple(block for block in _blocks.get() if block.scope))


class BeartypeCall(Call):
    def __init__(self, wrapper_locals: dict[str, Any]) -> None:
        super().__init__(wrapper_locals[_BEARTYPE_FUNCTION])
        self._given = wrapper_locals.get("args", ()), wrapper_locals.get("kwargs", {})

    def given(self, scope: Scope) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return self._given

    def names(self, scope: Scope) -> Names:
        return {id(self.argument(name, scope)): name for name in reversed(self.parameters)}


def beartype_scope(frame: FrameType | None, owned: bool = True) -> Scope | None:
    """If the frame is beartype's wrapper of a function, the scope of that call."""
    if frame is None or not (code := frame.f_code).co_filename.startswith(_WRAPPER_FILES):
        return None
    if not code.co_kwonlyargcount:  # beartype hands its wrapper the function in one
        return None
    wrapper_locals = frame.f_locals
    scope: Scope | None = wrapper_locals.get(BEARTYPE_SCOPE)
    if scope is None:
        if _BEARTYPE_FUNCTION not in wrapper_locals:
            return None
        scope = wrapper_locals[BEARTYPE_SCOPE] = Scope()
    if owned and scope.owner is None:
        scope.owner = BeartypeCall(wrapper_locals)
    return scope


def active(caller: FrameType) -> Scope:
    """Outside every checked call and block, a new one."""
    call, beartype_call = Scope.current(), beartype_scope(caller.f_back)
    for block in reversed(_blocks.get()):
        if block.scope and block.call is call and beartype_call in (None, block.beartype_call):
            return block.scope
    return beartype_call or call or Scope()


def argument_names(scope: Scope) -> Names:
    return scope.owner.names(scope) if isinstance(scope.owner, BeartypeCall) else {}


def check_now(node: Node, value: object, scope: Scope, place: Place) -> Mismatch | None:
    """A check that cannot wait for later values to bind what its expressions read."""
    mark = scope.mark()
    mismatch = attempt(node.check, value, scope, place)
    if not mismatch and node.has_formulas:
        sizes = {name for kind, name, *_ in scope.bindings() if kind == VariableKind.SIZE}
        sizes |= variables.bound_sizes(node.specs) | getattr(scope.owner, "variables", set())
        if problem := variables.unbound_axis(node.specs, sizes):
            scope.roll_back(mark)
            raise AnnotationError(problem)
    return mismatch


def statement_error(node: Node, value: object, caller: FrameType, place: Place) -> Exception | None:
    """A statement that runs again, in a loop or a helper, binds its own variables anew."""
    scope = active(caller)
    site = id(caller.f_code), caller.f_lasti
    marks: dict[tuple[int, int], int] = notes(scope).setdefault("statements", {})
    if site in marks:
        scope.roll_back(marks[site])
        while next(reversed(marks)) != site:
            marks.popitem()
    marks[site] = scope.mark()
    mismatch = check_now(node, value, scope, place)
    if not mismatch:
        return None
    function = caller.f_code.co_qualname.rpartition("<locals>.")[2]
    where = "" if function.startswith("<") else f"{function}(): "
    return mismatch.kind(where + mismatch.text(argument_names(scope)))


def bindings_text(caller: FrameType) -> str:
    scope = active(caller)
    names = argument_names(scope)
    return "\n".join(binding.text(names) for binding in latest(scope.bindings()).values())
