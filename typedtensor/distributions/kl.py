"""Kullback-Leibler divergences in closed form, chosen by the classes of both distributions."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable
from typing import Any, TypeVar

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.distributions._combined import Independent, TransformedDistribution
from typedtensor.distributions._discrete import (
    Bernoulli,
    Binomial,
    Categorical,
    Geometric,
    OneHotCategorical,
    Poisson,
)
from typedtensor.distributions._location_scale import Cauchy, Gumbel, Laplace, Normal, Uniform
from typedtensor.distributions._multivariate import Gaussian
from typedtensor.distributions._positive import Beta, Dirichlet, Exponential, Gamma
from typedtensor.distributions._transformed import Pareto
from typedtensor.distributions.distribution import Distribution, ExponentialFamily
from typedtensor.distributions.utils import _sum_rightmost, euler_constant, softplus

Formula = TypeVar("Formula", bound=Callable[[Any, Any], Tensor])

_KL_REGISTRY: dict[tuple[type, type], Callable[[Any, Any], Tensor]] = {}


def register_kl(type_p: type, type_q: type) -> Callable[[Formula], Formula]:
    """Decorates the function that gives the divergence for these classes and their subclasses.

    >>> class Point(tt.distributions.Distribution): ...
    >>> @tt.distributions.register_kl(Point, Point)
    ... def between_points(p, q):
    ...     return tt.zeros(())
    >>> tt.distributions.kl_divergence(Point(), Point()).item()
    0.0
    """
    if not (isinstance(type_p, type) and isinstance(type_q, type)):
        raise TypeError(f"register_kl(): takes two classes, not {type_p!r} and {type_q!r}")

    def register(formula: Formula) -> Formula:
        _KL_REGISTRY[type_p, type_q] = formula
        _formula.cache_clear()
        return formula

    return register


@functools.cache
def _formula(type_p: type, type_q: type) -> Callable[[Any, Any], Tensor]:
    """The most specific one, where `p`'s class counts before `q`'s."""
    for pair in itertools.product(type_p.__mro__, type_q.__mro__):
        if pair in _KL_REGISTRY:
            return _KL_REGISTRY[pair]
    raise _unknown(type_p, type_q)


def _unknown(type_p: type, type_q: type) -> NotImplementedError:
    return NotImplementedError(
        f"kl_divergence(): there is no formula for this {type_p.__name__} and {type_q.__name__};"
        " add one with register_kl"
    )


def kl_divergence(p: Distribution, q: Distribution) -> Tensor:
    """The mean of `p.log_prob(x) - q.log_prob(x)` under `p`, for each member of the batch.

    >>> D = tt.distributions
    >>> D.kl_divergence(D.Normal(1.0, 1.0), D.Normal(0.0, 1.0)).item()
    0.5
    """
    classes: tuple[type, type] = type(p), type(q)
    return _formula(*classes)(p, q)


def _require_same_events(p: tuple[int, ...], q: tuple[int, ...]) -> None:
    if p != q:
        raise ShapeError(f"kl_divergence(): the outcomes have shapes {p} and {q}")


def _weighted_gap(p: Tensor, log_p: Tensor, q: Tensor, log_q: Tensor) -> Tensor:
    """One outcome's term. It is 0 if `p` rules the outcome out, and infinite if only `q` does."""
    gap = (log_p - log_q).where((p != 0) & (q != 0), 0.0)
    return (p * gap).where((p == 0) | (q != 0), math.inf)


@register_kl(Categorical, Categorical)
@register_kl(OneHotCategorical, OneHotCategorical)
def _categories(p: Categorical, q: Categorical) -> Tensor:
    _require_same_events(p.param_shape[-1:], q.param_shape[-1:])
    return _weighted_gap(p.probs, p.logits, q.probs, q.logits).sum(-1)


@register_kl(Bernoulli, Bernoulli)
def _trial(p: Bernoulli | Binomial, q: Bernoulli | Binomial) -> Tensor:
    success = _weighted_gap(p.probs, -softplus(-p.logits), q.probs, -softplus(-q.logits))
    return success + _weighted_gap(
        1 - p.probs, -softplus(p.logits), 1 - q.probs, -softplus(q.logits)
    )


@register_kl(Binomial, Binomial)
def _binomial(p: Binomial, q: Binomial) -> Tensor:
    if (p.total_count < q.total_count).any():
        raise _unknown(type(p), type(q))
    return (p.total_count * _trial(p, q)).where(p.total_count == q.total_count, math.inf)


@register_kl(Geometric, Geometric)
def _geometric(p: Geometric, q: Geometric) -> Tensor:
    return -p.entropy() - q.probs.log() - p.mean * (-q.probs).log1p()


@register_kl(Poisson, Poisson)
def _poisson(p: Poisson, q: Poisson) -> Tensor:
    return p.rate.xlogy(p.rate) - p.rate.xlogy(q.rate) + q.rate - p.rate


@register_kl(Bernoulli, Poisson)
def _bernoulli_poisson(p: Bernoulli, q: Poisson) -> Tensor:
    return q.rate - p.probs.xlogy(q.rate) - p.entropy()


@register_kl(Normal, Normal)
def _normal(p: Normal, q: Normal) -> Tensor:
    ratio, shift = p.scale / q.scale, (p.loc - q.loc) / q.scale
    return (ratio.square() + shift.square() - 1) / 2 - ratio.log()


