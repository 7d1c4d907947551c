"""Types printed as people write them."""

from __future__ import annotations

from collections.abc import Mapping

from typedtensor._properties import DEVICES
from typedtensor._static import ArrayType, Bits, Dim, Shape
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Atom
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import (
    Array,
    List,
    Many,
    OneOf,
    Value,
    if_present,
    is_size,
    is_tuple,
)
from typedtensor.checker.values.properties import ANY_VALUE, GROUP, NAMED, OUR_DTYPES

MAX_DEPTH = 3
MAX_SHOWN = 16  # items of a sequence
_USUAL = ("WithoutGradient", "Dense", "CPU")  # PyTorch too leaves these out when it prints
Names = Mapping[Atom, str] | None  # given, even opaque sizes are spelled out


def property_text(role: str, bits: Bits) -> str:
    if variable := properties.variable_of(bits):
        return variable
    index = properties.sole_index(bits)
    if role == "dtype":
        return group_of(bits, OUR_DTYPES) if index is None else properties.DTYPE_NAMES[index]
    if role == "device" and index is not None and DEVICES[index].index is not None:
        return f"CUDA[Literal[{DEVICES[index].index}]]"
    names = [name for name, values in NAMED[role].items() if values & bits]
    return "Any" if len(names) == len(NAMED[role]) else " | ".join(names)


def group_of(bits: Bits, among: Bits = ANY_VALUE) -> str:
    """The narrowest group, such as `Float`, that has all the possible dtypes."""
    bits = bits & among or bits & ANY_VALUE
    fitting = (group for group, members in GROUP.items() if not bits & ~members)
    return min(fitting, key=lambda group: GROUP[group].bit_count())


def size_text(size: object, names: Names = None) -> str:
    if not is_size(size):
        return "_"
    return str(size) if names is None else symbolic.text(size, names)


def dim_text(dim: Dim, names: Names = None) -> str:
    size = size_text(dim.size, None if dim.variadic else names)
    if size == "_":
        return "..." if dim.variadic else f"{dim.name}=_" if dim.name else size
    marks = "*" * dim.variadic + "#" * dim.may_be_1
    return f"{dim.name}={marks}{size}" if dim.name else marks + size


def shape_text(shape: Shape, names: Names = None) -> str:
    return " ".join(dim_text(dim, names) for dim in shape)


def type_text(type: ArrayType, array: str = "Tensor", shape: str | None = None) -> str:
    """`array` is the class's name. `shape` replaces the type's own, as a hint's words do."""
    is_tensor = array == "Tensor"
    group = group_of(type.dtype, OUR_DTYPES if is_tensor else ANY_VALUE)
    arguments = [
        property_text(role, bits) for role, bits in zip(properties.ROLES[:3], type[:3], strict=True)
    ]
    if not type.dtype & properties.INEXACT and type.gradient == properties.WITHOUT_GRADIENT:
        arguments[0] = "Any"  # it goes without saying
    exact = properties.sole_index(type.dtype) is not None
    if properties.variable_of(type.dtype) or (group == "Shaped" and exact):
        arguments.append(property_text("dtype", type.dtype))
    if shape is None and (arguments == ["Any", "Dense", "Any"] or array == "numpy.ndarray"):
        arguments = []  # most operations give it, and it is not worth the room
    elif shape is None and not is_tensor:
        arguments = [word for word in arguments if word not in _USUAL]
    while arguments and arguments[-1] == "Any":
        arguments.pop()
    shape = shape_text(type.shape) if shape is None else shape
    if not is_tensor:
        stated = "".join(f", {argument}" for argument in arguments if argument != "Any")
        return f'{group}[{array}, "{shape}"{stated}]'
    array = f"Tensor[{', '.join(arguments)}]" if arguments else "Tensor"
    return array if (group, shape) == ("Shaped", "...") else f'{group}[{array}, "{shape}"]'


def value_text(value: Value, depth: int = 0) -> str | None:
    """None for a value that holds no array and no size."""
    if isinstance(value, Array):
        return type_text(value.type, value.library.shown_class)
    if is_size(value):
        return None if str(value) == "_" else f"int = {value}"
    if depth > MAX_DEPTH:
        return None
    if type(value) is OneOf and type(present := if_present(value)) is not OneOf:
        return (text := value_text(present, depth + 1)) and f"{text} | None"
    if type(value) is Many:
        if value.dim:
            return dim_text(value.dim)
        return (text := value_text(value.element, depth + 1)) and f"{text}, ..."
    items = value.items if isinstance(value, List) else value if is_tuple(value) else ()
    if any(words := [value_text(item, depth + 1) for item in items[:MAX_SHOWN]]):
        listed = ", ".join((word or "_").removeprefix("int = ") for word in words)
        listed += ", ..." * (len(items) > MAX_SHOWN)
        return f"[{listed}]" if isinstance(value, List) else f"({listed})"
    return None
