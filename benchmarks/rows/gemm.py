"""Matrix products and contractions."""

from collections.abc import Callable
from typing import Any

from harness import Library, Work, row

Shape = tuple[int, ...]


def product(
    title: str, left: Shape, right: Shape, form: str = "a @ b", dtype: str = "float32"
) -> None:
    @row(f"matmul, {title}", target=0.95)
    def prepare(library: Library) -> Work:
        a, b = (library.randn(*shape, dtype=dtype) for shape in (left, right))
        return form, {"a": a, "b": b}


for size in (8, 64, 127, 512, 1000, 2048):
    product(f"{size}²", (size, size), (size, size))
for size in (64, 512, 1001):
    product(f"{size}², float64", (size, size), (size, size), dtype="float64")
product("512², complex64", (512, 512), (512, 512), dtype="complex64")
product("1024², left transposed", (1024, 1024), (1024, 1024), "a.T @ b")
product("1024², right transposed", (1024, 1024), (1024, 1024), "a @ b.T")
product("vector by 768 x 3072", (768,), (768, 3072))
product("3072 x 768 by vector", (3072, 768), (768,))
product("vector by 50257 x 768, transposed", (1, 768), (50257, 768), "a @ b.T")
product("8 rows by 768 x 3072", (8, 768), (768, 3072))
product("64 x 20000 by 20000 x 64", (64, 20000), (20000, 64))
product("100000 x 3 by 3 x 3", (100_000, 3), (3, 3))
product("dot of 1e6", (1_000_000,), (1_000_000,))
product("batch of 96, 128 x 64 by 64 x 128", (96, 128, 64), (96, 64, 128))
product("batch of 10000, 4²", (10_000, 4, 4), (10_000, 4, 4))


def in_both(title: str, function: Callable[..., Any], *shapes: Shape, target: float = 0.9) -> None:
    """`function` takes the library and the operands."""

    @row(title, target=target, peers=("torch",))
    def prepare(library: Library) -> Work:
        operands = [library.randn(*shape) for shape in shapes]
        return lambda: function(library.module, *operands)


def linear_both_ways(module: Any, *operands: Any) -> None:
    result = module.nn.functional.linear(*(operand.requires_grad_() for operand in operands))
    module.autograd.grad(result, operands, result.detach())


in_both(
    "linear, forward and backward",
    linear_both_ways,
    (8, 128, 256),
    (1024, 256),
    (1024,),
    target=0.95,
)
in_both("matmul, 512², cast to bfloat16", lambda _, a: (b := a.bfloat16()) @ b, (512, 512))


def half_precision(rows: int, dtype: str, form: str) -> None:
    """The peer is our own float32 product, whose weight is twice as large."""

    @row(
        f"{form}, {rows} by 4096², {dtype}",
        target=2 if rows == 1 else 1,
        peers=("torch", "float32"),
    )
    def prepare(library: Library) -> Work:
        kept = getattr(library.module, "float32" if library.name == "float32" else dtype)
        return form, {
            "x": library.randn(rows, 4096).to(kept),
            "w": library.randn(4096, 4096).to(kept),
        }


for half_dtype in ("bfloat16", "float16"):
    half_precision(1, half_dtype, "x @ w.T")
    half_precision(1, half_dtype, "x @ w")
half_precision(8, "bfloat16", "x @ w.T")
in_both("addmm with factors", lambda m, a: m.addmm(a, a, a, beta=0.5, alpha=2), (256, 256))
in_both("addr", lambda m, a, v: m.addr(a, v, v), (1000, 1000), (1000,))
in_both("einsum, attention scores", lambda m, a: m.einsum("bqhd,bkhd->bhqk", a, a), (8, 128, 8, 64))
in_both("einsum, row by row", lambda m, a: m.einsum("ij,ij->i", a, a), (10_000, 64))
in_both(
    "einsum, three operands", lambda m, a, v: m.einsum("ij,jk,k->i", a, a, v), (300, 300), (300,)
)
in_both("tensordot", lambda m, a: m.tensordot(a, a, ([0, 2], [2, 1])), (60, 60, 60))
in_both("kron", lambda m, a: m.kron(a, a), (30, 30))
in_both("cross", lambda m, a: m.cross(a, a, 1), (300_000, 3))
in_both("cdist, Euclidean", lambda m, a: m.cdist(a, a), (1000, 64))
in_both("cdist, p=1", lambda m, a: m.cdist(a, a, 1), (500, 64))
in_both("unfold", lambda m, a: m.nn.functional.unfold(a, 3, padding=1), (8, 32, 28, 28))
in_both("fold", lambda m, a: m.nn.functional.fold(a, 28, 3, padding=1), (8, 288, 784))
in_both("bilinear", lambda m, a, w: m.nn.functional.bilinear(a, a, w), (256, 64), (32, 64, 64))
