"""Ready-made parametrizations: weight norm, spectral norm and orthogonality."""

from __future__ import annotations

import functools
from typing import Any, TypeVar

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.nn import functional as F
from typedtensor.nn._module import Module
from typedtensor.nn.utils import _norms
from typedtensor.nn.utils.parametrize import register_parametrization

__all__ = ["orthogonal", "spectral_norm", "weight_norm"]

M = TypeVar("M", bound=Module)


def _tensor_named(function: str, module: Module, name: str) -> Tensor:
    tensor = getattr(module, name, None)
    if not isinstance(tensor, Tensor):
        raise ValueError(f"{function}(): {type(module).__name__} has no tensor {name!r}")
    return tensor.detach()


class _WeightNorm(Module):
    def __init__(self, dim: int | None = 0) -> None:
        super().__init__()
        self.dim = -1 if dim is None else dim

    def forward(self, weight_g: Tensor, weight_v: Tensor) -> Tensor:
        return _norms.with_norm(weight_v, weight_g, self.dim)

    def right_inverse(self, weight: Tensor) -> tuple[Tensor, Tensor]:
        return _norms.norm_except(weight, self.dim), weight


def _rename_hook_keys(name: str, state: dict[str, Any], prefix: str, *_: object) -> None:
    keys = [f"{prefix}{name}_g", f"{prefix}{name}_v"]
    if all(key in state for key in keys):
        for index, key in enumerate(keys):
            state[f"{prefix}parametrizations.{name}.original{index}"] = state.pop(key)


def weight_norm(module: M, name: str = "weight", dim: int | None = 0) -> M:
    """Learns a weight as a magnitude for each slice along `dim`, and a direction.

    The module also loads the state of one that had `nn.utils.weight_norm`.

    >>> layer = tt.nn.utils.parametrizations.weight_norm(tt.nn.Linear(3, 2))
    >>> layer.parametrizations.weight.original0.shape
    (2, 1)
    """
    register_parametrization(module, name, _WeightNorm(dim), unsafe=True)
    module._register_load_state_dict_pre_hook(functools.partial(_rename_hook_keys, name))
    return module


class _SpectralNorm(Module):
    def __init__(
        self, weight: Tensor, n_power_iterations: int = 1, dim: int = 0, eps: float = 1e-12
    ) -> None:
        super().__init__()
        self.n_power_iterations = _norms.require_iterations(n_power_iterations)
        self.dim, self.eps = dim, eps
        matrix = _norms.as_matrix(weight.detach(), dim)
        if weight.ndim > 1:
            left, right = _norms.random_unit_vectors(matrix, eps)
            # The estimate must be usable even if the module is never trained.
            _norms.power_iteration_(matrix, left, right, 15, eps)
            self.register_buffer("_u", left)
            self.register_buffer("_v", right)

    def forward(self, weight: Tensor) -> Tensor:
        if weight.ndim == 1:
            return F.normalize(weight, 2, 0, self.eps)
        matrix = _norms.as_matrix(weight, self.dim)
        if self.training:
            _norms.power_iteration_(matrix, self._u, self._v, self.n_power_iterations, self.eps)
        return weight / _norms.singular_value(matrix, self._u, self._v)

    def right_inverse(self, value: Tensor) -> Tensor:
        return value


