"""Promotion, autocast, hooks, checkpointing and the profiler."""

import importlib
from typing import Any

from harness import OURS, Library, Work, row


def blocks(library: Library, depth: int, width: int) -> Any:
    nn = library.module.nn
    layers = (
        nn.Sequential(nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width))
        for _ in range(depth)
    )
    return nn.Sequential(*layers)


@row("promoted float32 * int64, 8 elements", target=2, peers=("torch",))
def promoted(library: Library) -> Work:
    m, x, counts = library.module, library.randn(8), library.module.arange(8)
    if library.name != OURS:
        return lambda: [x * counts for _ in range(1000)]

    def work() -> object:
        with m.set_dtype_promotion("pytorch"):
            return [x * counts for _ in range(1000)]

    return work


@row("autocast, small forward and backward", target=2, peers=("torch",))
def autocast(library: Library) -> Work:
    variables = {"m": library.module, "model": blocks(library, 4, 8), "x": library.randn(4, 8)}
    return "with m.autocast('cpu'): y = model(x)\ny.sum().backward()", variables


@row("a hook on each parameter, small forward and backward", target=2, peers=("torch",))
def hooked(library: Library) -> Work:
    model = blocks(library, 4, 8)
    for parameter in model.parameters():
        parameter.register_post_accumulate_grad_hook(lambda leaf: None)
    return "model(x).sum().backward()", {"model": model, "x": library.randn(4, 8)}


@row("checkpointed blocks, forward and backward", target=1, peers=("torch",), memory=True)
def checkpointed(library: Library) -> Work:
    checkpoint = importlib.import_module(f"{library.name}.utils.checkpoint").checkpoint
    model, x = blocks(library, 16, 64), library.randn(8192, 64)

    def work() -> None:
        y = x
        for block in model:
            y = checkpoint(block, y, use_reentrant=False)
        y.sum().backward()

    return work


@row("profiling 1,000 small calls, with the table", target=2, peers=("torch",))
def profiled(library: Library) -> Work:
    x = library.randn(8)

    def work() -> object:
        with library.module.profiler.profile() as profile:
            for _ in range(1000):
                x + x
        return profile.key_averages().table()

    return work
