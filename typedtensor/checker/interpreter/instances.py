"""Instances that stand for any of their class: `self` in a method that is checked on its own."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from typedtensor.checker.interpreter import (
    class_facts,
    classes,
    functions,
    havoc,
    promises,
    signatures,
)
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.interpreter.scopes import Scope
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.facts import NO_EQUATIONS, Equations
from typedtensor.checker.sizes.symbolic import Origin
from typedtensor.checker.source.annotations import hints_in
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Call,
    Class,
    Dict,
    Function,
    Many,
    Object,
    Record,
    Value,
)

MAX_PATH_DEPTH = 2  # `config.vision` is built, and `config.vision.patch` is left open
BUDGET = 1500  # steps for one function whose arguments are symbols


class AnyInstance(NamedTuple):
    """What a constructor leaves behind when its arguments are symbols."""

    value: Value
    known: Equations = NO_EQUATIONS
    trusted: Equations = NO_EQUATIONS


def of_annotation(m: Machine, cls: Class, path: str) -> Value:
    if cls.body is None or cls.has_unknown_base:
        return UNKNOWN
    if path and path.count(".") < MAX_PATH_DEPTH:
        return any_instance(m, cls, path).value
    if not cls.body.module.may_have_hints or cls.body.module.dialect:
        return UNKNOWN
    if cls.traits.get("is_expanding"):
        return UNKNOWN  # a field that holds its own class, as in a tree
    cls.traits["is_expanding"] = True
    try:
        return _blank(m, cls, symbolic.new_owner(), "")
    finally:
        del cls.traits["is_expanding"]


def any_instance(m: Machine, cls: Class, path: str = "") -> AnyInstance:
    """Its sizes are named after `path`, the parameter that holds it."""
    made = cls.traits.setdefault("instances", {})
    if path not in made:
        made[path] = AnyInstance(UNKNOWN)
        if cls.body is not None and (
            class_facts.inherits(cls, "typing.NamedTuple") or not any(b.make for b in cls.mro)
        ):
            scope = Scope(m.heap, cls.body.module, cls.body)
            strict = cls.body.module.may_have_hints
            made[path] = m.world.apart(scope, lambda apart: _built(apart, cls, path), None, strict)
            made[path] = made[path] or AnyInstance(_blank(m, cls, symbolic.new_owner(), ""))
    found: AnyInstance = made[path]
    return found


def under_construction(m: Machine, cls: Class, path: str = "") -> Object:
    instance = Object(m.heap, cls, f"{cls.name}:{path}")
    instance.path = path and f"{path}."
    return instance


def with_fields(m: Machine, instance: Object) -> dict[str, Value]:
    """Gives a dataclass's instance a symbol for each field."""
    bindings = promises.Bindings(
        m, origin=Origin.PARAMETER, owner=instance.owner, prefix=instance.path
    )
    bindings.arguments = {"self": instance}
    declared = signatures.fields_of(m, instance.cls)
    fields = {
        name: bindings.value(declared.get(name), instance.path + name)
        for name in field_names(instance.cls)
    }
    instance.attributes.update(fields)
    classes.remember_arguments(m, instance, fields, bindings.sizes)
    return fields


def field_names(cls: Class) -> Iterable[str]:
    return next((base.traits["fields"] for base in cls.mro if "fields" in base.traits), ())


def parameter_values(
    m: Machine, function: Function, bindings: promises.Bindings, receiver: Value = ABSENT
) -> dict[str, Value]:
    """A symbol for each parameter, as general as its annotation allows."""
    spec, declared = function.node.args, signatures.signature_of(m, function).parameters
    named = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args, *spec.kwonlyargs)]
    given: dict[str, Value] = dict.fromkeys(named, UNKNOWN)
    bindings.arguments = given
    if receiver is not ABSENT and named:
        given[named.pop(0)] = receiver
    # An array's hint may mention any other parameter.
    for name in sorted(named, key=lambda name: any(hints_in(declared.get(name)))):
        given[name] = bindings.value(declared.get(name), bindings.prefix + name)
    if spec.vararg:
        given[spec.vararg.arg] = (Many(bindings.value(declared.get(spec.vararg.arg))),)
    if spec.kwarg:
        given[spec.kwarg.arg] = Dict(m.heap, {}, bindings.value(declared.get(spec.kwarg.arg)))
    return given


def _blank(m: Machine, cls: Class, owner: str, path: str) -> Value:
    instance = Object(m.heap, cls, owner)
    instance.is_open = True
    if not field_names(cls):
        return instance
    fields = with_fields(m, instance)
    return (
        Record.of(list(fields), fields.values(), cls)
        if class_facts.inherits(cls, "typing.NamedTuple")
        else instance
    )


def _built(m: Machine, cls: Class, path: str) -> AnyInstance:
    m.budget, m.stays_near = BUDGET, not m.evidence.strict
    m.frame.distance = -1  # the constructor is as near as when it is checked itself
    instance = under_construction(m, cls, path)
    if class_facts.inherits(cls, "typing.NamedTuple"):
        fields = with_fields(m, instance)
        return AnyInstance(Record.of(list(fields), fields.values(), cls))
    initialiser = classes.member(m, cls, "__init__")
    is_generated = not isinstance(initialiser, Function) or initialiser.cls is None
    if field_names(cls) and is_generated:
        with_fields(m, instance)
        if isinstance(hook := classes.member(m, cls, "__post_init__"), Function):
            spec = hook.node.args
            m.call(hook, Call((instance, *[UNKNOWN] * (len(spec.posonlyargs + spec.args) - 1))))
    elif isinstance(initialiser, Function):
        bindings = promises.Bindings(
            m, origin=Origin.PARAMETER, owner=instance.owner, prefix=instance.path
        )
        given = parameter_values(m, initialiser, bindings, instance)
        classes.remember_arguments(m, instance, given, bindings.sizes)
        functions.follow(m, initialiser, given)
    return _finished(m, instance)


def _finished(m: Machine, instance: Object) -> AnyInstance:
    havoc.after_construction(m, instance)
    return AnyInstance(instance, m.known, m.evidence.trusted)


def keep(m: Machine, instance: Object) -> None:
    """Takes the instance from the check of its constructor, which saves running that again."""
    made = instance.cls.traits.setdefault("instances", {})
    if "" not in made and not m.is_interrupted:
        made[""] = _finished(m, instance)