def spectral_norm(
    module: M,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> M:
    """Divides a weight by an estimate of its largest singular value, which training refines.

    >>> layer = tt.nn.utils.parametrizations.spectral_norm(tt.nn.Linear(3, 1))
    >>> round(layer.weight.norm().item(), 4)
    1.0
    """
    weight, dim = _tensor_named("spectral_norm", module, name), _norms.output_dim(module, dim)
    return register_parametrization(
        module, name, _SpectralNorm(weight, n_power_iterations, dim, eps)
    )


def _identity_like(matrix: Tensor) -> Tensor:
    return tt.eye(*matrix.shape[-2:], dtype=matrix.dtype, device=matrix.device)


class _Orthogonal(Module):
    """The learnt tensor's lower triangle gives a rotation, which is applied to `base` if any."""

    def __init__(self, weight: Tensor, orthogonal_map: str, use_trivialization: bool) -> None:
        super().__init__()
        self.shape, self.orthogonal_map = weight.shape, orthogonal_map
        if use_trivialization:
            self.register_buffer("base", None)

    def _tall(self, matrix: Tensor) -> Tensor:
        """A wide matrix is handled as its transpose. This is its own inverse."""
        return matrix.mT if self.shape[-2] < self.shape[-1] else matrix

    def forward(self, learnt: Tensor) -> Tensor:
        learnt = self._tall(learnt)
        rows, columns = learnt.shape[-2:]
        if self.orthogonal_map == "householder":
            reflectors = learnt.tril(-1)
            result = tt.linalg.householder_product(
                reflectors, 2 / (1 + reflectors.square().sum(-2))
            )
            result = result * learnt.detach().diagonal(0, -2, -1).sign().unsqueeze(-2)
        else:
            lower = F.pad(learnt.tril(), (0, rows - columns))
            skew, identity = lower - lower.mH, _identity_like(lower)
            if self.orthogonal_map == "cayley":
                result = tt.linalg.solve(identity - skew / 2, identity + skew / 2)
            else:
                result = tt.matrix_exp(skew)
            result = result[..., :columns]
        return self._tall(self.base @ result if "base" in self._buffers else result)

    def right_inverse(self, weight: Tensor) -> Tensor:
        if weight.shape != self.shape:
            raise ShapeError(f"orthogonal(): the weight has shape {self.shape}, not {weight.shape}")
        tall = self._tall(weight)
        if "base" in self._buffers:
            # Random columns complete the matrix to a square one.
            more = tall.new_empty(*tall.shape[:-1], tall.size(-2) - tall.size(-1)).normal_()
            q, r = tt.linalg.qr(tt.cat([tall, more], -1))
            signs = r.diagonal(0, -2, -1).sgn()
            self.base = q * signs.masked_fill(signs == 0, 1).unsqueeze(-2)
            return tt.zeros_like(weight) - _identity_like(weight)
        if self.orthogonal_map != "householder":
            raise NotImplementedError(f"the {self.orthogonal_map} map needs use_trivialization")
        reflectors, scales = tt.geqrf(tall)
        signs = reflectors.diagonal(0, -2, -1)
        # A reflection that the factorisation skipped is still made by `forward`, so undo its sign.
        signs.copy_(tt.where(scales == 0, -signs.sign(), signs.sign()))
        return self._tall(reflectors)


def orthogonal(
    module: M,
    name: str = "weight",
    orthogonal_map: str | None = None,
    *,
    use_trivialization: bool = True,
) -> M:
    """Keeps a matrix's rows or columns orthonormal, by "matrix_exp", "cayley" or "householder".

    >>> weight = tt.nn.utils.parametrizations.orthogonal(tt.nn.Linear(3, 2)).weight
    >>> tt.allclose(weight @ weight.T, tt.eye(2), atol=1e-5)
    True
    """
    weight = _tensor_named("orthogonal", module, name)
    if weight.ndim < 2:
        raise ShapeError(f"orthogonal(): needs a matrix, but {name!r} has shape {weight.shape}")
    maps = ["matrix_exp", "cayley"] + ["householder"] * (not weight.is_complex())
    if orthogonal_map is None:
        is_square = weight.size(-2) == weight.size(-1)
        orthogonal_map = "matrix_exp" if is_square or weight.is_complex() else "householder"
    if orthogonal_map not in maps:
        raise ValueError(f"orthogonal(): the map must be one of {maps}, not {orthogonal_map!r}")
    parametrization = _Orthogonal(weight, orthogonal_map, use_trivialization)
    return register_parametrization(module, name, parametrization, unsafe=True)
