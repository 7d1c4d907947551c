"""Normal distributions of vectors."""

from __future__ import annotations

import math
from collections.abc import Mapping

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.distributions import constraints
from typedtensor.distributions._location_scale import LOG_ROOT_TWO_PI
from typedtensor.distributions.constraints import Constraint
from typedtensor.distributions.distribution import Distribution, Sizes
from typedtensor.distributions.utils import lazy_property


def _times(matrix: Tensor, vectors: Tensor) -> Tensor:
    return (vectors.unsqueeze(-2) @ matrix.mT).squeeze(-2)


def _solved_square(factor: Tensor, vectors: Tensor) -> Tensor:
    """The squared length of `inverse(factor) @ vector`, with one solve for each lower factor."""
    shape = tt.broadcast_shapes(factor.shape[:-1], vectors.shape)
    # The leading dims, which the factors lack, become the columns of one right-hand side.
    split = len(shape) - factor.ndim + 1
    columns = vectors.expand(shape).reshape(math.prod(shape[:split]), *shape[split:]).movedim(0, -1)
    solved = tt.linalg.solve_triangular(factor, columns, upper=False)
    return solved.square().sum(-2).movedim(-1, 0).reshape(shape[:-1])


def _log_determinant(factor: Tensor) -> Tensor:
    return factor.diagonal(0, -2, -1).log().sum(-1)


class Gaussian(Distribution):
    """What both forms share. The factors that they compute with are not broadcast."""

    loc: Tensor
    support = constraints.real_vector
    has_rsample = True
    _batched = (
        *("loc", "scale_tril", "covariance_matrix", "precision_matrix"),
        *("cov_factor", "cov_diag"),
    )

    def _take_loc(self, loc: Tensor, name: str, matrix: Tensor, *others: Tensor) -> None:
        if loc.ndim < 1 or matrix.ndim < 2 or matrix.size(-2) != loc.size(-1):
            raise ShapeError(
                f"{type(self).__name__}(): 'loc' has shape {loc.shape}, which does not fit"
                f" {name!r} of shape {matrix.shape}"
            )
        shape = tt.broadcast_shapes(loc.shape, matrix.shape[:-1], *(each.shape for each in others))
        self.loc = loc.expand(shape)
        vars(self)[name] = matrix.expand(*shape, -1)

    def _root(self) -> Tensor:
        """The covariance's Cholesky factor."""
        raise NotImplementedError

    def _log_volume(self) -> Tensor:
        """Half the logarithm of the covariance's determinant."""
        return _log_determinant(self._root())

    def _distance(self, offset: Tensor) -> Tensor:
        """The squared Mahalanobis length."""
        return _solved_square(self._root(), offset)

    def _spread(self, matrix: Tensor) -> Tensor:
        return matrix.expand(*self._extended_shape(), -1)

    @lazy_property
    def scale_tril(self) -> Tensor:
        return self._spread(self._root())

    @lazy_property
    def covariance_matrix(self) -> Tensor:
        root = self._root()
        return self._spread(root @ root.mT)

    @lazy_property
    def precision_matrix(self) -> Tensor:
        return self._spread(tt.cholesky_inverse(self._root()))

    @property
    def mean(self) -> Tensor:
        return self.loc

    @property
    def mode(self) -> Tensor:
        return self.loc

    def _noise(self, sample_shape: Sizes, size: int) -> Tensor:
        return self.loc.new_empty(*sample_shape, *self._batch_shape, size).normal_()

    def log_prob(self, value: Tensor) -> Tensor:
        distance = self._distance(self._valid(value) - self.loc)
        return -distance / 2 - self._log_volume() - self.loc.size(-1) * LOG_ROOT_TWO_PI

    def entropy(self) -> Tensor:
        standard = self.loc.size(-1) * (0.5 + LOG_ROOT_TWO_PI)
        return (self._log_volume() + standard).expand(self._batch_shape)


