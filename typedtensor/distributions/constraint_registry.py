"""Transforms from all real numbers onto a constraint, for optimising a constrained value."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from typedtensor.distributions import constraints, transforms
from typedtensor.distributions.constraints import Constraint
from typedtensor.distributions.transforms import AffineTransform, ComposeTransform, Transform

Factory = Callable[[Any], Transform]


class ConstraintRegistry:
    """Called with a constraint, it gives the transform that is registered for its class."""

    def __init__(self) -> None:
        self._registry: dict[type, Factory] = {}

    def register(self, constraint: Constraint | type, factory: Factory | None = None) -> Any:
        """Without a `factory`, this is a decorator."""
        if factory is None:
            return functools.partial(self.register, constraint)
        self._registry[constraint if isinstance(constraint, type) else type(constraint)] = factory
        return factory

    def __call__(self, constraint: Constraint) -> Transform:
        if type(constraint) not in self._registry:
            raise NotImplementedError(f"no transform is registered for {constraint}")
        return self._registry[type(constraint)](constraint)


def _above(c: constraints.greater_than) -> Transform:
    return ComposeTransform([transforms.ExpTransform(), AffineTransform(c.lower_bound, 1)])


def _below(c: constraints.less_than) -> Transform:
    return ComposeTransform([transforms.ExpTransform(), AffineTransform(c.upper_bound, -1)])


def _between(c: constraints.interval) -> Transform:
    stretch = AffineTransform(c.lower_bound, c.upper_bound - c.lower_bound)
    return ComposeTransform([transforms.SigmoidTransform(), stretch])


def _registry() -> ConstraintRegistry:
    onto = ConstraintRegistry()
    onto._registry = {
        type(constraints.real): lambda c: transforms.identity_transform,
        constraints.greater_than: _above,
        constraints.greater_than_eq: _above,
        constraints.less_than: _below,
        constraints.interval: _between,
        constraints.half_open_interval: _between,
        constraints.independent: lambda c: transforms.IndependentTransform(
            onto(c.base_constraint), c.reinterpreted_batch_ndims
        ),
        constraints.cat: lambda c: transforms.CatTransform([*map(onto, c.cseq)], c.dim, c.lengths),
        constraints.stack: lambda c: transforms.StackTransform([*map(onto, c.cseq)], c.dim),
    }
    return onto


biject_to = _registry()  # one-to-one, with a Jacobian
biject_to.register(constraints.simplex, lambda c: transforms.StickBreakingTransform())

transform_to = _registry()
transform_to.register(constraints.simplex, lambda c: transforms.SoftmaxTransform())
transform_to.register(constraints.lower_cholesky, lambda c: transforms.LowerCholeskyTransform())
for _matrices in (constraints.positive_definite, constraints.positive_semidefinite):
    transform_to.register(_matrices, lambda c: transforms.PositiveDefiniteTransform())
