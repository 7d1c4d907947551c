"""Reductions, scans, searching, sorting and sets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.array_api._dtypes import promoted

__all__ = [
    "all",
    "any",
    "argmax",
    "argmin",
    "argsort",
    "count_nonzero",
    "cumulative_prod",
    "cumulative_sum",
    "diff",
    "max",
    "mean",
    "min",
    "nonzero",
    "prod",
    "searchsorted",
    "sort",
    "std",
    "sum",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
    "var",
]


Axes = int | Sequence[int] | None


def over(x: Tensor, axis: Axes, keepdims: bool) -> tuple[Tensor, Axes, bool]:
    """The first arguments of one of our reductions, to which no axes would mean all of them."""
    if isinstance(axis, Sequence) and not axis:
        return x.unsqueeze(-1), -1, False
    return x, axis, keepdims


def _reduction(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def reduce(x: Tensor, /, *, axis: Axes = None, keepdims: bool = False) -> Tensor:
        return function(*over(x, axis, keepdims))

    return reduce


def _accumulation(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def accumulate(
        x: Tensor, /, *, axis: Axes = None, dtype: Any = None, keepdims: bool = False
    ) -> Tensor:
        return function(*over(x, axis, keepdims), dtype=dtype)

    return accumulate


def _spread(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def spread(
        x: Tensor, /, *, axis: Axes = None, correction: float = 0.0, keepdims: bool = False
    ) -> Tensor:
        x, axis, keepdims = over(x, axis, keepdims)
        return function(x, axis, correction=correction, keepdim=keepdims)

    return spread


all = _reduction(lambda x, *options: x.bool().all(*options))
any = _reduction(lambda x, *options: x.bool().any(*options))
count_nonzero = _reduction(lambda x, *options: x.bool().sum(*options))
argmax = _reduction(tt.argmax)
argmin = _reduction(tt.argmin)
max = _reduction(tt.amax)
min = _reduction(tt.amin)
mean = _reduction(tt.mean)
prod = _accumulation(tt.prod)
sum = _accumulation(tt.sum)
std = _spread(tt.std)
var = _spread(tt.var)


def _scan(function: Callable[..., Tensor], initial: int) -> Callable[..., Tensor]:
    def scan(
        x: Tensor, /, *, axis: int | None = None, dtype: Any = None, include_initial: bool = False
    ) -> Tensor:
        if axis is None and x.ndim > 1:
            raise ValueError(f"a cumulative operation on shape {x.shape} needs an axis")
        scanned = function(x, axis or 0, dtype=dtype)
        if not include_initial:
            return scanned
        shape = list(scanned.shape)
        shape[axis or 0] = 1
        return tt.cat([scanned.new_full(shape, initial), scanned], axis or 0)

    return scan


cumulative_sum = _scan(tt.cumsum, 0)
cumulative_prod = _scan(tt.cumprod, 1)


def diff(
    x: Tensor, /, *, axis: int = -1, n: int = 1, prepend: Any = None, append: Any = None
) -> Tensor:
    values, before, after = promoted(x, prepend, append)
    return tt.diff(values, n, axis, before, after)


def nonzero(x: Tensor, /) -> tuple[Tensor, ...]:
    if x.ndim == 0:
        raise tt.ShapeError("nonzero(): a 0-d array has no indices")
    return x.nonzero(as_tuple=True)


def searchsorted(
    x1: Tensor,
    x2: Tensor,
    /,
    *,
    side: Literal["left", "right"] = "left",
    sorter: Tensor | None = None,
) -> Tensor:
    x1, x2 = promoted(x1, x2)
    return tt.searchsorted(x1, x2, side=side, sorter=sorter if sorter is None else sorter.long())


def sort(x: Tensor, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Tensor:
    return x.sort(axis, descending, stable=stable).values


def argsort(
    x: Tensor, /, *, axis: int = -1, descending: bool = False, stable: bool = True
) -> Tensor:
    return x.argsort(axis, descending, stable=stable)


class UniqueAll(NamedTuple):
    values: Tensor
    indices: Tensor
    inverse_indices: Tensor
    counts: Tensor


class UniqueCounts(NamedTuple):
    values: Tensor
    counts: Tensor


class UniqueInverse(NamedTuple):
    values: Tensor
    inverse_indices: Tensor


def _unique(x: Tensor, **wanted: bool) -> Any:
    """The values, and what else is wanted. Ours takes no complex numbers, so they go as pairs."""
    if not x.is_complex():
        return x.unique(**wanted)
    pairs = tt.view_as_real(x.flatten())
    values, inverse, counts = pairs.unique(return_inverse=True, return_counts=True, dim=0)
    extras = {"return_inverse": inverse.reshape(x.shape), "return_counts": counts}
    return (tt.view_as_complex(values), *(extras[name] for name in wanted))


def unique_all(x: Tensor, /) -> UniqueAll:
    values, inverse, counts = _unique(x, return_inverse=True, return_counts=True)
    firsts = inverse.flatten().argsort(stable=True)[counts.cumsum(0) - counts]
    return UniqueAll(values, firsts, inverse, counts)


def unique_counts(x: Tensor, /) -> UniqueCounts:
    return UniqueCounts(*_unique(x, return_counts=True))


def unique_inverse(x: Tensor, /) -> UniqueInverse:
    return UniqueInverse(*_unique(x, return_inverse=True))


def unique_values(x: Tensor, /) -> Tensor:
    return unique_counts(x).values if x.is_complex() else x.unique()
