"""What the checker saw at each expression, for tools that show types."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from typedtensor._static import Unknown
from typedtensor.checker.sizes.symbolic import Size
from typedtensor.checker.source import scans
from typedtensor.checker.source.modules import Module
from typedtensor.checker.values.heap import STATIC
from typedtensor.checker.values.joining import join_all
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Array,
    Function,
    List,
    Many,
    Object,
    OneOf,
    Record,
    Value,
    if_present,
    is_size,
    is_tuple,
    size_in,
)

if TYPE_CHECKING:
    from typedtensor.checker.interpreter.machine import Finding, Machine

MAX_VALUES = 256  # different ones, at one expression
MAX_ITEMS = 16
MAX_DEPTH = 3
OTHER = object()  # stands for a value that is known to be no array, such as a layer or a function


class Seen:
    """The values of one expression or parameter.

    `alone` holds those from checking its function on its own, or from running the top level.
    `called` holds those from following calls of the function.
    """

    def __init__(self, is_hinted: bool) -> None:
        self.is_hinted = is_hinted  # whether its function has hints
        self.alone: dict[object, Value] = {}
        self.called: dict[object, Value] = {}

    def values(self) -> list[Value]:
        """The symbolic ones if the function has hints, or else those of the calls in sight."""
        called = [value for value in self.called.values() if not is_unchecked(value)]
        alone = list(self.alone.values())
        if self.is_hinted and not all(map(is_unchecked, alone)):
            return alone
        return called or alone or list(self.called.values())

    def value(self) -> Value:
        """What holds of them all."""
        return join_all(STATIC, self.values())


class SeenCall(NamedTuple):
    arguments: Mapping[str, Value]
    result: Value
    sizes: Mapping[str, Size]  # as `sizes_in` gives them


class Observations:
    """One may be handed to several checks, since a call in one file gives types to another."""

    def __init__(self, keeps_sizes: bool = False) -> None:
        self.keeps_sizes = keeps_sizes  # whether to fill in `SeenCall.sizes`, which takes time
        # By module, and then by expression, assignment target or `ast.arg`.
        self.nodes: dict[Module, dict[ast.AST, Seen]] = {}
        self.calls: dict[Module, dict[ast.AST, dict[object, SeenCall]]] = {}  # by function
        # Called with the errors so far, whenever a call at the top level has added to them.
        self.on_errors: Callable[[list[Finding]], None] | None = None
        self.errors_told = 0
        self.entered: set[Function] = set()  # the user's functions whose bodies ran

    def absorb(self, other: Observations, module: Module) -> None:
        """Takes over what another check saw of the expressions of one module."""
        nodes = self.nodes.setdefault(module, {})
        for node, theirs in other.nodes.get(module, {}).items():
            seen = nodes.setdefault(node, Seen(theirs.is_hinted))
            seen.alone |= theirs.alone
            seen.called |= theirs.called

    def note(self, m: Machine, node: ast.AST, value: Value) -> None:
        frame = m.frame
        if frame.user is not frame or (frame.depth and not m.observes_calls):
            return
        nodes = self.nodes.setdefault(frame.module, {})
        if (seen := nodes.get(node)) is None:
            signature = frame.function and frame.function.traits.get("signature")
            seen = nodes[node] = Seen(bool(signature and signature.is_hinted))
        values = seen.called if frame.depth else seen.alone
        key, frozen = _frozen(value, 0)
        if key not in values:
            values[key if len(values) < MAX_VALUES else None] = (
                frozen if len(values) < MAX_VALUES else UNKNOWN
            )

    def note_arguments(
        self, m: Machine, function: Function, arguments: Mapping[str, Value]
    ) -> None:
        if m.frame.user is not m.frame:
            return
        self.entered.add(function)
        spec = function.node.args
        for parameter in (*spec.posonlyargs, *spec.args, *spec.kwonlyargs):
            self.note(m, parameter, arguments[parameter.arg])

    def note_call(
        self, m: Machine, function: Function, arguments: Mapping[str, Value], result: Value
    ) -> None:
        if self.on_errors and len(m.findings) > self.errors_told and _is_final(m):
            self.errors_told = len(m.findings)
            self.on_errors(m.findings)
        if m.observes_calls and not function.module.dialect:
            calls = self.calls.setdefault(function.module, {}).setdefault(function.node, {})
            keys, values = zip(*(_frozen(v, 0) for v in (result, *arguments.values())), strict=True)
            sizes = sizes_in(arguments) if self.keeps_sizes else {}
            given = dict(zip(arguments, values[1:], strict=True))
            if len(calls) >= MAX_VALUES:  # one call of which nothing is known stands for the rest
                calls[None] = SeenCall(dict.fromkeys(arguments, UNKNOWN), UNKNOWN, {})
            else:
                calls[keys, *sizes.items()] = SeenCall(given, values[0], sizes)


def _is_final(m: Machine) -> bool:
    """Whether no other branch, handler or context manager can take back what has been found."""
    statement = m.frame.statement
    if m.frame.depth or m.frame.function or m.conditions or statement is None:
        return False
    blocks = scans.flattened(m.frame.module.tree.body)
    return all(
        isinstance(s, ast.If) or s is statement for s in blocks if scans.spans(s, statement.lineno)
    )


def sizes_in(values: Mapping[str, Value], prefix: str = "") -> dict[str, Size]:
    """The ints among a call's arguments and their attributes, by paths like "self.config.width"."""
    found: dict[str, Size] = {}
    for name, value in values.items():
        if type(value) is not bool and (size := size_in(value)) is not None:
            found[prefix + name] = size
        elif isinstance(value, Object) and prefix.count(".") < 2 and name.isidentifier():
            found |= sizes_in(value.attributes, f"{prefix}{name}.")
    return found


