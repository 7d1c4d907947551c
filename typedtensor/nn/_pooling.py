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


class _LPPool(Module):
    _shown = ("norm_type", "kernel_size", "stride")

    def __init__(
        self,
        norm_type: float,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        ceil_mode: bool = False,
    ) -> None:
        super().__init__()
        self.norm_type = norm_type
        self.kernel_size = kernel_size
        self.stride = stride
        self.ceil_mode = ceil_mode


class LPPool1d(_LPPool):
    """`lp_pool1d`."""

    def forward(self, input: Tensor) -> Tensor:
        return F.lp_pool1d(input, self.norm_type, self.kernel_size, self.stride, self.ceil_mode)


class LPPool2d(_LPPool):
    """`lp_pool2d`."""

    def forward(self, input: Tensor) -> Tensor:
        return F.lp_pool2d(input, self.norm_type, self.kernel_size, self.stride, self.ceil_mode)


class LPPool3d(_LPPool):
    """`lp_pool3d`."""

    def forward(self, input: Tensor) -> Tensor:
        return F.lp_pool3d(input, self.norm_type, self.kernel_size, self.stride, self.ceil_mode)


class _MaxUnpool(_Windowed):
    def __init__(self, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0) -> None:
        super().__init__(kernel_size, stride, padding, False)


class MaxUnpool1d(_MaxUnpool):
    """`max_unpool1d`."""

    def forward(self, input: Tensor, indices: Tensor, output_size: Sizes | None = None) -> Tensor:
        window = self.kernel_size, self.stride, self.padding
        return F.max_unpool1d(input, indices, *window, output_size)


class MaxUnpool2d(_MaxUnpool):
    """`max_unpool2d`."""

    def forward(self, input: Tensor, indices: Tensor, output_size: Sizes | None = None) -> Tensor:
        window = self.kernel_size, self.stride, self.padding
        return F.max_unpool2d(input, indices, *window, output_size)


class MaxUnpool3d(_MaxUnpool):
    """`max_unpool3d`."""

    def forward(self, input: Tensor, indices: Tensor, output_size: Sizes | None = None) -> Tensor:
        window = self.kernel_size, self.stride, self.padding
        return F.max_unpool3d(input, indices, *window, output_size)


class _FractionalMaxPool(Module):
    _random_samples: Tensor | None
    _shown = ("kernel_size", "output_size", "output_ratio")

    def __init__(
        self,
        kernel_size: Sizes,
        output_size: Sizes | None = None,
        output_ratio: float | Sequence[float] | None = None,
        return_indices: bool = False,
        _random_samples: Tensor | None = None,
    ) -> None:
        super().__init__()
        self.kernel_size = kernel_size
        self.output_size = output_size
        self.output_ratio = output_ratio
        self.return_indices: Any = return_indices
        self.register_buffer("_random_samples", _random_samples)


class FractionalMaxPool2d(_FractionalMaxPool):
    """`fractional_max_pool2d`."""

    def forward(self, input: Tensor) -> Tensor:
        sizes = self.kernel_size, self.output_size, self.output_ratio
        pooled: Tensor = F.fractional_max_pool2d(
            input, *sizes, self.return_indices, self._random_samples
        )
        return pooled


class FractionalMaxPool3d(_FractionalMaxPool):
    """`fractional_max_pool3d`."""

    def forward(self, input: Tensor) -> Tensor:
        sizes = self.kernel_size, self.output_size, self.output_ratio
        pooled: Tensor = F.fractional_max_pool3d(
            input, *sizes, self.return_indices, self._random_samples
        )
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


class UpsamplingNearest2d(Upsample):
    """`Upsample` with mode "nearest"."""

    def __init__(
        self, size: Sizes | None = None, scale_factor: float | Sequence[float] | None = None
    ) -> None:
        super().__init__(size, scale_factor)


class UpsamplingBilinear2d(Upsample):
    """`Upsample` with mode "bilinear", which aligns the corners."""

    def __init__(
        self, size: Sizes | None = None, scale_factor: float | Sequence[float] | None = None
    ) -> None:
        super().__init__(size, scale_factor, "bilinear", True)
