"""Positions in a flattened tensor."""

import math

import typedtensor as tt
from typedtensor import Tensor


def put(input: Tensor, index: Tensor, source: Tensor, accumulate: bool) -> Tensor:
    flat = input.flatten().index_put((index.flatten(),), source.flatten(), accumulate)
    return flat.view(input.shape)


def unravel_index(indices: Tensor, shape: tuple[int, ...]) -> tuple[Tensor, ...]:
    rest, found = indices.long(), []
    count = math.prod(shape)
    if rest.numel() and not rest.is_meta:
        for extreme in (int(rest.min()), int(rest.max())):
            if not -count <= extreme < count:
                raise IndexError(f"index {extreme} is out of range for shape {shape}")
    for size in reversed(shape):
        found.append(rest % max(size, 1))
        rest = rest // max(size, 1)
    return tuple(reversed(found))


def nonzero_static(input: Tensor, size: int, fill_value: int) -> Tensor:
    result = tt.full((size, input.ndim), fill_value, dtype=tt.int64, device=input.device)
    if not input.is_meta:
        found = input.nonzero()[:size]
        result[: len(found)] = found
    return result
