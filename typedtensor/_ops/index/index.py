"""Reading and writing at the positions in an index tensor, which is int32 or int64.

An index out of range raises `IndexError` before anything is written. Writes to one element happen
in the order of the index, so results are the same on every run.
"""

from typing import Literal

from ..declare import Composite, Kernel, Python, operation
from ..kinds import (
    ORDERED,
    Dim,
    FillNumber,
    FillOperand,
    Index,
    IndicesOrMasks,
    Number,
    Tensor,
)

SCATTERABLE = "require_scatterable(input, dim, index, src)"
SLICES = "require_slices(input, dim, index, source)"
SRC_GRADIENT = "scatter_source_gradient(grad, dim, index, src_type)"
SOURCE_GRADIENT = "reshape_like(index_select(grad, dim, index), source_shape)"
UNSCATTERED = "scatter_value_(reused(grad), dim, index, false)"
UNFILLED = "index_fill_(reused(grad), dim, index, false)"


def write(index_map: str, values: str, merge: str) -> Kernel:
    return Kernel(f"scatter_at(result, {index_map}, {values}, Merge::{merge})", first="updated")


def write_elements(values: str, merge: str) -> Kernel:
    return write("elements_at(result, dim, index)", values, merge)


def reducing(values: str, include_self: str) -> Composite:
    arguments = f"(input, dim, index, {values}, reduce, {include_self})"
    return Composite(f"scattered_and_reduced{arguments}", update=f"scatter_and_reduce{arguments}")


@operation(
    Kernel("gather_at(result, input, elements_at(input, dim, index))"),
    shape="gathered(input, dim, index)",
    gradient="gather_gradient(grad, input_type, dim, index)",
    saves="index",
)
def gather(input: Tensor, dim: Dim, index: Index, *, sparse_grad: bool = False) -> Tensor:
    """For each element of `index`, the element of `input` at that position along `dim`.

    The gradient is dense, whatever `sparse_grad` says.

    >>> tt.tensor([[1, 2], [3, 4]]).gather(1, tt.tensor([[1], [0]])).tolist()
    [[2], [3]]
    """


@operation(
    write_elements("part_under(src, index)", "Replace"),
    check=SCATTERABLE,
    shape="input",
    gradient={"src": SRC_GRADIENT, "input": UNSCATTERED},
    saves="index",
    inplace=True,
)
def scatter(input: Tensor, dim: Dim, index: Index, src: Tensor) -> Tensor:
    """Writes each element of `src`, or one `value`, where `index` says along `dim`.

    >>> tt.zeros(2, 3).scatter(1, tt.tensor([[2], [0]]), 1.0).tolist()
    [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]
    """


@operation(
    write_elements("value", "Replace"),
    check="gathered(input, dim, index)",
    shape="input",
    gradient=UNSCATTERED,
    saves="index",
    name="scatter",
    inplace=True,
    bits_as_bool=True,
)
def scatter_value(input: Tensor, dim: Dim, index: Index, value: FillNumber) -> Tensor: ...


@operation(
    reducing("src", "true"),
    check=SCATTERABLE,
    shape="input",
    name="scatter",
    inplace=True,
)
def scatter_combining(
    input: Tensor, dim: Dim, index: Index, src: Tensor, *, reduce: Literal["add", "multiply"]
) -> Tensor: ...


@operation(
    reducing("value", "true"),
    check="gathered(input, dim, index)",
    shape="input",
    name="scatter",
    inplace=True,
    bits_as_bool=True,
)
def scatter_value_combining(
    input: Tensor, dim: Dim, index: Index, value: FillNumber, *, reduce: Literal["add", "multiply"]
) -> Tensor: ...


@operation(
    reducing("src", "include_self"),
    check=SCATTERABLE,
    shape="input",
    inplace=True,
)
def scatter_reduce(
    input: Tensor,
    dim: Dim,
    index: Index,
    src: Tensor,
    reduce: Literal["sum", "prod", "mean", "amax", "amin"],
    *,
    include_self: bool = True,
) -> Tensor:
    """Reduces the elements of `src` that `index` sends to one place along `dim`.

    >>> tt.zeros(2).scatter_reduce(0, tt.tensor([0, 0, 1]), tt.arange(3.0), "amax").tolist()
    [1.0, 2.0]
    """


@operation(
    write_elements("part_under(src, index)", "Multiply"),
    shape="input",
    gradient={"input, src": "scatter_product_gradients(grad, input, dim, index, src, result)"},
    saves="input, index, src, result",
    inplace=True,
)
def _scatter_product(input: Tensor, dim: Dim, index: Index, src: Tensor) -> Tensor: ...


@operation(
    Kernel(
        "scatter_at(result, elements_at(result, dim, index), part_under(src, index), "
        "largest ? Merge::Largest : Merge::Smallest)",
        first="updated",
    ),
    dtypes=ORDERED,
    shape="input",
    gradient={"input, src": "scatter_extreme_gradients(grad, input, dim, index, src, result)"},
    saves="input, index, src, result",
    inplace=True,
)
def _scatter_extreme(
    input: Tensor, dim: Dim, index: Index, src: Tensor, largest: bool
) -> Tensor: ...


@operation(
    write_elements("part_under(src, index)", "Add"),
    check=SCATTERABLE,
    shape="input",
    gradient={"input": "grad", "src": SRC_GRADIENT},
    saves={"src": "index"},
    inplace=True,
)
def scatter_add(input: Tensor, dim: Dim, index: Index, src: Tensor) -> Tensor:
    """Adds each element of `src` where `index` says along `dim`.

    >>> tt.zeros(3).scatter_add(0, tt.tensor([2, 0, 2]), tt.ones(3)).tolist()
    [1.0, 0.0, 2.0]
    """


