"""Reading and writing at the positions in an index tensor, which is int32 or int64.

An index out of range raises `IndexError` before anything is written. Writes to one element happen
in the order of the index, so results are the same on every run.
"""

from typing import Literal

from .declare import NO_GRADIENT, Composite, Kernel, operation
from .kinds import Dim, Index, Number, Operand, Tensor, Tensors

SCATTERABLE = "require_scatterable(input, dim, index, src)"
SLICES = "require_slices(input, dim, index, source)"
SRC_GRADIENT = "scatter_source_gradient(grad, dim, index, src_type)"
SOURCE_GRADIENT = "reshape_like(index_select(grad, dim, index), source_shape)"


def write(lookup: str, values: str, merge: str) -> Kernel:
    return Kernel(f"write_at(result, {lookup}, {values}, Merge::{merge})", first="updated")


def write_elements(values: str, merge: str) -> Kernel:
    return write("elements_at(result, dim, index)", values, merge)


@operation(
    Kernel("read_at(result, input, elements_at(input, dim, index))"),
    shape="gathered(input, dim, index)",
    gradient="gather_gradient(grad, input_type, dim, index)",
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
    gradient={"input": "scatter_value(grad, dim, index, false)", "src": SRC_GRADIENT},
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
    gradient="scatter_value(grad, dim, index, false)",
    name="scatter",
    inplace=True,
    bits_as_bool=True,
)
def scatter_value(input: Tensor, dim: Dim, index: Index, value: Number) -> Tensor: ...


@operation(
    write_elements("part_under(src, index)", "Add"),
    check=SCATTERABLE,
    shape="input",
    gradient={"input": "grad", "src": SRC_GRADIENT},
    inplace=True,
)
def scatter_add(input: Tensor, dim: Dim, index: Index, src: Tensor) -> Tensor:
    """Adds each element of `src` where `index` says along `dim`.

    >>> tt.zeros(3).scatter_add(0, tt.tensor([2, 0, 2]), tt.ones(3)).tolist()
    [1.0, 0.0, 2.0]
    """


@operation(
    Kernel("read_at(result, input, slices_at(input, dim, index))"),
    shape="index_selected(input, dim, index)",
    gradient="index_add_(zeros_of(input_type), dim, index, grad)",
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
    gradient={"input": "index_fill(grad, dim, index, false)", "source": SOURCE_GRADIENT},
    inplace=True,
)
def index_copy(input: Tensor, dim: Dim, index: Index, source: Tensor) -> Tensor:
    """Writes slice `i` of `source` to slice `index[i]`, along `dim`.

    >>> tt.zeros(3).index_copy(0, tt.tensor([2, 0]), tt.tensor([1.0, 2.0])).tolist()
    [2.0, 0.0, 1.0]
    """


@operation(
    write("slices_at(result, dim, index, true)", "value", "Replace"),
    check='require_rank(value, 0, "value"); '
    "index_selected(input.empty() ? Shape{Dim(1)} : input, dim, index)",
    shape="input",
    gradient={
        "input": "index_fill(grad, dim, index, false)",
        "value": "sum(grad - index_fill(grad, dim, index, false))",
    },
    inplace=True,
    bits_as_bool=True,
)
def index_fill(input: Tensor, dim: Dim, index: Index, value: Operand) -> Tensor:
    """Sets the slices at `index` along `dim` to `value`, a number or a 0-d tensor.

    >>> tt.zeros(3).index_fill(0, tt.tensor([0, -1]), 7).tolist()
    [7.0, 0.0, 7.0]
    """


@operation(
    Composite("true_positions(to_bool(input))"),
    shape="nonzero_shape(input)",
    dtype="DType::Int64",
    gradient=NO_GRADIENT,
)
def nonzero(input: Tensor, *, as_tuple: Literal[False] = False) -> Tensor:
    """A row of coordinates for each element that is not zero; or a vector for each dim.

    >>> tt.tensor([[0, 5], [7, 0]]).nonzero().tolist()
    [[0, 1], [1, 0]]
    """


@operation(
    Composite("nonzero_columns(input)"),
    shape="nonzero_shapes(input)",
    dtype="DType::Int64",
    gradient=NO_GRADIENT,
    name="nonzero",
)
def nonzero_tuple(input: Tensor, *, as_tuple: Literal[True]) -> Tensors: ...
