"""Distributions that are built on others."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.distributions import constraints
from typedtensor.distributions._discrete import Categorical
from typedtensor.distributions.constraints import Constraint
from typedtensor.distributions.distribution import Distribution, Sizes
from typedtensor.distributions.transforms import ComposeTransform, Transform
from typedtensor.distributions.utils import _sum_rightmost


class Independent(Distribution):
    """Counts the last dims of a distribution's batch as part of its event.

    >>> normal = tt.distributions.Normal(tt.zeros(5, 3), 1.0)
    >>> tt.distributions.Independent(normal, 1).log_prob(tt.zeros(5, 3)).shape
    (5,)
    """

    _batched = ("base_dist",)

    def __init__(
        self,
        base_distribution: Distribution,
        reinterpreted_batch_ndims: int,
        validate_args: bool | None = None,
    ) -> None:
        batch = base_distribution.batch_shape
        if not 0 <= reinterpreted_batch_ndims <= len(batch):
            raise ShapeError(
                f"Independent(): the batch shape {batch} has no {reinterpreted_batch_ndims} dims"
            )
        self.base_dist = base_distribution
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims
        self.has_rsample = base_distribution.has_rsample
        kept = len(batch) - reinterpreted_batch_ndims
        super().__init__(batch[:kept], batch[kept:] + base_distribution.event_shape, validate_args)

    @property
    def support(self) -> Constraint | None:
        base = self.base_dist.support
        return base and constraints.independent(base, self.reinterpreted_batch_ndims)

    @property
    def mean(self) -> Tensor:
        return self.base_dist.mean

    @property
    def mode(self) -> Tensor:
        return self.base_dist.mode

    @property
    def variance(self) -> Tensor:
        return self.base_dist.variance

    def sample(self, sample_shape: Sizes = ()) -> Tensor:
        return self.base_dist.sample(sample_shape)

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        return self.base_dist.rsample(sample_shape)

    def log_prob(self, value: Tensor) -> Tensor:
        return _sum_rightmost(self.base_dist.log_prob(value), self.reinterpreted_batch_ndims)

    def entropy(self) -> Tensor:
        return _sum_rightmost(self.base_dist.entropy(), self.reinterpreted_batch_ndims)


class MixtureSameFamily(Distribution):
    """A draw from one of the components, which lie along the last dim of their batch."""

    _batched = ("mixture_distribution", "component_distribution")

    def __init__(
        self,
        mixture_distribution: Categorical,
        component_distribution: Distribution,
        validate_args: bool | None = None,
    ) -> None:
        if not isinstance(mixture_distribution, Categorical):
            raise ValueError("MixtureSameFamily(): the mixture distribution must be a Categorical")
        weights, batch = mixture_distribution.param_shape, component_distribution.batch_shape
        if batch[-1:] != weights[-1:]:
            raise ShapeError(
                f"MixtureSameFamily(): there are {weights[-1]} weights, but the components' batch"
                f" shape is {batch}"
            )
        whole = tt.broadcast_shapes(weights, batch)
        self.mixture_distribution = (
            mixture_distribution if weights == whole else mixture_distribution.expand(whole[:-1])
        )
        self.component_distribution = (
            component_distribution if batch == whole else component_distribution.expand(whole)
        )
        self._axis = -1 - len(component_distribution.event_shape)  # of the components
        super().__init__(whole[:-1], component_distribution.event_shape, validate_args)

    @property
    def support(self) -> Constraint | None:
        base = self.component_distribution.support
        return base and constraints.MixtureSameFamilyConstraint(base)

    def _average(self, values: Tensor) -> Tensor:
        weights = self.mixture_distribution.probs
        return (weights[(..., *[None] * len(self._event_shape))] * values).sum(self._axis)

    @property
    def mean(self) -> Tensor:
        return self._average(self.component_distribution.mean)

    @property
    def variance(self) -> Tensor:
        offsets = self.component_distribution.mean - self.mean.unsqueeze(self._axis)
        return self._average(self.component_distribution.variance + offsets.square())

    def sample(self, sample_shape: Sizes = ()) -> Tensor:
        draws = self.component_distribution.sample(sample_shape)
        chosen = self.mixture_distribution.sample(sample_shape)
        chosen = chosen[(..., *[None] * -self._axis)].expand(*chosen.shape, 1, *self._event_shape)
        return draws.gather(self._axis, chosen).squeeze(self._axis)

    def log_prob(self, value: Tensor) -> Tensor:
        each = self.component_distribution.log_prob(self._valid(value).unsqueeze(self._axis))
        return (each + self.mixture_distribution.logits.log_softmax(-1)).logsumexp(-1)

    def cdf(self, value: Tensor) -> Tensor:
        return self._average(self.component_distribution.cdf(value.unsqueeze(self._axis)))


class TransformedDistribution(Distribution):
    """The distribution of `f(x)`, for draws `x` of another one and invertible functions `f`.

    >>> D = tt.distributions
    >>> squashed = D.TransformedDistribution(D.Normal(0.0, 1.0), D.TanhTransform())
    >>> abs(squashed.sample().item()) <= 1
    True
    """

    _batched: ClassVar[tuple[str, ...]] = ("base_dist",)

    def __init__(
        self,
        base_distribution: Distribution,
        transforms: Transform | Sequence[Transform],
        validate_args: bool | None = None,
    ) -> None:
        self.transforms = list(transforms) if isinstance(transforms, Sequence) else [transforms]
        if not all(isinstance(transform, Transform) for transform in self.transforms):
            raise ValueError("TransformedDistribution(): takes a Transform, or a list of them")
        whole, base = ComposeTransform(self.transforms), base_distribution
        taken, given = whole.domain.event_dim, whole.codomain.event_dim
        base_shape, base_dims = base.batch_shape + base.event_shape, len(base.event_shape)
        if len(base_shape) < taken:
            raise ShapeError(
                f"TransformedDistribution(): the transforms take {taken} dims, but the base"
                f" distribution's shape is {base_shape}"
            )
        shape = whole.forward_shape(base_shape)
        # A transform's own parameters may enlarge the batch.
        if (needed := whole.inverse_shape(shape)) != base_shape:
            base = base.expand(needed[: len(needed) - base_dims])
        self.base_dist = Independent(base, taken - base_dims) if taken > base_dims else base
        self.has_rsample = base.has_rsample
        kept = len(shape) - given - max(base_dims - taken, 0)
        super().__init__(shape[:kept], shape[kept:], validate_args)

    @property
    def support(self) -> Constraint | None:
        if not self.transforms:
            return self.base_dist.support
        last = self.transforms[-1].codomain
        more = len(self._event_shape) - last.event_dim
        return constraints.independent(last, more) if more > 0 else last

    def sample(self, sample_shape: Sizes = ()) -> Tensor:
        with tt.no_grad():
            return ComposeTransform(self.transforms)(self.base_dist.sample(sample_shape))

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        return ComposeTransform(self.transforms)(self.base_dist.rsample(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        y, dims = self._valid(value), len(self._event_shape)
        total: Tensor | float = 0.0
        for transform in reversed(self.transforms):
            x = transform.inv(y)
            stretch = transform.log_abs_det_jacobian(x, y)
            total = total - _sum_rightmost(stretch, dims - transform.codomain.event_dim)
            y, dims = x, dims + transform.domain.event_dim - transform.codomain.event_dim
        base = self.base_dist
        return _sum_rightmost(base.log_prob(y), dims - len(base.event_shape)) + total

    def _oriented(self, probability: Tensor) -> Tensor:
        """A decreasing transform swaps the two tails."""
        sign = ComposeTransform(self.transforms).sign
        if isinstance(sign, Tensor):
            return probability.where(sign > 0, 1 - probability)
        return probability if sign > 0 else 1 - probability

    def cdf(self, value: Tensor) -> Tensor:
        return self._oriented(self.base_dist.cdf(ComposeTransform(self.transforms).inv(value)))

    def icdf(self, value: Tensor) -> Tensor:
        return ComposeTransform(self.transforms)(self.base_dist.icdf(self._oriented(value)))
