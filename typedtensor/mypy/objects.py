"""Instances: what their constructors put in them, and what may have changed since."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from mypy import nodes
from mypy.nodes import Context, TypeInfo
from mypy.types import CallableType

from typedtensor._hints.symbolic import Origin
from typedtensor._static import Property, StaticTensor
from typedtensor.mypy import (
    calls,
    expressions,
    functions,
    instances,
    layers,
    notation,
    signatures,
    sources,
    values,
)
from typedtensor.mypy.declared import Scope, annotation_of, class_value
from typedtensor.mypy.facts import Evidence
from typedtensor.mypy.frames import Blueprint, Call, Frame, Program
from typedtensor.mypy.values import UNKNOWN, Function, Items, Object, Table, Value


def fields_of(info: TypeInfo) -> list[str]:
    """Those of a named tuple, or those that a dataclass's constructor takes."""
    for base in info.mro:
        if "namedtuple" in base.metadata:
            return list(base.metadata["namedtuple"]["fields"])
        if "dataclass" in base.metadata:
            return [f["name"] for f in base.metadata["dataclass"]["attributes"] if f["is_in_init"]]
    return []


def self_of(info: TypeInfo, building: bool = False) -> Object:
    """The instance as its own methods see it."""
    return Object(info, "", info.fullname, {} if building else None, building, building)


def construct(frame: Frame, info: TypeInfo, call: Call) -> Object:
    instance = Object(info, attributes={}, fresh=True, building=True)
    constructor = frame.program.member(info, "__new__" if info.is_named_tuple else "__init__")
    function = sources.function_in(constructor)
    if constructor is None or function is None or not isinstance(function.type, CallableType):
        return Object(info)
    built: Value
    if _is_generated(function):
        given = signatures.bound_arguments(function.type, call.on(instance))
        scope = signatures.check_arguments(frame, function.type, given, call.node, info.name)
        if scope is None:
            return Object(info)
        fields = {name: given.get(name, _default(frame, info, name)) for name in fields_of(info)}
        instance = replace(
            instance, attributes={k: v for k, v in fields.items() if v is not UNKNOWN}
        )
        built = _after_fields(frame, instances.remember(instance, fields, scope.sizes), call.node)
    else:
        built = calls.run_method(frame, constructor, instance, call)
    return replace(built, building=False) if isinstance(built, Object) else Object(info)


def blueprint_of(program: Program, instance: Object) -> Blueprint:
    """Runs the constructor of an instance that was made elsewhere, with symbols as arguments."""
    key = instance.info, instance.owner
    if key not in program.blueprints:
        program.blueprints[key] = Blueprint({})
        frame = Frame(program, program.module, Evidence())
        built: Value = replace(instance, attributes={}, fresh=True, building=True)
        constructor = program.member(instance.info, "__init__")
        function = sources.function_in(constructor)
        assert isinstance(built, Object)
        scope = Scope(origin=Origin.PARAMETER, owner=instance.owner, prefix=_prefix(instance))
        if function is None or _is_generated(function):
            members = {
                name: program.member(instance.info, name) for name in fields_of(instance.info)
            }
            fields = {
                name: scope.value(field.type, scope.prefix + name, instance.owner)
                for name, field in members.items()
                if isinstance(field, nodes.Var) and field.type
            }
            built = _after_fields(
                frame, instances.remember(built, fields, scope.sizes), instance.info
            )
        elif not layers.is_container(function):
            given = functions.parameter_values(frame, function, scope, built, _prefix(instance))
            given[next(iter(given), "")] = instances.remember(built, given, scope.sizes)
            _, built = functions.follow(frame, function, given, instance.info)
        if isinstance(built, Object) and built.attributes:
            blueprint = Blueprint(built.attributes, frame.state.known, frame.evidence.trusted)
            program.blueprints[key] = blueprint
    return program.blueprints[key]


def attributes_of(frame: Frame, instance: Object) -> Mapping[str, Value]:
    if instance.attributes is not None:
        return instance.attributes
    return blueprint_of(frame.program, instance).attributes


def with_attribute(frame: Frame, instance: Object, name: str, value: Value) -> Object:
    attributes = {**attributes_of(frame, instance), name: value}
    return Object(
        instance.info, instance.path, instance.owner, attributes, instance.fresh, instance.building
    )


def stored(frame: Frame, instance: Object, name: str) -> Value:
    """What the constructor left in an attribute, as far as that can still be relied on."""
    if not instance.building and not _is_settled(frame.program, instance.info, name):
        return UNKNOWN
    value = attributes_of(frame, instance).get(name, UNKNOWN)
    if instance.building or (instance.fresh and not frame.state.moved):
        return value
    # Flags and gaps in the user's own objects are often set from outside.
    if not sources.is_ours(instance.info.fullname) and isinstance(value, (bool, str, type(None))):
        return UNKNOWN
    return aged(value, movable=layers.is_module(instance.info))


