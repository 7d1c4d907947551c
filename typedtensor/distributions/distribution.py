"""The base classes of distributions."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self, TypeAlias

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.distributions import constraints
from typedtensor.distributions.constraints import Constraint
from typedtensor.distributions.utils import broadcast_all, lazy_property

Sizes: TypeAlias = Sequence[int]
Real: TypeAlias = Tensor | float


def _shape(sizes: Sizes) -> tuple[int, ...]:
    return sizes if isinstance(sizes, tuple) else tuple(sizes)


class Distribution:
    """A batch of distributions. A sample's shape is `sample_shape + batch_shape + event_shape`,
    and its `log_prob` lacks the event's dims.

    >>> normal = tt.distributions.Normal(tt.zeros(3), 1.0)
    >>> normal.log_prob(normal.sample((5,))).shape
    (5, 3)
    """

    has_rsample = False
    has_enumerate_support = False
    _validate_args = __debug__
    # The tensors and distributions among the attributes whose first dims are the batch's.
    _batched: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self, batch_shape: Sizes = (), event_shape: Sizes = (), validate_args: bool | None = None
    ) -> None:
        self._batch_shape, self._event_shape = _shape(batch_shape), _shape(event_shape)
        if validate_args is not None:
            self._validate_args = validate_args
        for name, constraint in self.arg_constraints.items() if self._validate_args else ():
            if name in vars(self) or not isinstance(getattr(type(self), name, None), lazy_property):
                self._require(f"the parameter {name!r}", getattr(self, name), constraint)

    def _take(self, validate_args: bool | None, **parameters: Real) -> None:
        """Initialises a distribution of single numbers from parameters that broadcast together."""
        tensors = broadcast_all(*parameters.values())
        vars(self).update(zip(parameters, tensors, strict=True))
        Distribution.__init__(self, tensors[0].shape, tensors[0].shape[:0], validate_args)

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        """Whether distributions check their parameters and samples, unless told when made."""
        if value not in (True, False):
            raise ValueError(f"set_default_validate_args(): takes a bool, not {value!r}")
        Distribution._validate_args = value

    def _require(self, what: str, value: Any, constraint: Constraint | None) -> None:
        if constraint is None or constraints.is_dependent(constraint):
            return
        value = value.detach() if isinstance(value, Tensor) else tt.as_tensor(value)
        if not value.is_meta and not (inside := constraint.check(value)).all():
            first = value.expand(inside.shape + value.shape[value.ndim - constraint.event_dim :])
            raise ValueError(
                f"{type(self).__name__}: {what} must satisfy {constraint}, but has the invalid"
                f" value {first[~inside][0].tolist()}"
            )

    def _validate_sample(self, value: Tensor) -> None:
        name, event = type(self).__name__, self._event_shape
        if not isinstance(value, Tensor):
            raise ValueError(f"{name}: the value must be a tensor, not {type(value).__name__}")
        shape, own = value.shape, self._batch_shape + event
        if shape != own and (
            shape[len(shape) - len(event) :] != event
            or any(a != b and 1 not in (a, b) for a, b in zip(shape[::-1], own[::-1], strict=False))
        ):
            raise ShapeError(
                f"{name}: a value of shape {tuple(shape)} does not fit the batch shape"
                f" {tuple(self._batch_shape)} and the event shape {tuple(event)}"
            )
        self._require("the value", value, self.support)

    def _valid(self, value: Tensor) -> Tensor:
        if self._validate_args:
            self._validate_sample(value)
        return value

    def _extended_shape(self, sample_shape: Sizes = ()) -> tuple[int, ...]:
        return _shape(sample_shape) + self._batch_shape + self._event_shape

    def _lacks(self, what: str) -> NotImplementedError:
        return NotImplementedError(f"{type(self).__name__} defines no {what}")

    @property
    def batch_shape(self) -> tuple[int, ...]:
        """The shape over which the parameters vary."""
        return self._batch_shape

    @property
    def event_shape(self) -> tuple[int, ...]:
        """The shape of one outcome."""
        return self._event_shape

    @property
    def arg_constraints(self) -> Mapping[str, Constraint]:
        """What each parameter must satisfy."""
        return {}

    @property
    def support(self) -> Constraint | None:
        """The possible outcomes."""
        return None

    @property
    def mean(self) -> Tensor:
        raise self._lacks("mean")

    @property
    def mode(self) -> Tensor:
        raise self._lacks("mode")

    @property
    def variance(self) -> Tensor:
        raise self._lacks("variance")

    @property
    def stddev(self) -> Tensor:
        return self.variance.sqrt()

    def sample(self, sample_shape: Sizes = ()) -> Tensor:
        """Draws that have no gradient."""
        with tt.no_grad():
            return self.rsample(sample_shape)

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        """Draws through which the gradient flows to the parameters."""
        raise self._lacks("rsample()")

    def sample_n(self, n: int) -> Tensor:
        return self.sample((n,))

    def log_prob(self, value: Tensor) -> Tensor:
        """The logarithm of the density or mass."""
        raise self._lacks("log_prob()")

    def cdf(self, value: Tensor) -> Tensor:
        """The probability of an outcome up to `value`."""
        raise self._lacks("cdf()")

    def icdf(self, value: Tensor) -> Tensor:
        """The inverse of `cdf`."""
        raise self._lacks("icdf()")

    def entropy(self) -> Tensor:
        """In nats, for each member of the batch."""
        raise self._lacks("entropy()")

    def perplexity(self) -> Tensor:
        return self.entropy().exp()

    def enumerate_support(self, expand: bool = True) -> Tensor:
        """Every outcome, along a new first dim. Without `expand`, the batch's dims have size 1."""
        raise self._lacks("enumerate_support()")

    def _listed(self, outcomes: Tensor, expand: bool) -> Tensor:
        outcomes = outcomes.view(-1, *[1] * len(self._batch_shape), *self._event_shape)
        return outcomes.expand(self._extended_shape((len(outcomes),))) if expand else outcomes

    def expand(self, batch_shape: Sizes, _instance: Self | None = None) -> Self:
        """The same distributions, broadcast to a larger batch without copying."""
        # A subclass with a constructor of its own may have parameters that are not listed.
        is_known = type(self).__init__.__module__.startswith("typedtensor.")
        if not self._batched or (_instance is None and not is_known):
            raise self._lacks("expand()")
        new = object.__new__(type(self)) if _instance is None else _instance
        shape, rank = _shape(batch_shape), len(self._batch_shape)
        for name, value in vars(self).items():
            if name in self._batched:
                own = value.shape if isinstance(value, Tensor) else value.batch_shape
                value = value.expand(shape + own[rank:])
            vars(new).setdefault(name, value)
        new._batch_shape = shape
        return new

    def _get_checked_instance(self, cls: type[Distribution], _instance: Any = None) -> Any:
        """The blank object that a subclass's own `expand` fills in."""
        if _instance is None and type(self).__init__ is not cls.__init__:
            raise self._lacks("expand()")
        return object.__new__(type(self)) if _instance is None else _instance

    def __repr__(self) -> str:
        shown = (
            f"{name}: {value.shape if getattr(value, 'ndim', 0) else value}"
            for name, value in vars(self).items()
            if name[0] != "_" and (name in self.arg_constraints or isinstance(value, Distribution))
        )
        return f"{type(self).__name__}({', '.join(shown)})"


