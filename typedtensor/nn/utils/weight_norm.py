"""Weight norm as a forward pre-hook. `parametrizations.weight_norm` is the newer form."""

from __future__ import annotations

from typing import TypeVar

from typedtensor import Tensor
from typedtensor.nn._module import Module
from typedtensor.nn._parameter import Parameter
from typedtensor.nn.utils._norms import hook_for, norm_except, parameter_named, with_norm

M = TypeVar("M", bound=Module)


class WeightNorm:
    """The hook, which sets the weight from its magnitude and direction before each call."""

    def __init__(self, name: str, dim: int | None) -> None:
        self.name, self.dim = name, -1 if dim is None else dim

    def compute_weight(self, module: Module) -> Tensor:
        direction, magnitude = getattr(module, f"{self.name}_v"), getattr(module, f"{self.name}_g")
        return with_norm(direction, magnitude, self.dim)

    def __call__(self, module: Module, inputs: object) -> None:
        setattr(module, self.name, self.compute_weight(module))


def weight_norm(module: M, name: str = "weight", dim: int | None = 0) -> M:
    """Replaces a parameter by its magnitude `<name>_g` and its direction `<name>_v`.

    >>> list(tt.nn.utils.weight_norm(tt.nn.Linear(3, 2)).state_dict())
    ['bias', 'weight_g', 'weight_v']
    """
    if hook_for(module, WeightNorm, name):
        raise RuntimeError(f"weight_norm(): {name!r} has weight norm already")
    weight = parameter_named("weight_norm", module, name).detach()
    magnitude = norm_except(weight, dim)
    delattr(module, name)
    module.register_parameter(f"{name}_g", Parameter(magnitude))
    module.register_parameter(f"{name}_v", Parameter(weight))
    hook = WeightNorm(name, dim)
    hook(module, ())
    module.register_forward_pre_hook(hook)
    return module


def remove_weight_norm(module: M, name: str = "weight") -> M:
    """Makes the weight a plain parameter again, with its present value.

    >>> layer = tt.nn.utils.weight_norm(tt.nn.Linear(3, 2))
    >>> list(tt.nn.utils.remove_weight_norm(layer).state_dict())
    ['bias', 'weight']
    """
    if not (found := hook_for(module, WeightNorm, name)):
        raise ValueError(f"remove_weight_norm(): {name!r} has no weight norm")
    key, hook = found
    weight = hook.compute_weight(module)
    del module._forward_pre_hooks[key]
    for suffix in ("", "_g", "_v"):
        delattr(module, name + suffix)
    module.register_parameter(name, Parameter(weight.detach()))
    return module
