"""What can be said of a class or an instance without running any of its code."""

from __future__ import annotations

import ast

from typedtensor.checker.interpreter.scopes import globals_of
from typedtensor.checker.source import scans
from typedtensor.checker.source.modules import Module
from typedtensor.checker.values.kinds import (
    CONTENT,
    Class,
    Function,
    Object,
    Value,
)

ARGUMENTS = "<arguments>"  # those of the constructors, for the hints that name them
MODULE = "nn.Module"  # how the name of each library's base class of layers ends


def content_of(value: Value) -> Value | None:
    return value.attributes.get(CONTENT) if isinstance(value, Object) else None


def inherits(cls: Class, name: str) -> bool:
    return any(base.name == name for base in cls.mro)


def is_module(cls: Class) -> bool:
    if "is_module" not in cls.traits:
        cls.traits["is_module"] = any(b.body is None and b.name.endswith(MODULE) for b in cls.mro)
    return bool(cls.traits["is_module"])


def is_layer(value: Value) -> bool:
    return isinstance(value, Object) and is_module(value.cls)


def is_frozen(cls: Class) -> bool:
    return bool(cls.traits.get("is_frozen"))


def changing_attributes(cls: Class) -> tuple[set[str], set[str]]:
    """As `scans.changing_attributes`, over the class and its bases."""
    if "changing" not in cls.traits:
        parts = [changing_attributes(base) for base in cls.bases]
        if cls.body is not None and not cls.body.module.dialect:
            parts.append(scans.changing_attributes(cls.body.module, cls.traits["node"]))
        cls.traits["changing"] = tuple(set().union(*(part[i] for part in parts)) for i in (0, 1))
    changed, converted = cls.traits["changing"]
    return changed, converted


def changed_by(cls: Class, method: Function) -> set[str]:
    """The attributes that a method may change, itself or through the members that it names."""
    if "changes" not in method.traits:
        method.traits["changes"] = {}
    if cls not in method.traits["changes"]:
        changed, named = set[str](), set[str]()
        pending: list[tuple[Module, ast.AST]] = [(method.module, method.node)]
        for module, node in pending:
            if isinstance(node, scans.DEFINITIONS):
                written, names = scans.attributes_touched(module, node)
                for body in (base.body for base in cls.mro if base.body):
                    found = (body.bindings.get(name, ()) for name in names - named)
                    pending += ((body.module, s) for statements in found for s in statements)
                changed |= written
                named |= names
        method.traits["changes"][cls] = changed
    kept: set[str] = method.traits["changes"][cls]
    return kept


def is_overridden(cls: Class, name: str) -> bool:
    """Whether a subclass in the same file has a member of its own by that name."""
    if "overridden" not in cls.traits:
        family, found = {cls.short_name}, set[str]()
        for statement in scans.flattened(globals_of(cls.body.module).body if cls.body else ()):
            if isinstance(statement, ast.ClassDef) and family & set(
                map(scans.last_name, statement.bases)
            ):
                family.add(statement.name)
                found |= scans.bindings_in(statement.body).keys()
        cls.traits["overridden"] = found
    return name in cls.traits["overridden"]