@operation(
    Kernel("gather_at(result, input, slices_at(input, dim, index))"),
    shape="index_selected(input, dim, index)",
    gradient="index_add_(zeros_of(input_type), dim, index, grad)",
    saves="index",
)
def index_select(input: Tensor, dim: Dim, index: Index) -> Tensor:
    """The slices along `dim` at the positions in the vector `index`.

    >>> tt.tensor([[1, 2], [3, 4]]).index_select(0, tt.tensor([1, 1])).tolist()
    [[3, 4], [3, 4]]
    """


@operation(
    write("slices_at(result, dim, index)", "scaled_source(source, alpha)", "Add"),
    check=SLICES,
    shape="input",
    gradient={"input": "grad", "source": f"scaled_by_conjugate({SOURCE_GRADIENT}, alpha)"},
    saves={"source": "index"},
    inplace=True,
)
def index_add(
    input: Tensor, dim: Dim, index: Index, source: Tensor, *, alpha: Number = 1
) -> Tensor:
    """Adds `alpha` times slice `i` of `source` to slice `index[i]`, along `dim`.

    >>> tt.zeros(3).index_add(0, tt.tensor([2, 2]), tt.ones(2), alpha=3).tolist()
    [0.0, 0.0, 6.0]
    """


@operation(
    write("slices_at(result, dim, index)", "source", "Replace"),
    check=SLICES,
    shape="input",
    gradient={"source": SOURCE_GRADIENT, "input": UNFILLED},
    saves="index",
    inplace=True,
)
def index_copy(input: Tensor, dim: Dim, index: Index, source: Tensor) -> Tensor:
    """Writes slice `i` of `source` to slice `index[i]`, along `dim`.

    >>> tt.zeros(3).index_copy(0, tt.tensor([2, 0]), tt.tensor([1.0, 2.0])).tolist()
    [2.0, 0.0, 1.0]
    """


@operation(
    write("slices_at(result, dim, index, true)", "value", "Replace"),
    check=(
        'require_rank(value, 0, "value")',
        "index_selected(input.empty() ? Shape{Dim(1)} : input, dim, index)",
    ),
    shape="input",
    gradient={
        "value": "sum(grad - index_fill(grad, dim, index, false))",
        "input": UNFILLED,
    },
    saves="index",
    inplace=True,
    bits_as_bool=True,
)
def index_fill(input: Tensor, dim: Dim, index: Index, value: FillOperand) -> Tensor:
    """Sets the slices at `index` along `dim` to `value`, a number or a 0-d tensor.

    >>> tt.zeros(3).index_fill(0, tt.tensor([0, -1]), 7).tolist()
    [7.0, 0.0, 7.0]
    """


@operation(Python(), ORDERED, check=SLICES, shape="input", inplace=True)
def index_reduce(
    input: Tensor,
    dim: Dim,
    index: Index,
    source: Tensor,
    reduce: Literal["prod", "mean", "amax", "amin"],
    *,
    include_self: bool = True,
) -> Tensor:
    """Reduces slice `i` of `source` into slice `index[i]`, along `dim`.

    >>> tt.zeros(2).index_reduce(0, tt.tensor([0, 0]), tt.tensor([3.0, 1.0]), "amax").tolist()
    [3.0, 0.0]
    """


PUTTABLE = "assigned(input_type, as_subscript(indices_tensors), values)"


@operation(
    Composite("write_subscript(clone(input), as_subscript(indices), values, accumulate)"),
    check=PUTTABLE,
    shape="input",
)
def index_put(
    input: Tensor, indices: IndicesOrMasks, values: Tensor, accumulate: bool = False
) -> Tensor:
    """A copy after `copy[indices] = values`; with `accumulate`, repeated indices add up.

    >>> tt.zeros(3).index_put((tt.tensor([1, 1]),), tt.ones(2), accumulate=True).tolist()
    [0.0, 2.0, 0.0]
    """


@operation(
    Composite("write_subscript(input, as_subscript(indices), values, accumulate)"),
    check=PUTTABLE,
    shape="input",
)
def index_put_(
    input: Tensor, indices: IndicesOrMasks, values: Tensor, accumulate: bool = False
) -> Tensor:
    """`index_put` in place, at the cost of only the elements written.

    >>> tt.zeros(3).index_put_((tt.tensor([1]),), tt.ones(1)).tolist()
    [0.0, 1.0, 0.0]
    """


@operation(Composite("taken_flat(input, index)"), shape="index")
def take(input: Tensor, index: Index) -> Tensor:
    """The elements at those positions in the flattened input, in the shape of `index`.

    >>> tt.tensor([[1, 2], [3, 4]]).take(tt.tensor([2, -1])).tolist()
    [3, 4]
    """


@operation(
    Composite("taken_along_dim(input, indices, dim, result_type.shape)"),
    shape="taken_along(input, indices, dim)",
)
def take_along_dim(input: Tensor, indices: Index, dim: Dim | None = None) -> Tensor:
    """As `gather`, but the other dims broadcast, and an index may count from the end.

    >>> tt.tensor([[1, 2], [3, 4]]).take_along_dim(tt.tensor([[-1]]), dim=1).tolist()
    [[2], [4]]
    """
