"""What mypy knows of a function, a class or a type."""

from __future__ import annotations

from mypy.nodes import Decorator, FuncDef, OverloadedFuncDef, SymbolTableNode, TypeInfo
from mypy.subtypes import is_same_type
from mypy.types import (
    AnyType,
    CallableType,
    Instance,
    LiteralType,
    NoneType,
    Type,
    UnionType,
    get_proper_type,
)

_DEVICE_CLASSES = ("builtins.str", "builtins.int", "typedtensor._properties.device")


def function_in(node: object) -> FuncDef | None:
    """The definition that runs: an overloaded function's implementation, a property's getter."""
    if isinstance(node, OverloadedFuncDef):
        parts = node.unanalyzed_items or node.items
        node = node.impl or (parts[-1] if isinstance(parts[-1], FuncDef) else parts[0])
    if isinstance(node, Decorator):
        node = node.func
    return node if isinstance(node, FuncDef) else None


def keeps_signature(decorated: Decorator) -> bool | None:
    """None where the decorators give `Any`."""
    inner, outer = decorated.func.type, get_proper_type(decorated.var.type)
    if not isinstance(inner, CallableType) or not isinstance(outer, CallableType):
        return None if isinstance(outer, AnyType) else False
    parts = ([*signature.arg_types[1:], signature.ret_type] for signature in (inner, outer))
    return inner.arg_kinds == outer.arg_kinds and all(map(is_same_type, *parts))


def is_generated(constructor: FuncDef) -> bool:
    if not constructor.info:
        return False
    symbol = constructor.info.names.get(constructor.name)
    return constructor.info.is_named_tuple or bool(symbol and symbol.plugin_generated)


def fields_of(info: TypeInfo) -> list[str]:
    """Those of a named tuple, or those that a dataclass's constructor takes."""
    for base in info.mro:
        if "namedtuple" in base.metadata:
            return list(base.metadata["namedtuple"]["fields"])
        if "dataclass" in base.metadata:
            return [f["name"] for f in base.metadata["dataclass"]["attributes"] if f["is_in_init"]]
    return []


def has_ordinary_methods(info: TypeInfo) -> bool:
    return any(map(_is_ordinary_method, info.names.values()))


def _is_ordinary_method(symbol: SymbolTableNode) -> bool:
    function = function_in(symbol.node)
    if function is None or symbol.plugin_generated or function.name.startswith("__"):
        return False
    return not (function.is_property or function.is_static or function.is_class)


def names_a_device(declared: Type | None) -> bool:
    given = get_proper_type(declared)
    if isinstance(given, UnionType):
        return all(map(names_a_device, given.items))
    given = given.fallback if isinstance(given, LiteralType) else given
    return isinstance(given, NoneType) or (
        isinstance(given, Instance) and given.type.fullname in _DEVICE_CLASSES
    )
