"""What programs borrow to build transformers of their own."""

import copy
from collections.abc import Callable

from typedtensor import Tensor, nn
from typedtensor.nn._transformer import _ACTIVATIONS


def _get_clones(module: nn.Module, N: int) -> nn.ModuleList[nn.Module]:
    return nn.ModuleList(copy.deepcopy(module) for _ in range(N))


def _get_activation_fn(activation: str) -> Callable[[Tensor], Tensor]:
    if activation not in _ACTIVATIONS:
        raise RuntimeError(f"the activation must be 'relu' or 'gelu', not {activation!r}")
    return _ACTIVATIONS[activation]
