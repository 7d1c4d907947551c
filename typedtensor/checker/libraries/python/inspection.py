"""`inspect` and `importlib`, with which a builder finds a layer's class and what that takes."""

from __future__ import annotations

from typedtensor._static import Unknown
from typedtensor.checker.interpreter import classes, names
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries.python import tables
from typedtensor.checker.values.kinds import (
    SOME_BOOL,
    UNKNOWN,
    Builtin,
    Call,
    Class,
    Dict,
    Function,
    Object,
    OneOf,
    Partial,
    Rule,
    Value,
    is_anything,
    is_counted,
)

_SIGNATURE = tables.library_class("inspect.Signature")


def _signature(m: Machine, call: Call) -> Value:
    """Only the names of the parameters are known."""
    function, given = call.argument(0), 0
    if isinstance(function, Partial) and is_counted(function.args):
        given, function = len(function.args), function.function
    if isinstance(function, Class) and classes.hook(m, function, "__new__") is None:
        function, given = classes.member(m, function, "__init__"), given + 1
    if not isinstance(function, Function) or "wraps" in function.traits:
        return UNKNOWN
    spec = function.node.args
    parameters = *(spec.posonlyargs + spec.args)[given:], spec.vararg, *spec.kwonlyargs, spec.kwarg
    signature = Object(m.heap, _SIGNATURE)
    signature.is_open = True
    signature.attributes["parameters"] = Dict(m.heap, {p.arg: UNKNOWN for p in parameters if p})
    return signature


def _import_module(m: Machine, call: Call) -> Value:
    m.surprises += 1
    name = call.argument(0, "name")
    if not isinstance(name, str) or not all(part.isidentifier() for part in name.split(".")):
        return Unknown(reason="the module that import_module() is given is not known")
    return names.dotted(m, m.frame.module, name)


def _is(kind: type) -> Rule:
    def rule(m: Machine, call: Call) -> Value:
        value = call.argument(0)
        is_unsure = is_anything(value) or isinstance(value, (OneOf, Builtin))
        return SOME_BOOL if is_unsure else isinstance(value, kind)

    return rule


_FUNCTION = tables.library_class(
    "types.FunctionType",
    lambda m, call: UNKNOWN,
    test=lambda value: None if isinstance(value, Builtin) else isinstance(value, Function),
)

NAMES: dict[str, Value] = {
    **tables.functions(
        "inspect", {"signature": _signature, "isclass": _is(Class), "isfunction": _is(Function)}
    ),
    **tables.functions("importlib", {"import_module": _import_module}),
    **tables.by_name(_FUNCTION),
}
