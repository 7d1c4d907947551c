"""Reading and writing at the positions in an index tensor."""

from typing import Literal

from typedtensor import Tensor


def index_reduce(
    input: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    reduce: Literal["prod", "mean", "amax", "amin"],
    include_self: bool,
) -> Tensor:
    target, slices = (x if x.ndim else x.view(1) for x in (input, source))
    places = index.reshape(index.numel(), *[1] * (slices.ndim - 1 - dim)).expand(slices.shape)
    reduced = target.scatter_reduce(dim, places, slices, reduce, include_self=include_self)
    return reduced.view(input.shape)
