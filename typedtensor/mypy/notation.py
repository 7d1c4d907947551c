"""The bits of a tensor's properties, and types printed as people write them."""

from __future__ import annotations

from collections.abc import Iterable

from typedtensor._hints.groups import GROUPS
from typedtensor._properties import ANY_VALUE, DEVICES, DTYPES

# The values that a property may have, and the number of its type variable or 0.
Bits = tuple[int, int]
Properties = tuple[Bits, ...]  # one for each role

# Ours come first, as the rules number them; the rest belong to other libraries' arrays.
_DTYPE_NAMES = tuple(
    dict.fromkeys(
        [dtype.__name__ for dtype in DTYPES]
        + [name for names in GROUPS.values() for name in names or ()]
    )
)
_OUR_DTYPES = (1 << len(DTYPES)) - 1


def _dtype_bits(names: Iterable[str]) -> int:
    return sum(1 << _DTYPE_NAMES.index(name) for name in names)


GROUP_BITS = {group: _dtype_bits(names) if names else ANY_VALUE for group, names in GROUPS.items()}
# By role, in the order of `Role` in native/analysis/array.h, and by the class that stands for it.
CLASS_BITS: dict[str, dict[str, int]] = {
    "gradient": {"WithoutGradient": 1, "WithGradient": 2},
    "layout": {"Dense": 1, "Sparse": 2},
    "device": {"CPU": 1, "Meta": 2, "CUDA": ANY_VALUE & ~3},
    "dtype": {dtype.__name__: 1 << i for i, dtype in enumerate(DTYPES)},
}

_type_variables: list[str] = [""]


def variable_number(name: str) -> int:
    if name not in _type_variables:
        _type_variables.append(name)
    return _type_variables.index(name)


def meaning_of(cls: str) -> tuple[int, Bits] | None:
    """The position of the role that a class such as `float32` has, and its value."""
    for position, classes in enumerate(CLASS_BITS.values()):
        if cls in classes:
            return position, (classes[cls], 0)
    return None


def property_text(role: str, bits: Bits) -> str:
    possible, variable = bits
    if variable:
        return _type_variables[variable]
    index = possible.bit_length() - 1 if possible.bit_count() == 1 else None
    if role == "dtype":
        return _group(possible, _OUR_DTYPES) if index is None else _DTYPE_NAMES[index]
    if role == "device" and index is not None and DEVICES[index].index is not None:
        return f"CUDA[Literal[{DEVICES[index].index}]]"
    names = [name for name, value in CLASS_BITS[role].items() if value & possible]
    return "Any" if len(names) == len(CLASS_BITS[role]) else " | ".join(names)


def array_text(properties: Properties, library: str, shape: str, is_hint: bool) -> str:
    *arguments, dtype = map(property_text, CLASS_BITS, properties)
    dtypes, dtype_variable = properties[-1]
    group = _group(dtypes, ANY_VALUE if library else _OUR_DTYPES)
    if not dtypes & GROUP_BITS["Inexact"] and arguments[0] == "WithoutGradient":
        arguments[0] = "Any"  # it goes without saying
    if dtype_variable or (group == "Shaped" and dtypes.bit_count() == 1):
        arguments.append(dtype)
    if not is_hint and arguments == ["Any", "Dense", "Any"]:
        arguments = []  # most operations give it, and it is not worth the room
    while arguments and arguments[-1] == "Any":
        arguments.pop()
    if library:
        path = library.split(".")
        stated = "".join(f", {argument}" for argument in arguments if argument != "Any")
        return f'{group}[{".".join(path[:1] + path[1:][-1:])}, "{shape}"{stated}]'
    array = f"Tensor[{', '.join(arguments)}]" if arguments else "Tensor"
    return array if (group, shape) == ("Shaped", "...") else f'{group}[{array}, "{shape}"]'


def _group(possible: int, among: int) -> str:
    """The narrowest group that has all the possible dtypes."""
    fitting = (group for group, bits in GROUP_BITS.items() if not possible & among & ~bits)
    return min(fitting, key=lambda group: GROUP_BITS[group].bit_count())
