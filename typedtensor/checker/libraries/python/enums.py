"""`enum`. The members of a class are made when it is defined, as Python makes them."""

from __future__ import annotations

import ast

from typedtensor.checker.interpreter import class_facts, classes, conditions
from typedtensor.checker.interpreter.machine import Machine, Raised
from typedtensor.checker.libraries.python import tables
from typedtensor.checker.values.heap import STATIC
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Call,
    Class,
    Dict,
    Object,
    TextMember,
    Value,
)


def _define_members(m: Machine, call: Call) -> Value:
    cls = call.argument(0)
    if not isinstance(cls, Class) or cls.body is None:
        return None
    # A constructor may give the members any value, and flags combine into further members.
    is_plain = not cls.has_unknown_base and not any(
        base is _FLAG or (base.body and {"__new__", "__init__"} & base.body.bindings.keys())
        for base in cls.mro
    )
    members: dict[str, Value] = {}
    by_value: dict[object, Value] = {}
    for name, statements in cls.body.bindings.items():
        if name[0] != "_" and isinstance(statements[-1], (ast.Assign, ast.AnnAssign)):
            value = classes.member(m, cls, name)
            member = _member(cls, name, value) if is_plain else UNKNOWN
            # A second name for a value is an alias.
            is_constant = isinstance(value, (int, str))
            members[name] = by_value.setdefault(value, member) if is_constant else member
    cls.attributes |= members
    cls.attributes["__members__"] = Dict(STATIC, members)
    cls.traits["is_frozen"] = True
    if is_plain:
        cls.traits["members"] = tuple({id(member): member for member in members.values()}.values())
    return None


def _member(cls: Class, name: str, value: Value) -> Value:
    if class_facts.inherits(cls, "builtins.str") or _STR_ENUM in cls.mro:
        return TextMember.of(cls, name, value) if isinstance(value, str) else UNKNOWN
    if _INT_ENUM in cls.mro or any(base.make for base in cls.mro):
        return UNKNOWN  # it is a number too
    member = Object(STATIC, cls)
    member.attributes.update(name=name, value=value)
    return member


def _by_value(m: Machine, call: Call) -> Value:
    cls, wanted = call.argument(0), call.argument(1, "value")
    if not isinstance(cls, Class) or "members" not in cls.traits:
        return UNKNOWN
    for member in cls.traits["members"]:
        is_equal = member is wanted or conditions.equal(m, m.load(member, "value"), wanted)
        if is_equal or (is_equal is None and classes.class_of(m, wanted) is not cls):
            return member if is_equal else UNKNOWN
    if any(base.body and "_missing_" in base.body.bindings for base in cls.mro):
        return UNKNOWN
    raise Raised("ValueError")


_ENUM = tables.library_class(
    "enum.Enum", None, {"__init_subclass__": _define_members, "__new__": _by_value}
)
_FLAG, _INT_ENUM, _STR_ENUM = (
    tables.library_class(f"enum.{name}", bases=[_ENUM]) for name in ("Flag", "IntEnum", "StrEnum")
)
_META = tables.library_class(
    "enum.EnumType", test=lambda value: isinstance(value, Class) and _ENUM in value.mro
)

NAMES: dict[str, Value] = {
    **tables.by_name(_ENUM, _FLAG, _INT_ENUM, _STR_ENUM, _META),
    "enum.IntFlag": _FLAG,
    "enum.EnumMeta": _META,
    **tables.functions("enum", {"unique": lambda m, call: call.argument(0)}),
}