@register_kl(Gaussian, Gaussian)
def _gaussian(p: Gaussian, q: Gaussian) -> Tensor:
    _require_same_events(p.event_shape, q.event_shape)
    trace = tt.linalg.solve_triangular(q._root(), p._root(), upper=False).square().sum((-2, -1))
    spread = trace + q._distance(p.loc - q.loc) - p.loc.size(-1)
    return spread / 2 + q._log_volume() - p._log_volume()


@register_kl(Laplace, Laplace)
def _laplace(p: Laplace, q: Laplace) -> Tensor:
    gap = (p.loc - q.loc).abs()
    return (gap + p.scale * (-gap / p.scale).exp()) / q.scale + (q.scale / p.scale).log() - 1


@register_kl(Normal, Laplace)
def _normal_laplace(p: Normal, q: Laplace) -> Tensor:
    z = (p.loc - q.loc) / (p.scale * math.sqrt(2))
    distance = p.scale * math.sqrt(2) * ((-z.square()).exp() / math.sqrt(math.pi) + z * z.erf())
    return distance / q.scale + (2 * q.scale).log() - p.entropy()


@register_kl(Cauchy, Cauchy)
def _cauchy(p: Cauchy, q: Cauchy) -> Tensor:
    return (
        ((p.scale + q.scale).square() + (p.loc - q.loc).square()) / (4 * p.scale * q.scale)
    ).log()


@register_kl(Gumbel, Gumbel)
def _gumbel(p: Gumbel, q: Gumbel) -> Tensor:
    ratio, shift = p.scale / q.scale, (p.loc - q.loc) / q.scale
    tail = ((1 + ratio).lgamma() - shift).exp()
    return shift + euler_constant * (ratio - 1) + tail - ratio.log() - 1


@register_kl(Dirichlet, Dirichlet)
def _dirichlet(p: Dirichlet, q: Dirichlet) -> Tensor:
    _require_same_events(p.event_shape, q.event_shape)
    moved = ((p.concentration - q.concentration) * p._mean_logs()).sum(-1)
    return moved + q._log_normaliser() - p._log_normaliser()


@register_kl(Beta, Beta)
def _beta(p: Beta, q: Beta) -> Tensor:
    return _dirichlet(p._dirichlet, q._dirichlet)


@register_kl(Gamma, Gamma)
@register_kl(Gamma, Exponential)
@register_kl(Exponential, Gamma)
@register_kl(Exponential, Exponential)
def _gamma(p: Gamma | Exponential, q: Gamma | Exponential) -> Tensor:
    a, b = (d.concentration if isinstance(d, Gamma) else tt.ones_like(d.rate) for d in (p, q))
    ratio = q.rate / p.rate
    return (a - b) * a.digamma() + b.lgamma() - a.lgamma() - b * ratio.log() + a * (ratio - 1)


@register_kl(Pareto, Pareto)
def _pareto(p: Pareto, q: Pareto) -> Tensor:
    ratio = q.alpha / p.alpha
    inside = q.alpha * (p.scale / q.scale).log() + ratio - ratio.log() - 1
    return inside.where(p.scale >= q.scale, math.inf)


@register_kl(Uniform, Uniform)
@register_kl(Beta, Uniform)
def _to_uniform(p: Uniform | Beta, q: Uniform) -> Tensor:
    low, high = (p.low, p.high) if isinstance(p, Uniform) else (0.0, 1.0)
    return (q.entropy() - p.entropy()).where((q.low <= low) & (q.high >= high), math.inf)


def _to_normal(p: Distribution, q: Normal) -> Tensor:
    """A normal's cross-entropy depends only on the other's mean and variance."""
    return (
        q.entropy() - p.entropy() + ((p.variance + (p.mean - q.loc).square()) / q.variance - 1) / 2
    )


def _beyond_support(p: Distribution, q: Distribution) -> Tensor:
    return tt.full_like(p.mean + q.mean, math.inf)


for _p in (Beta, Exponential, Gamma, Gumbel, Laplace, Pareto, Uniform):
    register_kl(_p, Normal)(_to_normal)
for _pair in (
    *itertools.product((Normal, Laplace, Gumbel), (Beta, Exponential, Gamma, Pareto, Uniform)),
    *itertools.product((Exponential, Gamma, Pareto), (Beta, Uniform)),
    *itertools.product((Beta, Exponential, Gamma), (Pareto,)),
    *itertools.product((Poisson,), (Bernoulli, Binomial)),
):
    register_kl(*_pair)(_beyond_support)


@register_kl(Independent, Independent)
def _independent(p: Independent, q: Independent) -> Tensor:
    if p.reinterpreted_batch_ndims != q.reinterpreted_batch_ndims:
        raise _unknown(type(p), type(q))
    return _sum_rightmost(kl_divergence(p.base_dist, q.base_dist), p.reinterpreted_batch_ndims)


@register_kl(TransformedDistribution, TransformedDistribution)
def _transformed(p: TransformedDistribution, q: TransformedDistribution) -> Tensor:
    if p.transforms != q.transforms or p.event_shape != q.event_shape:
        raise _unknown(type(p), type(q))
    return kl_divergence(p.base_dist, q.base_dist)


@register_kl(ExponentialFamily, ExponentialFamily)
def _bregman(p: ExponentialFamily, q: ExponentialFamily) -> Tensor:
    if type(p) is not type(q):
        raise _unknown(type(p), type(q))
    return q._log_normalizer(*q._natural_params) - p._tangent(q._natural_params)
