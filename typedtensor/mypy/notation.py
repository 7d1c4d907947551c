"""The bits of a `Property`, and types printed as people write them."""

from __future__ import annotations

from collections.abc import Iterable

from typedtensor._hints.groups import GROUPS
from typedtensor._properties import DEVICES, DTYPES
from typedtensor._static import ANY_VALUE, Property, StaticDim, StaticTensor
from typedtensor.mypy.values import Array, Dims, Items, Many, Value, is_size

# Ours come first, as the rules number them; the rest belong to other libraries' arrays.
_DTYPE_NAMES = tuple(
    dict.fromkeys(
        [dtype.__name__ for dtype in DTYPES]
        + [name for names in GROUPS.values() for name in names or ()]
    )
)
OUR_DTYPES = (1 << len(DTYPES)) - 1


def _dtype_bits(names: Iterable[str]) -> int:
    return sum(1 << _DTYPE_NAMES.index(name) for name in names)


GROUP_BITS = {group: _dtype_bits(names) if names else ANY_VALUE for group, names in GROUPS.items()}
WITHOUT_GRADIENT, WITH_GRADIENT = Property(1), Property(2)
DENSE, SPARSE = Property(1), Property(2)
CPU, META, ANY_CUDA = Property(1), Property(2), Property(ANY_VALUE & ~3)

# By the name of the class that stands for the value.
CLASS_BITS: dict[str, dict[str, int]] = {
    "gradient": {
        "WithoutGradient": WITHOUT_GRADIENT.possible,
        "WithGradient": WITH_GRADIENT.possible,
    },
    "layout": {"Dense": DENSE.possible, "Sparse": SPARSE.possible},
    "device": {"CPU": CPU.possible, "Meta": META.possible, "CUDA": ANY_CUDA.possible},
    "dtype": {dtype.__name__: 1 << i for i, dtype in enumerate(DTYPES)},
}

_type_variables: list[str] = [""]


def variable_number(name: str) -> int:
    if name not in _type_variables:
        _type_variables.append(name)
    return _type_variables.index(name)


def gradient_asked(requires_grad: object) -> Property:
    if not isinstance(requires_grad, bool):
        return Property()
    return WITH_GRADIENT if requires_grad else WITHOUT_GRADIENT


def sole_index(value: Property) -> int | None:
    """Which value a property has, if it can have only one."""
    return value.possible.bit_length() - 1 if value.possible.bit_count() == 1 else None


def property_text(role: str, value: Property) -> str:
    if value.variable:
        return _type_variables[value.variable]
    index = sole_index(value)
    if role == "dtype":
        return _group(value.possible, OUR_DTYPES) if index is None else _DTYPE_NAMES[index]
    if role == "device" and index is not None and DEVICES[index].index is not None:
        return f"CUDA[Literal[{DEVICES[index].index}]]"
    names = [name for name, bits in CLASS_BITS[role].items() if bits & value.possible]
    return "Any" if len(names) == len(CLASS_BITS[role]) else " | ".join(names)


def dim_text(dim: StaticDim) -> str:
    size = "_" if dim.size is None else str(dim.size)
    if size == "_":
        return "..." if dim.run else f"{dim.name}=_" if dim.name else size
    marks = "*" * dim.run + "#" * dim.may_be_1
    return f"{dim.name}={marks}{size}" if dim.name else marks + size


def shape_text(shape: Dims) -> str:
    return " ".join(map(dim_text, shape))


def tensor_text(tensor: StaticTensor, library: str = "", shape: str | None = None) -> str:
    group = _group(tensor.dtype.possible, ANY_VALUE if library else OUR_DTYPES)
    arguments = [
        property_text(role, getattr(tensor, role)) for role in ("gradient", "layout", "device")
    ]
    if not tensor.dtype.possible & GROUP_BITS["Inexact"] and tensor.gradient == WITHOUT_GRADIENT:
        arguments[0] = "Any"  # it goes without saying
    if tensor.dtype.variable or (group == "Shaped" and sole_index(tensor.dtype) is not None):
        arguments.append(property_text("dtype", tensor.dtype))
    if shape is None and arguments == ["Any", "Dense", "Any"]:
        arguments = []  # most operations give it, and it is not worth the room
    while arguments and arguments[-1] == "Any":
        arguments.pop()
    array = f"Tensor[{', '.join(arguments)}]" if arguments else "Tensor"
    shape = shape_text(tensor.shape) if shape is None else shape
    if library:
        path = library.split(".")
        stated = "".join(f", {argument}" for argument in arguments if argument != "Any")
        return f'{group}[{".".join(path[:1] + path[1:][-1:])}, "{shape}"{stated}]'
    return array if (group, shape) == ("Shaped", "...") else f'{group}[{array}, "{shape}"]'


def value_text(value: Value) -> str | None:
    """None for a value that holds no array and no size."""
    if isinstance(value, StaticTensor):
        return tensor_text(value)
    if isinstance(value, Array):
        return tensor_text(value.type, value.library)
    if is_size(value):
        return None if str(value) == "_" else f"int = {value}"
    if isinstance(value, Many):
        return (
            dim_text(value.run)
            if value.run
            else (text := value_text(value.element)) and f"{text}, ..."
        )
    if isinstance(value, Items) and any(words := [value_text(item) for item in value.items]):
        listed = ", ".join((word or "_").removeprefix("int = ") for word in words)
        return f"[{listed}]" if value.mutable else f"({listed})"
    return None


def _group(possible: int, among: int) -> str:
    """The narrowest group that has all the possible dtypes."""
    fitting = (group for group, bits in GROUP_BITS.items() if not possible & among & ~bits)
    return min(fitting, key=lambda group: GROUP_BITS[group].bit_count())
