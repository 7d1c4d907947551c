"""Constructors whose signatures differ from ours, and those that serve as they are."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import typedtensor as tt
from typedtensor import Tensor, asarray, empty_like, from_dlpack, full_like, ones_like, zeros_like

__all__ = [
    "arange",
    "asarray",
    "empty",
    "empty_like",
    "eye",
    "from_dlpack",
    "full",
    "full_like",
    "linspace",
    "meshgrid",
    "ones",
    "ones_like",
    "tril",
    "triu",
    "zeros",
    "zeros_like",
]

Sizes = int | Sequence[int]


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: Any = None,
    device: Any = None,
) -> Tensor:
    if stop is None:
        start, stop = 0, start
    backwards = (stop - start) * step < 0
    return tt.arange(
        start, start + 0 * stop if backwards else stop, step, dtype=dtype, device=device
    )


def empty(shape: Sizes, *, dtype: Any = None, device: Any = None) -> Tensor:
    return tt.empty(shape, dtype=dtype, device=device)


def zeros(shape: Sizes, *, dtype: Any = None, device: Any = None) -> Tensor:
    return tt.zeros(shape, dtype=dtype, device=device)


def ones(shape: Sizes, *, dtype: Any = None, device: Any = None) -> Tensor:
    return tt.ones(shape, dtype=dtype, device=device)


def full(shape: Sizes, fill_value: complex, *, dtype: Any = None, device: Any = None) -> Tensor:
    return tt.full(shape, fill_value, dtype=dtype, device=device)


def eye(
    n_rows: int, n_cols: int | None = None, /, *, k: int = 0, dtype: Any = None, device: Any = None
) -> Tensor:
    matrix = tt.zeros(n_rows, n_rows if n_cols is None else n_cols, dtype=dtype, device=device)
    matrix.diagonal(max(-n_rows, min(k, matrix.size(1)))).fill_(1)
    return matrix


def linspace(
    start: complex,
    stop: complex,
    /,
    num: int,
    *,
    dtype: Any = None,
    device: Any = None,
    endpoint: bool = True,
) -> Tensor:
    return tt.linspace(start, stop, num + (not endpoint), dtype=dtype, device=device)[:num]


def meshgrid(*arrays: Tensor, indexing: Literal["xy", "ij"] = "xy") -> list[Tensor]:
    return [grid.clone() for grid in tt.meshgrid(arrays, indexing=indexing)] if arrays else []


def tril(x: Tensor, /, *, k: int = 0) -> Tensor:
    return x.tril(k)


def triu(x: Tensor, /, *, k: int = 0) -> Tensor:
    return x.triu(k)
