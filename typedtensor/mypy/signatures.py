"""Binds a call's arguments to a signature, and checks them against its hints."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from mypy import nodes, types
from mypy.nodes import Context, FuncDef, SymbolNode
from mypy.subtypes import is_same_type
from mypy.types import CallableType, Type, get_proper_type

from typedtensor._hints import grammar
from typedtensor._hints.symbolic import Size
from typedtensor.mypy import (
    declared,
    expressions,
    functions,
    instances,
    sequences,
    sources,
    stdlib,
    values,
)
from typedtensor.mypy.declared import Scope
from typedtensor.mypy.frames import Call, Frame
from typedtensor.mypy.hints import read_once
from typedtensor.mypy.matching import HOLDS_ARRAYS, Matcher
from typedtensor.mypy.values import UNKNOWN, Function, Items, Many, Table, Value


def signature_of(node: SymbolNode) -> CallableType | None:
    """The declared signature, unless a decorator has made something else of it."""
    function = sources.function_in(node)
    if function is None or not isinstance(function.type, CallableType):
        return None
    if function.is_property or isinstance(node, FuncDef):
        return function.type
    if not isinstance(node, nodes.Decorator):
        return None  # it is overloaded
    inner, outer = function.type, get_proper_type(node.var.type)
    if not isinstance(outer, CallableType):
        return inner if isinstance(outer, types.AnyType) and is_hinted(inner) else None
    parts = ([*signature.arg_types[1:], signature.ret_type] for signature in (inner, outer))
    return inner if inner.arg_kinds == outer.arg_kinds and all(map(is_same_type, *parts)) else None


def bound_arguments(signature: CallableType | FuncDef, given: Call) -> dict[str, Value]:
    """By parameter. One that is known to be left out is absent."""
    names = parameter_names(signature)
    arguments: dict[str, Value] = {}
    positional, keywords = list(given.args), dict(given.keywords)
    for name, kind in zip(names, signature.arg_kinds, strict=True):
        if kind is nodes.ARG_STAR:
            arguments[name], positional = values.sequence(positional), []
        elif kind is nodes.ARG_STAR2:
            arguments[name] = UNKNOWN if given.more_keywords else Table(keywords)
        elif positional and kind.is_positional() and not isinstance(positional[0], Many):
            arguments[name] = positional.pop(0)
        elif name in keywords:
            arguments[name] = keywords.pop(name)
        elif positional and kind.is_positional():
            arguments[name], positional = UNKNOWN, [Many(UNKNOWN)]
        elif given.more_keywords:
            arguments[name] = UNKNOWN
    return arguments


def parameter_names(signature: CallableType | FuncDef) -> list[str]:
    if isinstance(signature, FuncDef):
        return [argument.variable.name for argument in signature.arguments]
    return [name or str(position + 1) for position, name in enumerate(signature.arg_names)]


def check_arguments(
    frame: Frame,
    signature: CallableType,
    arguments: Mapping[str, Value],
    node: Context,
    callee: str,
    receiver: Value = None,
) -> Scope | None:
    """The variables that the call binds; None if something does not fit, which is reported."""
    scope = Scope(argument=argument_reader(frame, arguments, node))
    scope.sizes = instances.sizes_for(frame, receiver, signature)
    matcher = Matcher(frame, scope)
    callbacks = []
    parameters = zip(
        parameter_names(signature), signature.arg_kinds, signature.arg_types, strict=True
    )
    for name, kind, expected in parameters:
        value = arguments.get(name)
        if not isinstance(value, (*HOLDS_ARRAYS, Function)):
            continue
        label = f"argument {name if name.isdigit() else repr(name)}"
        if kind.is_star() and isinstance(value, (Items, Table)):
            for item in value.items if isinstance(value, Items) else value.entries.values():
                matcher.expect(
                    item.element if isinstance(item, Many) else item,
                    expected,
                    f"an item of {label}",
                )
        elif isinstance(value, Function) and isinstance(
            wanted := get_proper_type(expected), CallableType
        ):
            callbacks.append((value, wanted, label))
        else:
            matcher.expect(value, expected, label)
    if not matcher.check(node, f"{callee}(): "):
        return None
    for function, wanted, label in callbacks if frame.findings is not None else ():
        if is_hinted(wanted):
            functions.check_substitute(frame, function, wanted, scope, node, f"{callee}(): {label}")
    return scope


def argument_reader(
    frame: Frame, arguments: Mapping[str, Value], node: Context
) -> Callable[[grammar.Argument], Size | None]:
    """Finds the size that `{self.size}` or `{len(xs)}` stands for."""

    def read(argument: grammar.Argument) -> Size | None:
        value = arguments.get(argument.name, UNKNOWN)
        with frame.silenced():
            for step in argument.steps:
                if isinstance(step, str):
                    value = expressions.member(frame, value, step, node)
                else:
                    value = sequences.item_of(value, step.key)
            if argument.length:
                value = stdlib.FUNCTIONS["builtins.len"](frame, Call(node, (value,)))
        return values.size_in(value)

    return read


def returns_self(signature: CallableType) -> bool:
    result = get_proper_type(signature.ret_type)
    return isinstance(result, types.TypeVarType) and signature.arg_types[:1] == [result]


@read_once
def is_hinted(signature: CallableType) -> bool:
    parts: list[Type] = [*signature.arg_types, signature.ret_type]
    return any(hint.axes is not None for part in parts for hint in declared.hints_in(part))
