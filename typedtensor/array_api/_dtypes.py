"""Dtypes, promotion and inspection."""

from __future__ import annotations

import functools
from typing import Any

import typedtensor as tt
from typedtensor import Tensor

__all__ = [
    "__array_namespace_info__",
    "astype",
    "can_cast",
    "finfo",
    "iinfo",
    "isdtype",
    "result_type",
]

_SIGNED = (tt.int8, tt.int16, tt.int32, tt.int64)
_FLOATS = (tt.float16, tt.bfloat16, tt.float32, tt.float64)
_COMPLEX = (tt.complex64, tt.complex128)
_KINDS: dict[object, tuple[tt.dtype, ...]] = {
    "bool": (tt.bool,),
    "signed integer": _SIGNED,
    "unsigned integer": (tt.uint8,),
    "integral": (tt.uint8, *_SIGNED),
    "real floating": _FLOATS,
    "complex floating": _COMPLEX,
    "numeric": (tt.uint8, *_SIGNED, *_FLOATS, *_COMPLEX),
}


def _dtype_of(given: Any) -> Any:
    return given.dtype if isinstance(given, Tensor) else given


def result_type(*arrays_and_dtypes: Any) -> tt.dtype:
    """Unlike PyTorch's, this counts a 0-d array as much as any other."""
    numbers = [given for given in arrays_and_dtypes if isinstance(given, int | float | complex)]
    dtypes = [_dtype_of(g) for g in arrays_and_dtypes if not isinstance(g, int | float | complex)]
    if not dtypes:
        raise ValueError("result_type(): needs at least one array or dtype")
    dtype: tt.dtype = functools.reduce(tt.promote_types, dtypes)
    for number in numbers:
        dtype = tt.result_type(tt.empty(1, dtype=dtype, device="meta"), number)
    return dtype


def promoted(*operands: Any) -> list[Any]:
    """The tensors cast to their common dtype. Numbers and None stay as they are."""
    dtype = result_type(*(operand for operand in operands if operand is not None))
    return [operand.to(dtype) if isinstance(operand, Tensor) else operand for operand in operands]


def astype(x: Tensor, dtype: tt.dtype, /, *, copy: bool = True, device: Any = None) -> Tensor:
    return x.to(device, dtype, copy=copy)


def can_cast(from_: Tensor | tt.dtype, to: tt.dtype, /) -> bool:
    source = _dtype_of(from_)
    families = ("bool", "integral", ("real floating", "complex floating"))
    related = any(isdtype(source, family) and isdtype(to, family) for family in families)
    return related and tt.promote_types(source, to) is to


def isdtype(dtype: tt.dtype, kind: Any) -> bool:
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if isinstance(kind, str) and kind not in _KINDS:
        raise ValueError(f"isdtype(): {kind!r} is not one of {', '.join(map(repr, _KINDS))}")
    return dtype in _KINDS.get(kind, (kind,))


def finfo(type: Tensor | tt.dtype, /) -> tt.finfo:
    return tt.finfo(_dtype_of(type))


def iinfo(type: Tensor | tt.dtype, /) -> tt.iinfo:
    return tt.iinfo(_dtype_of(type))


class __array_namespace_info__:
    def capabilities(self) -> dict[str, object]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 64}

    def default_device(self) -> tt.device:
        return tt.device("cpu")

    def devices(self) -> list[tt.device]:
        gpus = (tt.device("cuda", index) for index in range(tt.cuda.device_count()))
        return [tt.device("cpu"), *gpus]

    def default_dtypes(self, *, device: Any = None) -> dict[str, tt.dtype]:
        integers = {"integral": tt.int64, "indexing": tt.int64}
        real = tt.get_default_dtype()
        whole = tt.promote_types(real, tt.complex64)
        return {"real floating": real, "complex floating": whole, **integers}

    def dtypes(self, *, device: Any = None, kind: Any = None) -> dict[str, tt.dtype]:
        standard = (tt.bool, *_KINDS["integral"], tt.float32, tt.float64, *_COMPLEX)
        return {each.__name__: each for each in standard if kind is None or isdtype(each, kind)}
