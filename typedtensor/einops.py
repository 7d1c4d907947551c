"""einops's layers, as typedtensor modules. Its functions take tensors as they are."""

# mypy: allow-untyped-calls

from __future__ import annotations

from typing import Any

from einops.layers import RearrangeMixin, ReduceMixin
from einops.layers._einmix import _EinmixMixin

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.nn import Identity, Module, Parameter

__all__ = ["EinMix", "Rearrange", "Reduce"]


class Rearrange(RearrangeMixin, Module):
    """`einops.rearrange`."""

    def forward(self, input: Tensor) -> Tensor:
        result: Tensor = self._apply_recipe(input)
        return result


class Reduce(ReduceMixin, Module):
    """`einops.reduce`."""

    def forward(self, input: Tensor) -> Tensor:
        result: Tensor = self._apply_recipe(input)
        return result


class EinMix(_EinmixMixin, Module):
    """A linear layer that is written as a pattern."""

    def _create_parameters(
        self, weight_shape: Any, weight_bound: float, bias_shape: Any, bias_bound: float
    ) -> None:
        self.weight = _uniform(weight_shape, weight_bound)
        self.bias = None if bias_shape is None else _uniform(bias_shape, bias_bound)

    def _create_rearrange_layers(
        self,
        pre_reshape_pattern: str | None,
        pre_reshape_lengths: Any,
        post_reshape_pattern: str | None,
        post_reshape_lengths: Any,
    ) -> None:
        self.pre_rearrange = _reshaping(pre_reshape_pattern, pre_reshape_lengths)
        self.post_rearrange = _reshaping(post_reshape_pattern, post_reshape_lengths)

    def forward(self, input: Tensor) -> Tensor:
        mixed = tt.einsum(self.einsum_pattern, self.pre_rearrange(input), self.weight)
        result: Tensor = self.post_rearrange(mixed if self.bias is None else mixed + self.bias)
        return result


def _uniform(shape: Any, bound: float) -> Parameter:
    return Parameter(tt.empty(shape).uniform_(-bound, bound))


def _reshaping(pattern: str | None, lengths: Any) -> Module:
    return Identity() if pattern is None else Rearrange(pattern, **lengths)


def _from_pytorch(layer: Any) -> Module:
    """Ours for a layer of `einops.layers.torch`."""
    if isinstance(layer, RearrangeMixin):
        return Rearrange(layer.pattern, **layer.axes_lengths)
    if isinstance(layer, ReduceMixin):
        return Reduce(layer.pattern, layer.reduction, **layer.axes_lengths)
    ours = EinMix(layer.pattern, layer.weight_shape, layer.bias_shape, **layer.axes_lengths)
    ours.load_state_dict({name: tt.from_dlpack(x) for name, x in layer.state_dict().items()})
    return ours
