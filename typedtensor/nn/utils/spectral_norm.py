"""Spectral norm as a forward pre-hook. `parametrizations.spectral_norm` is the newer form."""

from __future__ import annotations

from typing import TypeVar

from typedtensor import Tensor
from typedtensor.nn._module import Module
from typedtensor.nn._parameter import Parameter
from typedtensor.nn.utils import _norms

M = TypeVar("M", bound=Module)


class SpectralNorm:
    """The hook, which sets the weight before each call."""

    def __init__(
        self, name: str = "weight", n_power_iterations: int = 1, dim: int = 0, eps: float = 1e-12
    ) -> None:
        self.name, self.dim, self.eps = name, dim, eps
        self.n_power_iterations = _norms.require_iterations(n_power_iterations)

    def compute_weight(self, module: Module, do_power_iteration: bool) -> Tensor:
        weight: Tensor = getattr(module, f"{self.name}_orig")
        left, right = getattr(module, f"{self.name}_u"), getattr(module, f"{self.name}_v")
        matrix = _norms.as_matrix(weight, self.dim)
        if do_power_iteration:
            # This form updates the right vector first.
            _norms.power_iteration_(matrix.mH, right, left, self.n_power_iterations, self.eps)
        return weight / _norms.singular_value(matrix, left, right)

    def __call__(self, module: Module, inputs: object) -> None:
        setattr(module, self.name, self.compute_weight(module, module.training))


def spectral_norm(
    module: M,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> M:
    """Divides a weight by an estimate of its largest singular value, which training refines.

    >>> list(tt.nn.utils.spectral_norm(tt.nn.Linear(3, 2)).state_dict())
    ['bias', 'weight_orig', 'weight_u', 'weight_v']
    """
    if _norms.hook_for(module, SpectralNorm, name):
        raise RuntimeError(f"spectral_norm(): {name!r} has spectral norm already")
    hook = SpectralNorm(name, n_power_iterations, _norms.output_dim(module, dim), eps)
    weight = _norms.parameter_named("spectral_norm", module, name)
    left, right = _norms.random_unit_vectors(_norms.as_matrix(weight.detach(), hook.dim), eps)
    delattr(module, name)
    setattr(module, f"{name}_orig", weight)
    # It shares the parameter's memory, so an initialiser that is applied next takes effect.
    setattr(module, name, weight.data)
    module.register_buffer(f"{name}_u", left)
    module.register_buffer(f"{name}_v", right)
    module.register_forward_pre_hook(hook)
    return module


def remove_spectral_norm(module: M, name: str = "weight") -> M:
    """Makes the weight a plain parameter again, with its present value.

    >>> layer = tt.nn.utils.spectral_norm(tt.nn.Linear(3, 2))
    >>> list(tt.nn.utils.remove_spectral_norm(layer).state_dict())
    ['bias', 'weight']
    """
    if not (found := _norms.hook_for(module, SpectralNorm, name)):
        raise ValueError(f"remove_spectral_norm(): {name!r} has no spectral norm")
    key, hook = found
    weight = hook.compute_weight(module, do_power_iteration=False)
    del module._forward_pre_hooks[key]
    for suffix in ("", "_orig", "_u", "_v"):
        delattr(module, name + suffix)
    module.register_parameter(name, Parameter(weight.detach()))
    return module
