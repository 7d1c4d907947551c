"""Elementwise functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.array_api._dtypes import promoted

_SAME_NAME = """abs acos acosh asin asinh atan atanh conj cos cosh exp expm1 imag isfinite isinf
isnan log log1p log2 log10 logical_not negative positive real reciprocal signbit sin sinh sqrt
square tan tanh""".split()
_ROUNDING = ["ceil", "floor", "round", "trunc"]
_BINARY = """add atan2 bitwise_and bitwise_left_shift bitwise_or bitwise_right_shift bitwise_xor
copysign divide floor_divide hypot logaddexp logical_and logical_or logical_xor maximum minimum
multiply nextafter pow remainder subtract""".split()
_COMPARISONS = {
    "equal": "eq",
    "not_equal": "ne",
    "less": "lt",
    "less_equal": "le",
    "greater": "gt",
    "greater_equal": "ge",
}


def _promoting(function: Callable[[Tensor, Tensor], Tensor]) -> Callable[[Any, Any], Tensor]:
    def binary(x1: Any, x2: Any, /) -> Tensor:
        operands = promoted(x1, x2)
        like = next(operand for operand in operands if isinstance(operand, Tensor))
        return function(*(x if isinstance(x, Tensor) else like.new_full((), x) for x in operands))

    return binary


def _rounding(function: Callable[[Tensor], Tensor]) -> Callable[[Tensor], Tensor]:
    def unary(x: Tensor, /) -> Tensor:
        return tt.complex(function(x.real), function(x.imag)) if x.is_complex() else function(x)

    return unary


def sign(x: Tensor, /) -> Tensor:
    return tt.where(x.isnan(), x, x.sgn())


def clip(x: Tensor, /, min: Any = None, max: Any = None) -> Tensor:
    for bound, limit in ((min, tt.clamp_min), (max, tt.clamp_max)):
        if bound is not None:
            x = limit(x, bound.to(x.dtype) if isinstance(bound, Tensor) else bound)
    return x


def where(condition: Tensor, x1: Any, x2: Any, /) -> Tensor:
    if isinstance(x1, Tensor) or isinstance(x2, Tensor):
        x1, x2 = promoted(x1, x2)
    return tt.where(condition, x1, x2)


_MADE: dict[str, object] = {
    "bitwise_invert": tt.bitwise_not,
    **{name: getattr(tt, name) for name in _SAME_NAME},
    **{name: _rounding(getattr(tt, name)) for name in _ROUNDING},
    **{name: _promoting(getattr(tt, name)) for name in _BINARY},
    **{name: _promoting(getattr(tt, ours)) for name, ours in _COMPARISONS.items()},
}
globals().update(_MADE)
__all__ = ["clip", "sign", "where"]
__all__ += list(_MADE)
