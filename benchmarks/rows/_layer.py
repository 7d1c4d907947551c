"""Rows for a convolution or attention: forward alone and with its gradients."""

from typing import Any

from harness import Library, Work, row


def layer(
    title: str, name: str, *shapes: tuple[int, ...], memory: bool = False, **options: Any
) -> None:
    family, target = ("conv", 0.9) if name.startswith("conv") else ("attention", 1)

    @row(
        f"{name.removeprefix('scaled_dot_product_')}, {title}",
        target=target,
        peers=("torch",),
        family=family,
    )
    def forward(library: Library) -> Work:
        function = getattr(library.module.nn.functional, name)
        operands = [library.randn(*shape) for shape in shapes]
        return lambda: function(*operands, **options)

    @row(
        f"{name.removeprefix('scaled_dot_product_')}, {title}, with backward",
        target=target,
        peers=("torch",),
        memory=memory,
        family=family,
    )
    def both_ways(library: Library) -> Work:
        function = getattr(library.module.nn.functional, name)
        operands = [library.randn(*shape, requires_grad=True) for shape in shapes]
        grad = library.randn(*function(*operands, **options).shape)
        return lambda: library.module.autograd.grad(function(*operands, **options), operands, grad)
