"""Convolutions, and sampling at grids."""

from typing import Any

import numpy as np
from rows._layer import layer

from harness import Library, Work, row

layer("7 x 7 stem", "conv2d", (1, 3, 224, 224), (64, 3, 7, 7), stride=2, padding=3)
layer("64 x 56²", "conv2d", (1, 64, 56, 56), (64, 64, 3, 3), padding=1)
layer("512 x 7²", "conv2d", (1, 512, 7, 7), (512, 512, 3, 3), padding=1)
layer("16 of 128 x 27²", "conv2d", (16, 128, 27, 27), (128, 128, 3, 3), padding=1, memory=True)
layer("strided", "conv2d", (8, 64, 56, 56), (128, 64, 3, 3), stride=2, padding=1)
layer("1 x 1", "conv2d", (8, 256, 28, 28), (128, 256, 1, 1))
layer("depthwise", "conv2d", (8, 192, 28, 28), (192, 1, 3, 3), padding=1, groups=192)
layer(
    "depthwise strided", "conv2d", (8, 192, 28, 28), (192, 1, 3, 3), stride=2, padding=1, groups=192
)
layer("64 digits", "conv2d", (64, 1, 28, 28), (32, 1, 3, 3))
layer("dilated", "conv1d", (8, 64, 1000), (64, 64, 5), dilation=4)
layer("32 x 16³", "conv3d", (2, 32, 16, 16, 16), (32, 32, 3, 3, 3), padding=1)
layer("upsampling", "conv_transpose2d", (8, 128, 16, 16), (128, 64, 4, 4), stride=2, padding=1)


def warp(title: str, shape: tuple[int, ...], mode: str = "bilinear") -> None:
    """Samples images at a grid that turns them a little."""

    def operands(library: Library, requires_grad: bool) -> list[Any]:
        dims = len(shape) - 2
        theta = np.eye(dims, dims + 1) + library.random.normal(0, 0.1, (shape[0], dims, dims + 1))
        matrices = library.tensor(theta.astype("float32"))
        grid = library.module.nn.functional.affine_grid(matrices, shape, False)
        return [x.requires_grad_(requires_grad) for x in (library.randn(*shape), grid)]

    @row(f"grid_sample, {title}", target=1, peers=("torch",))
    def forward(library: Library) -> Work:
        function, given = library.module.nn.functional.grid_sample, operands(library, False)
        return lambda: function(*given, mode, align_corners=False)

    @row(f"grid_sample, {title}, with backward", target=1, peers=("torch",))
    def both_ways(library: Library) -> Work:
        function, given = library.module.nn.functional.grid_sample, operands(library, True)
        grad = library.randn(*shape)
        return lambda: library.module.autograd.grad(
            function(*given, mode, align_corners=False), given, grad
        )


warp("3 x 224²", (8, 3, 224, 224))
warp("64 x 56²", (8, 64, 56, 56))
warp("bicubic", (8, 3, 128, 128), "bicubic")
warp("4 x 32³", (2, 4, 32, 32, 32))


@row("affine_grid, 8 x 224²", target=1, peers=("torch",))
def affine_grid(library: Library) -> Work:
    function, theta = library.module.nn.functional.affine_grid, library.randn(8, 2, 3)
    return lambda: function(theta, (8, 3, 224, 224), False)
