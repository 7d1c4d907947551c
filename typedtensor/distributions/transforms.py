"""Invertible functions, with the Jacobians that a transformed density needs."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.distributions import constraints
from typedtensor.distributions.constraints import Constraint
from typedtensor.distributions.distribution import Distribution, Real, Sizes
from typedtensor.distributions.utils import _sum_rightmost, broadcast_all, softplus


class Transform:
    """A subclass defines `_call`, `_inverse`, `log_abs_det_jacobian`, `domain` and `codomain`.

    With `cache_size=1` it remembers its last input and output, so that inverting that output is
    exact even where the function saturates.
    """

    bijective = False
    domain: Constraint
    codomain: Constraint
    # The attributes that tell two transforms of a class apart. With None, only identity does.
    _settings: ClassVar[tuple[str, ...] | None] = None
    _cached_x_y: tuple[Any, Any] = (None, None)

    def __init__(self, cache_size: int = 0) -> None:
        if cache_size not in (0, 1):
            raise ValueError(f"'cache_size' must be 0 or 1, not {cache_size}")
        self._cache_size = cache_size

    def _call(self, x: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} defines no _call()")

    def _inverse(self, y: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} defines no _inverse()")

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        """`log(abs(det(dy / dx)))`, for each event."""
        raise NotImplementedError(f"{type(self).__name__} defines no log_abs_det_jacobian()")

    def __call__(self, x: Tensor) -> Tensor:
        y: Tensor = self._cached_x_y[1] if x is self._cached_x_y[0] else self._call(x)
        if self._cache_size:
            self._cached_x_y = x, y
        return y

    def _inv_call(self, y: Tensor) -> Tensor:
        x: Tensor = self._cached_x_y[0] if y is self._cached_x_y[1] else self._inverse(y)
        if self._cache_size:
            self._cached_x_y = x, y
        return x

    @property
    def inv(self) -> Transform:
        """The inverse."""
        return _InverseTransform(self)

    @property
    def sign(self) -> Real:
        """1 where a function of one number increases, and -1 where it decreases."""
        raise NotImplementedError(f"{type(self).__name__} defines no sign")

    @property
    def event_dim(self) -> int:
        if self.domain.event_dim != self.codomain.event_dim:
            raise ValueError("the domain and the codomain each have their own event_dim")
        return self.domain.event_dim

    def with_cache(self, cache_size: int = 1) -> Self:
        if cache_size == self._cache_size:
            return self
        other = copy.copy(self)
        Transform.__init__(other, cache_size)
        other._cached_x_y = None, None
        return other

    def forward_shape(self, shape: Sizes) -> tuple[int, ...]:
        """The shape of the output, for an input of this shape."""
        return tuple(shape)

    def inverse_shape(self, shape: Sizes) -> tuple[int, ...]:
        """The shape of the input, for an output of this shape."""
        return tuple(shape)

    def __eq__(self, other: object) -> bool:
        if self._settings is None or type(other) is not type(self):
            return self is other
        return all(_same(getattr(self, name), getattr(other, name)) for name in self._settings)

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


def _same(first: Any, second: Any) -> bool:
    equal = first == second
    return bool(equal.all() if isinstance(equal, Tensor) else equal)


def _widened(constraint: Constraint, event_dim: int) -> Constraint:
    more = event_dim - constraint.event_dim
    return constraints.independent(constraint, more) if more > 0 else constraint


class _InverseTransform(Transform):
    _settings = ("_inv",)

    def __init__(self, transform: Transform) -> None:
        super().__init__()
        self._inv, self.bijective = transform, transform.bijective
        self.domain, self.codomain = transform.codomain, transform.domain

    def _call(self, x: Tensor) -> Tensor:
        return self._inv._inv_call(x)

    @property
    def inv(self) -> Transform:
        return self._inv

    @property
    def sign(self) -> Real:
        return self._inv.sign

    def with_cache(self, cache_size: int = 1) -> Self:
        return type(self)(self._inv.with_cache(cache_size))

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -self._inv.log_abs_det_jacobian(y, x)

    def forward_shape(self, shape: Sizes) -> tuple[int, ...]:
        return self._inv.inverse_shape(shape)

    def inverse_shape(self, shape: Sizes) -> tuple[int, ...]:
        return self._inv.forward_shape(shape)


class ComposeTransform(Transform):
    """Its parts, one after another."""

    _settings: ClassVar[tuple[str, ...] | None] = ("parts",)

    def __init__(self, parts: Sequence[Transform], cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.parts = [part.with_cache() for part in parts] if cache_size else list(parts)
        self.bijective = all(part.bijective for part in parts)
        taken = given = 0
        for part in parts:
            more = max(part.domain.event_dim - given, 0)
            taken += more
            given += more + part.codomain.event_dim - part.domain.event_dim
        self.domain = _widened(parts[0].domain, taken) if parts else constraints.real
        self.codomain = _widened(parts[-1].codomain, given) if parts else constraints.real

    def _call(self, x: Tensor) -> Tensor:
        for part in self.parts:
            x = part(x)
        return x

    def _inverse(self, y: Tensor) -> Tensor:
        for part in reversed(self.parts):
            y = part.inv(y)
        return y

    @property
    def sign(self) -> Real:
        sign: Real = 1
        for part in self.parts:
            sign = sign * part.sign
        return sign

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        total: Tensor | None = None
        dims = self.domain.event_dim
        for index, part in enumerate(self.parts, 1):
            after = y if index == len(self.parts) else part(x)
            own = _sum_rightmost(part.log_abs_det_jacobian(x, after), dims - part.domain.event_dim)
            total = own if total is None else total + own
            x, dims = after, dims + part.codomain.event_dim - part.domain.event_dim
        return tt.zeros_like(x) if total is None else total

    def forward_shape(self, shape: Sizes) -> tuple[int, ...]:
        for part in self.parts:
            shape = part.forward_shape(shape)
        return tuple(shape)

    def inverse_shape(self, shape: Sizes) -> tuple[int, ...]:
        for part in reversed(self.parts):
            shape = part.inverse_shape(shape)
        return tuple(shape)


identity_transform = ComposeTransform([])


class IndependentTransform(ComposeTransform):
    """A transform whose events span more dims, over which its log-Jacobian is summed."""

    _settings = ("parts", "reinterpreted_batch_ndims")

    def __init__(
        self, base_transform: Transform, reinterpreted_batch_ndims: int, cache_size: int = 0
    ) -> None:
        super().__init__([base_transform], cache_size)
        self.base_transform = self.parts[0]
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims
        self.domain = constraints.independent(self.domain, reinterpreted_batch_ndims)
        self.codomain = constraints.independent(self.codomain, reinterpreted_batch_ndims)


class ReshapeTransform(Transform):
    """Reshapes the last dims."""

    bijective = True
    _settings = ("in_shape", "out_shape")

    def __init__(self, in_shape: Sizes, out_shape: Sizes, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.in_shape, self.out_shape = tuple(in_shape), tuple(out_shape)
        if math.prod(in_shape) != math.prod(out_shape):
            raise ShapeError(f"ReshapeTransform(): {in_shape} cannot become {out_shape}")
        self.domain = constraints.independent(constraints.real, len(in_shape))
        self.codomain = constraints.independent(constraints.real, len(out_shape))

    def _call(self, x: Tensor) -> Tensor:
        return x.reshape(self.forward_shape(x.shape))

    def _inverse(self, y: Tensor) -> Tensor:
        return y.reshape(self.inverse_shape(y.shape))

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return x.new_zeros(_before(x.shape, self.in_shape))

    def forward_shape(self, shape: Sizes) -> tuple[int, ...]:
        return _before(shape, self.in_shape) + self.out_shape

    def inverse_shape(self, shape: Sizes) -> tuple[int, ...]:
        return _before(shape, self.out_shape) + self.in_shape


def _before(shape: Sizes, ending: tuple[int, ...]) -> tuple[int, ...]:
    split = len(shape) - len(ending)
    if tuple(shape[split:]) != ending:
        raise ShapeError(f"ReshapeTransform: the shape {tuple(shape)} does not end in {ending}")
    return tuple(shape[:split])


class _Increasing(Transform):
    """An increasing function of each real number."""

    domain = constraints.real
    bijective = True
    sign = 1
    _settings: ClassVar[tuple[str, ...] | None] = ()


class ExpTransform(_Increasing):
    codomain = constraints.positive

    def _call(self, x: Tensor) -> Tensor:
        return x.exp()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.log()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return x


def _inside_unit_interval(y: Tensor) -> Tensor:
    limits = tt.finfo(y.dtype)
    return y.clamp(limits.tiny, 1 - limits.eps)


class SigmoidTransform(_Increasing):
    codomain = constraints.unit_interval

    def _call(self, x: Tensor) -> Tensor:
        return _inside_unit_interval(x.sigmoid())

    def _inverse(self, y: Tensor) -> Tensor:
        return _inside_unit_interval(y).logit()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -softplus(x) - softplus(-x)


class SoftplusTransform(_Increasing):
    codomain = constraints.positive

    def _call(self, x: Tensor) -> Tensor:
        return softplus(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return y + (-(-y).expm1()).log()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -softplus(-x)


class TanhTransform(_Increasing):
    """Its output rounds to 1 for a large input, so give it `cache_size=1`."""

    codomain = constraints.interval(-1.0, 1.0)

    def _call(self, x: Tensor) -> Tensor:
        return x.tanh()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.atanh()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return math.log(4) - softplus(2 * x) - softplus(-2 * x)


class CumulativeDistributionTransform(_Increasing):
    """A distribution's `cdf`."""

    codomain = constraints.unit_interval
    _settings = ("distribution",)

    def __init__(self, distribution: Distribution, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.distribution = distribution
        vars(self)["domain"] = distribution.support

    def _call(self, x: Tensor) -> Tensor:
        return self.distribution.cdf(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return self.distribution.icdf(y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return self.distribution.log_prob(x)


class _Broadcasting(Transform):
    """A function of each number, whose parameters broadcast with its input."""

    bijective = True

    def forward_shape(self, shape: Sizes) -> tuple[int, ...]:
        own = (getattr(getattr(self, name), "shape", ()) for name in self._settings or ())
        return tt.broadcast_shapes(shape, *own)

    inverse_shape = forward_shape


class AffineTransform(_Broadcasting):
    """`loc + scale * x`."""

    _settings = ("loc", "scale", "event_dim")

    def __init__(self, loc: Real, scale: Real, event_dim: int = 0, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.loc, self.scale = loc, scale
        self.domain = self.codomain = _widened(constraints.real, event_dim)

    @property
    def sign(self) -> Real:
        return self.scale.sign() if isinstance(self.scale, Tensor) else 1 - 2 * (self.scale < 0)

    def _call(self, x: Tensor) -> Tensor:
        return x * self.scale + self.loc

    def _inverse(self, y: Tensor) -> Tensor:
        return (y - self.loc) / self.scale

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return _sum_rightmost(broadcast_all(self.scale, x)[0].abs().log(), self.event_dim)


class PowerTransform(_Broadcasting):
    """`x ** exponent`, for a positive `x`."""

    domain = codomain = constraints.positive
    _settings = ("exponent",)

    def __init__(self, exponent: Real, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.exponent = exponent

    @property
    def sign(self) -> Real:
        return AffineTransform(0, self.exponent).sign

    def _call(self, x: Tensor) -> Tensor:
        return x**self.exponent

    def _inverse(self, y: Tensor) -> Tensor:
        return y ** (1 / self.exponent)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return (y / x * self.exponent).abs().log()


class AbsTransform(Transform):
    domain, codomain = constraints.real, constraints.positive
    _settings = ()

    def _call(self, x: Tensor) -> Tensor:
        return x.abs()

    def _inverse(self, y: Tensor) -> Tensor:
        return y


class SoftmaxTransform(Transform):
    """Onto shares that sum to 1. It is not one-to-one, and so has no Jacobian."""

    domain, codomain = constraints.real_vector, constraints.simplex
    _settings = ()

    def _call(self, x: Tensor) -> Tensor:
        return x.softmax(-1)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.log()


class StickBreakingTransform(Transform):
    """One-to-one from `n` numbers to `n + 1` shares. Each takes a part of what is left."""

    domain, codomain = constraints.real_vector, constraints.simplex
    bijective = True
    _settings = ()

    def _offsets(self, x: Tensor) -> Tensor:
        """With these taken off, zeros give equal shares."""
        return tt.arange(x.size(-1), 0, -1).to(x).log()

    def _call(self, x: Tensor) -> Tensor:
        parts = _inside_unit_interval((x - self._offsets(x)).sigmoid())
        pad = tt.nn.functional.pad
        return pad(parts, (0, 1), value=1) * pad((1 - parts).cumprod(-1), (1, 0), value=1)

    def _inverse(self, y: Tensor) -> Tensor:
        taken = y[..., :-1]
        left = (1 - taken.cumsum(-1)).clamp(min=tt.finfo(y.dtype).tiny)
        return taken.log() - left.log() + self._offsets(taken)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return (y[..., :-1].log() - softplus(x - self._offsets(x))).sum(-1)

    def forward_shape(self, shape: Sizes) -> tuple[int, ...]:
        return (*shape[:-1], shape[-1] + 1)

    def inverse_shape(self, shape: Sizes) -> tuple[int, ...]:
        return (*shape[:-1], shape[-1] - 1)


class LowerCholeskyTransform(Transform):
    """Keeps a matrix's lower triangle, and makes its diagonal positive."""

    domain: Constraint = constraints.independent(constraints.real, 2)
    codomain: Constraint = constraints.lower_cholesky
    _settings = ()

    def _call(self, x: Tensor) -> Tensor:
        return x.tril(-1) + x.diagonal(0, -2, -1).exp().diag_embed()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.tril(-1) + y.diagonal(0, -2, -1).log().diag_embed()


class PositiveDefiniteTransform(LowerCholeskyTransform):
    """The matrix whose Cholesky factor `LowerCholeskyTransform` gives."""

    codomain = constraints.positive_definite

    def _call(self, x: Tensor) -> Tensor:
        factor = super()._call(x)
        return factor @ factor.mT

    def _inverse(self, y: Tensor) -> Tensor:
        return super()._inverse(tt.linalg.cholesky(y))


class CatTransform(Transform):
    """A transform for each span of a dim."""

    _settings = ("transforms", "dim", "lengths")

    def __init__(
        self,
        tseq: Sequence[Transform],
        dim: int = 0,
        lengths: Sequence[int] | None = None,
        cache_size: int = 0,
    ) -> None:
        super().__init__(cache_size)
        self.transforms, self.dim, self.lengths = list(tseq), dim, list(lengths or [1] * len(tseq))
        self.bijective = all(part.bijective for part in tseq)
        self.domain = constraints.cat([part.domain for part in tseq], dim, lengths)
        self.codomain = constraints.cat([part.codomain for part in tseq], dim, lengths)

    def _each(self, apply: Callable[..., Tensor], *tensors: Tensor) -> list[Tensor]:
        pieces = (tensor.split(self.lengths, self.dim) for tensor in tensors)
        return [apply(*given) for given in zip(self.transforms, *pieces, strict=True)]

    def _call(self, x: Tensor) -> Tensor:
        return tt.cat(self._each(lambda part, x: part(x), x), self.dim)

    def _inverse(self, y: Tensor) -> Tensor:
        return tt.cat(self._each(lambda part, y: part.inv(y), y), self.dim)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        def of_part(part: Transform, x: Tensor, y: Tensor) -> Tensor:
            return _sum_rightmost(part.log_abs_det_jacobian(x, y), self.event_dim - part.event_dim)

        parts, axis = self._each(of_part, x, y), self.dim % x.ndim
        # Spans of an event's own dim together make up one event.
        return tt.cat(parts, axis) if axis < x.ndim - self.event_dim else tt.stack(parts).sum(0)


class StackTransform(Transform):
    """A transform for each slice along a dim."""

    _settings = ("transforms", "dim")

    def __init__(self, tseq: Sequence[Transform], dim: int = 0, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.transforms, self.dim = list(tseq), dim
        self.bijective = all(part.bijective for part in tseq)
        self.domain = constraints.stack([part.domain for part in tseq], dim)
        self.codomain = constraints.stack([part.codomain for part in tseq], dim)

    def _each(self, apply: Callable[..., Tensor], *tensors: Tensor) -> Tensor:
        slices = zip(self.transforms, *(tensor.unbind(self.dim) for tensor in tensors), strict=True)
        return tt.stack([apply(*given) for given in slices], self.dim)

    def _call(self, x: Tensor) -> Tensor:
        return self._each(lambda part, x: part(x), x)

    def _inverse(self, y: Tensor) -> Tensor:
        return self._each(lambda part, y: part.inv(y), y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return self._each(lambda part, x, y: part.log_abs_det_jacobian(x, y), x, y)
