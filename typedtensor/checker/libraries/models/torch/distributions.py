"""The usual distributions. Each keeps one tensor that has the type of a draw."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.checker.libraries.models.torch.primitives import (
    Opaque,
    may_have_gradient,
    surely,
    unknown,
)


def _broadcast(*parameters: Any) -> Tensor:
    total = parameters[0] * 1.0
    for parameter in parameters[1:]:
        total = total + parameter
    return total if surely(isinstance(total, Tensor)) else tt.as_tensor(total)


def _weights(probs: Any, logits: Any) -> Tensor:
    given = logits if probs is None else probs
    if surely(isinstance(given, Tensor) and not given.is_floating_point()):
        return given.float()  # type: ignore[no-any-return]
    return _broadcast(given)


def _as_parameter(like: Tensor) -> Tensor:
    """It has a gradient only if the parameters that it is made of have."""
    return may_have_gradient(like.detach(), like)


def _summed(values: Tensor, dims: int) -> Tensor:
    for _ in range(dims):
        values = values.sum(-1)
    return values


class _Distribution(Opaque):
    def __init__(self, like: Tensor, event_dims: int = 0) -> None:
        self._like, self._event_dims = like, event_dims
        self._takes_integers = self._draws_indices = False

    def _follow(self, base: Any, like: Tensor, event_dims: int) -> None:
        _Distribution.__init__(self, like, event_dims)
        self._takes_integers, self._draws_indices = base._takes_integers, base._draws_indices

    def _follow_unknown(self) -> None:
        _Distribution.__init__(self, unknown(), unknown())
        self._takes_integers = True

    @property
    def batch_shape(self) -> tuple[int, ...]:
        return _summed(self._like, self._event_dims).shape

    @property
    def event_shape(self) -> tuple[int, ...]:
        return self._like.shape[-self._event_dims :] if self._event_dims else ()

    @property
    def mean(self) -> Tensor:
        return _as_parameter(self._like)

    variance = stddev = mean

    @property
    def mode(self) -> Tensor:
        return self._like.long() if self._draws_indices else _as_parameter(self._like)

    def expand(self, batch_shape: Sequence[int], _instance: Any = None) -> Any:
        if _instance is not None:
            return unknown()
        new = _Distribution(self._like)
        new._follow(self, self._like.expand((*batch_shape, *self.event_shape)), self._event_dims)
        return new

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self._like.expand((*sample_shape, *self._like.shape))

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        draws = _Distribution.rsample(self, sample_shape).detach()
        return draws.long() if self._draws_indices else draws

    def log_prob(self, value: Tensor) -> Tensor:
        if self._takes_integers and not surely(value.is_floating_point()):
            value = value.to(self._like.dtype)
        elif self._draws_indices:
            value = value.detach().to(self._like.dtype)
        return _summed(self._like * value, self._event_dims)

    def cdf(self, value: Tensor) -> Tensor:
        return self._like * value

    icdf = cdf

    def entropy(self) -> Tensor:
        return _summed(_as_parameter(self._like), self._event_dims)

    perplexity = entropy


class _Located(_Distribution):
    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        super().__init__(_broadcast(loc, scale))
        self.loc, self.scale = _as_parameter(self._like), _as_parameter(self._like)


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


class StudentT(_Distribution):
    def __init__(
        self, df: Any, loc: Any = 0.0, scale: Any = 1.0, validate_args: bool | None = None
    ) -> None:
        super().__init__(_broadcast(df, loc, scale))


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


class InverseGamma(_Distribution):
    def __init__(self, concentration: Any, rate: Any, validate_args: bool | None = None) -> None:
        super().__init__(_broadcast(concentration, rate))


class Chi2(_Distribution):
    def __init__(self, df: Any, validate_args: bool | None = None) -> None:
        super().__init__(_broadcast(df))


class FisherSnedecor(_Distribution):
    def __init__(self, df1: Any, df2: Any, validate_args: bool | None = None) -> None:
        super().__init__(_broadcast(df1, df2))


class Exponential(_Distribution):
    def __init__(self, rate: Any, validate_args: bool | None = None) -> None:
        super().__init__(_broadcast(rate))


class HalfNormal(_Distribution):
    def __init__(self, scale: Any, validate_args: bool | None = None) -> None:
        super().__init__(_broadcast(scale))


class HalfCauchy(_Distribution):
    def __init__(self, scale: Any, validate_args: bool | None = None) -> None:
        super().__init__(_broadcast(scale))


class Pareto(_Distribution):
    def __init__(self, scale: Any, alpha: Any, validate_args: bool | None = None) -> None:
        super().__init__(_broadcast(scale, alpha))


class Weibull(_Distribution):
    def __init__(self, scale: Any, concentration: Any, validate_args: bool | None = None) -> None:
        super().__init__(_broadcast(scale, concentration))


class Poisson(_Distribution):
    def __init__(self, rate: Any, validate_args: bool | None = None) -> None:
        super().__init__(_broadcast(rate))
        self._takes_integers = True


class Dirichlet(_Distribution):
    def __init__(self, concentration: Tensor, validate_args: bool | None = None) -> None:
        super().__init__(concentration, 1)


class _Weighted(_Distribution):
    def _category_dims(self) -> int:
        return 0

    def __init__(
        self, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        super().__init__(_weights(probs, logits), self._category_dims())
        self._takes_integers = True
        self.probs, self.logits = _as_parameter(self._like), _as_parameter(self._like)


class Bernoulli(_Weighted):
    pass


class Geometric(_Weighted):
    pass


class _Counted(_Weighted):
    def __init__(
        self,
        total_count: Any = 1,
        probs: Any = None,
        logits: Any = None,
        validate_args: bool | None = None,
    ) -> None:
        weights = _weights(probs, logits)
        if isinstance(total_count, Tensor):
            # A chance that is a number takes the count's dtype and device.
            given = logits if probs is None else probs
            count = _weights(total_count, None)
            weights = weights + count.to(weights.dtype) if isinstance(given, Tensor) else count
        super().__init__(weights)


class Binomial(_Counted):
    pass


class NegativeBinomial(_Counted):
    pass


class Multinomial(_Counted):
    def _category_dims(self) -> int:
        return 1


class OneHotCategorical(_Weighted):
    def _category_dims(self) -> int:
        return 1

    def log_prob(self, value: Tensor) -> Tensor:
        return super().log_prob(value.long())


class OneHotCategoricalStraightThrough(OneHotCategorical):
    pass


class Categorical(_Weighted):
    def __init__(
        self, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        super().__init__(probs, logits)
        self._like, self._draws_indices = self._like.sum(-1), True


class RelaxedBernoulli(_Weighted):
    def __init__(
        self,
        temperature: Any,
        probs: Any = None,
        logits: Any = None,
        validate_args: bool | None = None,
    ) -> None:
        super().__init__(probs, logits)
        self._like = may_have_gradient(self._like, (self._like, temperature))


class RelaxedOneHotCategorical(RelaxedBernoulli):
    def _category_dims(self) -> int:
        return 1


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


class LowRankMultivariateNormal(_Distribution):
    def __init__(
        self, loc: Tensor, cov_factor: Tensor, cov_diag: Tensor, validate_args: bool | None = None
    ) -> None:
        super().__init__(loc + cov_factor.sum(-1) + cov_diag, 1)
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
            self._follow(base, base._like, base._event_dims + reinterpreted_batch_ndims)
        else:
            self._follow_unknown()


class MixtureSameFamily(_Distribution):
    def __init__(
        self,
        mixture_distribution: Any,
        component_distribution: Any,
        validate_args: bool | None = None,
    ) -> None:
        self.mixture_distribution = mixture_distribution
        self.component_distribution = base = component_distribution
        if surely(
            isinstance(base, _Distribution) and isinstance(mixture_distribution, Categorical)
        ):
            weights = mixture_distribution.probs
            for _ in range(base._event_dims):
                weights = weights.unsqueeze(-1)
            like = _as_parameter((base._like * weights).sum(-1 - base._event_dims))
            self._follow(base, like, base._event_dims)
        else:
            self._follow_unknown()


class _Pointwise(Opaque):
    def __init__(self, cache_size: int = 0) -> None:
        self._event_dims = 0

    def __call__(self, x: Tensor) -> Tensor:
        return x.clone()


class ExpTransform(_Pointwise):
    pass


class SigmoidTransform(_Pointwise):
    pass


class SoftplusTransform(_Pointwise):
    pass


class TanhTransform(_Pointwise):
    pass


class AffineTransform(_Pointwise):
    def __init__(self, loc: Any, scale: Any, event_dim: int = 0, cache_size: int = 0) -> None:
        self.loc, self.scale, self._event_dims = loc, scale, event_dim

    def __call__(self, x: Tensor) -> Any:
        return x * self.scale + self.loc


class TransformedDistribution(_Distribution):
    def __init__(
        self, base_distribution: Any, transforms: Any, validate_args: bool | None = None
    ) -> None:
        self.base_dist = base = base_distribution
        self.transforms = transforms if isinstance(transforms, list) else [transforms]
        is_known = isinstance(base, _Distribution) and not base._takes_integers
        if not surely(is_known and all(isinstance(each, _Pointwise) for each in self.transforms)):
            self._follow_unknown()
            return
        like, event_dims = base._like, base._event_dims
        for transform in self.transforms:
            like, event_dims = transform(like), max(event_dims, transform._event_dims)
        self._follow(base, like, event_dims)


def kl_divergence(p: Any, q: Any) -> Any:
    if not surely(isinstance(p, _Distribution)) or not surely(isinstance(q, _Distribution)):
        return unknown()
    if surely(isinstance(p, Categorical) and isinstance(q, Categorical)):
        return (p.logits + q.logits).sum(-1)
    return _summed(_as_parameter(p._like + q._like), p._event_dims)
