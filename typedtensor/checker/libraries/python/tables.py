"""Helps to write a table of names."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from typedtensor.checker.interpreter import classes
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.source.annotations import Type
from typedtensor.checker.values.kinds import (
    CONTENT,
    SOME_BOOL,
    Builtin,
    Call,
    Class,
    Object,
    Rule,
    Value,
)


def functions(module: str, rules: Mapping[str, Rule]) -> dict[str, Value]:
    return {f"{module}.{name}": Builtin(name, rule) for name, rule in rules.items()}


def library_class(
    name: str,
    make: Rule | None = None,
    methods: Mapping[str, Rule] | None = None,
    declared: Type = None,
    bases: Sequence[Class] = (),
    test: Callable[[Value], bool | None] | None = None,
) -> Class:
    """`declared` is what the class says as an annotation."""
    members = {key: Builtin(key, rule) for key, rule in (methods or {}).items()}
    cls = Class(name, bases or [classes.OBJECT], members, make, test)
    cls.traits["type"] = declared
    return cls


def new_container(m: Machine, call: Call, content: Value) -> Value:
    """What `__new__` gives: the empty content itself, or a subclass's instance that holds it."""
    cls = call.argument(0)
    if not isinstance(cls, Class) or cls.body is None:
        return content
    instance = Object(m.heap, cls)
    instance.attributes[CONTENT] = content
    return instance


def by_name(*found: Class) -> dict[str, Value]:
    return {cls.name: cls for cls in found}


def answer(known: bool | None) -> Value:
    return SOME_BOOL if known is None else known
