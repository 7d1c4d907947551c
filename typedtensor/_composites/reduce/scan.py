"""Integrals by the trapezoid rule."""

from typedtensor import Tensor

from ..precision import widened


def neighbours(input: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    """All but the last along `dim`, and all but the first."""
    size = input.shape[dim]
    if size == 0:
        return input, input
    return input.narrow(dim, 0, size - 1), input.narrow(dim, 1, size - 1)


def heights(y: Tensor, dim: int) -> Tensor:
    left, right = neighbours(y, dim)
    return (left + right) * 0.5


def areas(y: Tensor, x: Tensor, dim: int) -> Tensor:
    from_end = dim - y.ndim
    if x.ndim == 1:
        x = x.reshape([x.numel()] + [1] * (-from_end - 1))
    left, right = neighbours(x, from_end)
    return heights(y, dim) * (right - left)


def trapezoid(y: Tensor, x: Tensor, dim: int) -> Tensor:
    return areas(y, x, dim).sum(dim)


def even_trapezoid(y: Tensor, dx: complex, dim: int) -> Tensor:
    count = y.shape[dim]
    if count < 3:
        return (heights(y, dim) * dx).sum(dim)
    wide = widened(y)
    ends = wide.select(dim, 0) + wide.select(dim, -1)
    return ((wide.narrow(dim, 1, count - 2).sum(dim) + ends * 0.5) * dx).to(y.dtype)


def cumulative_trapezoid(y: Tensor, x: Tensor, dim: int) -> Tensor:
    return areas(y, x, dim).cumsum(dim)


def even_cumulative_trapezoid(y: Tensor, dx: complex, dim: int) -> Tensor:
    return (heights(y, dim) * dx).cumsum(dim)
