"""Reads both spellings of an array's type out of mypy's types."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from mypy.types import (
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
from typedtensor._properties import MAX_CUDA_DEVICES
from typedtensor._static import ANY_VALUE, Property, StaticTensor, record
from typedtensor.mypy import notation
from typedtensor.mypy.spellings import Spelling, spelling_of
from typedtensor.mypy.values import PROPERTIES, UNCHECKED

TENSOR = "typedtensor._native.tensor.Tensor"
PROPERTIES_MODULE = "typedtensor._properties"
_ANY_RUN = Axis(None, run=True, text="...")


@record
class Hint:
    library: str = ""  # the class of another library's array
    properties: StaticTensor = UNCHECKED
    axes: tuple[Axis, ...] | None = None

    def __str__(self) -> str:
        shape = "..." if self.axes is None else " ".join(axis.text for axis in self.axes)
        return notation.tensor_text(self.properties, self.library, shape)

    def spelled(self, spelling: Spelling) -> Hint:
        """`Group[self, "shape"]`. The outer string's axes come first."""
        axes = grammar.parse(spelling[1]) + (self.axes or ())
        clear = sum(axis.run for axis in axes) <= 1
        return Hint(self.library, _grouped(self.properties, spelling[0]), axes if clear else None)


@functools.cache
def _grouped(properties: StaticTensor, group_and_extras: str) -> StaticTensor:
    group, *extras = group_and_extras.split(",")
    stated: dict[str, Any] = {
        role: Property(classes[name])
        for role, classes in notation.CLASS_BITS.items()
        for name in extras
        if name in classes
    }
    possible = properties.dtype.possible & notation.GROUP_BITS[group] or ANY_VALUE
    stated["dtype"] = replace(properties.dtype, possible=possible)
    return replace(properties, **stated)


_Type = TypeVar("_Type", bound=Type)
_Fact = TypeVar("_Fact")
_read: list[dict[int, Any]] = []


def read_once(read: Callable[[_Type], _Fact]) -> Callable[[_Type], _Fact]:
    """Remembers by identity, since types that differ only in their hints are slow to tell apart."""
    known: dict[int, tuple[_Type, _Fact]] = {}
    _read.append(known)

    @functools.wraps(read)
    def remembering(declared: _Type) -> _Fact:
        if (entry := known.get(id(declared))) is None:
            entry = known[id(declared)] = declared, read(declared)
        return entry[1]

    return remembering


def forget_hints() -> None:
    for known in _read:
        known.clear()


@read_once
def hint_of(declared: Type) -> Hint | None:
    if spelled := spelling_of(declared):
        array, spelling = spelled
        inner = hint_of(array)
        proper = get_proper_type(array)
        library = proper.type.fullname if isinstance(proper, Instance) else "Array"
        return (inner or Hint(library)).spelled(spelling)
    proper = get_proper_type(declared)
    if not isinstance(proper, Instance) or not proper.type.has_base(TENSOR):
        return None
    if len(proper.args) != len(PROPERTIES) + 1:
        return Hint()
    gradient, layout, device, dtype = map(_property, PROPERTIES, proper.args)
    return Hint("", StaticTensor(gradient, layout, device, dtype), _axes(proper.args[-1]))


def _property(role: str, declared: Type) -> Property:
    variable = get_proper_type(declared)
    if isinstance(variable, TypeVarType):
        bound = UnionType(variable.values) if variable.values else variable.upper_bound
        return Property(
            _bits(notation.CLASS_BITS[role], bound), notation.variable_number(variable.name)
        )
    return Property(_bits(notation.CLASS_BITS[role], declared))


def _bits(classes: Mapping[str, int], declared: Type) -> int:
    value = get_proper_type(declared)
    if isinstance(value, UnionType):
        bits = 0
        for item in value.items:
            bits |= _bits(classes, item)
        return bits
    if not isinstance(value, Instance) or value.type.module_name != PROPERTIES_MODULE:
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
