"""Calls anything that can be called."""

from __future__ import annotations

import copy

from typedtensor._static import Unknown
from typedtensor.checker.diagnostics import Mistake
from typedtensor.checker.interpreter import (
    branching,
    classes,
    contracts,
    functions,
    havoc,
    reporting,
)
from typedtensor.checker.interpreter.machine import Machine, Raised
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Builtin,
    Call,
    Callback,
    Class,
    Descriptor,
    External,
    Function,
    Mode,
    Object,
    OneOf,
    Partial,
    Subscripted,
    Value,
    elements,
    is_tuple,
)

AFTER_MISTAKE = Unknown(reason="the operation that gave it has a mistake")


def call(m: Machine, callee: Value, given: Call) -> Value:
    if type(callee) is Partial:
        keywords = {**callee.keywords, **given.keywords} if callee.keywords else given.keywords
        more = callee.more_keywords or given.more_keywords
        return call(m, callee.function, Call(callee.args + given.args, keywords, more))
    if type(callee) is Builtin:
        try:
            return callee.rule(m, given)
        except Mistake as mistake:
            return refuse(m, mistake, given)
    if type(callee) is Function:
        return functions.call(m, callee, given)
    if type(callee) is Object:
        if (method := classes.member(m, callee.cls, "__call__")) is not ABSENT:
            return call(m, method, given.on(callee))
    elif type(callee) is Class:
        return classes.instantiate(m, callee, given)
    elif type(callee) is OneOf:
        return branching.distribute(m, callee, lambda option: call(m, option, given))
    elif type(callee) is Mode:
        return _under_mode(callee, given.argument(0))
    elif type(callee) is Subscripted:
        return call(m, callee.origin, given)
    elif type(callee) is Descriptor:
        return call(m, callee.function, given)
    elif type(callee) is Callback:
        return contracts.call_callback(m, callee, given)
    havoc.escape(m, Call() if type(callee) is External and callee.is_harmless else given)
    if isinstance(callee, Unknown) and callee.reason:
        return (
            callee if type(callee) is Unknown and not callee.size else Unknown(reason=callee.reason)
        )
    return UNKNOWN


def refuse(m: Machine, mistake: Mistake, given: Call) -> Value:
    """Reports what a library's rule has raised, and gives the call's result."""
    operands = [*given.args, *given.keywords.values()]
    inner = [item for operand in operands if is_tuple(operand) for item in elements(operand)]
    reporting.report(m, mistake.code, mistake.message, operands + inner)
    return AFTER_MISTAKE


def attempt(m: Machine, callee: Value, given: Call) -> Value:
    """The result of a call, or `ABSENT` if it is sure to raise."""
    frame = m.frame
    try:
        return call(m, callee, given)
    except Raised:
        m.frame = frame
        return ABSENT


def _under_mode(mode: Mode, function: Value) -> Value:
    """A function that a mode such as `no_grad()` decorates."""
    if not isinstance(function, Function):
        return function
    decorated = copy.copy(function)
    modes = {**function.traits.get("modes", {}), mode.name: mode.value}
    decorated.traits = {**function.traits, "modes": modes}
    return decorated
