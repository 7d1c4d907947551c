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
from typedtensor.checker.interpreter.machine import Machine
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
)


def call(m: Machine, callee: Value, given: Call) -> Value:
    if type(callee) is Partial:
        keywords = {**callee.keywords, **given.keywords} if callee.keywords else given.keywords
        more = callee.more_keywords or given.more_keywords
        return call(m, callee.function, Call(callee.args + given.args, keywords, more))
    if type(callee) is Builtin:
        try:
            return callee.rule(m, given)
        except Mistake as mistake:
            return reporting.refuse(m, mistake, given)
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


def _under_mode(mode: Mode, function: Value) -> Value:
    """A function that a mode such as `no_grad()` decorates."""
    if not isinstance(function, Function):
        return function
    decorated = copy.copy(function)
    modes = {**function.traits.get("modes", {}), mode.name: mode.value}
    decorated.traits = {**function.traits, "modes": modes}
    return decorated
