"""Reading images at any points. A point's coordinates are x, y and perhaps z, each from -1 to 1."""

from typing import Literal

from ..declare import Composite, Kernel, Python, operation
from ..kinds import FLOATING, Ints, Tensor

WIDE = "kFloating - kHalf"
OPTIONS = "mode, padding_mode, align_corners, orders"


@operation(
    Composite("sampled_images(input, grid, mode, padding_mode, align_corners == true)"),
    dtypes=FLOATING,
    check="require_grid_mode(input, mode)",
    shape="sampled_at_grid(input, grid)",
    module="nn.functional",
)
def grid_sample(
    input: Tensor,
    grid: Tensor,
    mode: Literal["bilinear", "nearest", "bicubic"] = "bilinear",
    padding_mode: Literal["zeros", "border", "reflection"] = "zeros",
    align_corners: bool | None = None,
) -> Tensor:
    """Interpolates each channel of `input` at the points in `grid`. It runs on the CPU only.

    `input` is (batch, channels, height, width) and `grid` is (batch, rows, columns, 2), which gives
    (batch, channels, rows, columns). Volumes have one more dim, and 3 coordinates. With
    `align_corners`, -1 and 1 are the centres of the outermost pixels, and otherwise their outer
    edges. `padding_mode` says what lies beyond.

    >>> image, points = tt.tensor([[[[0.0, 4.0]]]]), tt.tensor([[[[-1.0, 0.0], [0.5, 0.0]]]])
    >>> tt.nn.functional.grid_sample(image, points, align_corners=True).tolist()
    [[[[0.0, 3.0]]]]
    """


# `orders` says how often the interpolation is differentiated by each coordinate. With it, these
# two give each other's derivatives, to any order.
@operation(
    Kernel(f"sample_at_grid(result, input, grid, {{{OPTIONS}}})", devices=("cpu",)),
    dtypes=WIDE,
    shape="sampled_at_grid(input, grid)",
    gradient={
        "input": f"grid_spread(grad, grid, sizes_of(input_shape), {OPTIONS})",
        "grid": f"grid_gradient(grad, input, grid, {OPTIONS})",
    },
    saves={"input": "grid", "grid": "input, grid"},
)
def _grid_values(
    input: Tensor, grid: Tensor, mode: str, padding_mode: str, align_corners: bool, orders: Ints
) -> Tensor: ...


@operation(
    Kernel(f"spread_from_grid(result, values, grid, {{{OPTIONS}}})", devices=("cpu",)),
    dtypes=WIDE,
    shape="sized(size)",
    gradient={
        "values": f"grid_values(grad, grid, {OPTIONS})",
        "grid": f"grid_gradient(values, grad, grid, {OPTIONS})",
    },
    saves={"values": "grid", "grid": "values, grid"},
)
def _grid_spread(
    values: Tensor,
    grid: Tensor,
    size: Ints,
    mode: str,
    padding_mode: str,
    align_corners: bool,
    orders: Ints,
) -> Tensor: ...


@operation(
    Kernel(f"slopes_at_grid(result, upstream, input, grid, {{{OPTIONS}}})", devices=("cpu",)),
    dtypes=WIDE,
    shape="grid",
)
def _grid_slopes(
    upstream: Tensor,
    input: Tensor,
    grid: Tensor,
    mode: str,
    padding_mode: str,
    align_corners: bool,
    orders: Ints,
) -> Tensor: ...


@operation(Python(), FLOATING, shape="affine_grid_shape(theta, size)", module="nn.functional")
def affine_grid(theta: Tensor, size: Ints, align_corners: bool | None = None) -> Tensor:
    """The grid for `grid_sample` that maps each pixel's `(x, y)` to `theta @ (x, y, 1)`.

    `theta` is (batch, 2, 3), and `size` is the shape of the images to make. For volumes `theta` is
    (batch, 3, 4). Give both functions the same `align_corners`.

    >>> tt.nn.functional.affine_grid(tt.eye(2, 3)[None], (1, 1, 1, 2)).tolist()
    [[[[-0.5, 0.0], [0.5, 0.0]]]]
    """
