"""Sparse-by-dense products. Each peer holds the matrix in its quickest format, CSR."""

import warnings
from typing import Any

import numpy as np

from harness import Library, Work, row


def matrix_in(library: Library, size: int, entries: int) -> Any:
    import scipy.sparse

    coords = library.random.integers(size, size=(2, entries), dtype="int32")
    values = library.random.standard_normal(entries, dtype="float32")
    if library.name == "scipy":
        return scipy.sparse.csr_array((values, tuple(coords)), shape=(size, size))
    warnings.filterwarnings("ignore", "Sparse")
    made = library.module.sparse_coo_tensor(coords.astype("int64"), values, (size, size))
    return made.to_sparse_csr() if library.name == "torch" else made


def product(size: int, entries: int, *width: int) -> None:
    other = f"{width[0]} columns" if width else "a vector"
    title = f"sparse product, {size}² with {entries} entries by {other}"

    @row(title, peers=("torch", "scipy"))
    def prepare(library: Library) -> Work:
        dense = library.random.standard_normal((size, *width), dtype=np.float32)
        given = dense if library.name == "scipy" else library.tensor(dense)
        return "a @ x", {"a": matrix_in(library, size, entries), "x": given}


product(1_000_000, 1_000_000)
product(10_000, 1_000_000)
product(100_000, 1_000_000, 16)
product(100_000, 1_000_000, 128)
product(10_000, 1_000_000, 64)
