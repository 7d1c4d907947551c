"""Named distributions that are functions of simpler ones."""

from __future__ import annotations

import math

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.distributions import constraints, transforms
from typedtensor.distributions._combined import TransformedDistribution
from typedtensor.distributions._discrete import ExpRelaxedCategorical, LogitRelaxedBernoulli
from typedtensor.distributions._location_scale import Cauchy, Normal
from typedtensor.distributions._positive import Exponential, Gamma, all_positive
from typedtensor.distributions.constraints import Constraint
from typedtensor.distributions.distribution import Real
from typedtensor.distributions.utils import broadcast_all, euler_constant


class _Named(TransformedDistribution):
    _batched = ("base_dist", "loc", "scale", "alpha", "concentration", "rate")


class LogNormal(_Named):
    """A number whose logarithm is normal, with mean `loc` and deviation `scale`."""

    base_dist: Normal
    arg_constraints = Normal.arg_constraints

    def __init__(self, loc: Real, scale: Real, validate_args: bool | None = None) -> None:
        self.loc, self.scale = broadcast_all(loc, scale)
        super().__init__(Normal(loc, scale, False), transforms.ExpTransform(), validate_args)

    @property
    def mean(self) -> Tensor:
        return (self.loc + self.scale.square() / 2).exp()

    @property
    def mode(self) -> Tensor:
        return (self.loc - self.scale.square()).exp()

    @property
    def variance(self) -> Tensor:
        return self.scale.square().expm1() * self.mean.square()

    def entropy(self) -> Tensor:
        return self.base_dist.entropy() + self.loc


class LogisticNormal(_Named):
    """Shares that sum to 1, one more than the normal numbers that they come from."""

    arg_constraints = Normal.arg_constraints

    def __init__(self, loc: Real, scale: Real, validate_args: bool | None = None) -> None:
        self.loc, self.scale = map(tt.atleast_1d, broadcast_all(loc, scale))
        base = Normal(self.loc, self.scale, False)
        super().__init__(base, transforms.StickBreakingTransform(), validate_args)


class _Half(_Named):
    """The absolute value of a number that is symmetric about zero."""

    arg_constraints = all_positive("scale")
    support = constraints.nonnegative
    _whole: type[Normal | Cauchy]

    def __init__(self, scale: Real, validate_args: bool | None = None) -> None:
        (self.scale,) = broadcast_all(scale)
        super().__init__(self._whole(0.0, scale, False), transforms.AbsTransform(), validate_args)

    @property
    def mode(self) -> Tensor:
        return tt.zeros_like(self.scale)

    def log_prob(self, value: Tensor) -> Tensor:
        doubled = self.base_dist.log_prob(self._valid(value)) + math.log(2)
        return doubled.where(value >= 0, -math.inf)

    def cdf(self, value: Tensor) -> Tensor:
        return 2 * self.base_dist.cdf(self._valid(value)) - 1

    def icdf(self, value: Tensor) -> Tensor:
        return self.base_dist.icdf((value + 1) / 2)

    def entropy(self) -> Tensor:
        return self.base_dist.entropy() - math.log(2)


class HalfNormal(_Half):
    """The absolute value of a normal number with mean 0."""

    _whole = Normal

    @property
    def mean(self) -> Tensor:
        return self.scale * math.sqrt(2 / math.pi)

    @property
    def variance(self) -> Tensor:
        return self.scale.square() * (1 - 2 / math.pi)


class HalfCauchy(_Half):
    """The absolute value of a Cauchy number with median 0."""

    _whole = Cauchy

    @property
    def mean(self) -> Tensor:
        return self.base_dist.variance

    @property
    def variance(self) -> Tensor:
        return self.base_dist.variance


