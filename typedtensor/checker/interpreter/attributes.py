"""Reads and writes attributes, as Python's data model has it."""

from __future__ import annotations

import ast

from typedtensor._static import Choice, Unknown
from typedtensor.checker.interpreter import (
    branching,
    class_facts,
    classes,
    contracts,
    havoc,
    mappings,
    names,
    unknowns,
)
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.interpreter.scopes import globals_of
from typedtensor.checker.libraries import arrays
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Origin
from typedtensor.checker.source import scans
from typedtensor.checker.source.modules import Module
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.joining import Joiner
from typedtensor.checker.values.kinds import (
    SOME_TEXT,
    UNKNOWN,
    Array,
    Builtin,
    Call,
    Class,
    Descriptor,
    Dict,
    External,
    Function,
    Object,
    OneOf,
    Partial,
    Record,
    Span,
    Subscripted,
    Super,
    Text,
    TextMember,
    Value,
    is_anything,
    options_of,
)


def load(m: Machine, value: Value, name: str) -> Value:
    found = find(m, value, name)
    if found is ABSENT:
        m.surprises += 1
        return Unknown(reason=f"no attribute {name!r} was found")
    return unknowns.without_absent(found) if type(found) is OneOf else found


def find(m: Machine, value: Value, name: str) -> Value:
    """`ABSENT` if there is no such attribute, and a `OneOf` with it if there may not be."""
    if type(value) is Object:
        # A symbol stands for whatever a hook would make of it.
        is_symbol = value.owner and name in value.attributes
        if not is_symbol and (hook := classes.hook(m, value.cls, "__getattribute__")) is not None:
            return m.call(hook, Call((value, name)))
        return find_plainly(m, value, name)
    if type(value) is Array:
        return value.library.attribute(m, value, name)
    if type(value) is External:
        return m.world.resolve(m, f"{value.name}.{name}")
    if type(value) is Module:
        return names.member(m, value, name)
    if type(value) is OneOf:
        return branching.distribute(m, value, lambda option: find(m, option, name))
    if type(value) is Super:
        return _of_super(m, value, name)
    if type(value) is Class:
        return _of_class(m, value, name)
    if type(value) is Record and name in value.names:
        return value[value.names.index(name)]
    if type(value) is TextMember and name in ("name", "value"):
        return value.name if name == "name" else str(value)
    if type(value) is Choice:
        return arrays.attribute_of_choice(value, name)
    if is_anything(value) and type(value) is not Text:
        return arrays.method_of_unknown(m, value, name) or unknowns.load_from_unknown(
            m, value, f".{name}"
        )
    if isinstance(value, (Function, Builtin, Partial)):
        return _of_function(m, value, name)
    if isinstance(value, (slice, Span)) and name in ("start", "stop", "step"):
        return getattr(value, name)
    if type(value) is Subscripted:
        return find(m, value.origin, name)
    if (cls := classes.class_of(m, value)) is None:
        return UNKNOWN
    member = cls if name == "__class__" else classes.member(m, cls, name)
    if member is ABSENT and type(value) is TextMember:
        return find(m, str(value), name)
    return classes.unmodelled(cls, name) if member is ABSENT else _bound(m, member, value, cls)


def find_plainly(m: Machine, instance: Object, name: str) -> Value:
    """`object.__getattribute__`, and then `__getattr__`."""
    cls, own = instance.cls, instance.attributes.get(name, ABSENT)
    if own is not ABSENT and not isinstance(own, (OneOf, Unknown)):
        return own
    if isinstance(own, Unknown):
        return own if own.size or own.kind else _guessed(m, instance, name, own)
    if own is not ABSENT and ABSENT not in options_of(own):
        return own
    if name == "__class__":
        return cls
    if name == "__dict__":
        return as_dict(m, instance)
    if name == "__doc__":
        return UNKNOWN
    if instance.owner and class_facts.is_overridden(cls, name):
        return Unknown(reason=f"a subclass overrides {name!r}")
    member = classes.member(m, cls, name)
    if member is not ABSENT and not is_anything(member):
        is_data = not isinstance(member, (Function, Builtin, Descriptor))
        # A default in the class says little of an instance that unseen code has had.
        if not (
            is_data
            and instance.is_open
            and not instance.owner
            and not isinstance(member, (Class, Dict))
        ):
            found = _bound(m, member, instance, cls)
            return (
                found if own is ABSENT else Joiner(m.heap).join(unknowns.without_absent(own), found)
            )
    if member is ABSENT and (hook := classes.hook(m, cls, "__getattr__")) is not None:
        return m.attempt(hook, Call((instance, name)))
    if member is not ABSENT or instance.is_open or instance.owner:
        return _guessed(m, instance, name, Unknown(reason=f"it is not known what sets {name!r}"))
    return own


def store(m: Machine, holder: Value, name: str, value: Value) -> None:
    """With `ABSENT`, deletes the attribute."""
    if type(holder) is Object:
        hook = None if value is ABSENT else classes.hook(m, holder.cls, "__setattr__")
        if hook is None:
            store_plainly(m, holder, name, value)
        else:
            m.call(hook, Call((holder, name, value)))
    elif type(holder) is Array:
        holder.library.set_attribute(m, holder, name, value)
    elif type(holder) is OneOf:
        branching.distribute(m, holder, lambda option: store(m, option, name, value))
    elif type(holder) is Class and holder.body is not None:
        m.heap.write(holder, holder.attributes, name, value)
    elif type(holder) is Module and m.main is not None and m.main.module is holder:
        m.heap.write(m.main, m.main.variables, name, value)
    elif type(holder) is Module:
        names.global_of(m, holder, name)  # so that undoing the write brings its own value back
        scope = globals_of(holder)
        m.heap.write(scope, scope.variables, name, value)
    elif is_anything(holder):
        if path := unknowns.part_of_unknown(holder, f"{{}}.{name}").size:
            mappings.replace(m, m.assigned, {**m.assigned.entries, path: value}, ABSENT)
        else:
            havoc.escape(m, Call((value,)))


