"""Pooling and upsampling as layers. `nn.functional` gives the details."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from typedtensor import Tensor
from typedtensor.nn import functional as F
from typedtensor.nn._convolution import Sizes
from typedtensor.nn._module import Module


class _Pool(Module):
    _rank: ClassVar[int]


class _Windowed(_Pool):
    _shown = ("kernel_size", "stride", "padding")

    def __init__(
        self, kernel_size: Sizes, stride: Sizes | None, padding: Sizes, ceil_mode: bool
    ) -> None:
        super().__init__()
        self.kernel_size = kernel_size
        self.stride = kernel_size if stride is None else stride
        self.padding = padding
        self.ceil_mode = ceil_mode


class _MaxPool(_Windowed):
    def __init__(
        self,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Sizes = 0,
        dilation: Sizes = 1,
        return_indices: bool = False,
        ceil_mode: bool = False,
    ) -> None:
        super().__init__(kernel_size, stride, padding, ceil_mode)
        self.dilation = dilation
        # With indices the result is a pair, which `forward`'s annotation does not show.
        self.return_indices: Any = return_indices


class _AvgPool(_Windowed):
    def __init__(
        self,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Sizes = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> None:
        super().__init__(kernel_size, stride, padding, ceil_mode)
        if divisor_override is not None and self._rank == 1:
            raise TypeError("AvgPool1d(): takes no 'divisor_override'")
        self.count_include_pad = count_include_pad
        self.divisor_override = divisor_override


class _Adaptive(_Pool):
    _shown = ("output_size",)

    def __init__(self, output_size: int | Sequence[int | None]) -> None:
        super().__init__()
        self.output_size: Any = output_size


class _AdaptiveMax(_Adaptive):
    def __init__(
        self, output_size: int | Sequence[int | None], return_indices: bool = False
    ) -> None:
        super().__init__(output_size)
        self.return_indices: Any = return_indices


class MaxPool1d(_MaxPool):
    """`max_pool1d`."""

    _rank = 1

    def forward(self, input: Tensor) -> Tensor:
        window = self.kernel_size, self.stride, self.padding, self.dilation, self.ceil_mode
        pooled: Tensor = F.max_pool1d(input, *window, return_indices=self.return_indices)
        return pooled


class MaxPool2d(_MaxPool):
    """`max_pool2d`."""

    _rank = 2

    def forward(self, input: Tensor) -> Tensor:
        window = self.kernel_size, self.stride, self.padding, self.dilation, self.ceil_mode
        pooled: Tensor = F.max_pool2d(input, *window, return_indices=self.return_indices)
        return pooled


class MaxPool3d(_MaxPool):
    """`max_pool3d`."""

    _rank = 3

    def forward(self, input: Tensor) -> Tensor:
        window = self.kernel_size, self.stride, self.padding, self.dilation, self.ceil_mode
        pooled: Tensor = F.max_pool3d(input, *window, return_indices=self.return_indices)
        return pooled


class AvgPool1d(_AvgPool):
    """`avg_pool1d`."""

    _rank = 1

    def forward(self, input: Tensor) -> Tensor:
        window = self.kernel_size, self.stride, self.padding, self.ceil_mode
        return F.avg_pool1d(input, *window, self.count_include_pad)


class AvgPool2d(_AvgPool):
    """`avg_pool2d`."""

    _rank = 2

    def forward(self, input: Tensor) -> Tensor:
        window = self.kernel_size, self.stride, self.padding, self.ceil_mode
        return F.avg_pool2d(input, *window, self.count_include_pad, self.divisor_override)


class AvgPool3d(_AvgPool):
    """`avg_pool3d`."""

    _rank = 3

    def forward(self, input: Tensor) -> Tensor:
        window = self.kernel_size, self.stride, self.padding, self.ceil_mode
        return F.avg_pool3d(input, *window, self.count_include_pad, self.divisor_override)


class AdaptiveAvgPool1d(_Adaptive):
    """`adaptive_avg_pool1d`."""

    _rank = 1

    def forward(self, input: Tensor) -> Tensor:
        return F.adaptive_avg_pool1d(input, self.output_size)


class AdaptiveAvgPool2d(_Adaptive):
    """`adaptive_avg_pool2d`."""

    _rank = 2

    def forward(self, input: Tensor) -> Tensor:
        return F.adaptive_avg_pool2d(input, self.output_size)


class AdaptiveAvgPool3d(_Adaptive):
    """`adaptive_avg_pool3d`."""

    _rank = 3

    def forward(self, input: Tensor) -> Tensor:
        return F.adaptive_avg_pool3d(input, self.output_size)


class AdaptiveMaxPool1d(_AdaptiveMax):
    """`adaptive_max_pool1d`."""

    _rank = 1

    def forward(self, input: Tensor) -> Tensor:
        pooled: Tensor = F.adaptive_max_pool1d(input, self.output_size, self.return_indices)
        return pooled


class AdaptiveMaxPool2d(_AdaptiveMax):
    """`adaptive_max_pool2d`."""

    _rank = 2

    def forward(self, input: Tensor) -> Tensor:
        pooled: Tensor = F.adaptive_max_pool2d(input, self.output_size, self.return_indices)
        return pooled


class AdaptiveMaxPool3d(_AdaptiveMax):
    """`adaptive_max_pool3d`."""

    _rank = 3

    def forward(self, input: Tensor) -> Tensor:
        pooled: Tensor = F.adaptive_max_pool3d(input, self.output_size, self.return_indices)
        return pooled


class Upsample(Module):
    """`interpolate`."""

    recompute_scale_factor: bool | None = None  # an older pickle lacks it
    _shown = ("size", "scale_factor", "mode")

    def __init__(
        self,
        size: Sizes | None = None,
        scale_factor: float | Sequence[float] | None = None,
        mode: str = "nearest",
        align_corners: bool | None = None,
        recompute_scale_factor: bool | None = None,
    ) -> None:
        super().__init__()
        self.size = size
        self.scale_factor = scale_factor
        self.mode: Any = mode
        self.align_corners = align_corners
        self.recompute_scale_factor = recompute_scale_factor

    def forward(self, input: Tensor) -> Tensor:
        return F.interpolate(
            input,
            self.size,
            self.scale_factor,
            self.mode,
            self.align_corners,
            self.recompute_scale_factor,
        )
