"""The gamma distribution and those that are made from its draws."""

from __future__ import annotations

import math
from collections.abc import Mapping

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.distributions import constraints
from typedtensor.distributions.constraints import Constraint
from typedtensor.distributions.distribution import Distribution, Real, Sizes
from typedtensor.distributions.utils import kept_inside, log_beta, open_uniform


def all_positive(*names: str) -> Mapping[str, Constraint]:
    return dict.fromkeys(names, constraints.positive)


class Exponential(Distribution):
    """The wait for an event that comes at this `rate`."""

    rate: Tensor
    arg_constraints = all_positive("rate")
    support = constraints.nonnegative
    has_rsample = True
    _batched = ("rate",)

    def __init__(self, rate: Real, validate_args: bool | None = None) -> None:
        self._take(validate_args, rate=rate)

    @property
    def mean(self) -> Tensor:
        return self.rate.reciprocal()

    @property
    def mode(self) -> Tensor:
        return tt.zeros_like(self.rate)

    @property
    def variance(self) -> Tensor:
        return self.rate.pow(-2)

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        return self.rate.new_empty(self._extended_shape(sample_shape)).exponential_() / self.rate

    def log_prob(self, value: Tensor) -> Tensor:
        return self.rate.log() - self.rate * self._valid(value)

    def cdf(self, value: Tensor) -> Tensor:
        return -(-self.rate * self._valid(value)).expm1()

    def icdf(self, value: Tensor) -> Tensor:
        return -(-value).log1p() / self.rate

    def entropy(self) -> Tensor:
        return 1 - self.rate.log()


class Gamma(Distribution):
    """Its density is proportional to `x**(concentration - 1) * exp(-rate * x)`."""

    concentration: Tensor
    rate: Tensor
    arg_constraints = all_positive("concentration", "rate")
    support = constraints.nonnegative
    has_rsample = True
    _batched = ("concentration", "rate")

    def __init__(self, concentration: Real, rate: Real, validate_args: bool | None = None) -> None:
        self._take(validate_args, concentration=concentration, rate=rate)

    @property
    def mean(self) -> Tensor:
        return self.concentration / self.rate

    @property
    def mode(self) -> Tensor:
        return ((self.concentration - 1) / self.rate).clamp(min=0)

    @property
    def variance(self) -> Tensor:
        return self.concentration / self.rate.square()

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        draws = tt.standard_gamma(self.concentration.expand(self._extended_shape(sample_shape)))
        return kept_inside(draws / self.rate, tt.finfo(draws.dtype).tiny)

    def log_prob(self, value: Tensor) -> Tensor:
        shape, rate = self.concentration, self.rate
        value = tt.as_tensor(value, dtype=rate.dtype, device=rate.device)
        return (
            shape.xlogy(rate)
            + (shape - 1).xlogy(self._valid(value))
            - rate * value
            - shape.lgamma()
        )

    def cdf(self, value: Tensor) -> Tensor:
        return tt.igamma(self.concentration, self.rate * self._valid(value))

    def entropy(self) -> Tensor:
        shape = self.concentration
        return shape - self.rate.log() + shape.lgamma() + (1 - shape) * shape.digamma()


class Chi2(Gamma):
    """The sum of the squares of `df` normal numbers."""

    arg_constraints = all_positive("df")

    def __init__(self, df: Real, validate_args: bool | None = None) -> None:
        super().__init__(0.5 * df, 0.5, validate_args)

    @property
    def df(self) -> Tensor:
        return 2 * self.concentration


class FisherSnedecor(Distribution):
    """The F distribution: the ratio of two chi-squared numbers, each over its degrees."""

    df1: Tensor
    df2: Tensor
    arg_constraints = all_positive("df1", "df2")
    support = constraints.positive
    has_rsample = True
    _batched = ("df1", "df2")

    def __init__(self, df1: Real, df2: Real, validate_args: bool | None = None) -> None:
        self._take(validate_args, df1=df1, df2=df2)

    @property
    def mean(self) -> Tensor:
        df2 = self.df2.where(self.df2 > 2, math.nan)
        return df2 / (df2 - 2)

    @property
    def mode(self) -> Tensor:
        df1 = self.df1.where(self.df1 > 2, math.nan)
        return (df1 - 2) / df1 * self.df2 / (self.df2 + 2)

    @property
    def variance(self) -> Tensor:
        df2 = self.df2.where(self.df2 > 4, math.nan)
        return 2 * self.mean.square() * (self.df1 + df2 - 2) / (self.df1 * (df2 - 4))

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        top, bottom = (
            Gamma(df / 2, df, False).rsample(sample_shape) for df in (self.df1, self.df2)
        )
        return kept_inside(top / bottom, tt.finfo(top.dtype).tiny)

    def log_prob(self, value: Tensor) -> Tensor:
        a, b = self.df1 / 2, self.df2 / 2
        ratio = self._valid(value) * a / b
        return a * ratio.log() - (a + b) * ratio.log1p() - value.log() - log_beta(a, b)


