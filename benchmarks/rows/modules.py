"""Activations, recurrent layers, members of modules and optimiser steps."""

from harness import Library, Work, row


def activation_row(name: str) -> None:
    @row(f"{name} and its gradient, 1e6", target=1, peers=("torch",))
    def activation(library: Library) -> Work:
        x, grad = library.randn(10**6, requires_grad=True), library.randn(10**6)
        function = getattr(library.module.nn.functional, name)
        return lambda: library.module.autograd.grad(function(x), x, grad)


for activation_name in ("gelu", "silu", "elu", "softplus", "dropout"):
    activation_row(activation_name)


def recurrent_row(kind: str, batch: int, size: int, backward: bool) -> None:
    title = f"{kind}, 50 steps of {batch} by {size}{', forward and backward' * backward}"

    @row(title, target=1, peers=("torch",))
    def recurrent(library: Library) -> Work:
        layer = getattr(library.module.nn, kind)(size, size).requires_grad_(backward)
        steps = library.randn(50, batch, size)
        return (lambda: layer(steps)[0].sum().backward()) if backward else lambda: layer(steps)


for recurrent_kind in ("LSTM", "GRU"):
    recurrent_row(recurrent_kind, 1, 256, backward=False)
    recurrent_row(recurrent_kind, 32, 256, backward=False)
    recurrent_row(recurrent_kind, 32, 128, backward=True)


@row("Read a module's parameter", target=1, peers=("torch",))
def member(library: Library) -> Work:
    return "layer.weight", {"layer": library.module.nn.Linear(1, 1)}


@row("Call a module that does nothing", target=1, peers=("torch",))
def call(library: Library) -> Work:
    return "layer(None)", {"layer": library.module.nn.Identity()}


@row("ModuleList[i], of 1000 layers", target=1, peers=("torch",))
def item(library: Library) -> Work:
    nn = library.module.nn
    return "layers[500]", {"layers": nn.ModuleList(nn.ReLU() for _ in range(1000))}


@row("AdamW step, 20 tensors of 1e5", target=1, peers=("torch",))
def adamw(library: Library) -> Work:
    weights = [library.randn(10**5, requires_grad=True) for _ in range(20)]
    for weight in weights:
        weight.grad = library.randn(10**5)
    optimizer = library.module.optim.AdamW(weights, fused=True)
    return lambda: optimizer.step()


@row("AdamW in bfloat16, 20 tensors of 1e5", target=1, peers=("torch",))
def adamw_half(library: Library) -> Work:
    weights = [library.randn(10**5).bfloat16() for _ in range(20)]
    for weight in weights:
        weight.grad = library.randn(10**5).bfloat16()
    optimizer = library.module.optim.AdamW(weights, fused=True)
    return lambda: optimizer.step()
