"""The sets that parameters and samples must lie in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import typedtensor as tt
from typedtensor import ShapeError, Tensor

Bound = Tensor | float


class Constraint:
    """A set of values. Each value spans the last `event_dim` dims of a tensor."""

    is_discrete = False
    event_dim = 0

    def check(self, value: Tensor) -> Tensor:
        """Whether each value is in the set."""
        raise NotImplementedError(f"{type(self).__name__} defines no check()")

    def __repr__(self) -> str:
        settings = (f"{k}={v}" for k, v in vars(self).items() if not hasattr(Constraint, k))
        return f"{type(self).__name__.lstrip('_')}({', '.join(settings)})"


class _Dependent(Constraint):
    """Stands for a set that depends on other parameters, and so cannot be checked."""

    def __init__(self, *, is_discrete: bool = False, event_dim: int = 0) -> None:
        self.is_discrete, self.event_dim = is_discrete, event_dim

    def __call__(self, **settings: Any) -> _Dependent:
        return _Dependent(**settings)

    def check(self, value: Tensor) -> Tensor:
        raise ValueError("a dependent constraint cannot be checked")


class dependent_property(property, _Dependent):
    """A property that gives a constraint, and that on its class is a dependent constraint."""

    def __init__(self, fn: Callable[[Any], Any] | None = None, **settings: Any) -> None:
        property.__init__(self, fn)
        _Dependent.__init__(self, **settings)

    def __call__(self, fn: Callable[[Any], Any]) -> dependent_property:  # type: ignore[override]
        return dependent_property(fn, is_discrete=self.is_discrete, event_dim=self.event_dim)


def is_dependent(constraint: object) -> bool:
    return isinstance(constraint, _Dependent)


class independent(Constraint):
    """A constraint whose values span more dims."""

    def __init__(self, base_constraint: Constraint, reinterpreted_batch_ndims: int) -> None:
        self.base_constraint = base_constraint
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims
        self.is_discrete = base_constraint.is_discrete
        self.event_dim = base_constraint.event_dim + reinterpreted_batch_ndims

    def check(self, value: Tensor) -> Tensor:
        if value.ndim < self.event_dim:
            raise ShapeError(f"{self} needs {self.event_dim} dims, but the shape is {value.shape}")
        inside = self.base_constraint.check(value)
        for _ in range(self.reinterpreted_batch_ndims):
            inside = inside.all(-1)
        return inside


class MixtureSameFamilyConstraint(Constraint):
    """The values that are in the support of every component."""

    def __init__(self, base_constraint: Constraint) -> None:
        self.base_constraint = base_constraint
        self.is_discrete, self.event_dim = base_constraint.is_discrete, base_constraint.event_dim

    def check(self, value: Tensor) -> Tensor:
        return self.base_constraint.check(value.unsqueeze(-1 - self.event_dim)).all(-1)


def _comparable(value: Tensor, bound: Bound = 0.0) -> Tensor:
    """Integers as floats, since a bound may be one."""
    if value.is_floating_point():
        return value
    return value.to(bound.dtype) if isinstance(bound, Tensor) else value.double()


def _is_whole(value: Tensor) -> Tensor:
    return value.frac() == 0 if value.is_floating_point() else value == value


class _Real(Constraint):
    def check(self, value: Tensor) -> Tensor:
        return value == value


class greater_than(Constraint):
    def __init__(self, lower_bound: Bound) -> None:
        self.lower_bound = lower_bound

    def check(self, value: Tensor) -> Tensor:
        return _comparable(value, self.lower_bound) > self.lower_bound


class greater_than_eq(greater_than):
    def check(self, value: Tensor) -> Tensor:
        return _comparable(value, self.lower_bound) >= self.lower_bound


class less_than(Constraint):
    def __init__(self, upper_bound: Bound) -> None:
        self.upper_bound = upper_bound

    def check(self, value: Tensor) -> Tensor:
        return _comparable(value, self.upper_bound) < self.upper_bound


class _Between(Constraint):
    def __init__(self, lower_bound: Bound, upper_bound: Bound) -> None:
        self.lower_bound, self.upper_bound = lower_bound, upper_bound

    def check(self, value: Tensor) -> Tensor:
        value = _comparable(value, self.upper_bound)
        return (value >= self.lower_bound) & (value <= self.upper_bound)


class interval(_Between):
    """With both ends."""


class half_open_interval(interval):
    """Without the upper end."""

    def check(self, value: Tensor) -> Tensor:
        return super().check(value) & less_than(self.upper_bound).check(value)


class integer_interval(_Between):
    """The integers of an interval, with both ends."""

    is_discrete = True

    def check(self, value: Tensor) -> Tensor:
        return super().check(value) & _is_whole(value)


class _Simplex(Constraint):
    event_dim = 1

    def check(self, value: Tensor) -> Tensor:
        value = _comparable(value)
        slack = max(1e-6, 4 * tt.finfo(value.dtype).eps)
        return (value >= 0).all(-1) & ((value.sum(-1) - 1).abs() < slack)


class _OneHot(Constraint):
    is_discrete, event_dim = True, 1

    def check(self, value: Tensor) -> Tensor:
        return boolean.check(value).all(-1) & (value.sum(-1) == 1)


class multinomial(Constraint):
    """Counts whose sum is at most `upper_bound`."""

    is_discrete, event_dim = True, 1

    def __init__(self, upper_bound: int) -> None:
        self.upper_bound = upper_bound

    def check(self, value: Tensor) -> Tensor:
        return (value >= 0).all(-1) & (value.sum(-1) <= self.upper_bound)


class _Square(Constraint):
    event_dim = 2

    def check(self, value: Tensor) -> Tensor:
        if value.size(-1) != value.size(-2):
            return value.new_zeros(value.shape[:-2], dtype=tt.bool)
        return self._check_square(value)

    def _check_square(self, value: Tensor) -> Tensor:
        return value.new_ones(value.shape[:-2], dtype=tt.bool)


class _Symmetric(_Square):
    def _check_square(self, value: Tensor) -> Tensor:
        return value.isclose(value.mT, atol=1e-6).all(-1).all(-1)


class _PositiveSemidefinite(_Symmetric):
    def _check_square(self, value: Tensor) -> Tensor:
        least = tt.linalg.eigvalsh(value.nan_to_num())[..., 0]
        return super()._check_square(value) & (least >= 0)


class _PositiveDefinite(_Symmetric):
    def _check_square(self, value: Tensor) -> Tensor:
        return super()._check_square(value) & (tt.linalg.cholesky_ex(value.nan_to_num())[1] == 0)


class _LowerTriangular(Constraint):
    event_dim = 2

    def check(self, value: Tensor) -> Tensor:
        return (value.tril() == value).all(-1).all(-1)


class _LowerCholesky(_LowerTriangular):
    def check(self, value: Tensor) -> Tensor:
        return super().check(value) & (value.diagonal(0, -2, -1) > 0).all(-1)


class _Joined(Constraint):
    def __init__(self, cseq: Sequence[Constraint], dim: int = 0) -> None:
        self.cseq, self.dim = list(cseq), dim
        self.is_discrete = any(part.is_discrete for part in cseq)
        self.event_dim = max(part.event_dim for part in cseq)


class cat(_Joined):
    """A constraint for each span of a dim."""

    def __init__(
        self, cseq: Sequence[Constraint], dim: int = 0, lengths: Sequence[int] | None = None
    ) -> None:
        super().__init__(cseq, dim)
        self.lengths = list(lengths or [1] * len(cseq))

    def check(self, value: Tensor) -> Tensor:
        pairs = zip(self.cseq, value.split(self.lengths, self.dim), strict=True)
        return tt.cat([part.check(piece) for part, piece in pairs], self.dim)


class stack(_Joined):
    """A constraint for each slice along a dim."""

    def check(self, value: Tensor) -> Tensor:
        pairs = zip(self.cseq, value.unbind(self.dim), strict=True)
        return tt.stack([part.check(piece) for part, piece in pairs], self.dim)


dependent = _Dependent()
real = _Real()
real_vector = independent(real, 1)
positive = greater_than(0.0)
nonnegative = greater_than_eq(0.0)
unit_interval = interval(0.0, 1.0)
boolean = integer_interval(0, 1)
nonnegative_integer = integer_interval(0, tt.inf)
positive_integer = integer_interval(1, tt.inf)
simplex = _Simplex()
one_hot = _OneHot()
square = _Square()
symmetric = _Symmetric()
positive_semidefinite = _PositiveSemidefinite()
positive_definite = _PositiveDefinite()
lower_triangular = _LowerTriangular()
lower_cholesky = _LowerCholesky()
