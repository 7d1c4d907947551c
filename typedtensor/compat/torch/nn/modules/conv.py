"""The base class of convolutions, which programs subclass to write their own `forward`."""

from __future__ import annotations

from typing import Any

import typedtensor as tt
from typedtensor import nn
from typedtensor.compat.torch.nn.modules.utils import _reverse_repeat_tuple
from typedtensor.nn._linear import reset_affine


class _Family(type):
    """Our layers count as instances of the base classes, though they do not inherit from them."""

    def __instancecheck__(cls, value: object) -> bool:
        return issubclass(type(value), cls)

    def __subclasscheck__(cls, other: type) -> bool:
        return super().__subclasscheck__(other) or issubclass(other, vars(cls).get("_members", ()))


_TRANSPOSED = nn.ConvTranspose1d, nn.ConvTranspose2d, nn.ConvTranspose3d


class _ConvNd(nn.Module, metaclass=_Family):
    _members: tuple[type, ...] = (nn.Conv1d, nn.Conv2d, nn.Conv3d, *_TRANSPOSED)
    _shown = ("in_channels", "out_channels", "kernel_size", "stride", "padding")

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        transposed: bool,
        output_padding: tuple[int, ...],
        groups: int,
        bias: bool,
        padding_mode: str,
        **placement: Any,
    ) -> None:
        super().__init__()
        self.in_channels, self.out_channels, self.groups = in_channels, out_channels, groups
        self.kernel_size, self.stride, self.dilation = kernel_size, stride, dilation
        self.padding, self.padding_mode = padding, padding_mode
        self.transposed, self.output_padding = transposed, output_padding
        self._reversed_padding_repeated_twice = _reverse_repeat_tuple(padding, 2)
        first, second = (in_channels, out_channels) if transposed else (out_channels, in_channels)
        self.weight = nn.Parameter(tt.empty(first, second // groups, *kernel_size, **placement))
        offsets = nn.Parameter(tt.empty(out_channels, **placement)) if bias else None
        self.register_parameter("bias", offsets)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        reset_affine(self.weight, self.bias)


class _ConvTransposeNd(_ConvNd):
    _members = _TRANSPOSED
