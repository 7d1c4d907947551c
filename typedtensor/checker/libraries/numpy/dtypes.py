"""NumPy's dtypes and their promotion. Each function works on a set of possible dtypes."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from typedtensor._static import Bits, Choice
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import Class, Value, options_of
from typedtensor.checker.values.properties import ANY_VALUE


class DType(NamedTuple):
    kind: str  # as NumPy's `dtype.kind`
    size: int  # in bytes

    @property
    def name(self) -> str:
        return "bool" if self.kind == "b" else f"{_KINDS[self.kind]}{8 * self.size}"


_KINDS = {"b": "bool", "u": "uint", "i": "int", "f": "float", "c": "complex"}
ORDER = "".join(_KINDS)  # an in-place operation casts only to a kind that is no earlier
_SIZES = {"b": (1,), "u": (1, 2, 4, 8), "i": (1, 2, 4, 8), "f": (2, 4, 8), "c": (8, 16)}
_BITS = {
    dtype: properties.DTYPE[dtype.name]
    for dtype in (DType(kind, size) for kind, sizes in _SIZES.items() for size in sizes)
}
NUMERIC = sum(_BITS.values())
BOOL, INT64, FLOAT64 = (properties.DTYPE[name] for name in ("bool", "int64", "float64"))
OF_NUMBERS = {bool: "bool", int: "int64", float: "float64", complex: "complex128"}

# The name of each scalar type, and the dtype that it stands for.
NAMES = {
    **{dtype.name: dtype.name for dtype in _BITS},
    **dict.fromkeys(("int_", "intp"), "int64"),
    **{"bool_": "bool", "byte": "int8", "ubyte": "uint8", "short": "int16", "intc": "int32"},
    **{"uint": "uint64", "half": "float16", "single": "float32", "double": "float64"},
    **{"csingle": "complex64", "cdouble": "complex128"},
}
_SPELLINGS = {
    **NAMES,
    **{f"{dtype.kind}{dtype.size}": dtype.name for dtype in _BITS},
    **{kind.__name__: name for kind, name in OF_NUMBERS.items()},
    **{"?": "bool", "B": "uint8", "i": "int32", "f": "float32", "d": "float64"},
}


def asked(value: Value, default: Bits = ANY_VALUE) -> Bits:
    """What a `dtype=` argument asks for. None asks for `default`."""
    bits = 0
    for option in options_of(value):
        if isinstance(option, Class) and option.name.startswith(("builtins.", "numpy.")):
            option = option.short_name
        if isinstance(option, str) and (name := _SPELLINGS.get(option.lstrip("<=|"))):
            bits |= properties.DTYPE[name]
        elif isinstance(option, Choice) and option.role == "dtype":
            bits |= option.bits
        else:
            bits |= default if option is None else ANY_VALUE
    return properties.possible(bits)


def is_numeric(bits: Bits) -> bool:
    """Otherwise the elements may be strings, records or any objects."""
    return properties.must_be(bits, properties.GROUP["Num"] | BOOL) and bool(bits & NUMERIC)


def members(bits: Bits) -> Iterator[DType]:
    return (dtype for dtype, bit in _BITS.items() if bit & bits)


def must_be(bits: Bits, kinds: str) -> bool:
    return is_numeric(bits) and all(dtype.kind in kinds for dtype in members(bits))


def mapped(function: Callable[[DType], DType], bits: Bits) -> Bits:
    if not is_numeric(bits):
        return ANY_VALUE
    return sum({_BITS[function(dtype)] for dtype in members(bits)})


def promoted(*dtypes: Bits) -> Bits:
    # Floats go first, since int8 and uint8 each fit in float16 though their own promotion does not.
    return functools.reduce(_promoted, sorted(dtypes, key=lambda bits: not must_be(bits, "fc")))


def with_number(bits: Bits, kind: type) -> Bits:
    """A Python number changes a dtype only if it is of a higher kind."""
    number = next(members(properties.DTYPE[OF_NUMBERS[kind]]))

    def met(dtype: DType) -> DType:
        if ORDER.index(number.kind) <= ORDER.index(dtype.kind.replace("u", "i")):
            return dtype
        return as_complex(dtype) if dtype.kind == "f" else number

    return mapped(met, bits)


def same(dtype: DType) -> DType:
    return dtype


def as_number(dtype: DType) -> DType:
    return DType("i", 1) if dtype.kind == "b" else dtype


def as_real(dtype: DType) -> DType:
    return DType("f", dtype.size // 2) if dtype.kind == "c" else dtype


def as_complex(dtype: DType) -> DType:
    return _common(as_float64(dtype), DType("c", 8))


def as_smallest_float(dtype: DType) -> DType:
    return dtype if dtype.kind in "fc" else DType("f", min(2 * dtype.size, 8))


def as_float64(dtype: DType) -> DType:
    """Floats and complex numbers stay as they are."""
    return dtype if dtype.kind in "fc" else DType("f", 8)


def as_real_float(dtype: DType) -> DType:
    return as_real(as_float64(dtype))


def as_double(dtype: DType) -> DType:
    return _common(dtype, DType("f", 8))


def as_sum(dtype: DType) -> DType:
    return dtype if dtype.kind in "fc" else DType("u" if dtype.kind == "u" else "i", 8)


@functools.lru_cache(maxsize=1024)
def _promoted(a: Bits, b: Bits) -> Bits:
    if not is_numeric(a) or not is_numeric(b):
        return ANY_VALUE
    return sum({_BITS[_common(x, y)] for x in members(a) for y in members(b)})


def _common(a: DType, b: DType) -> DType:
    low, high = sorted((a, b), key=lambda dtype: ORDER.index(dtype.kind))
    if low.kind in ("b", high.kind):
        return DType(high.kind, max(low.size, high.size))
    if high.kind == "i":
        return DType("f", 8) if low.size == 8 else DType("i", max(2 * low.size, high.size))
    needed = as_smallest_float(low).size * (2 if high.kind == "c" else 1)
    return DType(high.kind, max(needed, high.size))