class ExponentialFamily(Distribution):
    """A base that derives `entropy` from a subclass's natural parameters and log normaliser."""

    @property
    def _natural_params(self) -> Sequence[Tensor]:
        raise self._lacks("_natural_params")

    @property
    def _mean_carrier_measure(self) -> Real:
        raise self._lacks("_mean_carrier_measure")

    def _log_normalizer(self, *natural_params: Tensor) -> Tensor:
        raise self._lacks("_log_normalizer()")

    def _tangent(self, at: Sequence[Real]) -> Tensor:
        """The log normaliser's tangent plane at these parameters, evaluated at other ones."""
        with tt.enable_grad():
            own = [p.clone() if p.requires_grad else p.detach() for p in self._natural_params]
            total = self._log_normalizer(*(p.requires_grad_() for p in own))
            slopes = tt.autograd.grad(total.sum(), own, create_graph=True)
        for parameter, other, slope in zip(own, at, slopes, strict=True):
            rise = (other - parameter) * slope
            rank = rise.ndim - (parameter.ndim - len(self._batch_shape))
            total = total + rise.reshape(*rise.shape[:rank], math.prod(rise.shape[rank:])).sum(-1)
        return total

    def entropy(self) -> Tensor:
        return self._tangent([0.0] * len(self._natural_params)) - self._mean_carrier_measure
