"""Reads both spellings of an array's type out of mypy's types."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import NamedTuple

from mypy.nodes import Expression, IndexExpr, MypyFile, RefExpr, TypeAlias, TypeInfo
from mypy.types import (
    AnyType,
    Instance,
    LiteralType,
    TupleType,
    Type,
    TypeVarTupleType,
    TypeVarType,
    UnionType,
    UnpackType,
    get_proper_type,
)

from typedtensor._hints import grammar
from typedtensor._hints.grammar import Axis
from typedtensor._properties import ANY_VALUE, MAX_CUDA_DEVICES
from typedtensor.mypy import notation, spellings
from typedtensor.mypy.notation import CLASS_BITS, Bits, Properties
from typedtensor.mypy.spellings import Spelling

TENSOR = "typedtensor._native.tensor.Tensor"
_PROPERTIES_MODULE = "typedtensor._properties"
_ANY_RUN = Axis(None, run=True, text="...")


class Hint(NamedTuple):
    library: str = ""  # the class of another library's array
    properties: Properties = ((ANY_VALUE, 0),) * len(CLASS_BITS)
    axes: tuple[Axis, ...] | None = None


_ANY_TENSOR = Hint()


def hint_of(declared: Type) -> Hint | None:
    if spelled := spellings.spelling_of(declared):
        array, spelling = spelled
        if inner := hint_of(array):
            return _spelled(inner, spelling)
        proper = get_proper_type(array)
        library = proper.type.fullname if isinstance(proper, Instance) else "Array"
        return _spelled(Hint(library), spelling)
    proper = get_proper_type(declared)
    if not isinstance(proper, Instance) or not proper.type.has_base(TENSOR):
        return None
    if len(proper.args) != len(CLASS_BITS) + 1 or set(map(type, proper.args)) == {AnyType}:
        return _ANY_TENSOR
    return Hint("", tuple(map(_property, CLASS_BITS, proper.args)), _axes(proper.args[-1]))


def hint_in(expression: Expression, module: MypyFile) -> Hint | None:
    """A hint that is written as an expression, as in a call of `isinstance`."""
    if spelled := spellings.expression_spelling(expression, module):
        array, spelling = spelled
        inner = hint_in(array, module)
        info = array_class(array, module)
        if inner is None and info:
            inner = hint_of(Instance(info, [])) or Hint(info.fullname)
        return _spelled(inner, spelling) if inner and not spellings.fault_in(spelling[1]) else None
    if isinstance(expression, RefExpr) and isinstance(expression.node, TypeAlias):
        target = expression.node.target
        return hint_of(target) if spellings.spelling_of(target) else None
    return None


def array_class(expression: Expression, module: MypyFile) -> TypeInfo | None:
    """The class that a hint, written as an expression, is about."""
    if spelled := spellings.expression_spelling(expression, module):
        return array_class(spelled[0], module)
    if isinstance(expression, IndexExpr):
        return array_class(expression.base, module)
    node = expression.node if isinstance(expression, RefExpr) else None
    if isinstance(node, TypeAlias) and isinstance(target := get_proper_type(node.target), Instance):
        return target.type
    return node if isinstance(node, TypeInfo) else None


def shape_hint(shape: str) -> Hint | str:
    """For `x.checked(shape)`: the hint, or what is wrong with the string."""
    return spellings.fault_in(shape) or Hint(axes=grammar.parse(shape))


def _spelled(inner: Hint, spelling: Spelling) -> Hint:
    """`Group[inner, "shape"]`. The outer string's axes come first."""
    outer = _grouped(inner.library, inner.properties, spelling)
    if inner.axes is None:
        return outer
    axes = (*(outer.axes or ()), *inner.axes)
    return outer._replace(axes=axes if sum(axis.run for axis in axes) <= 1 else None)


@functools.lru_cache(maxsize=4096)
def _grouped(library: str, inner: Properties, spelling: Spelling) -> Hint:
    group, *extras = spelling[0].split(",")
    properties = list(inner)
    for position, bits in filter(None, map(notation.meaning_of, extras)):
        properties[position] = bits
    dtypes, variable = inner[-1]
    properties[-1] = dtypes & notation.GROUP_BITS[group] or ANY_VALUE, variable
    return Hint(library, tuple(properties), grammar.parse(spelling[1]))


def _property(role: str, declared: Type) -> Bits:
    variable = get_proper_type(declared)
    if isinstance(variable, TypeVarType):
        bound = UnionType(variable.values) if variable.values else variable.upper_bound
        return _bits(CLASS_BITS[role], bound), notation.variable_number(variable.name)
    return _bits(CLASS_BITS[role], declared), 0


def _bits(classes: Mapping[str, int], declared: Type) -> int:
    value = get_proper_type(declared)
    if isinstance(value, UnionType):
        bits = 0
        for item in value.items:
            bits |= _bits(classes, item)
        return bits
    if not isinstance(value, Instance) or value.type.module_name != _PROPERTIES_MODULE:
        return ANY_VALUE
    index = get_proper_type(value.args[0]) if value.type.name == "CUDA" and value.args else None
    if isinstance(index, LiteralType) and index.value in range(MAX_CUDA_DEVICES):
        return 4 << int(str(index.value))
    return classes.get(value.type.name, ANY_VALUE)


def _axes(declared: Type) -> tuple[Axis, ...] | None:
    shape = get_proper_type(declared)
    if isinstance(shape, TypeVarType):
        return (_run(shape.name),)
    return tuple(map(_axis, shape.items)) if isinstance(shape, TupleType) else None


def _run(name: str) -> Axis:
    return Axis(grammar.Variable(name), run=True, text=f"*{name}")


def _axis(declared: Type) -> Axis:
    dim = get_proper_type(declared)
    if isinstance(dim, UnpackType):
        run = get_proper_type(dim.type)
        return _run(run.name) if isinstance(run, TypeVarTupleType) else _ANY_RUN
    name, size = None, dim
    if isinstance(dim, Instance) and dim.type.name == "Dim" and len(dim.args) == 2:
        label, size = get_proper_type(dim.args[0]), get_proper_type(dim.args[1])
        name = (
            label.value if isinstance(label, LiteralType) and isinstance(label.value, str) else None
        )
    prefix = f"{name}=" if name else ""
    if isinstance(size, LiteralType) and type(size.value) is int and size.value < grammar.MAX_SIZE:
        return Axis(grammar.Number(size.value), name, text=f"{prefix}{size.value}")
    if isinstance(size, TypeVarType):
        return Axis(grammar.Variable(size.name), name, text=prefix + size.name)
    return Axis(None, name, text=f"{prefix}_")
