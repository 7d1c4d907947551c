"""Distributions of counts and categories."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import ClassVar

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.distributions import constraints
from typedtensor.distributions._positive import Gamma
from typedtensor.distributions.constraints import Constraint
from typedtensor.distributions.distribution import Distribution, Real, Sizes
from typedtensor.distributions.utils import (
    broadcast_all,
    lazy_property,
    log_beta,
    logits_to_probs,
    open_uniform,
    probs_to_logits,
    softplus,
)


def _as_float(value: Tensor, like: Tensor | None = None) -> Tensor:
    """Counts may be given as integers."""
    if value.is_floating_point():
        return value
    return value.to(tt.get_default_dtype() if like is None else like.dtype)


class _Weighted(Distribution):
    """Made from `probs` or from `logits`. The other is computed when it is first read."""

    _param: Tensor  # whichever was given
    _is_binary: ClassVar[bool]
    _batched: ClassVar[tuple[str, ...]] = ("probs", "logits", "_param", "total_count")

    def _given(self, probs: Real | None, logits: Real | None) -> tuple[str, Real]:
        if probs is not None and logits is None:
            return "probs", probs
        if logits is not None and probs is None:
            return "logits", logits
        raise ValueError(f"{type(self).__name__}(): give either 'probs' or 'logits', and not both")

    @lazy_property
    def probs(self) -> Tensor:
        return logits_to_probs(self.logits, self._is_binary)

    @lazy_property
    def logits(self) -> Tensor:
        return probs_to_logits(self.probs, self._is_binary)

    @property
    def param_shape(self) -> tuple[int, ...]:
        return self._param.shape

    def _counts(self, value: Tensor) -> Tensor:
        return _as_float(self._valid(value), self._param)


class Trials(_Weighted):
    """Its parameter is the chance of a success, or the log-odds."""

    arg_constraints: Mapping[str, Constraint] = {
        "probs": constraints.unit_interval,
        "logits": constraints.real,
    }
    _is_binary = True

    def __init__(
        self,
        probs: Real | None = None,
        logits: Real | None = None,
        validate_args: bool | None = None,
    ) -> None:
        self._take_chance(probs, logits, validate_args)

    def _take_chance(
        self, probs: Real | None, logits: Real | None, validate_args: bool | None, **counts: Real
    ) -> None:
        name, given = self._given(probs, logits)
        chance, *others = broadcast_all(given, *counts.values())
        self._param = _as_float(chance)
        floats = {key: each.to(self._param.dtype) for key, each in zip(counts, others, strict=True)}
        self._take(validate_args, **floats, **{name: self._param})


class Bernoulli(Trials):
    """1 with probability `probs`, and otherwise 0, as floats."""

    support = constraints.boolean
    has_enumerate_support = True

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def mode(self) -> Tensor:
        return (self.probs > 0.5).to(self.probs.dtype).where(self.probs != 0.5, math.nan)

    @property
    def variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def sample(self, sample_shape: Sizes = ()) -> Tensor:
        return tt.bernoulli(self.probs.detach().expand(self._extended_shape(sample_shape)))

    def _cross_entropy(self, target: Tensor) -> Tensor:
        logits, target = broadcast_all(self.logits, target)
        return tt.nn.functional.binary_cross_entropy_with_logits(logits, target, reduction="none")

    def log_prob(self, value: Tensor) -> Tensor:
        return -self._cross_entropy(self._counts(value))

    def entropy(self) -> Tensor:
        return self._cross_entropy(self.probs)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._listed(tt.arange(2).to(self._param), expand)


class Geometric(Trials):
    """The number of failures before the first success."""

    support = constraints.nonnegative_integer

    def __init__(
        self,
        probs: Real | None = None,
        logits: Real | None = None,
        validate_args: bool | None = None,
    ) -> None:
        super().__init__(probs, logits, validate_args)
        if self._validate_args and probs is not None:
            self._require("the parameter 'probs'", self.probs, constraints.positive)

    @property
    def mean(self) -> Tensor:
        return 1 / self.probs - 1

    @property
    def mode(self) -> Tensor:
        return tt.zeros_like(self.probs)

    @property
    def variance(self) -> Tensor:
        return self.mean / self.probs

    def sample(self, sample_shape: Sizes = ()) -> Tensor:
        waits = self.probs.new_empty(self._extended_shape(sample_shape)).exponential_()
        return (waits / -(-self.probs.detach()).log1p()).floor()

    def log_prob(self, value: Tensor) -> Tensor:
        value = self._counts(value)
        return value * (-self.probs.where(value != 0, 0.0)).log1p() + self.probs.log()

    def entropy(self) -> Tensor:
        return (softplus(self.logits) - self.probs * self.logits) / self.probs


class _Counted(Trials):
    total_count: Tensor

    def __init__(
        self,
        total_count: Real = 1,
        probs: Real | None = None,
        logits: Real | None = None,
        validate_args: bool | None = None,
    ) -> None:
        self._take_chance(probs, logits, validate_args, total_count=total_count)

    def _log_sequence(self, successes: Tensor, failures: Tensor) -> Tensor:
        """The log-probability of one particular order of the trials."""
        return -successes * softplus(-self.logits) - failures * softplus(self.logits)


class Binomial(_Counted):
    """The number of successes in `total_count` trials."""

    arg_constraints: Mapping[str, Constraint] = {
        "total_count": constraints.nonnegative_integer,
        **Trials.arg_constraints,
    }
    has_enumerate_support = True

    @property
    def support(self) -> Constraint:
        return constraints.integer_interval(0, self.total_count)

    @property
    def mean(self) -> Tensor:
        return self.total_count * self.probs

    @property
    def mode(self) -> Tensor:
        return ((self.total_count + 1) * self.probs).floor().minimum(self.total_count)

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, sample_shape: Sizes = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        return tt.binomial(
            self.total_count.detach().expand(shape), self.probs.detach().expand(shape)
        )

    def log_prob(self, value: Tensor) -> Tensor:
        value = self._counts(value)
        failures = self.total_count - value
        orders = (self.total_count + 1).lgamma() - (value + 1).lgamma() - (failures + 1).lgamma()
        return orders + self._log_sequence(value, failures)

    def entropy(self) -> Tensor:
        logs = self.log_prob(self.enumerate_support(False))
        return -(logs.exp() * logs).sum(0)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        most = int(self.total_count.max())
        if self.total_count.min() != most:
            raise NotImplementedError("Binomial: the outcomes differ, since 'total_count' varies")
        return self._listed(tt.arange(most + 1).to(self._param), expand)


class NegativeBinomial(_Counted):
    """The number of successes before `total_count` failures."""

    arg_constraints: Mapping[str, Constraint] = {
        "total_count": constraints.nonnegative,
        "probs": constraints.half_open_interval(0.0, 1.0),
        "logits": constraints.real,
    }
    support = constraints.nonnegative_integer

    @property
    def mean(self) -> Tensor:
        return self.total_count * self.logits.exp()

    @property
    def mode(self) -> Tensor:
        return ((self.total_count - 1) * self.logits.exp()).floor().clamp(min=0)

    @property
    def variance(self) -> Tensor:
        return self.mean / (-self.logits).sigmoid()

    def sample(self, sample_shape: Sizes = ()) -> Tensor:
        count = self.total_count
        rates = Gamma(count.where(count > 0, 1.0), (-self.logits).exp(), False).sample(sample_shape)
        return tt.poisson(rates.where(count > 0, 0.0))

    def log_prob(self, value: Tensor) -> Tensor:
        value, count = self._counts(value), self.total_count
        orders = -log_beta(count, value + 1) - (count + value).log()
        return orders.where(count + value != 0, 0.0) + self._log_sequence(value, count)


class Poisson(Distribution):
    """The number of events, when `rate` are expected."""

    rate: Tensor
    arg_constraints: Mapping[str, Constraint] = {"rate": constraints.nonnegative}
    support = constraints.nonnegative_integer
    _batched = ("rate",)

    def __init__(self, rate: Real, validate_args: bool | None = None) -> None:
        self._take(validate_args, rate=rate)

    @property
    def mean(self) -> Tensor:
        return self.rate

    @property
    def mode(self) -> Tensor:
        return self.rate.floor()

    @property
    def variance(self) -> Tensor:
        return self.rate

    def sample(self, sample_shape: Sizes = ()) -> Tensor:
        return tt.poisson(self.rate.detach().expand(self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        value = _as_float(self._valid(value), self.rate)
        return value.xlogy(self.rate) - self.rate - (value + 1).lgamma()


class Choices(_Weighted):
    """Its parameter weighs categories along the last dim, and is normalised."""

    arg_constraints: Mapping[str, Constraint] = {
        "probs": constraints.simplex,
        "logits": constraints.real_vector,
    }
    _is_binary = False
    _batched = ("probs", "logits", "_param")
    _event_dims: ClassVar[int] = 1

    def __init__(
        self,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        name, given = self._given(probs, logits)
        if not isinstance(given, Tensor) or given.ndim < 1:
            raise ShapeError(f"{type(self).__name__}(): {name!r} must be a tensor with a dim")
        given = _as_float(given)
        weights = given / given.sum(-1, True) if name == "probs" else given.log_softmax(-1)
        self._param = vars(self)[name] = weights
        shape = weights.shape
        self._num_events = shape[-1]
        super().__init__(shape[:-1], shape[-1:][: self._event_dims], validate_args)

    def _indices(self, sample_shape: Sizes) -> Tensor:
        shape, rows = (*sample_shape, *self._batch_shape), self.probs.detach()
        if 0 in shape:
            return rows.new_zeros(shape, dtype=tt.int64)
        draws = tt.multinomial(rows.reshape(-1, self._num_events), math.prod(sample_shape), True)
        return draws.T.reshape(shape).rename(*[None] * len(sample_shape), *rows.names[:-1])

    def _one_hot(self, indices: Tensor) -> Tensor:
        blank = self._param.new_zeros(*indices.shape, self._num_events)
        return blank.scatter_(-1, indices.unsqueeze(-1), 1.0)

    def _log_weight(self, indices: Tensor) -> Tensor:
        indices, logits = indices.long().unsqueeze(-1), self.logits
        if indices.shape[:-1] != self._batch_shape:
            shape = tt.broadcast_shapes(indices.shape[:-1], self._batch_shape)
            indices, logits = indices.expand(*shape, 1), logits.expand(*shape, -1)
        return logits.gather(-1, indices).squeeze(-1)

    def _entropy_of_one(self) -> Tensor:
        # A category that is ruled out adds nothing, where 0 * -inf would be NaN.
        return -(self.logits.clamp(min=tt.finfo(self.logits.dtype).min) * self.probs).sum(-1)


class Categorical(Choices):
    """The int64 index of one category.

    >>> tt.distributions.Categorical(tt.tensor([[0.0, 1.0], [5.0, 0.0]])).sample().tolist()
    [1, 0]
    """

    has_enumerate_support = True
    _event_dims = 0

    @property
    def support(self) -> Constraint:
        return constraints.integer_interval(0, self._num_events - 1)

    @property
    def mean(self) -> Tensor:
        return self._param.new_full(self._batch_shape, math.nan)

    @property
    def mode(self) -> Tensor:
        return self.probs.argmax(-1)

    @property
    def variance(self) -> Tensor:
        return self.mean

    def sample(self, sample_shape: Sizes = ()) -> Tensor:
        return self._indices(sample_shape)

    def log_prob(self, value: Tensor) -> Tensor:
        return self._log_weight(self._valid(value))

    def entropy(self) -> Tensor:
        return self._entropy_of_one()

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._listed(tt.arange(self._num_events, device=self._param.device), expand)


class OneHotCategorical(Choices):
    """One category, as a vector of floats that is 1 there and 0 elsewhere."""

    support = constraints.one_hot
    has_enumerate_support = True

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def mode(self) -> Tensor:
        return self._one_hot(self.probs.argmax(-1))

    @property
    def variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def sample(self, sample_shape: Sizes = ()) -> Tensor:
        return self._one_hot(self._indices(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        return self._log_weight(self._counts(value).argmax(-1))

    def entropy(self) -> Tensor:
        return self._entropy_of_one()

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._listed(tt.eye(self._num_events).to(self._param), expand)


class OneHotCategoricalStraightThrough(OneHotCategorical):
    """Its `rsample` is one-hot, but has the gradient of `probs`."""

    has_rsample = True

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        return self.sample(sample_shape) + (self.probs - self.probs.detach())


class Multinomial(Choices):
    """How often each category comes up in `total_count` draws."""

    def __init__(
        self,
        total_count: int = 1,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        if not isinstance(total_count, int):
            raise NotImplementedError("Multinomial(): 'total_count' must be one int")
        self.total_count = total_count
        super().__init__(probs, logits, validate_args)

    @property
    def support(self) -> Constraint:
        return constraints.multinomial(self.total_count)

    @property
    def mean(self) -> Tensor:
        return self.total_count * self.probs

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, sample_shape: Sizes = ()) -> Tensor:
        draws = self._indices((self.total_count, *sample_shape)).movedim(0, -1)
        counts = draws.new_zeros(self._extended_shape(sample_shape))
        return counts.scatter_add_(-1, draws, tt.ones_like(draws)).to(self._param.dtype)

    def log_prob(self, value: Tensor) -> Tensor:
        value = self._counts(value)
        orders = (value.sum(-1) + 1).lgamma() - (value + 1).lgamma().sum(-1)
        logits = self.logits.where((value != 0) | (self.logits != -math.inf), 0.0)
        return orders + (logits * value).sum(-1)

    def entropy(self) -> Tensor:
        marginals = Binomial(self.total_count, self.probs, validate_args=False)
        counts = marginals.enumerate_support(False)
        repeats = (marginals.log_prob(counts).exp() * (counts + 1).lgamma()).sum((0, -1))
        return (
            self.total_count * self._entropy_of_one() - math.lgamma(self.total_count + 1) + repeats
        )


class LogitRelaxedBernoulli(Trials):
    """The log-odds of a `RelaxedBernoulli`."""

    support = constraints.real
    has_rsample = True

    def __init__(
        self,
        temperature: Real,
        probs: Real | None = None,
        logits: Real | None = None,
        validate_args: bool | None = None,
    ) -> None:
        super().__init__(probs, logits, validate_args)
        self.temperature = _temperature(temperature, self._param)

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        noise = open_uniform(self._extended_shape(sample_shape), self._param).logit()
        return (self.logits + noise) / self.temperature

    def log_prob(self, value: Tensor) -> Tensor:
        gap = self.logits - self._valid(value) * self.temperature
        return self.temperature.log() + gap - 2 * softplus(gap)


class ExpRelaxedCategorical(Choices):
    """The logarithm of a `RelaxedOneHotCategorical`."""

    support = constraints.real_vector
    has_rsample = True

    def __init__(
        self,
        temperature: Real,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        super().__init__(probs, logits, validate_args)
        self.temperature = _temperature(temperature, self._param)

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        gumbels = -(-open_uniform(self._extended_shape(sample_shape), self._param).log()).log()
        return ((self.logits + gumbels) / self.temperature).log_softmax(-1)

    def log_prob(self, value: Tensor) -> Tensor:
        scores = (self.logits - self._valid(value) * self.temperature).log_softmax(-1)
        count = self._num_events
        return scores.sum(-1) + math.lgamma(count) + (count - 1) * self.temperature.log()


def _temperature(temperature: Real, like: Tensor) -> Tensor:
    return tt.as_tensor(temperature, dtype=like.dtype, device=like.device)
