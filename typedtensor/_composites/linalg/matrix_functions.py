"""Norms, powers and products of matrices."""

import math
from collections.abc import Callable, Sequence

import typedtensor as tt
from typedtensor import Tensor, linalg

from ..precision import in_double
from ._shared import identity_like, with_dims_last

# Finding the best order of a chain takes cubic time, so a longer one is first halved.
LONGEST_PLANNED_CHAIN = 32


def linalg_matrix_norm(
    input: Tensor, ord: str, dim: tuple[int, ...], result_shape: tuple[int, ...]
) -> Tensor:
    if ord == "fro":
        return input.norm(2, dim).reshape(result_shape)
    return linalg.svdvals(with_dims_last(input, dim)).sum(-1).reshape(result_shape)


def matrix_norm_of_order(
    input: Tensor, ord: float, dim: tuple[int, ...], result_shape: tuple[int, ...]
) -> Tensor:
    matrices = with_dims_last(input, dim)
    if abs(ord) == 2:
        sizes = linalg.svdvals(matrices)
    else:
        sizes = matrices.norm(1, -1 if math.isinf(ord) else -2)
    if sizes.shape[-1] == 0:  # The largest of no magnitudes is zero.
        return sizes.sum(-1).reshape(result_shape)
    return (sizes.amax(-1) if ord > 0 else sizes.amin(-1)).reshape(result_shape)


def norm_times_that_of_inverse(input: Tensor, norm: Callable[[Tensor], Tensor]) -> Tensor:
    if input.numel() == 0:
        return input.norm(2, (-2, -1))
    inverse, info = linalg.inv_ex(input)
    singular = info != 0
    inverse = tt.where(singular[..., None, None], 0, inverse)
    return tt.where(singular, math.inf, norm(input) * norm(inverse))


def linalg_cond(input: Tensor, p: float | None) -> Tensor:
    order = 2 if p is None else p
    if abs(order) != 2 or input.numel() == 0:
        return norm_times_that_of_inverse(input, lambda each: linalg.matrix_norm(each, order))
    values = linalg.svdvals(input)
    largest, smallest = values[..., 0], values[..., -1]
    return largest / smallest if order > 0 else smallest / largest


def cond_by_name(input: Tensor, p: str) -> Tensor:
    return norm_times_that_of_inverse(input, lambda each: linalg.matrix_norm(each, p))


def linalg_matrix_power(input: Tensor, n: int) -> Tensor:
    if n == 0:  # Written over a copy, so that the result has a gradient, which is zero.
        return input.clone().copy_(identity_like(input, input.shape[-1]))
    if n == 1:
        return input.clone()
    square, n = (linalg.inv(input), -n) if n < 0 else (input, n)
    while n % 2 == 0:
        square, n = square @ square, n // 2
    product = square
    while n := n // 2:
        square = square @ square
        if n % 2:
            product = product @ square
    return product


def taylor_series(a: Tensor, blocks: int) -> Tensor:
    """The sum of `a^i / i!` for i below `4 * blocks`, by Paterson and Stockmeyer's method."""
    powers = [identity_like(a, a.shape[-1]), a]
    for _ in range(3):
        powers.append(powers[-1] @ a)
    last = 4 * blocks - 1
    total = powers[3] * (1 / math.factorial(last))
    for i in reversed(range(last)):
        if i % 4 == 3:
            total = total @ powers[4]
        total = total.add(powers[i % 4], alpha=1 / math.factorial(i))
    return total


def matrix_exp(input: Tensor) -> Tensor:
    """Scaling and squaring: halves a matrix to a norm of at most 1, and squares its series."""
    if input.numel() == 0 or input.is_meta:
        return input.clone()
    if input.shape[-1] == 1:
        return input.exp()
    # Each squaring doubles the error, which double precision hides from the narrower dtypes.
    wide = in_double(input)
    size = wide.detach().norm(1, -2, keepdim=True).amax(-1, keepdim=True)
    halvings = tt.where(size.isfinite(), size.clamp_min(1).log2().ceil(), 0)
    blocks = 5 if wide.dtype == input.dtype else 3
    result = taylor_series(wide * (-halvings).exp2().to(wide.dtype), blocks)
    least, most = int(halvings.amin()), int(halvings.amax())
    for _ in range(least):
        result = result @ result
    for done in range(least, most):
        due = halvings > done
        factor = tt.where(due, result, 0)
        result = tt.where(due, factor @ factor, result)
    return result.to(input.dtype)


def cheapest_splits(sides: Sequence[int]) -> dict[tuple[int, int], int]:
    """For each run `(first, last)` of factors, the one that ends its left part.

    Factor `i` is `sides[i]` by `sides[i + 1]`.
    """
    count = len(sides) - 1
    costs = {(i, i): 0 for i in range(count)}
    splits = {}
    for first in reversed(range(count)):
        for last in range(first + 1, count):
            area = sides[first] * sides[last + 1]
            costs[first, last], splits[first, last] = min(
                (costs[first, i] + costs[i + 1, last] + area * sides[i + 1], i)
                for i in range(first, last)
            )
    return splits


def linalg_multi_dot(tensors: tuple[Tensor, ...]) -> Tensor:
    if len(tensors) > LONGEST_PLANNED_CHAIN:
        half = len(tensors) // 2
        return linalg_multi_dot(tensors[:half]) @ linalg_multi_dot(tensors[half:])
    # A vector is a row at the start, and a column at the end.
    sides = [1, *tensors[0].shape][-2:]
    sides += [1 if factor.ndim == 1 else factor.shape[1] for factor in tensors[1:]]
    return planned_product(tensors, cheapest_splits(sides), 0, len(tensors) - 1)


def planned_product(
    factors: Sequence[Tensor], splits: dict[tuple[int, int], int], first: int, last: int
) -> Tensor:
    if first == last:
        return factors[first]
    split = splits[first, last]
    left = planned_product(factors, splits, first, split)
    return left @ planned_product(factors, splits, split + 1, last)


def linalg_vander(x: Tensor, result_shape: tuple[int, ...]) -> Tensor:
    exponents = tt.arange(result_shape[-1], device=x.device)
    return tt.where(exponents == 0, 1, x.reshape(*result_shape[:-1], 1)).cumprod(-1)
