"""Subscripts, lookups, joins, constructors and pooling."""

from collections.abc import Callable, Sequence
from typing import Any

from harness import Library, Work, row

Variables = Callable[[Library], dict[str, Any]]
BOTH, TORCH = ("torch", "numpy"), ("torch",)


def add(
    title: str, statement: str, variables: Variables, peers: Sequence[str], target: float = 0.9
) -> None:
    def prepare(library: Library) -> Work:
        layers = {} if library.name == "numpy" else {"F": library.module.nn.functional}
        return statement, {"m": library.module, **layers, **variables(library)}

    row(title, target=target, peers=peers)(prepare)


def small(library: Library) -> dict[str, Any]:
    return {"x": library.randn(8, 16), "y": library.randn(16), "at": library.tensor([3, 1])}


def large(library: Library) -> dict[str, Any]:
    x = library.randn(1001, 1003)
    return {
        "x": x,
        "y": library.randn(1001, 1003),
        "rows": library.tensor(library.random.integers(0, 1001, 1001)),
        "each": library.tensor(library.random.integers(0, 1001, (1001, 1003))),
        "mask": x > 0,
    }


def tokens(library: Library) -> dict[str, Any]:
    ids = library.tensor(library.random.integers(0, 5003, (16, 129)))
    return {"ids": ids, "table": library.randn(5003, 384, requires_grad=True)}


def images(library: Library) -> dict[str, Any]:
    shape = (4, 64, 57, 57)
    return {"x": library.randn(*shape), "leaf": library.randn(*shape, requires_grad=True)}


add("subscript by an int", "x[3]", small, BOTH, target=1)
add("subscript by slices", "x[1:5, ::2]", small, BOTH, target=1)
add("subscript, writing a row", "x[3] = y", small, TORCH)
add("subscript by a small index", "x[at]", small, TORCH)
add("subscript by rows, 1e6", "x[rows]", large, BOTH)
add("subscript by two indices, 1e6", "x[each, each]", large, BOTH)
add("subscript by a mask, 1e6", "x[mask]", large, BOTH)
add("subscript, writing under a mask, 1e6", "y[mask] = 0", large, BOTH)
add("gather, 1e6", "x.gather(1, each)", large, TORCH)
add("index_select of columns, 1e6", "x.index_select(1, rows)", large, TORCH)
add(
    "index_select of short rows, 1e6",
    "x.view(-1, 7).index_select(0, each[:143].flatten())",
    large,
    TORCH,
)
add("scatter_add, 1e6", "y.scatter_add_(1, each, x)", large, TORCH)
add("index_add, 1e6", "y.index_add_(0, rows, x)", large, TORCH)
add("nonzero, 1e6", "mask.nonzero()", large, TORCH)
add("tril, 1e6", "m.tril(x)", large, BOTH)
add("cat, 2e6", "m.concatenate([x, y], 1)", large, BOTH)
add("stack on the last dim, 2e6", "m.stack([x, y], -1)", large, BOTH)
add("split, as views", "x.split(4, 1)", small, TORCH)
add("flip, 1e6", "x.flip(1)", large, TORCH)
add("roll, 1e6", "m.roll(x, 5, 1)", large, BOTH)
add("repeat_interleave, 2e6", "x.repeat_interleave(2, 1)", large, TORCH)
add("arange, 1e6", "m.arange(1000003)", small, BOTH)
add("linspace, 1e6", "m.linspace(0, 1, 1000003)", small, TORCH)
add("hann_window, 4096", "m.hann_window(4096)", small, TORCH)
add("embedding, and its gradient", "F.embedding(ids, table).sum().backward()", tokens, TORCH)
add("embedding_bag", "F.embedding_bag(ids, table)", tokens, TORCH)
add("embedding_bag, maximum", "F.embedding_bag(ids, table, mode='max')", tokens, TORCH)
add(
    "embedding_bag, and its gradient", "F.embedding_bag(ids, table).sum().backward()", tokens, TORCH
)
add("max_pool2d", "F.max_pool2d(x, 3, 2, 1)", images, TORCH)
add("max_pool2d, and its gradient", "F.max_pool2d(leaf, 2).sum().backward()", images, TORCH)
add("avg_pool2d", "F.avg_pool2d(x, 2)", images, TORCH)
add("avg_pool2d, and its gradient", "F.avg_pool2d(leaf, 3, 2).sum().backward()", images, TORCH)
add("adaptive_avg_pool2d to 1", "F.adaptive_avg_pool2d(x, 1)", images, TORCH)
add("interpolate, nearest", "F.interpolate(x, scale_factor=2)", images, TORCH)
add("interpolate, bilinear", "F.interpolate(x, 100, mode='bilinear')", images, TORCH)
add("pad with zeros", "F.pad(x, (1, 1, 1, 1))", images, TORCH)
add("pad by reflection", "F.pad(x, (3, 3, 3, 3), 'reflect')", images, TORCH)
