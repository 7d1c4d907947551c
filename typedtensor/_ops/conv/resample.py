"""Padding, resizing and shuffling. Names are kept."""

from typing import Literal

from ..declare import Composite, Kernel, operation
from ..kinds import Dim, FillNumber, Floats, Ints, Tensor


@operation(
    Composite("padded_tensor(input, pad, mode, value)"),
    check="require_paddable(input, pad, mode, value)",
    shape="padded(input, pad)",
    module="nn.functional",
    bits_as_bool=True,
)
def pad(
    input: Tensor,
    pad: Ints,
    mode: Literal["constant", "reflect", "replicate", "circular"] = "constant",
    value: FillNumber | None = None,
) -> Tensor:
    """Adds elements before and after each dim, from the last dim on. A negative amount cuts.

    >>> tt.nn.functional.pad(tt.tensor([[1, 2, 3]]), (2, 1), "reflect").tolist()
    [[3, 2, 1, 2, 3, 2]]
    """


@operation(
    Composite("with_borders(input, pad, mode, value, result_type)"),
    shape="padded(input, pad)",
    gradient="borders_folded(grad, pad, mode)",
    bits_as_bool=True,
)
def _add_borders(input: Tensor, pad: Ints, mode: str, value: FillNumber) -> Tensor: ...


@operation(
    Kernel("pad_rows(result, input, pad, mode, value)", devices=("cpu",)),
    shape="padded(input, pad)",
    bits_as_bool=True,
)
def _pad_rows(input: Tensor, pad: Ints, mode: str, value: FillNumber) -> Tensor: ...


@operation(
    Composite(
        "resized_images(input, recompute_scale_factor == true ? std::nullopt : scale_factor, mode, "
        "align_corners == true, antialias, result_type)"
    ),
    dtypes="kFloating | DType::UInt8",
    check="require_interpolation(mode, align_corners, antialias)",
    shape="interpolated(input, size, scale_factor, mode, recompute_scale_factor)",
    module="nn.functional",
)
def interpolate(
    input: Tensor,
    size: Ints | None = None,
    scale_factor: Floats | None = None,
    mode: Literal[
        "nearest", "nearest-exact", "linear", "bilinear", "trilinear", "bicubic", "lanczos", "area"
    ] = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor:
    """Resizes the dims that follow the batch and the channels, to `size` or by `scale_factor`.

    >>> tt.nn.functional.interpolate(tt.tensor([[[0.0, 4.0]]]), 4, mode="linear").tolist()
    [[[0.0, 1.0, 3.0, 4.0]]]
    """


@operation(
    Kernel(
        "sum_of_windows(result, input, dim, windows_between(input, result, dim, back, "
        "&resizing_table, mode, scale_factor, align_corners, antialias))"
    ),
    dtypes="kFloating - kHalf",
    shape="resized(input, dim, size)",
    gradient="resize_dim(grad, dim, input_shape[dim].size.word(), mode, scale_factor, "
    "align_corners, antialias, !back)",
)
def _resize_dim(
    input: Tensor,
    dim: Dim,
    size: int,
    mode: str,
    scale_factor: float,
    align_corners: bool,
    antialias: bool,
    back: bool,
) -> Tensor: ...


@operation(
    Composite("shuffled_channels(input, groups)"),
    check="require_channel_groups(input, groups)",
    module="nn.functional",
)
def channel_shuffle(input: Tensor, groups: int) -> Tensor:
    """Cuts dim 1 into `groups` and interleaves them.

    >>> tt.nn.functional.channel_shuffle(tt.arange(4).view(1, 4, 1), 2).flatten().tolist()
    [0, 2, 1, 3]
    """