class MultivariateNormal(Gaussian):
    """Given one of the covariance, its inverse, and its lower Cholesky factor.

    >>> normal = tt.distributions.MultivariateNormal(tt.zeros(5, 3), tt.eye(3))
    >>> normal.batch_shape, normal.event_shape
    ((5,), (3,))
    """

    arg_constraints: Mapping[str, Constraint] = {
        "loc": constraints.real_vector,
        "covariance_matrix": constraints.positive_definite,
        "precision_matrix": constraints.positive_definite,
        "scale_tril": constraints.lower_cholesky,
    }

    def __init__(
        self,
        loc: Tensor,
        covariance_matrix: Tensor | None = None,
        precision_matrix: Tensor | None = None,
        scale_tril: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        forms = {"covariance_matrix": covariance_matrix, "precision_matrix": precision_matrix}
        given = [(k, v) for k, v in (forms | {"scale_tril": scale_tril}).items() if v is not None]
        if len(given) != 1:
            raise ValueError(
                "MultivariateNormal(): give exactly one of 'covariance_matrix', 'precision_matrix'"
                " and 'scale_tril'"
            )
        name, matrix = given[0]
        self._take_loc(loc, name, matrix)
        # It is validated before it is broadcast, so that a shared matrix is factorised only once.
        vars(self)[name] = matrix
        super().__init__(self.loc.shape[:-1], self.loc.shape[-1:], validate_args)
        vars(self)[name] = self._spread(matrix)
        if name == "covariance_matrix":
            matrix = tt.linalg.cholesky(matrix)
        elif name == "precision_matrix":
            # Reversing both axes gives a factor whose inverse is lower triangular.
            inverse = tt.linalg.cholesky(matrix.flip(-2, -1)).flip(-2, -1).mT
            matrix = tt.linalg.solve_triangular(inverse, tt.eye(loc.size(-1)).to(loc), upper=False)
        self._unbroadcasted_scale_tril = matrix

    def _root(self) -> Tensor:
        return self._unbroadcasted_scale_tril

    @property
    def variance(self) -> Tensor:
        return self._root().square().sum(-1).expand(self.loc.shape)

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        return self.loc + _times(self._root(), self._noise(sample_shape, self.loc.size(-1)))


class LowRankMultivariateNormal(Gaussian):
    """Its covariance is `cov_factor @ cov_factor.mT + diag(cov_diag)`."""

    cov_factor: Tensor
    arg_constraints: Mapping[str, Constraint] = {
        "loc": constraints.real_vector,
        "cov_factor": constraints.independent(constraints.real, 2),
        "cov_diag": constraints.independent(constraints.positive, 1),
    }

    def __init__(
        self, loc: Tensor, cov_factor: Tensor, cov_diag: Tensor, validate_args: bool | None = None
    ) -> None:
        self._take_loc(loc, "cov_factor", cov_factor, cov_diag)
        self.cov_diag = cov_diag.expand(self.loc.shape)
        super().__init__(self.loc.shape[:-1], self.loc.shape[-1:], validate_args)
        self._factor, self._diagonal = (
            cov_factor,
            cov_diag.expand(*cov_diag.shape[:-1], loc.size(-1)),
        )
        # By the Woodbury identity, only this matrix of the rank's size needs factorising.
        self._scaled = cov_factor.mT / cov_diag.unsqueeze(-2)
        identity = tt.eye(cov_factor.size(-1)).to(cov_factor)
        self._capacitance_tril = tt.linalg.cholesky(identity + self._scaled @ cov_factor)

    def _root(self) -> Tensor:
        return tt.linalg.cholesky(self._factor @ self._factor.mT + self._diagonal.diag_embed())

    def _log_volume(self) -> Tensor:
        return _log_determinant(self._capacitance_tril) + self._diagonal.log().sum(-1) / 2

    def _distance(self, offset: Tensor) -> Tensor:
        explained = _solved_square(self._capacitance_tril, _times(self._scaled, offset))
        return (offset.square() / self._diagonal).sum(-1) - explained

    @property
    def variance(self) -> Tensor:
        return self._factor.square().sum(-1) + self.cov_diag

    def rsample(self, sample_shape: Sizes = ()) -> Tensor:
        shared, own = (self._noise(sample_shape, size) for size in self._scaled.shape[-2:])
        return self.loc + _times(self._factor, shared) + self._diagonal.sqrt() * own
