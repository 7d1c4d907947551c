"""Work on a few elements of a large tensor, which must not cost the whole of it."""

import warnings

import numpy as np

from harness import Library, Work, row

STATEMENTS = {
    "scatter_reduce_ amax, 2 of 200,000 rows": "x.scatter_reduce_(0, index, rows, 'amax')",
    "scatter_reduce_ mean, 2 of 200,000 rows": "x.scatter_reduce_(0, index, rows, 'mean')",
    "scatter_reduce_ sum without self, 2 of 200,000 rows": (
        "x.scatter_reduce_(0, index, rows, 'sum', include_self=False)"
    ),
    "scatter_ multiply, 2 of 200,000 rows": "x.scatter_(0, index, 1.0, reduce='multiply')",
    "dense.add_(sparse), 1 of 1.3e7 elements": "x.add_(sparse)",
    "sparse * transposed dense, 1 of 1.3e7 elements": "sparse * transposed",
    "index_add with out=, 2 of 200,000 rows": "m.index_add(x, 0, index[:, 0], rows, out=x)",
    "sparse @ transposed dense, 1 of 200,000 rows": "sparse_row @ transposed",
    "searchsorted, 1 value in 1.3e7 uint8": "m.searchsorted(line, line[:1])",
}


def small_job(title: str) -> None:
    @row(title, peers=("torch",), memory=True)
    def prepare(library: Library) -> Work:
        warnings.filterwarnings("ignore", "Sparse")
        m = library.module
        x = m.ones(200_000, 64)
        return STATEMENTS[title], {
            "m": m,
            "x": x,
            "transposed": x.view(64, -1).T,
            "rows": m.ones(2, 64),
            "index": library.tensor(np.arange(2)[:, None]).expand(2, 64),
            "sparse": m.sparse_coo_tensor([[0], [0]], [1.0], x.shape),
            "sparse_row": m.sparse_coo_tensor([[0], [0]], [1.0], (1, len(x))),
            "line": m.ones(x.numel(), dtype=m.uint8),
        }


for job_title in STATEMENTS:
    small_job(job_title)
