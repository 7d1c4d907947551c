"""Sizes per instance: how an object's constructor constrains the calls of its methods."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from mypy import nodes
from mypy.nodes import FuncDef
from mypy.types import CallableType

from typedtensor._hints import grammar
from typedtensor._static import StaticDim
from typedtensor.mypy import declared, functions, objects, sources, values
from typedtensor.mypy.facts import Evidence
from typedtensor.mypy.findings import Findings
from typedtensor.mypy.frames import Call, Frame
from typedtensor.mypy.values import Dims, Object, Value

_SIZES = "<sizes>"


def remember(instance: Object, arguments: Mapping[str, Value], sizes: Mapping[str, Dims]) -> Object:
    """Keeps a constructor's ints and shape variables. A subclass's win over its base's."""
    attributes = instance.attributes or {}
    ints = {name: (StaticDim(size),) for name, size in arguments.items() if values.is_size(size)}
    earlier = attributes.get(_SIZES)
    kept = {**sizes, **ints, **(earlier if isinstance(earlier, dict) else {})}
    return replace(instance, attributes={**attributes, _SIZES: kept})


def sizes_for(frame: Frame, receiver: Value, signature: CallableType) -> dict[str, Dims]:
    """The variables of a method that its instance has bound.

    A checked class binds them all. In any other, a parameter's variable may be a mere namesake.
    """
    if not isinstance(receiver, Object) or receiver.building:
        return {}
    given = {name for part in signature.arg_types for name in declared.variables_of(part)}
    wanted = set(declared.variables_of(signature.ret_type)) - given
    if given and _is_checked(frame, receiver.info):
        wanted |= given
    kept = objects.attributes_of(frame, receiver).get(_SIZES) if wanted else None
    changing = objects.changing_attributes(frame.program, receiver.info) if kept else None
    if not isinstance(kept, dict) or changing is None:
        return {}
    if changing.intersection(objects.fields_of(receiver.info)):
        return {}  # fields are read afresh at each call
    wanted -= frame.program.set_from_outside
    return {name: dims for name, dims in kept.items() if name in wanted}


def leaves_sizes_open(function: FuncDef, receiver: Value) -> bool:
    """Whether only a method's body can tell which sizes this instance takes and gives."""
    signature = function.type
    if not isinstance(receiver, Object) or receiver.attributes is None or receiver.building:
        return False
    if not isinstance(signature, CallableType) or sources.is_ours(function.fullname):
        return False
    hints = [h for t in (*signature.arg_types, signature.ret_type) for h in declared.hints_in(t)]
    sizes = [axis.size for hint in hints if not hint.library for axis in hint.axes or ()]
    return bool(sizes) and all(isinstance(size, (grammar.Variable, type(None))) for size in sizes)


def try_out(frame: Frame, function: FuncDef, arguments: Mapping[str, Value], call: Call) -> Value:
    """Follows such a method, and reports the mistakes that are this call's and not the method's."""
    mistakes = frame.findings.mistakes if frame.findings else []
    before = len(mistakes)
    result, _ = functions.follow(frame, function, arguments, call.node, reports=True)
    if new := mistakes[before:]:
        findings = Findings()
        home = frame.program.modules[frame.program.home_of(function)]
        alone = Frame(frame.program, home, Evidence(), function=function, findings=findings)
        alone.callers = (*frame.callers, function)
        functions.check(alone)
        place = f"{function.info.name}.{function.name}()"
        own = [replace(finding, message=f"in {place}: {finding.message}") for finding in new[:1]]
        mistakes[before:] = [] if findings.mistakes else own
        return values.UNKNOWN
    return result


def _is_checked(frame: Frame, info: nodes.TypeInfo) -> bool:
    for base in info.mro[:-1]:
        if not sources.is_ours(base.fullname) and (body := frame.program.class_body_of(base)):
            decorators = list(body.decorators)
            for statement in body.defs.body:
                if isinstance(statement, nodes.Decorator) and statement.name == "__init__":
                    decorators += statement.original_decorators
            if any(getattr(decorator, "name", "") == "checked" for decorator in decorators):
                return True
    return False
