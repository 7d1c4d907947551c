"""Distributions of a real number that are a standard one, shifted and scaled."""

from __future__ import annotations

import math
from collections.abc import Mapping

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.distributions import constraints
from typedtensor.distributions._positive import Chi2
from typedtensor.distributions.constraints import Constraint
from typedtensor.distributions.distribution import Distribution, Real, Sizes
from typedtensor.distributions.utils import euler_constant, log_beta, open_uniform

LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2


class _LocationScale(Distribution):
    loc: Tensor
    scale: Tensor
    arg_constraints: Mapping[str, Constraint] = {
        "loc": constraints.real,
        "scale": constraints.positive,
    }
    support: Constraint = constraints.real
    has_rsample = True
    _batched = ("loc", "scale", "df")

    def __init__(self, loc: Real, scale: Real, validate_args: bool | None = None) -> None:
        self._take(validate_args, loc=loc, scale=scale)

    def _standard(self, value: Tensor) -> Tensor:
        return (self._valid(value) - self.loc) / self.scale

    @property
    def mean(self) -> Tensor:
        return self.loc

    @property
    def mode(self) -> Tensor:
        return self.loc

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        return self.icdf(open_uniform(self._extended_shape(sample_shape), self.loc))


class Normal(_LocationScale):
    """The Gaussian, with mean `loc` and standard deviation `scale`.

    >>> tt.distributions.Normal(2.0, 3.0).cdf(tt.tensor(2.0)).item()
    0.5
    """

    @property
    def stddev(self) -> Tensor:
        return self.scale

    @property
    def variance(self) -> Tensor:
        return self.scale.square()

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        like = self.scale
        noise = tt.randn(self._extended_shape(sample_shape), dtype=like.dtype, device=like.device)
        return self.loc.addcmul(noise, self.scale)

    def log_prob(self, value: Tensor) -> Tensor:
        return self._standard(value).square() * -0.5 - self.scale.log() - LOG_ROOT_TWO_PI

    def cdf(self, value: Tensor) -> Tensor:
        return (self._standard(value) / -math.sqrt(2)).erfc() / 2

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * tt.special.ndtri(value)

    def entropy(self) -> Tensor:
        return self.scale.log() + (0.5 + LOG_ROOT_TWO_PI)


class Laplace(_LocationScale):
    """Its density falls off as `exp(-abs(x - loc) / scale)`."""

    @property
    def variance(self) -> Tensor:
        return 2 * self.scale.square()

    def log_prob(self, value: Tensor) -> Tensor:
        return -self._standard(value).abs() - (2 * self.scale).log()

    def cdf(self, value: Tensor) -> Tensor:
        z = self._standard(value)
        return tt.where(z < 0, z.clamp(max=0).exp() / 2, 1 - (-z.clamp(min=0)).exp() / 2)

    def icdf(self, value: Tensor) -> Tensor:
        offset = value - 0.5
        return self.loc - self.scale * offset.sign() * (-2 * offset.abs()).log1p()

    def entropy(self) -> Tensor:
        return 1 + (2 * self.scale).log()


class Cauchy(_LocationScale):
    """The ratio of two normal numbers, with median `loc`. It has no mean."""

    @property
    def mean(self) -> Tensor:
        return tt.full_like(self.loc, math.nan)

    @property
    def variance(self) -> Tensor:
        return tt.full_like(self.loc, math.inf)

    def log_prob(self, value: Tensor) -> Tensor:
        return -self._standard(value).square().log1p() - (math.pi * self.scale).log()

    def cdf(self, value: Tensor) -> Tensor:
        return self._standard(value).atan() / math.pi + 0.5

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * (math.pi * (value - 0.5)).tan()

    def entropy(self) -> Tensor:
        return (4 * math.pi * self.scale).log()


class Gumbel(_LocationScale):
    """The limit of the largest of many draws, with mode `loc`."""

    @property
    def mean(self) -> Tensor:
        return self.loc + euler_constant * self.scale

    @property
    def variance(self) -> Tensor:
        return (math.pi * self.scale).square() / 6

    def log_prob(self, value: Tensor) -> Tensor:
        z = -self._standard(value)
        return z - z.exp() - self.scale.log()

    def cdf(self, value: Tensor) -> Tensor:
        return (-(-self._standard(value)).exp()).exp()

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc - self.scale * (-value.log()).log()

    def entropy(self) -> Tensor:
        return self.scale.log() + (1 + euler_constant)


class StudentT(_LocationScale):
    """Student's t, with `df` degrees of freedom."""

    df: Tensor
    arg_constraints: Mapping[str, Constraint] = {
        "df": constraints.positive,
        "loc": constraints.real,
        "scale": constraints.positive,
    }

    def __init__(
        self, df: Real, loc: Real = 0.0, scale: Real = 1.0, validate_args: bool | None = None
    ) -> None:
        self._take(validate_args, df=df, loc=loc, scale=scale)

    @property
    def mean(self) -> Tensor:
        return self.loc.where(self.df > 1, math.nan)

    @property
    def variance(self) -> Tensor:
        finite = self.scale.square() * self.df / (self.df - 2).where(self.df > 2, 1.0)
        return finite.where(self.df > 2, math.inf).where(self.df > 1, math.nan)

    def _log_normaliser(self) -> Tensor:
        return (
            self.scale.log() + self.df.log() / 2 + log_beta(self.df / 2, self.df.new_full((), 0.5))
        )

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        spread = (self.df.sqrt() * Chi2(self.df, False).rsample(sample_shape).rsqrt()) * self.scale
        return self.loc + tt.randn_like(spread) * spread

    def log_prob(self, value: Tensor) -> Tensor:
        tail = (self._standard(value).square() / self.df).log1p()
        return -(self.df + 1) / 2 * tail - self._log_normaliser()

    def entropy(self) -> Tensor:
        half = (self.df + 1) / 2
        return half * (half.digamma() - (self.df / 2).digamma()) + self._log_normaliser()


class Uniform(Distribution):
    """Even on [low, high)."""

    low: Tensor
    high: Tensor
    has_rsample = True
    _batched = ("low", "high")

    def __init__(self, low: Real, high: Real, validate_args: bool | None = None) -> None:
        self._take(validate_args, low=low, high=high)

    @property
    def arg_constraints(self) -> Mapping[str, Constraint]:
        return {"low": constraints.less_than(self.high), "high": constraints.greater_than(self.low)}

    @property
    def support(self) -> Constraint:
        return constraints.interval(self.low, self.high)

    @property
    def mean(self) -> Tensor:
        return (self.low + self.high) / 2

    @property
    def mode(self) -> Tensor:
        return self.high * math.nan

    @property
    def variance(self) -> Tensor:
        return (self.high - self.low).square() / 12

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        return self.icdf(self.low.new_empty(self._extended_shape(sample_shape)).uniform_())

    def log_prob(self, value: Tensor) -> Tensor:
        inside = (self.low <= self._valid(value)) & (value < self.high)
        return inside.to(self.low.dtype).log() - self.entropy()

    def cdf(self, value: Tensor) -> Tensor:
        return ((self._valid(value) - self.low) / (self.high - self.low)).clamp(0, 1)

    def icdf(self, value: Tensor) -> Tensor:
        return self.low + value * (self.high - self.low)

    def entropy(self) -> Tensor:
        return (self.high - self.low).log()