def store_plainly(m: Machine, instance: Object, name: str, value: Value) -> None:
    """`object.__setattr__`."""
    if name not in instance.attributes and instance.cls.body is not None:
        member = classes.member(m, instance.cls, name)
        if type(member) is Descriptor and member.kind == "property":
            if member.setter is not None and value is not ABSENT:
                m.call(member.setter, Call((instance, value)))
            return
    if instance.is_summary:
        value = Joiner(m.heap).join(instance.attributes.get(name, ABSENT), value)
    m.heap.write(instance, instance.attributes, name, value)


def as_dict(m: Machine, instance: Object) -> Dict:
    entries = {name: value for name, value in instance.attributes.items() if name[:1] != "<"}
    view = Dict(m.heap, entries, UNKNOWN if instance.is_open or instance.owner else ABSENT)
    view.view_of = instance
    return view


def mangled(m: Machine, name: str) -> str:
    if name[:2] == "__" and name[-2:] != "__" and m.frame.function and m.frame.function.cls:
        return f"_{m.frame.function.cls.short_name.lstrip('_')}{name}"
    return name


def _guessed(m: Machine, instance: Object, name: str, unknown: Unknown) -> Value:
    """An attribute whose value is not known is as its annotation says, if it has one."""
    if (promised := contracts.promised_attribute(m, instance, name)) is not None:
        return promised
    changed, converted = class_facts.changing_attributes(instance.cls)
    if instance.owner and name not in changed and name not in converted:
        size = symbolic.variable(instance.path + name, Origin.UNTYPED, instance.owner)
        return Unknown(None, size, unknown.reason)
    return unknown


def _bound(m: Machine, member: Value, receiver: Value, cls: Class) -> Value:
    """What an instance, or with None for `receiver` the class, gives for a member of the class."""
    if type(member) is Function or type(member) is Builtin:
        return member if receiver is ABSENT else Partial(member, (receiver,))
    if type(member) is Descriptor:
        if member.kind == "staticmethod":
            return member.function
        if member.kind == "classmethod":
            return Partial(member.function, (cls,))
        return member if receiver is ABSENT else m.call(member.function, Call((receiver,)))
    if type(member) is OneOf:
        return Joiner(m.heap).all(_bound(m, option, receiver, cls) for option in member.options)
    if type(member) is Object and classes.hook(m, member.cls, "__get__") is not None:
        given = None if receiver is ABSENT else receiver
        return m.call(load(m, member, "__get__"), Call((given, cls)))
    if type(member) is Object and member.cls.name == "dataclasses.Field":
        return member.attributes["default"]
    return member


def _of_class(m: Machine, cls: Class, name: str) -> Value:
    if name in ("__name__", "__qualname__"):
        return cls.short_name
    if name == "__module__":
        return cls.name.rpartition(".")[0]
    if name == "__bases__":
        return UNKNOWN if cls.has_unknown_base else tuple(cls.bases)
    if name == "__mro__":
        return UNKNOWN if cls.has_unknown_base else tuple(cls.mro)
    if name == "__dict__":
        own = (*(cls.body.bindings if cls.body else ()), *cls.attributes)
        found = {
            key: classes.member(m, cls, key) if key in cls.attributes else UNKNOWN for key in own
        }
        return Dict(m.heap, found)
    member = classes.member(m, cls, name)
    if member is ABSENT and cls.body is None:
        return m.world.resolve(m, f"{cls.name}.{name}")
    return _bound(m, member, ABSENT, cls)


def _of_super(m: Machine, proxy: Super, name: str) -> Value:
    receiver = proxy.receiver
    cls = receiver if isinstance(receiver, Class) else classes.class_of(m, receiver) or proxy.after
    member = classes.member(m, cls if proxy.after in cls.mro else proxy.after, name, proxy.after)
    if is_anything(member):
        # The method of a base that is not known may do anything to the instance.
        return Partial(member, (receiver,))
    return _bound(m, member, ABSENT if isinstance(receiver, Class) else receiver, cls)


def _of_function(m: Machine, function: Function | Builtin | Partial, name: str) -> Value:
    if isinstance(function, Partial):
        known = {
            "func": function.function,
            "args": function.args,
            "keywords": Dict(m.heap, function.keywords),
        }
        return known.get(name, UNKNOWN)
    if name == "__code__" and isinstance(function, Function):
        return _code_of(m, function)
    if name in ("__name__", "__qualname__"):
        return function.name if name == "__name__" and isinstance(function, Function) else SOME_TEXT
    return UNKNOWN


def _code_of(m: Machine, function: Function) -> Object:
    """A wrapper reads this to find an argument among those that it passes on."""
    spec, node = function.node.args, function.node
    parameters = *spec.posonlyargs, *spec.args, *spec.kwonlyargs, spec.vararg, spec.kwarg
    assigned = () if isinstance(node, ast.Lambda) else scans.bindings_in(node.body)
    code = Object(m.heap, classes.OBJECT)
    code.is_open = True
    code.attributes["co_argcount"] = len(spec.posonlyargs + spec.args)
    code.attributes["co_varnames"] = (
        *dict.fromkeys([*(p.arg for p in parameters if p), *assigned]),
    )
    return code
