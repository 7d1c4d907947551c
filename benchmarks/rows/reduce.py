"""Reductions, scans, sorting, normalisation and losses."""

from collections.abc import Sequence

import numpy as np

from harness import Library, Work, row

BOTH = ("torch", "numpy")
TORCH = ("torch",)


def on_one_tensor(
    statement: str,
    shape: tuple[int, ...],
    target: float,
    peers: Sequence[str] = TORCH,
    in_numpy: str | None = None,
) -> None:
    @row(f"{statement}, {shape}", target=target, peers=peers)
    def prepare(library: Library) -> Work:
        x = library.randn(*shape)
        spelling = in_numpy if in_numpy and library.name == "numpy" else statement
        return spelling, {"x": x, "lib": library.module}


on_one_tensor("x.sum()", (8,), 1, BOTH)
on_one_tensor("x.sum()", (100_003,), 1, BOTH)
on_one_tensor("x.sum()", (10_000_000,), 1, BOTH)
for axis in (0, 1):
    on_one_tensor(f"x.sum({axis})", (1500, 1001), 1, BOTH)
    on_one_tensor(f"x.sum({axis})", (1_000_000, 3), 3, BOTH)
    on_one_tensor(f"x.argmax({axis})", (1500, 1001), 0.9)
    on_one_tensor(f"x.cumsum({axis})", (1500, 1001), 0.9)
on_one_tensor("x.mean((0, 2, 3))", (32, 64, 28, 28), 1, BOTH)
on_one_tensor("x.amax(1)", (1500, 1001), 0.9)
on_one_tensor("x.std(1)", (1500, 1001), 0.9)
on_one_tensor("x.norm(dim=1)", (1500, 1001), 0.9)
on_one_tensor("x.logsumexp(1)", (1500, 1001), 0.9)
on_one_tensor("x.median(1)", (1500, 1001), 0.9)
on_one_tensor("x.quantile(0.9, 1)", (300, 1001), 0.9)
on_one_tensor("x.histc(100)", (1_000_000,), 0.9)
# NumPy's unstable argsort and a second sort are quicker than any of its ways to stable indices.
for sorted_shape in ((1_000_000,), (500, 1001), (5000, 101)):
    on_one_tensor("x.sort()", sorted_shape, 0.9, BOTH, in_numpy="lib.sort(x), x.argsort()")
for sorted_shape in ((1_000_000,), (10_007,), (101, 5000)):
    on_one_tensor("x.msort()", sorted_shape, 0.9, BOTH, in_numpy="lib.sort(x, 0)")
on_one_tensor("x.topk(50)", (16, 50_257), 0.9)
on_one_tensor("x.cummax(1)", (1500, 1001), 0.9)
on_one_tensor("x.unique_consecutive()", (1_000_000,), 0.9)
on_one_tensor("x.unique()", (300_000,), 0.9)
on_one_tensor("x.softmax(-1)", (1500, 1001), 1.4)
on_one_tensor("x.softmax(-1)", (50_000, 10), 1.4)
on_one_tensor("x.softmax(1)", (8, 21, 96, 96), 1.4)
on_one_tensor("x.log_softmax(-1)", (16, 50_257), 1.4)


@row("searchsorted, 1e6 values among 1000", peers=TORCH)
def searching(library: Library) -> Work:
    edges, x = library.tensor(np.linspace(-3, 3, 1000, dtype="float32")), library.randn(1_000_000)
    return lambda: library.module.searchsorted(edges, x)


def layer(call: str, shape: tuple[int, ...], parameters: int, target: float) -> None:
    """Rows for `call` alone and with its backward pass; `w` and `b` are its parameters."""

    def add(backward: bool) -> None:
        title = f"{call.partition('(')[0]}{' and backward' * backward}, {shape}"

        @row(title, target=min(target, 1) if backward else target, peers=TORCH)
        def prepare(library: Library) -> Work:
            sizes = {"x": shape, "w": (parameters,), "b": (parameters,)}
            found = {name: library.randn(*s, requires_grad=backward) for name, s in sizes.items()}
            classes = library.tensor(library.random.integers(0, shape[1], shape[0]))
            found |= {"lib": library.module, "classes": classes, "y": library.randn(*shape)}
            seed = "None" if "loss" in call or "entropy" in call else "y"
            result = f"lib.nn.functional.{call}"
            wanted = "(x, w, b)" if parameters else "x"
            return f"lib.autograd.grad({result}, {wanted}, {seed})" if backward else result, found

    add(backward=False)
    add(backward=True)


layer("layer_norm(x, (768,), w, b)", (1024, 768), 768, 1.4)
layer("layer_norm(x, (65,), w, b)", (8192, 65), 65, 1.4)
layer("batch_norm(x, None, None, w, b, True)", (32, 64, 28, 28), 64, 0.9)
layer("group_norm(x, 8, w, b)", (32, 64, 28, 28), 64, 0.9)
layer("cross_entropy(x, classes)", (512, 5003), 0, 1)
layer("cross_entropy(x, classes)", (64, 10), 0, 1)
layer("mse_loss(x, y)", (1000, 1001), 0, 0.9)
layer("binary_cross_entropy_with_logits(x, y)", (1000, 1001), 0, 0.9)
