"""PyTorch's type promotion, for operands whose dtypes and ranks are only partly known."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator

from typedtensor import _promotion
from typedtensor._properties import DTYPES
from typedtensor._static import Bits, Unknown
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import Array, Value, number_kind, options_of
from typedtensor.checker.values.properties import ANY_VALUE, COMPLEX, DTYPE, FLOAT, INTEGER

BOOL = DTYPE["bool"]
INTEGRAL = BOOL | INTEGER
HALVES = DTYPE["float16"] | DTYPE["bfloat16"]
PLAIN = (DTYPE["complex128"] << 1) - 1  # the dtypes that promote

# An operand counts before those of a later rank, unless they are of a higher kind.
_WITH_DIMS, _ZERO_DIM, _NUMBER = range(3)
_Operand = tuple[tuple[int, ...], Bits]  # the ranks and the dtypes that it may have


def common(values: Iterable[Value], default: Bits) -> Bits:
    """The dtype that an elementwise operation computes in. Python's floats have `default`."""
    return _common(tuple(dict.fromkeys(_operand(value, default) for value in values)))


def joined(values: Iterable[Value]) -> Bits:
    """The dtype of `cat` and its kin, for which a 0-d tensor counts as much as any."""
    dtypes = (value.type.dtype if isinstance(value, Array) else ANY_VALUE for value in values)
    return _common(tuple(((_WITH_DIMS,), dtype) for dtype in dict.fromkeys(dtypes)))


def floating(dtype: Bits, default: Bits) -> Bits:
    """Bools and integers become the default float."""
    return properties.possible(dtype) & ~INTEGRAL | default if dtype & INTEGRAL else dtype


def writable(destination: Bits) -> Bits:
    """The dtypes that an in-place operation may cast to this one."""
    if destination & COMPLEX:
        return ANY_VALUE
    return (
        ANY_VALUE & ~COMPLEX if destination & FLOAT else INTEGRAL if destination & INTEGER else BOOL
    )


def complex_of(real: Bits) -> Bits:
    pairs = (("float32", "complex64"), ("float64", "complex128"))
    return next((DTYPE[whole] for part, whole in pairs if real == DTYPE[part]), COMPLEX)


def may_be_zero_dim(array: Array) -> bool:
    return all(dim.variadic for dim in array.type.shape)


def _operand(value: Value, default: Bits) -> _Operand:
    if isinstance(value, Array):
        ranks = (_WITH_DIMS,) * bool(value.type.shape) + (_ZERO_DIM,) * may_be_zero_dim(value)
        return ranks, value.type.dtype
    dtypes = 0
    for option in options_of(value):
        kind = number_kind(option)
        if kind is None:
            return (_WITH_DIMS, _ZERO_DIM), ANY_VALUE
        own = {bool: BOOL, int: DTYPE["int64"], float: default, complex: complex_of(default)}
        # A parameter that is declared a float may be an int.
        is_declared = isinstance(option, Unknown) and option.size is not None
        dtypes |= own[kind] | (DTYPE["int64"] if is_declared and kind is float else 0)
    return (_NUMBER,), dtypes


@functools.lru_cache(maxsize=4096)
def _common(operands: tuple[_Operand, ...]) -> Bits:
    if not operands or not all(dtypes & PLAIN for _, dtypes in operands):
        return ANY_VALUE
    states = {(0, 0, 0)}  # for each rank, the dtype of its operands so far
    for ranks, dtypes in operands:
        states = {
            (*state[:rank], _promoted(state[rank], dtype), *state[rank + 1 :])
            for state in states
            for rank in ranks
            for dtype in _each(dtypes)
        }
    result = 0
    for with_dims, zero_dim, number in states:
        for weak in _each(_weakly(zero_dim, number)) if zero_dim or number else (0,):
            result |= _weakly(with_dims, weak)
    # Tensors of one type variable, which no number has changed, still have it.
    own = {dtypes for ranks, dtypes in operands if ranks != (_NUMBER,)}
    return kept if len(own) == 1 and (kept := own.pop()) & PLAIN == result else result


def _each(dtypes: Bits) -> Iterator[Bits]:
    return (1 << index for index in range(PLAIN.bit_length()) if dtypes >> index & 1)


@functools.cache
def _promoted(a: Bits, b: Bits) -> Bits:
    if not a:
        return b
    return DTYPE[_promotion.promote_types(*(DTYPES[x.bit_length() - 1] for x in (a, b))).__name__]


@functools.cache
def _weakly(strong: Bits, weak: Bits) -> Bits:
    if not strong or not weak:
        return strong or weak
    if strong == DTYPE["float16"] and weak & COMPLEX:
        return COMPLEX  # complex32, which has no bit
    dtypes = (DTYPES[x.bit_length() - 1] for x in (strong, weak))
    return DTYPE[_promotion.promote_weakly(*dtypes).__name__]
