"""Convolutions as layers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.nn import functional as F
from typedtensor.nn._linear import reset_affine
from typedtensor.nn._module import Module
from typedtensor.nn._parameter import Parameter

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike, DTypeLike

Sizes: TypeAlias = int | Sequence[int]


def per_axis(name: str, sizes: Sizes, rank: int) -> tuple[int, ...]:
    if not isinstance(sizes, Sequence):
        return (sizes,) * rank
    if len(sizes) not in (1, rank):
        raise ShapeError(f"{name!r} must be one number or {rank}, not {sizes!r}")
    return tuple(sizes) * (rank // len(sizes))


class _Sliding(Module):
    bias: Parameter | Any
    padding_mode = "zeros"
    transposed = False
    _shown = (
        "in_channels",
        "out_channels",
        "kernel_size",
        "stride",
        "padding",
        "dilation",
        "groups",
    )

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes,
        dilation: Sizes,
        groups: int,
    ) -> None:
        super().__init__()
        if groups < 1 or in_channels % groups or out_channels % groups:
            raise ShapeError(
                f"{type(self).__name__}(): {in_channels} and {out_channels} channels do not both"
                f" make {groups} equal groups"
            )
        self.in_channels = in_channels
        self.out_channels = out_channels
        self.kernel_size = per_axis("kernel_size", kernel_size, self._rank())
        self.stride = per_axis("stride", stride, self._rank())
        self.dilation = per_axis("dilation", dilation, self._rank())
        self.groups = groups

    def _rank(self) -> int:
        raise NotImplementedError

    def reset_parameters(self) -> None:
        reset_affine(self.weight, self.bias)


class _Conv(_Sliding):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes | str = 0,
        dilation: Sizes = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__(in_channels, out_channels, kernel_size, stride, dilation, groups)
        if padding_mode not in ("zeros", "reflect", "replicate", "circular"):
            raise ValueError(
                f"'padding_mode' must be 'zeros', 'reflect', 'replicate' or 'circular',"
                f" not {padding_mode!r}"
            )
        if (
            isinstance(padding, str)
            and padding != "valid"
            and (padding != "same" or max(self.stride) > 1)
        ):
            raise ValueError(f"'padding' may be 'valid', or 'same' at stride 1, but is {padding!r}")
        self.padding: Any = (
            padding if isinstance(padding, str) else per_axis("padding", padding, self._rank())
        )
        self.padding_mode = padding_mode
        self.output_padding = (0,) * self._rank()
        self._reversed_padding_repeated_twice = self._padding_by_side()
        sizes = (out_channels, in_channels // groups, *self.kernel_size)
        self.weight = Parameter(tt.empty(sizes, device=device, dtype=dtype))
        if bias:
            self.bias = Parameter(tt.empty(out_channels, device=device, dtype=dtype))
        else:
            self.register_parameter("bias", None)
        self.reset_parameters()

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        if "_reversed_padding_repeated_twice" not in vars(self):  # an older pickle
            self.output_padding = (0,) * self._rank()
            self._reversed_padding_repeated_twice = self._padding_by_side()

    def _padding_by_side(self) -> list[int]:
        """As `F.pad` takes it: before and after each axis, from the last."""
        if self.padding == "valid":
            return [0, 0] * self._rank()
        sides: list[int] = []
        for axis in reversed(range(self._rank())):
            reach = self.dilation[axis] * (self.kernel_size[axis] - 1)
            total = reach if self.padding == "same" else 2 * self.padding[axis]
            sides += [total // 2, total - total // 2]
        return sides

    def _padded(self, input: Tensor) -> tuple[Tensor, Any]:
        """The input, and the zeros that the convolution is still to add."""
        if self.padding_mode == "zeros":
            return input, self.padding
        return F.pad(input, self._reversed_padding_repeated_twice, self.padding_mode), 0

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        raise NotImplementedError

    def forward(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)


class _ConvTranspose(_Sliding):
    transposed = True

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes = 0,
        output_padding: Sizes = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Sizes = 1,
        padding_mode: str = "zeros",
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__(in_channels, out_channels, kernel_size, stride, dilation, groups)
        if padding_mode != "zeros":
            raise ValueError(f"'padding_mode' must be 'zeros', not {padding_mode!r}")
        self.padding_mode = padding_mode
        self.padding = per_axis("padding", padding, self._rank())
        self.output_padding = per_axis("output_padding", output_padding, self._rank())
        sizes = (in_channels, out_channels // groups, *self.kernel_size)
        self.weight = Parameter(tt.empty(sizes, device=device, dtype=dtype))
        if bias:
            self.bias = Parameter(tt.empty(out_channels, device=device, dtype=dtype))
        else:
            self.register_parameter("bias", None)
        self.reset_parameters()

    def _output_padding(
        self,
        input: Tensor,
        output_size: Sequence[int] | None,
        stride: Sequence[int],
        padding: Sequence[int],
        kernel_size: Sequence[int],
        num_spatial_dims: int,
        dilation: Sequence[int] | None = None,
    ) -> Sequence[int]:
        """The output padding that gives `output_size`."""
        if output_size is None:
            return self.output_padding
        rank = num_spatial_dims
        if len(output_size) not in (rank, input.ndim):
            raise ShapeError(f"'output_size' must have {rank} or {input.ndim} sizes: {output_size}")
        extra = []
        for axis in range(-rank, 0):
            reach = (1 if dilation is None else dilation[axis]) * (kernel_size[axis] - 1) + 1
            least = (input.size(axis) - 1) * stride[axis] - 2 * padding[axis] + reach
            extra.append(output_size[axis] - least)
            if not 0 <= extra[-1] < stride[axis]:
                raise ShapeError(
                    f"'output_size' has {output_size[axis]} at axis {axis}, where this input can"
                    f" give {least} to {least + stride[axis] - 1}"
                )
        return extra

    def _function(self) -> Callable[..., Tensor]:
        raise NotImplementedError

    def forward(self, input: Tensor, output_size: Sequence[int] | None = None) -> Tensor:
        window = self.stride, self.padding
        extra = self._output_padding(
            input, output_size, *window, self.kernel_size, self._rank(), self.dilation
        )
        convolve = self._function()
        return convolve(input, self.weight, self.bias, *window, extra, self.groups, self.dilation)


class Conv1d(_Conv):
    """`conv1d` of (batch, in_channels, length), with a learnt weight and bias.

    >>> tt.nn.Conv1d(3, 16, 3, stride=2, padding=1)(tt.zeros(1, 3, 8)).shape
    (1, 16, 4)
    """

    def _rank(self) -> int:
        return 1

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        input, padding = self._padded(input)
        return F.conv1d(input, weight, bias, self.stride, padding, self.dilation, self.groups)


class Conv2d(_Conv):
    """`conv2d` of (batch, in_channels, height, width), with a learnt weight and bias.

    >>> tt.nn.Conv2d(3, 16, 3, stride=2, padding=1)(tt.zeros(1, 3, 8, 8)).shape
    (1, 16, 4, 4)
    """

    def _rank(self) -> int:
        return 2

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        input, padding = self._padded(input)
        return F.conv2d(input, weight, bias, self.stride, padding, self.dilation, self.groups)


class Conv3d(_Conv):
    """`conv3d` of (batch, in_channels, depth, height, width), with a learnt weight and bias.

    >>> tt.nn.Conv3d(3, 16, 3, stride=2, padding=1)(tt.zeros(1, 3, 8, 8, 8)).shape
    (1, 16, 4, 4, 4)
    """

    def _rank(self) -> int:
        return 3

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        input, padding = self._padded(input)
        return F.conv3d(input, weight, bias, self.stride, padding, self.dilation, self.groups)


class ConvTranspose1d(_ConvTranspose):
    """`conv_transpose1d`. `output_size` picks among the sizes that a stride leaves open.

    >>> tt.nn.ConvTranspose1d(16, 3, 2, stride=2)(tt.zeros(1, 16, 4)).shape
    (1, 3, 8)
    """

    def _rank(self) -> int:
        return 1

    def _function(self) -> Callable[..., Tensor]:
        return F.conv_transpose1d


class ConvTranspose2d(_ConvTranspose):
    """`conv_transpose2d`. `output_size` picks among the sizes that a stride leaves open.

    >>> tt.nn.ConvTranspose2d(16, 3, 2, stride=2)(tt.zeros(1, 16, 4, 4)).shape
    (1, 3, 8, 8)
    """

    def _rank(self) -> int:
        return 2

    def _function(self) -> Callable[..., Tensor]:
        return F.conv_transpose2d


class ConvTranspose3d(_ConvTranspose):
    """`conv_transpose3d`. `output_size` picks among the sizes that a stride leaves open.

    >>> tt.nn.ConvTranspose3d(16, 3, 2, stride=2)(tt.zeros(1, 16, 4, 4, 4)).shape
    (1, 3, 8, 8, 8)
    """

    def _rank(self) -> int:
        return 3

    def _function(self) -> Callable[..., Tensor]:
        return F.conv_transpose3d
