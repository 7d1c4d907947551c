"""Reading and writing at the positions in an index tensor."""

from typing import Literal

import typedtensor as tt
from typedtensor import Tensor


def index_reduce(
    input: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    reduce: Literal["prod", "mean", "amax", "amin"],
    include_self: bool,
) -> Tensor:
    target, slices = tt.atleast_1d(input), tt.atleast_1d(source)
    places = index.reshape(index.numel(), *[1] * (slices.ndim - 1 - dim)).expand(slices.shape)
    reduced = target.scatter_reduce(dim, places, slices, reduce, include_self=include_self)
    return reduced.view(input.shape)
