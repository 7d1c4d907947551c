"""Covariances and quantiles."""

import typedtensor as tt
from typedtensor import Tensor
from typedtensor._native import require_within

from ..precision import in_double, widened


def reciprocal_power_of_two(sizes: Tensor) -> Tensor:
    """A factor that brings each size to between 0.5 and 1. Scaling by it rounds nothing."""
    bound = 1000 if sizes.dtype == tt.float64 else 120
    return (-1 - sizes.detach().log2().floor().clamp(-bound, bound)).exp2()


def weights_and_freedom(
    x: Tensor, correction: int, fweights: Tensor | None, aweights: Tensor | None
) -> tuple[Tensor, Tensor, Tensor]:
    """The weight of each column, their total, and the degrees of freedom."""
    real = x.real.dtype
    weights = tt.ones(x.shape[1], dtype=real, device=x.device)
    if fweights is None and aweights is None:
        count = x.shape[1]
        return weights, weights.new_full((), count), weights.new_full((), count - correction)
    for given, name in (fweights, "fweights"), (aweights, "aweights"):
        if given is not None:
            require_within(given, 0, None, name)
            weights = weights * given.to(real)
    total = weights.sum()
    if not x.is_meta and total == 0:
        raise ValueError("the weights sum to zero")
    if aweights is None:
        return weights, total, total - correction
    return weights, total, total - (weights * aweights.to(real)).sum() / total * correction


def cov(input: Tensor, correction: int, fweights: Tensor | None, aweights: Tensor | None) -> Tensor:
    x = widened(input if input.ndim == 2 else input.reshape(1, input.numel()))
    if aweights is not None:  # The degrees of freedom are a difference that may nearly cancel.
        x = in_double(x)
    weights, total, freedom = weights_and_freedom(x, correction, fweights, aweights)
    # With halved values, and weights that sum to less than 1, only a result can overflow.
    scale = reciprocal_power_of_two(total)
    weights, total = (weights * scale).to(x.dtype), (total * scale).to(x.dtype)
    centered = tt.add((x @ (weights * -0.5) / total).unsqueeze(1), x, alpha=0.5)
    # A second pass takes out the rounding error of the mean.
    centered = centered - (centered @ weights / total).unsqueeze(1)
    products = centered @ (centered * weights).conj_physical().T
    return (products / (freedom.clamp(0) * scale / 4).to(x.dtype)).squeeze().to(input.dtype)


def corrcoef(input: Tensor) -> Tensor:
    x = widened(input)
    if x.ndim > 0 and x.numel() > 0:  # Rows near 1 keep the variances in range.
        x = x * reciprocal_power_of_two(x.detach().abs().amax(-1, keepdim=True)).to(x.dtype)
    covariances = cov(x, 1, None, None)
    if covariances.ndim == 0:
        return (covariances / covariances).to(input.dtype)
    deviations = covariances.diagonal().sqrt()
    result = covariances / deviations.unsqueeze(1) / deviations
    # Rounding may carry a value just past 1.
    if input.is_complex():
        return tt.complex(result.real.clamp(-1, 1), result.imag.clamp(-1, 1))
    return result.clamp(-1, 1).to(input.dtype)


def quantile_ranks(rows: Tensor, q: Tensor, skip_nan: bool) -> Tensor:
    """The place of each quantile in each sorted row, as a fractional index."""
    length = rows.shape[-1]
    shares = q.double() if length > 2**24 else widened(q)  # Past that, float32 skips integers.
    numbers = (rows == rows).sum(-1, keepdim=True)
    if skip_nan:
        return shares * (numbers - 1).clamp(0).to(shares.dtype)
    return tt.where(numbers == length, shares * (length - 1), length - 1)


def quantiles(
    input: Tensor, q: Tensor, dim: int | None, interpolation: str, *, skip_nan: bool
) -> Tensor:
    """With a first dim for `q`, and without `dim`."""
    require_within(q, 0, 1, "q")
    rows = input.reshape(-1) if dim is None or input.ndim == 0 else input.movedim(dim, -1)
    order, ranks = rows.argsort(), quantile_ranks(rows, q.reshape(-1), skip_nan)

    def value_at(rank: Tensor) -> Tensor:
        return rows.gather(-1, order.gather(-1, rank.long()))

    if interpolation in ("linear", "midpoint"):
        below = ranks.floor()
        low, high = widened(value_at(below)), widened(value_at(ranks.ceil()))
        part = ranks - below if interpolation == "linear" else tt.full_like(ranks, 0.5)
        values = low.lerp(high, part.to(low.dtype)).to(input.dtype)
    elif interpolation == "nearest":
        values = value_at(ranks.round())
    else:
        values = value_at(ranks.floor() if interpolation == "lower" else ranks.ceil())
    return values.movedim(-1, 0).contiguous()


def quantile(
    input: Tensor,
    q: Tensor,
    dim: int | None,
    interpolation: str,
    result_shape: tuple[int, ...],
) -> Tensor:
    return quantiles(input, q, dim, interpolation, skip_nan=False).reshape(result_shape)


def nanquantile(
    input: Tensor,
    q: Tensor,
    dim: int | None,
    interpolation: str,
    result_shape: tuple[int, ...],
) -> Tensor:
    return quantiles(input, q, dim, interpolation, skip_nan=True).reshape(result_shape)