class Pareto(_Named):
    """A number from `scale` up, whose tail falls off as `x**-alpha`."""

    arg_constraints = all_positive("alpha", "scale")

    def __init__(self, scale: Real, alpha: Real, validate_args: bool | None = None) -> None:
        self.scale, self.alpha = broadcast_all(scale, alpha)
        steps = [transforms.ExpTransform(), transforms.AffineTransform(0, self.scale)]
        super().__init__(Exponential(self.alpha, False), steps, validate_args)

    @property
    def support(self) -> Constraint:
        return constraints.greater_than_eq(self.scale)

    @property
    def mean(self) -> Tensor:
        alpha = self.alpha.clamp(min=1)
        return alpha * self.scale / (alpha - 1)

    @property
    def mode(self) -> Tensor:
        return self.scale

    @property
    def variance(self) -> Tensor:
        alpha = self.alpha.clamp(min=2)
        return (self.scale / (alpha - 1)).square() * alpha / (alpha - 2)

    def entropy(self) -> Tensor:
        return (self.scale / self.alpha).log() + 1 + 1 / self.alpha


class Weibull(_Named):
    """`scale * x**(1 / concentration)`, for a standard exponential `x`."""

    arg_constraints = all_positive("scale", "concentration")
    support = constraints.positive

    def __init__(self, scale: Real, concentration: Real, validate_args: bool | None = None) -> None:
        self.scale, self.concentration = broadcast_all(scale, concentration)
        power = transforms.PowerTransform(1 / self.concentration)
        base = Exponential(tt.ones_like(self.scale), False)
        super().__init__(base, [power, transforms.AffineTransform(0, self.scale)], validate_args)

    def _moment(self, order: int) -> Tensor:
        return self.scale**order * (1 + order / self.concentration).lgamma().exp()

    @property
    def mean(self) -> Tensor:
        return self._moment(1)

    @property
    def mode(self) -> Tensor:
        return self.scale * (1 - 1 / self.concentration) ** (1 / self.concentration)

    @property
    def variance(self) -> Tensor:
        return self._moment(2) - self.mean.square()

    def entropy(self) -> Tensor:
        shape = self.concentration
        return euler_constant * (1 - 1 / shape) + (self.scale / shape).log() + 1


class InverseGamma(_Named):
    """The reciprocal of a `Gamma`."""

    arg_constraints = Gamma.arg_constraints

    def __init__(self, concentration: Real, rate: Real, validate_args: bool | None = None) -> None:
        base = Gamma(concentration, rate, False)
        self.concentration, self.rate = base.concentration, base.rate
        super().__init__(base, transforms.PowerTransform(base.rate.new_full((), -1)), validate_args)

    @property
    def mean(self) -> Tensor:
        return (self.rate / (self.concentration - 1)).where(self.concentration > 1, math.inf)

    @property
    def mode(self) -> Tensor:
        return self.rate / (self.concentration + 1)

    @property
    def variance(self) -> Tensor:
        shape = self.concentration
        return ((self.rate / (shape - 1)).square() / (shape - 2)).where(shape > 2, math.inf)

    def entropy(self) -> Tensor:
        shape = self.concentration
        return shape + self.rate.log() + shape.lgamma() - (1 + shape) * shape.digamma()


class _Relaxed(TransformedDistribution):
    base_dist: LogitRelaxedBernoulli | ExpRelaxedCategorical

    @property
    def temperature(self) -> Tensor:
        return self.base_dist.temperature

    @property
    def probs(self) -> Tensor:
        return self.base_dist.probs

    @property
    def logits(self) -> Tensor:
        return self.base_dist.logits


class RelaxedBernoulli(_Relaxed):
    """A differentiable number in (0, 1), which nears a `Bernoulli` as the temperature falls."""

    def __init__(
        self,
        temperature: Real,
        probs: Real | None = None,
        logits: Real | None = None,
        validate_args: bool | None = None,
    ) -> None:
        base = LogitRelaxedBernoulli(temperature, probs, logits, validate_args)
        super().__init__(base, transforms.SigmoidTransform(), validate_args)


class RelaxedOneHotCategorical(_Relaxed):
    """The Gumbel-softmax, which nears a `OneHotCategorical` as the temperature falls."""

    support = constraints.simplex

    def __init__(
        self,
        temperature: Real,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        base = ExpRelaxedCategorical(temperature, probs, logits, validate_args)
        super().__init__(base, transforms.ExpTransform(), validate_args)
