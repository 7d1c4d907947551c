"""Convolution and attention, forward alone and with their gradients."""

from typing import Any

from harness import Library, Work, row


def layer(
    title: str, name: str, *shapes: tuple[int, ...], memory: bool = False, **options: Any
) -> None:
    target = 0.9 if name.startswith("conv") else 1

    @row(f"{name.removeprefix('scaled_dot_product_')}, {title}", target=target, peers=("torch",))
    def forward(library: Library) -> Work:
        function = getattr(library.module.nn.functional, name)
        operands = [library.randn(*shape) for shape in shapes]
        return lambda: function(*operands, **options)

    @row(
        f"{name.removeprefix('scaled_dot_product_')}, {title}, with backward",
        target=target,
        peers=("torch",),
        memory=memory,
    )
    def both_ways(library: Library) -> Work:
        function = getattr(library.module.nn.functional, name)
        operands = [library.randn(*shape, requires_grad=True) for shape in shapes]
        grad = library.randn(*function(*operands, **options).shape)
        return lambda: library.module.autograd.grad(function(*operands, **options), operands, grad)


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

ATTENTION = "scaled_dot_product_attention"
layer("causal, 1024", ATTENTION, *[(1, 12, 1024, 64)] * 3, is_causal=True, memory=True)
layer("8 of 197", ATTENTION, *[(8, 12, 197, 64)] * 3)
layer("32 of 64, with dropout", ATTENTION, *[(32, 4, 64, 32)] * 3, dropout_p=0.1)
layer("one query", ATTENTION, (1, 12, 1, 64), *[(1, 12, 512, 64)] * 2)
