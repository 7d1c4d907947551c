"""Tensors made by repeating or combining the elements of others."""

from typing import Literal

from ..declare import Composite, Python, operation
from ..kinds import Dim, Index, Ints, SomeInts, Tensor, Tensors


@operation(
    Composite("whole_repeated(input, repeats, result_type.shape)"),
    shape="repeated(input, repeats)",
    function=False,
)
def repeat(input: Tensor, *repeats: Ints) -> Tensor:
    """A copy with the whole repeated along each dim; further counts add leading dims.

    >>> tt.tensor([1, 2]).repeat(2, 2).tolist()
    [[1, 2, 1, 2], [1, 2, 1, 2]]
    """


@operation(Composite("whole_repeated(input, dims, result_type.shape)"), shape="tiled(input, dims)")
def tile(input: Tensor, *dims: SomeInts) -> Tensor:
    """As `repeat`, but leading dims need no count.

    >>> tt.zeros(5, 2).tile(3).shape
    (5, 6)
    """


@operation(
    Composite("each_repeated(input, repeats, dim, result_type.shape)"),
    shape="interleaved(input, repeats, dim, output_size)",
)
def repeat_interleave(
    input: Tensor, repeats: int, dim: Dim | None = None, *, output_size: int | None = None
) -> Tensor:
    """Repeats each slice along `dim`, or each element: all alike, or each by its own count.

    Given only counts, it repeats their positions.

    >>> tt.tensor([7, 8]).repeat_interleave(tt.tensor([1, 2])).tolist()
    [7, 8, 8]
    """


@operation(
    Composite("each_repeated_by(input, repeats, dim, output_size)"),
    shape="interleaved_by_data(input, repeats, dim, output_size)",
    name="repeat_interleave",
)
def repeat_interleave_by(
    input: Tensor, repeats: Index, dim: Dim | None = None, *, output_size: int | None = None
) -> Tensor: ...


@operation(
    Composite("repeated_positions(repeats, output_size)"),
    check='require_rank(repeats, 1, "repeats")',
    shape="interleaved_by_data(repeats, repeats, std::nullopt, output_size)",
    dtype="repeats_type.dtype",
    name="repeat_interleave",
    method=False,
)
def repeat_positions(repeats: Index, *, output_size: int | None = None) -> Tensor: ...


@operation(
    Composite('grids(tensors, indexing == "xy", result_type.shape)'),
    shape='std::vector<Shape>(tensors.size(), grid_of(tensors, indexing == "xy"))',
)
def meshgrid(*tensors: Tensors, indexing: Literal["ij", "xy"] | None = None) -> Tensors:
    """Each vector as a view of the grid that all span. `"xy"` swaps the grid's first two dims.

    >>> rows, columns = tt.meshgrid(tt.arange(2), tt.arange(3), indexing="ij")
    >>> rows.tolist()
    [[0, 0, 0], [1, 1, 1]]
    """


@operation(Python(), shape="cartesian_shape(tensors)")
def cartesian_prod(*tensors: Tensors) -> Tensor:
    """A row for each way to take one element from each vector, as `itertools.product` gives.

    >>> tt.cartesian_prod(tt.tensor([1, 2]), tt.tensor([3])).tolist()
    [[1, 3], [2, 3]]
    """


@operation(
    Composite("all_combinations(input, with_replacement, result_type.shape)"),
    shape="combinations_shape(input, r, with_replacement)",
    method=False,
)
def combinations(input: Tensor, r: int = 2, with_replacement: bool = False) -> Tensor:
    """A row for each way to take `r` elements of a vector, as `itertools.combinations` gives.

    >>> tt.combinations(tt.tensor([1, 2, 3])).tolist()
    [[1, 2], [1, 3], [2, 3]]
    """


@operation(
    Python(),
    shape="vander_shape(x, N)",
    dtype="summed(dtype)",
    method=False,
)
def vander(x: Tensor, N: int | None = None, increasing: bool = False) -> Tensor:
    """The Vandermonde matrix, whose `N` columns are the powers of `x` from the highest down.

    >>> tt.vander(tt.tensor([2, 3]), 3).tolist()
    [[4, 2, 1], [9, 3, 1]]
    """
