"""The usual distributions. Each keeps one tensor that has the type of a draw."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.checker.libraries.models.torch.primitives import (
    Opaque,
    may_have_gradient,
    shaped,
    surely,
    unknown,
)


def _broadcast(*parameters: Any) -> Tensor:
    total = parameters[0] * 1.0
    for parameter in parameters[1:]:
        total = total + parameter
    return tt.as_tensor(total)


class _Distribution(Opaque):
    def __init__(self, like: Tensor, event_dims: int = 0) -> None:
        self._like, self._event_dims = like, event_dims

    @property
    def batch_shape(self) -> tuple[int, ...]:
        return self.entropy().shape

    @property
    def event_shape(self) -> tuple[int, ...]:
        return self._like.shape[-self._event_dims :] if self._event_dims else ()

    @property
    def mean(self) -> Tensor:
        return _as_parameter(self._like)

    variance = stddev = mean

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return shaped(self._like, *sample_shape, *self._like.shape)

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self.rsample(sample_shape).detach()

    def log_prob(self, value: Tensor) -> Tensor:
        return self._per_event(self._like * value)

    cdf = icdf = log_prob

    def entropy(self) -> Tensor:
        return self._per_event(_as_parameter(self._like))

    def _per_event(self, values: Tensor) -> Tensor:
        for _ in range(self._event_dims):
            values = values.sum(-1)
        return values


class _Located(_Distribution):
    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        super().__init__(_broadcast(loc, scale))
        self.loc, self.scale = _as_parameter(self._like), _as_parameter(self._like)


def _as_parameter(like: Tensor) -> Tensor:
    """It has a gradient only if the parameters that it is made of have."""
    return may_have_gradient(like.detach(), like)


class Normal(_Located):
    pass


class Laplace(_Located):
    pass


class Gumbel(_Located):
    pass


class Cauchy(_Located):
    pass


class LogNormal(_Located):
    pass


class Uniform(_Distribution):
    def __init__(self, low: Any, high: Any, validate_args: bool | None = None) -> None:
        super().__init__(_broadcast(low, high))


class Beta(_Distribution):
    def __init__(
        self, concentration1: Any, concentration0: Any, validate_args: bool | None = None
    ) -> None:
        super().__init__(_broadcast(concentration1, concentration0))


class Gamma(_Distribution):
    def __init__(self, concentration: Any, rate: Any, validate_args: bool | None = None) -> None:
        super().__init__(_broadcast(concentration, rate))


class Exponential(_Distribution):
    def __init__(self, rate: Any, validate_args: bool | None = None) -> None:
        super().__init__(_broadcast(rate))


class Poisson(_Distribution):
    def __init__(self, rate: Any, validate_args: bool | None = None) -> None:
        super().__init__(_broadcast(rate))


class Dirichlet(_Distribution):
    def __init__(self, concentration: Tensor, validate_args: bool | None = None) -> None:
        super().__init__(concentration, 1)


class Bernoulli(_Distribution):
    def __init__(
        self, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        super().__init__(_broadcast(logits if probs is None else probs))
        self.probs, self.logits = self._like.clone(), self._like.clone()


class OneHotCategorical(_Distribution):
    def __init__(
        self, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        super().__init__(_broadcast(logits if probs is None else probs), 1)
        self.probs, self.logits = self._like.clone(), self._like.clone()

    def log_prob(self, value: Tensor) -> Tensor:
        return super().log_prob(value.long())


class Categorical(_Distribution):
    def __init__(
        self, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        weights = _broadcast(logits if probs is None else probs)
        super().__init__(weights.sum(-1))
        self.probs, self.logits = weights, weights.clone()

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return super().sample(sample_shape).long()

    def log_prob(self, value: Tensor) -> Tensor:
        return super().log_prob(value.long())


class MultivariateNormal(_Distribution):
    def __init__(
        self,
        loc: Tensor,
        covariance_matrix: Any = None,
        precision_matrix: Any = None,
        scale_tril: Any = None,
        validate_args: bool | None = None,
    ) -> None:
        matrix = covariance_matrix if precision_matrix is None else precision_matrix
        matrix = matrix if scale_tril is None else scale_tril
        super().__init__(loc + matrix.sum(-1), 1)
        self.loc = _as_parameter(self._like)


class Independent(_Distribution):
    def __init__(
        self,
        base_distribution: Any,
        reinterpreted_batch_ndims: int,
        validate_args: bool | None = None,
    ) -> None:
        self.base_dist = base = base_distribution
        if surely(isinstance(base, _Distribution)):
            super().__init__(base._like, base._event_dims + reinterpreted_batch_ndims)
        else:
            super().__init__(unknown())

    def sample(self, sample_shape: Sequence[int] = ()) -> Any:
        return self.base_dist.sample(sample_shape)


def kl_divergence(p: Any, q: Any) -> Any:
    if not surely(isinstance(p, _Distribution)) or not surely(isinstance(q, _Distribution)):
        return unknown()
    return p.entropy() + q.entropy()
