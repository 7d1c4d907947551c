"""Tables that are made from vectors."""

import typedtensor as tt
from typedtensor import Tensor


def cartesian_prod(tensors: tuple[Tensor, ...], result_shape: tuple[int, ...]) -> Tensor:
    if len(tensors) == 1:
        return tensors[0]
    return tt.stack(tt.meshgrid(*tensors, indexing="ij"), -1).view(result_shape)


def vander(
    x: Tensor, increasing: bool, result_dtype: tt.dtype, result_shape: tuple[int, ...]
) -> Tensor:
    column, count = x.to(result_dtype).unsqueeze(1), result_shape[1]
    if x.numel() == 0 or count == 0:
        return column.expand(result_shape).clone()
    if count == 1:  # Written over a copy, so that the result has a gradient, which is zero.
        return column.clone().fill_(1)
    # Each round doubles the columns, by the power that follows the last one.
    powers = tt.ones_like(column)
    while (have := powers.shape[1]) < count:
        powers = tt.cat([powers, powers[:, : count - have] * (powers[:, -1:] * column)], 1)
    return powers if increasing else powers.flip(1)