def aged(value: Value, movable: bool = False) -> Value:
    """A value after code that was not seen has had it. `to` changes a module's tensors in place."""

    def age(leaf: Value) -> Value:
        if isinstance(leaf, Object):
            return Object(leaf.info, leaf.path, leaf.owner, leaf.attributes) if leaf.fresh else leaf
        if not isinstance(leaf, StaticTensor):
            return leaf
        gradient, layout, device, dtype = values.properties_of(leaf)
        if dtype.possible & notation.GROUP_BITS["Inexact"]:
            gradient = Property()
        if movable:
            kinds = (notation.GROUP_BITS[group] for group in ("Float", "Complex"))
            possible = dtype.possible | sum(bits for bits in kinds if bits & dtype.possible)
            device, dtype = Property(), Property(possible)
        return StaticTensor(gradient, layout, device, dtype, leaf.shape)

    return values.transform(value, age)


def attribute(frame: Frame, instance: Object, name: str, node: Context) -> Value:
    member = frame.program.member(instance.info, name)
    if function := sources.function_in(member):
        assert member is not None
        if function.is_property:
            return calls.call_function(frame, Function(member, instance), Call(node))
        return Function(member, None if function.is_static else instance)
    value = stored(frame, instance, name)
    if value is not UNKNOWN or not isinstance(member, nodes.Var) or member.type is None:
        return value
    if annotation_of(member) is None:
        return class_value(member.type)
    scope = Scope(argument=signatures.argument_reader(frame, {"self": instance}, node))
    assigned = name in attributes_of(frame, instance)
    if not _is_settled(frame.program, instance.info, name):
        return scope.value(member.type)
    scope.origin, scope.owner, scope.prefix = Origin.PARAMETER, instance.owner, _prefix(instance)
    # Any other attribute may be computed from its neighbours, so it is nobody's sibling.
    owner = instance.owner if name in fields_of(instance.info) else f"{instance.owner} {name}"
    return scope.value(member.type, "" if assigned else scope.prefix + name, owner)


def as_items(frame: Frame, instance: Object, node: Context) -> Items | None:
    if instance.info.is_named_tuple:
        return Items(
            tuple(attribute(frame, instance, name, node) for name in fields_of(instance.info))
        )
    held = layers.held_by(frame, instance)
    return held if isinstance(held, Items) else None


def changing_attributes(program: Program, info: TypeInfo) -> set[str] | None:
    """Those that methods other than the constructor change; None if the code cannot be read."""
    known = program.library.changing if sources.is_ours(info.fullname) else program.changing
    if info not in known:
        changing: set[str] | None = set()
        for base in info.mro:
            if changing is None or base.module_name in ("builtins", "typing", "abc"):
                continue
            if layers.is_framework(base):
                changing.add("training")
            elif body := program.class_body_of(base):
                for statement in sources.flattened(body.defs.body):
                    function = sources.function_in(statement)
                    if function and function.name not in sources.CONSTRUCTORS:
                        changing |= program.changed_attributes(statement)
            elif any(map(_is_ordinary_method, base.names.values())):
                changing = None
        known[info] = changing
    return known[info]


def _is_settled(program: Program, info: TypeInfo, name: str) -> bool:
    if name in program.set_from_outside and not sources.is_ours(info.fullname):
        return False
    changing = changing_attributes(program, info)
    return info.is_named_tuple or (changing is not None and name not in changing)


def _is_ordinary_method(symbol: nodes.SymbolTableNode) -> bool:
    function = sources.function_in(symbol.node)
    if function is None or symbol.plugin_generated or function.name.startswith("__"):
        return False
    return not (function.is_property or function.is_static or function.is_class)


def _is_generated(constructor: nodes.FuncDef) -> bool:
    symbol = constructor.info.names.get(constructor.name) if constructor.info else None
    return constructor.info.is_named_tuple or bool(symbol and symbol.plugin_generated)


def _after_fields(frame: Frame, instance: Value, node: Context) -> Value:
    assert isinstance(instance, Object)
    hook = frame.program.member(instance.info, "__post_init__")
    return (
        calls.run_method(frame, hook, instance, Call(node, more_keywords=True))
        if hook
        else instance
    )


def _default(frame: Frame, info: TypeInfo, name: str) -> Value:
    for base in info.mro:
        body = frame.program.class_body_of(base) if name in base.names else None
        for statement in body.defs.body if body else ():
            if isinstance(statement, nodes.AssignmentStmt) and any(
                isinstance(target, nodes.NameExpr) and target.name == name
                for target in statement.lvalues
            ):
                home = frame.program.modules[base.module_name]
                value = expressions.evaluate(
                    Frame(frame.program, home, Evidence()), statement.rvalue
                )
                return UNKNOWN if isinstance(value, (Object, Table)) else value
        if name in base.names:
            break
    return UNKNOWN


def _prefix(instance: Object) -> str:
    return f"{instance.path}." if instance.path else ""
