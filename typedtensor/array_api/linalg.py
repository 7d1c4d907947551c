"""The standard's linear algebra extension."""

from __future__ import annotations

from typing import Any

import typedtensor as tt
from typedtensor import Tensor, linalg
from typedtensor.array_api._dtypes import promoted
from typedtensor.array_api._manipulation import matmul, matrix_transpose, tensordot, vecdot
from typedtensor.array_api._statistics import Axes, over
from typedtensor.linalg import (
    cholesky,
    det,
    eig,
    eigh,
    eigvals,
    eigvalsh,
    inv,
    matrix_power,
    qr,
    slogdet,
    svd,
    svdvals,
)

__all__ = [
    "cholesky",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "trace",
    "vecdot",
    "vector_norm",
]


def cross(x1: Tensor, x2: Tensor, /, *, axis: int = -1) -> Tensor:
    x1, x2 = promoted(x1, x2)
    rank = max(x1.ndim, x2.ndim)
    return linalg.cross(x1[(None,) * (rank - x1.ndim)], x2[(None,) * (rank - x2.ndim)], dim=axis)


def diagonal(x: Tensor, /, *, offset: int = 0) -> Tensor:
    return x.diagonal(offset, -2, -1)


def matrix_norm(x: Tensor, /, *, keepdims: bool = False, ord: Any = "fro") -> Tensor:
    return linalg.matrix_norm(x, "fro" if ord is None else ord, keepdim=keepdims)


def matrix_rank(x: Tensor, /, *, rtol: Any = None) -> Tensor:
    return linalg.matrix_rank(x, rtol=rtol)


def pinv(x: Tensor, /, *, rtol: Any = None) -> Tensor:
    return linalg.pinv(x, rtol=rtol)


def outer(x1: Tensor, x2: Tensor, /) -> Tensor:
    return tt.outer(*promoted(x1, x2))


def solve(x1: Tensor, x2: Tensor, /) -> Tensor:
    x1, x2 = promoted(x1, x2)
    # Here only one dim makes a vector, so a matrix must not pass for a batch of them.
    return linalg.solve(x1, x2[None] if 1 < x2.ndim == x1.ndim - 1 else x2)


def trace(x: Tensor, /, *, offset: int = 0, dtype: Any = None) -> Tensor:
    return diagonal(x, offset=offset).sum(-1, dtype=dtype)


def vector_norm(
    x: Tensor, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2
) -> Tensor:
    x, axis, keepdims = over(x, axis, keepdims)
    return linalg.vector_norm(x, ord, axis, keepdims)