def is_unchecked(value: Value) -> bool:
    """Whether not even a rank is known."""
    value = if_present(value)
    if isinstance(value, Array):
        return any(dim.variadic and str(dim.size) in ("None", "_") for dim in value.type.shape)
    return isinstance(value, Unknown)


def why_unchecked(value: Value) -> str:
    """The first reason that is found on the way back to where an unchecked value came from."""
    pending, operation = [if_present(value)], ""
    seen: set[int] = set()
    for value in pending:
        if isinstance(value, Unknown) and value.reason:
            return value.reason
        if isinstance(value, Array) and value.step and id(value) not in seen and len(seen) < 10_000:
            seen.add(id(value))
            if any(str(dim.size) in ("None", "_") for dim in value.type.shape):
                pending += value.step.operands
                operation = value.step.operation
    reasons = {
        "annotation": "its annotation states no shape",
        "joined": "it differs from one branch or turn of a loop to another",
    }
    return (
        reasons.get(operation, f"the sizes that {operation}() gives are not known here")
        if operation
        else ""
    )


def _frozen(value: Value, depth: int) -> tuple[object, Value]:
    """A copy that later writes do not reach, and a key that is equal for equal copies."""
    if isinstance(value, Array):
        return (value.library, value.type), Array(STATIC, value.library, value.type, value.step)
    if is_size(value) or value is None:
        return (type(value), value), value
    if isinstance(value, Unknown):
        return value.kind, value
    if type(value) is Many:
        key, element = _frozen(value.element, depth + 1)
        return (Many, key, value.length), value._replace(element=element)
    items = (
        value.stored
        if isinstance(value, List)
        else value.options
        if type(value) is OneOf
        else value
    )
    if is_tuple(items) and depth < MAX_DEPTH and len(items) <= MAX_ITEMS:
        pairs = [_frozen(item, depth + 1) for item in items]
        copy = tuple(frozen for _, frozen in pairs)
        made = (
            List(STATIC, copy, value.kind)
            if isinstance(value, List)
            else OneOf(copy)
            if type(value) is OneOf
            else Record.of(value.names, copy)
            if type(value) is Record
            else copy
        )
        return (type(value), *(key for key, _ in pairs)), made
    if isinstance(value, (bool, float, str)):
        return (type(value), value), value
    return type(value), OTHER
