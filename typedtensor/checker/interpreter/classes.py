"""Classes: their members, their instances, and `isinstance`."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Mapping

from typedtensor._static import Choice, Shape, Unknown
from typedtensor.checker.diagnostics import NOWHERE
from typedtensor.checker.interpreter import class_facts, havoc, names
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.sizes.facts import NO_EQUATIONS
from typedtensor.checker.sizes.symbolic import Polynomial
from typedtensor.checker.values.copying import Copier
from typedtensor.checker.values.heap import ABSENT, STATIC
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Array,
    Builtin,
    Call,
    Class,
    Dict,
    External,
    Function,
    List,
    Object,
    OneOf,
    Record,
    Span,
    Subscripted,
    Text,
    TextMember,
    Value,
    is_anything,
    is_tuple,
    number_kind,
)

MAX_TEMPLATES = 256  # of one class


def _new(m: Machine, call: Call) -> Value:
    cls = call.argument(0)
    return Object(m.heap, cls) if isinstance(cls, Class) else UNKNOWN


def _get(m: Machine, call: Call) -> Value:
    instance, name = call.argument(0), call.argument(1)
    if isinstance(instance, Object) and isinstance(name, str):
        return m.find_plainly(instance, name)
    return UNKNOWN


def _set(m: Machine, call: Call) -> Value:
    instance, name = call.argument(0), call.argument(1)
    if isinstance(instance, Object) and isinstance(name, str):
        m.store_plainly(instance, name, call.argument(2))
    elif isinstance(instance, Object):
        havoc.forget_attributes(m, instance)
    return None


OBJECT = Class(
    "builtins.object",
    attributes={
        "__new__": Builtin("__new__", _new),
        "__init__": Builtin("__init__", lambda m, call: None),
        "__init_subclass__": Builtin("__init_subclass__", lambda m, call: None),
        "__getattribute__": Builtin("__getattribute__", _get),
        "__setattr__": Builtin("__setattr__", _set),
    },
    test=lambda value: True,
)


def member(m: Machine, cls: Class, name: str, after: Class | None = None) -> Value:
    """The first of that name in method resolution order, or in the part of it past `after`."""
    for base in cls.mro if after is None else cls.mro[cls.mro.index(after) + 1 :]:
        if base is OBJECT and cls.has_unknown_base:
            break
        if name in base.attributes:
            return base.attributes[name]
        body = base.body
        if body and name in body.bindings and (value := names.lazy(m, body, name)) is not ABSENT:
            return value
    return (
        Unknown(reason=f"a base of {cls.short_name} is not known")
        if cls.has_unknown_base
        else ABSENT
    )


def hook(m: Machine, cls: Class, name: str) -> Value | None:
    """A special method such as `__setattr__`, if it is not `object`'s own."""
    if name not in cls.traits:
        found = member(m, cls, name)
        is_own = isinstance(found, (Function, Builtin)) and found is not OBJECT.attributes.get(name)
        cls.traits[name] = found if is_own else None
    kept: Value = cls.traits[name]
    return kept


def instantiate(m: Machine, cls: Class, call: Call) -> Value:
    if m.budget < m.model_budget and not m.muted and class_facts.is_module(cls):
        m.budget = m.model_budget
    if cls.make is not None:
        return m.call(Builtin(cls.name, cls.make), call)
    if cls.body and cls.body.module.dialect and (key := _key_of(m, call)) is not None:
        return _from_template(m, cls, call, key)
    return _constructed(m, cls, call)


def _from_template(m: Machine, cls: Class, call: Call, key: object) -> Value:
    """A model makes the same few layers of a library again and again, so each is made once."""
    templates = cls.traits.setdefault("templates", {})
    if key not in templates:
        mistakes, known, steps = m.mistakes, m.known, m.steps
        m.known, m.steps = NO_EQUATIONS, 0  # the template must hold on every path
        try:
            made = _constructed(m, cls, call)
        finally:
            m.known, m.steps = known, steps  # a verdict must not depend on what was made before
        if m.mistakes != mistakes or m.is_interrupted:
            return made
        if len(templates) >= MAX_TEMPLATES:
            templates.clear()
        templates[key] = Copier(STATIC, NOWHERE).copy(made)  # a place would keep its file alive
    m.steps += 2
    return Copier(m.heap, m.place).copy(templates[key])


