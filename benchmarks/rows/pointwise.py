"""Elementwise operations, in and beyond the cache."""

import importlib
from collections.abc import Callable
from typing import Any

import numpy as np

from harness import OURS, Library, Work, row

SIZES = {"1e5": 100_003, "1e7": 10_000_019}
IN_SCIPY = {"erf": "erf", "sigmoid": "expit", "lgamma": "gammaln", "digamma": "digamma"}


def function_of(library: Library, name: str) -> Any:
    if library.name == "numpy" and name in IN_SCIPY:
        return getattr(importlib.import_module("scipy.special"), IN_SCIPY[name])
    return getattr(library.module, name)


def add_row(name: str, size: str, target: float, operands: int = 1, dtype: str = "float32") -> None:
    def prepare(library: Library) -> Work:
        shape = (operands, SIZES[size])
        inputs = list(map(library.tensor, library.random.uniform(0.1, 6, shape).astype(dtype)))
        function = function_of(library, name)
        return lambda: function(*inputs)

    row(f"{name}, {size}{'' if dtype == 'float32' else f', {dtype}'}", target=target)(prepare)


for size in SIZES:
    add_row("add", size, 1.2, operands=2)
    for name, target in {"exp": 2, "log": 2, "erf": 2, "tanh": 1.3, "sigmoid": 1.3}.items():
        add_row(name, size, target if size == "1e5" else 1.2)
add_row("lgamma", "1e5", 1.5)
add_row("digamma", "1e5", 3)
add_row("sin", "1e5", 1)
add_row("exp", "1e5", 1, dtype="float64")
add_row("pow", "1e5", 0.9, operands=2)
add_row("less", "1e5", 0.9, operands=2)
add_row("multiply", "1e5", 0.9, operands=2, dtype="float16")
add_row("multiply", "1e5", 0.9, operands=2, dtype="complex64")
add_row("bitwise_and", "1e5", 0.9, operands=2, dtype="int64")


@row("(1e6, 3) + (3)", target=4)
def tiny_inner_dim(library: Library) -> Work:
    return "a + b", {"a": library.randn(1_000_003, 3), "b": library.randn(3)}


def add_transposed_row(side: int) -> None:
    def prepare(library: Library) -> Work:
        return "a + b.T", {"a": library.randn(side, side), "b": library.randn(side, side)}

    row(f"a + b.T, {side}²", target=2.5)(prepare)


add_transposed_row(1001)
add_transposed_row(2048)


def chain(a: Any, b: Any, c: Any) -> Any:
    return (a * b + c) * 0.5 - a * c


def add_fused_row(size: str, count: int) -> None:
    def prepare(library: Library) -> Work:
        # One at a time, so that the peak memory counts no second copy of the inputs.
        arrays = (library.random.standard_normal(count, np.float32) for _ in "abc")
        if library.name == "numexpr":
            variables = {**dict(zip("abc", arrays, strict=True)), "half": np.float32(0.5)}
            evaluate = importlib.import_module("numexpr").evaluate
            return lambda: evaluate("(a * b + c) * half - a * c", variables)
        fused: Callable[..., object] = chain
        if library.name == "torch.compile":
            library = Library("torch")
            fused = library.module.compile(chain)
        elif library.name == OURS:
            fused = library.module.fuse(chain)
        inputs = list(map(library.tensor, arrays))
        return lambda: fused(*inputs)

    peers = ("torch", "numpy", "numexpr", "torch.compile")
    row(f"five operations, fused, {size}", target=3, peers=peers, memory=size == "1e7")(prepare)


for size, count in sorted({**SIZES, "1e6": 1_000_003}.items()):
    add_fused_row(size, count)
