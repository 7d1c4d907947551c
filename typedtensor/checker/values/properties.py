"""The bits that stand for the values of a gradient, layout, device or dtype."""

from __future__ import annotations

from collections.abc import Iterable

from typedtensor._hints.groups import GROUPS
from typedtensor._properties import ANY_CUDA as ANY_CUDA
from typedtensor._properties import ANY_VALUE as ANY_VALUE
from typedtensor._properties import (
    DTYPES,
    GRADIENTS,
    LAYOUTS,
    MAX_CUDA_DEVICES,
    Dense,
    Sparse,
    WithGradient,
    WithoutGradient,
    device_number,
)
from typedtensor._static import ArrayType, Bits, Choice, Unknown
from typedtensor._static import possible as possible
from typedtensor._static import variable_of as variable_of
from typedtensor._static import with_variable as with_variable

ROLES = ArrayType._fields[:4]

# Ours come first, as the rules number them. The rest belong to other libraries' arrays.
DTYPE_NAMES = tuple(
    dict.fromkeys(
        [dtype.__name__ for dtype in DTYPES]
        + [name for names in GROUPS.values() for name in names or ()]
    )
)
DTYPE = {name: 1 << i for i, name in enumerate(DTYPE_NAMES)}
OUR_DTYPES = (1 << len(DTYPES)) - 1


def dtypes(names: Iterable[str]) -> Bits:
    return sum(DTYPE[name] for name in names)


GROUP = {group: dtypes(names) if names else ANY_VALUE for group, names in GROUPS.items()}
FLOAT, COMPLEX, INEXACT, INTEGER = (GROUP[g] for g in ("Float", "Complex", "Inexact", "Integer"))
WITHOUT_GRADIENT, WITH_GRADIENT = (1 << GRADIENTS.index(g) for g in (WithoutGradient, WithGradient))
DENSE, SPARSE = (1 << LAYOUTS.index(layout) for layout in (Dense, Sparse))
CPU, META = (1 << device_number(name) for name in ("cpu", "meta"))
_FIRST_CUDA = 1 << device_number("cuda:0")

# By role, and then by the name of the class that stands for the value.
NAMED: dict[str, dict[str, Bits]] = {
    "gradient": {"WithoutGradient": WITHOUT_GRADIENT, "WithGradient": WITH_GRADIENT},
    "layout": {"Dense": DENSE, "Sparse": SPARSE},
    "device": {"CPU": CPU, "Meta": META, "CUDA": ANY_CUDA},
    "dtype": DTYPE,
}


def sole_index(bits: Bits) -> int | None:
    """Which value a property has, if it can have only one."""
    bits &= ANY_VALUE
    return bits.bit_length() - 1 if bits.bit_count() == 1 else None


def may_be(bits: Bits, values: Bits) -> bool:
    return bool(bits & values & ANY_VALUE)


def must_be(bits: Bits, values: Bits) -> bool:
    return not bits & ANY_VALUE & ~values


def either(a: Bits, b: Bits) -> Bits:
    return a if a == b else (a | b) if a >> 32 == b >> 32 else possible(a | b)


def both(a: Bits, b: Bits) -> Bits:
    """What `a` and `b` say together; `b` wins if they contradict each other."""
    return (possible(a & b) or possible(b)) | (a >> 32 or b >> 32) << 32


def cuda(index: object) -> Bits:
    known = type(index) is int and 0 <= index < MAX_CUDA_DEVICES
    return _FIRST_CUDA << index if known and isinstance(index, int) else ANY_CUDA


def asked(role: str, value: object) -> Bits:
    """What a `requires_grad=`, `layout=`, `device=` or `dtype=` argument asks for."""
    if isinstance(value, Choice):
        return value.bits if value.role == role else ANY_VALUE
    if role == "gradient" and isinstance(value, bool):
        return WITH_GRADIENT if value else WITHOUT_GRADIENT
    if role == "device" and isinstance(value, str):
        kind, colon, index = value.strip().lower().partition(":")
        if kind == "cuda":
            return cuda(int(index) if colon and index.isdecimal() and len(index) < 3 else None)
        return {"cpu": CPU, "meta": META}.get(kind, ANY_VALUE)
    if role == "device" and isinstance(value, Unknown) and value.kind is int:
        return ANY_CUDA
    return cuda(value) if role == "device" and type(value) is int else ANY_VALUE
