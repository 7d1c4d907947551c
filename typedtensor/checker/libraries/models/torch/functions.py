"""The functions at PyTorch's top level that we lack."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.checker.libraries.models.torch.primitives import some_size
from typedtensor.nn import functional as F


class _SVD(NamedTuple):
    U: Tensor
    S: Tensor
    V: Tensor


def scalar_tensor(s: complex, *, dtype: Any = None, **options: Any) -> Tensor:
    return tt.zeros((), dtype=dtype, **options)


def rsub(input: Tensor, other: Tensor | float, *, alpha: float = 1) -> Tensor:
    return other - input


def fill(input: Tensor, value: Any) -> Tensor:
    return input.clone()


def dropout(input: Tensor, p: float, train: bool) -> Tensor:
    return F.dropout(input, p, train)


def embedding(weight: Tensor, indices: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    return F.embedding(indices, weight)


def constant_pad_nd(input: Tensor, pad: Sequence[int], value: float = 0) -> Tensor:
    return F.pad(input, pad)


def range(start: float, end: float, step: float = 1, **options: Any) -> Tensor:
    return tt.zeros(some_size(), **options)


def svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> _SVD:
    u, s, vh = tt.linalg.svd(input, full_matrices=not (some and compute_uv))
    return _SVD(u, s, vh.mT) if compute_uv else _SVD(u.detach(), s, vh.mT.detach())


def qr(input: Tensor, some: bool = True) -> tuple[Tensor, Tensor]:
    return tt.linalg.qr(input, "reduced" if some else "complete")


def chain_matmul(*matrices: Tensor) -> Tensor:
    return matrices[0] if len(matrices) == 1 else tt.linalg.multi_dot(matrices)


def diagonal(A: Tensor, *, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """That of `linalg`."""
    return A.diagonal(offset, dim1, dim2)
