"""Layers that pad images, or move their pixels about."""

from __future__ import annotations

from typedtensor import Tensor
from typedtensor.nn import functional as F
from typedtensor.nn._convolution import Sizes, per_axis
from typedtensor.nn._module import Module


class _Pad(Module):
    _shown = ("padding",)

    def __init__(self, padding: Sizes, rank: int, mode: str, value: float | None = None) -> None:
        super().__init__()
        self.padding = per_axis("padding", padding, 2 * rank)
        self.mode = mode
        self.value = value

    def forward(self, input: Tensor) -> Tensor:
        return F.pad(input, self.padding, self.mode, self.value)


class ZeroPad1d(_Pad):
    """`pad` of the last dim with zeros."""

    def __init__(self, padding: Sizes) -> None:
        super().__init__(padding, 1, "constant")


class ZeroPad2d(_Pad):
    """`pad` of the last two dims with zeros."""

    def __init__(self, padding: Sizes) -> None:
        super().__init__(padding, 2, "constant")


class ZeroPad3d(_Pad):
    """`pad` of the last three dims with zeros."""

    def __init__(self, padding: Sizes) -> None:
        super().__init__(padding, 3, "constant")


class ConstantPad1d(_Pad):
    """`pad` of the last dim with `value`."""

    def __init__(self, padding: Sizes, value: float) -> None:
        super().__init__(padding, 1, "constant", value)


class ConstantPad2d(_Pad):
    """`pad` of the last two dims with `value`."""

    def __init__(self, padding: Sizes, value: float) -> None:
        super().__init__(padding, 2, "constant", value)


class ConstantPad3d(_Pad):
    """`pad` of the last three dims with `value`."""

    def __init__(self, padding: Sizes, value: float) -> None:
        super().__init__(padding, 3, "constant", value)


class ReflectionPad1d(_Pad):
    """`pad` of the last dim with its mirror image."""

    def __init__(self, padding: Sizes) -> None:
        super().__init__(padding, 1, "reflect")


class ReflectionPad2d(_Pad):
    """`pad` of the last two dims with its mirror image."""

    def __init__(self, padding: Sizes) -> None:
        super().__init__(padding, 2, "reflect")


class ReflectionPad3d(_Pad):
    """`pad` of the last three dims with its mirror image."""

    def __init__(self, padding: Sizes) -> None:
        super().__init__(padding, 3, "reflect")


class ReplicationPad1d(_Pad):
    """`pad` of the last dim with its edge."""

    def __init__(self, padding: Sizes) -> None:
        super().__init__(padding, 1, "replicate")


class ReplicationPad2d(_Pad):
    """`pad` of the last two dims with its edge."""

    def __init__(self, padding: Sizes) -> None:
        super().__init__(padding, 2, "replicate")


class ReplicationPad3d(_Pad):
    """`pad` of the last three dims with its edge."""

    def __init__(self, padding: Sizes) -> None:
        super().__init__(padding, 3, "replicate")


class CircularPad1d(_Pad):
    """`pad` of the last dim with its other end."""

    def __init__(self, padding: Sizes) -> None:
        super().__init__(padding, 1, "circular")


class CircularPad2d(_Pad):
    """`pad` of the last two dims with its other end."""

    def __init__(self, padding: Sizes) -> None:
        super().__init__(padding, 2, "circular")


class CircularPad3d(_Pad):
    """`pad` of the last three dims with its other end."""

    def __init__(self, padding: Sizes) -> None:
        super().__init__(padding, 3, "circular")


class PixelShuffle(Module):
    """`pixel_shuffle`."""

    _shown = ("upscale_factor",)

    def __init__(self, upscale_factor: int) -> None:
        super().__init__()
        self.upscale_factor = upscale_factor

    def forward(self, input: Tensor) -> Tensor:
        return F.pixel_shuffle(input, self.upscale_factor)


class PixelUnshuffle(Module):
    """`pixel_unshuffle`."""

    _shown = ("downscale_factor",)

    def __init__(self, downscale_factor: int) -> None:
        super().__init__()
        self.downscale_factor = downscale_factor

    def forward(self, input: Tensor) -> Tensor:
        return F.pixel_unshuffle(input, self.downscale_factor)


class ChannelShuffle(Module):
    """`channel_shuffle`."""

    _shown = ("groups",)

    def __init__(self, groups: int) -> None:
        super().__init__()
        self.groups = groups

    def forward(self, input: Tensor) -> Tensor:
        return F.channel_shuffle(input, self.groups)


class _Patches(Module):
    _shown = ("kernel_size", "dilation", "padding", "stride")

    def __init__(
        self, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1
    ) -> None:
        super().__init__()
        self.kernel_size = kernel_size
        self.dilation = dilation
        self.padding = padding
        self.stride = stride


class Unfold(_Patches):
    """`unfold`."""

    def forward(self, input: Tensor) -> Tensor:
        return F.unfold(input, self.kernel_size, self.dilation, self.padding, self.stride)


class Fold(_Patches):
    """`fold`."""

    def __init__(
        self,
        output_size: Sizes,
        kernel_size: Sizes,
        dilation: Sizes = 1,
        padding: Sizes = 0,
        stride: Sizes = 1,
    ) -> None:
        super().__init__(kernel_size, dilation, padding, stride)
        self.output_size = output_size

    def forward(self, input: Tensor) -> Tensor:
        return F.fold(
            input, self.output_size, self.kernel_size, self.dilation, self.padding, self.stride
        )