def _key_of(m: Machine, call: Call) -> object:
    """None unless every argument is a plain value that is known."""

    def key(value: Value) -> object:
        if type(value) is Unknown and (value.size or value.kind in (bool, float)):
            return value.kind, value.size
        if type(value) is Choice:
            return value.role, value.bits
        if type(value) is tuple and len(value) < 8 and tuple not in map(type, value):
            parts = tuple(map(key, value))
            return None if None in parts else parts
        is_plain = value is None or isinstance(value, (int, float, str, Polynomial))
        return (type(value), value) if is_plain else None

    values = *call.args, *call.keywords.values(), *m.modes.values()
    keys = tuple(map(key, values))
    is_known = None not in keys and not call.more_keywords
    return (keys, *call.keywords, *m.modes, m.evidence.strict) if is_known else None


def _constructed(m: Machine, cls: Class, call: Call) -> Value:
    if (new := hook(m, cls, "__new__")) is not None:
        instance = m.call(new, call.on(cls))
    elif any(base.make for base in cls.mro):
        havoc.escape(m, call)
        return Unknown(reason=f"nothing is known of {cls.short_name}, whose base is built in")
    else:
        instance = Object(m.heap, cls)
    if isinstance(instance, Object) and cls in instance.cls.mro:
        initialiser = member(m, cls, "__init__")
        instance.is_open = instance.is_open or cls.has_unknown_base
        m.call(initialiser, call.on(instance))
    return instance


def remember_arguments(
    m: Machine, instance: Object, arguments: Mapping[str, Value], sizes: Mapping[str, Shape]
) -> None:
    """Keeps a constructor's arguments and shape variables. A subclass's win over its base's."""
    body = instance.cls.body
    if body is None or body.module.dialect or not body.module.may_have_hints:
        return
    held = instance.attributes.get(class_facts.ARGUMENTS)
    kept = {name: value for name, value in arguments.items() if value is not instance}
    kept |= {name: dims[0].size for name, dims in sizes.items() if len(dims) == 1 and dims[0].size}
    entries = {**kept, **held.entries} if isinstance(held, Dict) else kept
    m.heap.write(instance, instance.attributes, class_facts.ARGUMENTS, Dict(m.heap, entries))


def class_of(m: Machine, value: Value) -> Class | None:
    if isinstance(value, Object):
        return value.cls
    if isinstance(value, Array):
        return value.library.cls
    if isinstance(value, (Record, TextMember)) and value.cls is not None:
        return value.cls
    if isinstance(value, List):
        name = value.kind
    elif kind := number_kind(value):
        name = kind.__name__
    else:
        kinds = {
            Dict: "dict",
            str: "str",
            Text: "str",
            Span: "range",
            slice: "slice",
            type(None): "NoneType",
            Class: "type",
        }
        name = "tuple" if is_tuple(value) else kinds.get(type(value), "")
    found = m.world.resolve(m, f"builtins.{name}") if name else None
    return found if isinstance(found, Class) else None


def unmodelled(cls: Class, name: str) -> Value:
    """An attribute of a built-in value that no rule gives."""
    real = [getattr(builtins, base.short_name, None) for base in cls.mro]
    return UNKNOWN if any(hasattr(kind, name) for kind in real) else ABSENT


def is_instance(m: Machine, value: Value, cls: Value) -> bool | None:
    if type(value) is OneOf:
        answers = {is_instance(m, option, cls) for option in value.options}
        return answers.pop() if len(answers) == 1 else None
    is_union = type(cls) is Subscripted and getattr(cls.origin, "name", "") == "typing.Union"
    if is_tuple(cls) or is_union:
        options = cls.args if isinstance(cls, Subscripted) else cls
        assert isinstance(options, tuple)
        answers = {is_instance(m, value, option) for option in options}
        return True if True in answers else None if None in answers else False
    if cls is None:
        return None if is_anything(value) else value is None
    if is_anything(value) and not isinstance(value, Text):
        return True if cls is OBJECT else None
    if isinstance(cls, External):
        is_standard = cls.name.partition(".")[0] in sys.stdlib_module_names
        return (
            None if is_standard or isinstance(value, (Object, Array, Choice, Function)) else False
        )
    if not isinstance(cls, Class):
        return False if value is None else None  # code tests for None with `is`
    own = class_of(m, value)
    may_be_scalar = isinstance(value, Array) and value.library.may_be_scalar(value)
    if may_be_scalar and (cls is own or cls.name in ("builtins.float", "builtins.complex")):
        return None
    if own is not None and cls in own.mro:
        return True
    if type(value) is TextMember and cls.name == "builtins.str":
        return True
    if cls.test is not None and (answer := cls.test(value)) is not False:
        return answer
    if own is not None and own.has_unknown_base and not cls.body:
        return None
    # An instance that stands for any of its class may be of a subclass, and so may an array.
    may_be_subclass = isinstance(value, Array) or (isinstance(value, Object) and bool(value.owner))
    if may_be_subclass and own is not None and own in cls.mro:
        return None
    return None if cls.has_unknown_base and not isinstance(value, Object) and own is None else False
