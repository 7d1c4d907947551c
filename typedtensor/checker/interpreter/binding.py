"""Matches a call's arguments to a function's parameters."""

from __future__ import annotations

import ast

from typedtensor._static import Unknown
from typedtensor.checker.interpreter import (
    scopes,
)
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import (
    MAY_BE_ABSENT,
    UNKNOWN,
    Call,
    Dict,
    Function,
    Many,
    Value,
)


def bind(m: Machine, function: Function, given: Call) -> dict[str, Value] | None:
    """Each parameter's value, or None if the call would raise a TypeError."""
    spec = function.node.args
    positional = spec.posonlyargs + spec.args if spec.posonlyargs else spec.args
    args, keywords = given.args, dict(given.keywords)
    arguments: dict[str, Value] = {}
    taken, first_default = 0, len(positional) - len(spec.defaults)
    for position, parameter in enumerate(positional):
        name = parameter.arg
        is_spread = taken < len(args) and type(args[taken]) is Many
        if taken < len(args) and not is_spread:
            arguments[name] = args[taken]
            taken += 1
        elif name in keywords:
            arguments[name] = keywords.pop(name)
        elif is_spread or given.more_keywords:
            arguments[name] = Unknown(reason="it is passed by a `*` or `**` that is not known")
        elif position >= first_default:
            arguments[name] = default_of(m, function, name, spec.defaults[position - first_default])
        else:
            return None
    rest = args[taken:]
    if rest and type(rest[0]) is Many and taken < len(positional):
        rest = (Many(UNKNOWN),)
    if spec.vararg:
        arguments[spec.vararg.arg] = rest
    elif rest and type(rest[0]) is not Many:
        return None
    for parameter, default in zip(spec.kwonlyargs, spec.kw_defaults, strict=True):
        name = parameter.arg
        if name in keywords or given.more_keywords:
            arguments[name] = keywords.pop(name, UNKNOWN)
        elif default is None:
            return None
        else:
            arguments[name] = default_of(m, function, name, default)
    if spec.kwarg:
        arguments[spec.kwarg.arg] = Dict(
            m.heap, keywords, UNKNOWN if given.more_keywords else ABSENT
        )
    elif any(value is not MAY_BE_ABSENT for value in keywords.values()):
        return None
    return arguments


def default_of(m: Machine, function: Function, name: str, node: ast.expr) -> Value:
    if type(node) is ast.Constant:
        return node.value
    if name not in function.defaults:
        function.defaults[name] = m.world.apart(
            scopes.beside(function), lambda apart: apart.evaluate(node), UNKNOWN
        )
    return function.defaults[name]
