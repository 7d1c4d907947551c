"""Sorting and searching. NaN is the largest value, and equal values keep their order."""

from typing import Literal

from ..declare import NO_GRADIENT, Composite, Kernel, Result, operation
from ..kinds import ORDERED, REAL, Dim, Index, Operand, Tensor
from .order_statistics import VALUES_AND_INDICES


@operation(
    Kernel("sorted_positions(result, input, dim, descending)"), dtypes=ORDERED, dtype="DType::Int64"
)
def argsort(
    input: Tensor, dim: Dim = -1, descending: bool = False, *, stable: bool | None = False
) -> Tensor:
    """The indices that would sort each row. It is always stable.

    >>> tt.tensor([30, 10, 20]).argsort().tolist()
    [1, 2, 0]
    """


@operation(
    Composite("values_at(input, argsort(input, dim, descending), dim, true)"),
    dtypes=ORDERED,
    results=VALUES_AND_INDICES,
)
def sort(
    input: Tensor, dim: Dim = -1, descending: bool = False, *, stable: bool | None = False
) -> Tensor:
    """The sorted values, with NaN as the largest, and where each came from. It is always stable.

    >>> [part.tolist() for part in tt.tensor([30, 10, 20]).sort()]
    [[10, 20, 30], [1, 2, 0]]
    """


@operation(Composite("sorted_along_first(input)"), dtypes=ORDERED)
def msort(input: Tensor) -> Tensor:
    """The values, sorted along the first dim.

    >>> tt.tensor([[3, 1], [2, 4]]).msort().tolist()
    [[2, 1], [3, 4]]
    """


@operation(
    Kernel("sorted_positions(result, input, dim, largest)"),
    dtypes=ORDERED,
    shape="top_shape(input, dim, k)",
    dtype="DType::Int64",
)
def _top_positions(input: Tensor, k: int, dim: Dim, largest: bool) -> Tensor: ...


@operation(
    Composite("values_at(input, top_positions(input, k, dim, largest), dim, true)"),
    dtypes=REAL,
    shape="top_shape(input, dim, k)",
    results=VALUES_AND_INDICES,
)
def topk(input: Tensor, k: int, dim: Dim = -1, largest: bool = True, sorted: bool = True) -> Tensor:
    """The `k` largest or smallest values, always in order, and their indices.

    >>> [part.tolist() for part in tt.tensor([30, 10, 20]).topk(2)]
    [[30, 20], [0, 2]]
    """


@operation(
    Kernel("search_sorted(result, sorted, values, right)"),
    dtypes=REAL,
    shape="values",
    dtype="DType::Int64",
)
def _search_sorted(sorted: Tensor, values: Tensor, right: bool) -> Tensor: ...


INDEX_DTYPE = "out_int32 ? DType::Int32 : DType::Int64"


@operation(
    Composite(
        "insertion_points(sorted_sequence, input, searches_right(right, side), sorter, out_int32)"
    ),
    dtypes=REAL,
    shape="searched(sorted_sequence, input, sorter)",
    dtype=INDEX_DTYPE,
    check="searches_right(right, side)",
    gradient=NO_GRADIENT,
    method=False,
)
def searchsorted(
    sorted_sequence: Tensor,
    input: Operand,
    *,
    out_int32: bool = False,
    right: bool = False,
    side: Literal["left", "right"] | None = None,
    sorter: Index | None = None,
) -> Tensor:
    """Where each value would go in a sorted row: before its equals, or with `right` after them.

    There is one row, or one for each row of `input`. `sorter` holds indices that sort them.

    >>> tt.searchsorted(tt.tensor([1, 3, 5]), tt.tensor([3, 6])).tolist()
    [1, 3]
    """


@operation(
    Composite("insertion_points(boundaries, input, right, Tensor(), out_int32)"),
    dtypes=REAL,
    shape="input",
    dtype=INDEX_DTYPE,
    check='require_rank(boundaries, 1, "boundaries")',
    gradient=NO_GRADIENT,
    method=False,
)
def bucketize(
    input: Operand, boundaries: Tensor, *, out_int32: bool = False, right: bool = False
) -> Tensor:
    """How many of the rising boundaries lie below each value, or with `right` not above it.

    >>> tt.bucketize(tt.tensor([0, 3, 9]), tt.tensor([1, 3, 5])).tolist()
    [0, 1, 3]
    """


@operation(
    Kernel("sorted_row_positions(result, input)"),
    dtypes=ORDERED,
    shape="Shape{input[0]}",
    dtype="DType::Int64",
)
def _sorted_row_positions(input: Tensor) -> Tensor: ...


def distinct(name: str, inverse: bool = False, counts: bool = False) -> operation:
    """The flags choose the results, so each pair of them has a signature."""
    flags = ", ".join(str(flag).lower() for flag in (name == "unique", inverse, counts))
    parts = [Result("inverse", "inverse_shape(input, dim)", "DType::Int64")] * inverse
    parts += [Result("counts", "Shape{Size::unknown()}", "DType::Int64")] * counts
    return operation(
        Composite(f"distinct_values(input, dim, {flags})"),
        dtypes=ORDERED,
        shape="distinct_shape(input, dim)",
        results=(Result("values"), *parts) if parts else (),
        name=name if parts else None,
    )


No = Literal[False]
Yes = Literal[True]


@distinct("unique")
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: No = False,
    return_counts: No = False,
    dim: Dim | None = None,
) -> Tensor:
    """The distinct values, or slices along `dim`, always in order. Each NaN is distinct.

    The flags add where each element went, and how often each value occurs. Of equal elements, the
    first gets the gradient.

    >>> [part.tolist() for part in tt.tensor([5, 1, 5]).unique(return_counts=True)]
    [[1, 5], [1, 2]]
    """


@distinct("unique_consecutive")
def unique_consecutive(
    input: Tensor, return_inverse: No = False, return_counts: No = False, dim: Dim | None = None
) -> Tensor:
    """The first of each run of equal values, or of slices along `dim`. The flags are `unique`'s.

    >>> tt.tensor([5, 5, 1, 5]).unique_consecutive().tolist()
    [5, 1, 5]
    """


def declare_flagged(inverse: bool, counts: bool) -> None:
    def unique(
        input: Tensor,
        sorted: bool = True,
        return_inverse: bool = inverse,
        return_counts: bool = counts,
        dim: Dim | None = None,
    ) -> Tensor: ...

    def unique_consecutive(
        input: Tensor,
        return_inverse: bool = inverse,
        return_counts: bool = counts,
        dim: Dim | None = None,
    ) -> Tensor: ...

    for signature in (unique, unique_consecutive):
        name = signature.__name__
        signature.__name__ += "_inverse" * inverse + "_counts" * counts
        signature.__annotations__["return_inverse"] = Yes if inverse else No
        signature.__annotations__["return_counts"] = Yes if counts else No
        distinct(name, inverse, counts)(signature)


declare_flagged(inverse=True, counts=False)
declare_flagged(inverse=False, counts=True)
declare_flagged(inverse=True, counts=True)