def _shares(concentration: Tensor) -> Tensor:
    """A Dirichlet draw for each row, with a gradient."""
    # Gamma(a) is Gamma(a + 1) * U**(1/a), whose logarithm cannot underflow when `a` is small.
    boosted = tt.standard_gamma(concentration + 1).log()
    shares = (boosted + open_uniform(boosted.shape, boosted).log() / concentration).softmax(-1)
    limits = tt.finfo(shares.dtype)
    return kept_inside(shares, limits.tiny, 1 - limits.eps / 2)


class Dirichlet(Distribution):
    """Shares that sum to 1 along the last dim."""

    arg_constraints: Mapping[str, Constraint] = {
        "concentration": constraints.independent(constraints.positive, 1)
    }
    support = constraints.simplex
    has_rsample = True
    _batched = ("concentration",)

    def __init__(self, concentration: Tensor, validate_args: bool | None = None) -> None:
        if concentration.ndim < 1:
            raise ShapeError("Dirichlet(): 'concentration' must have at least 1 dim")
        self.concentration = concentration
        super().__init__(concentration.shape[:-1], concentration.shape[-1:], validate_args)

    @property
    def mean(self) -> Tensor:
        return self.concentration / self.concentration.sum(-1, True)

    @property
    def mode(self) -> Tensor:
        excess = (self.concentration - 1).clamp(min=0)
        is_hollow = (self.concentration < 1).all(-1, True)
        corner = tt.zeros_like(excess).scatter(-1, excess.argmax(-1, True), 1.0)
        excess = corner.where(is_hollow, excess)
        return excess / excess.sum(-1, True)

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.mean) / (self.concentration.sum(-1, True) + 1)

    def _log_normaliser(self) -> Tensor:
        return self.concentration.lgamma().sum(-1) - self.concentration.sum(-1).lgamma()

    def _mean_logs(self) -> Tensor:
        return self.concentration.digamma() - self.concentration.sum(-1, True).digamma()

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        return _shares(self.concentration.expand(self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        return (self.concentration - 1).xlogy(self._valid(value)).sum(-1) - self._log_normaliser()

    def entropy(self) -> Tensor:
        return self._log_normaliser() - ((self.concentration - 1) * self._mean_logs()).sum(-1)


class Beta(Distribution):
    """A share, whose density goes as `x**(concentration1 - 1) * (1 - x)**(concentration0 - 1)`."""

    concentration1: Tensor
    concentration0: Tensor
    arg_constraints = all_positive("concentration1", "concentration0")
    support = constraints.unit_interval
    has_rsample = True
    _batched = ("concentration1", "concentration0")

    def __init__(
        self, concentration1: Real, concentration0: Real, validate_args: bool | None = None
    ) -> None:
        self._take(validate_args, concentration1=concentration1, concentration0=concentration0)

    @property
    def _dirichlet(self) -> Dirichlet:
        return Dirichlet(tt.stack([self.concentration1, self.concentration0], -1), False)

    @property
    def mean(self) -> Tensor:
        return self.concentration1 / (self.concentration1 + self.concentration0)

    @property
    def mode(self) -> Tensor:
        return self._dirichlet.mode[..., 0]

    @property
    def variance(self) -> Tensor:
        return self._dirichlet.variance[..., 0]

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        return self._dirichlet.rsample(sample_shape)[..., 0]

    def log_prob(self, value: Tensor) -> Tensor:
        a, b = self.concentration1, self.concentration0
        return (a - 1).xlogy(self._valid(value)) + (b - 1).xlogy(1 - value) - log_beta(a, b)

    def entropy(self) -> Tensor:
        return self._dirichlet.entropy()
