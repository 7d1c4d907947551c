"""Linear systems and decompositions."""

import importlib
from typing import Any

import numpy as np

from harness import Library, Work, row

Shape = tuple[int, ...]


def operands(library: Library, shapes: tuple[Shape, ...], dtype: str, definite: bool) -> list[Any]:
    arrays = [library.random.standard_normal(shape).astype(dtype) for shape in shapes]
    if definite:
        arrays[0] = arrays[0] @ arrays[0].mT + np.eye(shapes[0][-1], dtype=dtype)
    return arrays if library.name == "scipy" else list(map(library.tensor, arrays))


def timed(
    name: str, *shapes: Shape, dtype: str = "float32", target: float | None = None, **options: Any
) -> None:
    """The function of that name in each library's `linalg`."""
    batched = len(shapes[0]) > 2
    sizes = " by ".join(" x ".join(map(str, shape)) for shape in shapes)
    peers = ("torch", "numpy" if batched else "scipy") if name != "matrix_exp" else ("torch",)

    @row(f"linalg.{name}, {sizes}, {dtype}", target=target or (1 if batched else 0.9), peers=peers)
    def prepare(library: Library) -> Work:
        given = operands(library, shapes, dtype, definite=name in ("cholesky", "eigh"))
        scipy = library.name == "scipy"
        module = importlib.import_module("scipy.linalg") if scipy else library.module.linalg
        function = getattr(module, name)
        settings = {**options, "check_finite": False} if scipy else options
        return lambda: function(*given, **settings)


for precision in ("float32", "float64"):
    timed("solve", (1500, 1500), (1500,), dtype=precision)
    timed("solve", (1000, 1000), (1000, 500), dtype=precision)
    timed("svd", (500, 500), dtype=precision)
timed("svd", (3000, 200), dtype="float64", full_matrices=False)
for operation in ("inv", "cholesky", "eigh"):
    timed(operation, (700, 700), dtype="float64")
for count, side in [(20_000, 3), (5000, 8), (2000, 16), (500, 32)]:
    timed("solve", (count, side, side), (count, side, 1))
    for operation in ("inv", "det", "cholesky"):
        timed(operation, (count, side, side))
for count, side in [(2000, 3), (200, 16)]:
    for operation in ("svd", "eigh", "qr"):
        timed(operation, (count, side, side))
timed("matrix_exp", (2000, 4, 4))
timed("matrix_exp", (300, 300))
