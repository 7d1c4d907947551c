"""Reductions."""

import typedtensor as tt
from typedtensor import Tensor


def sum_to_size(input: Tensor, size: tuple[int, ...], result_dtype: tt.dtype) -> Tensor:
    kept = (1,) * (input.ndim - len(size)) + size
    dims = [dim for dim, wanted in enumerate(kept) if wanted != input.shape[dim]]
    return (input.sum(dims) if dims else input.to(result_dtype)).reshape(size)
