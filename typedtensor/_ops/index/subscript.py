"""Reading and writing `x[...]`. docs/indexing.md has the rules."""

from ..declare import Composite, Kernel, View, operation
from ..kinds import Dim, FillOperand, Indices, Ints, Mask, Subscript, Tensor


@operation(
    Composite("read_subscript(input, key)"),
    shape="subscripted(input_type, key)",
    name="__getitem__",
    function=False,
)
def getitem(input: Tensor, key: Subscript) -> Tensor:
    """`x[key]`: a view for ints, slices, `None` and `...`; a copy with index tensors or masks.

    >>> x = tt.arange(6).reshape(2, 3)
    >>> x[1, ::-1].tolist(), x[[1, 0], [0, 2]].tolist()
    ([5, 4, 3], [3, 2])
    """


@operation(
    Composite("write_subscript(input, key, value)"),
    shape="assigned(input_type, key, value)",
    name="__setitem__",
    function=False,
    bits_as_bool=True,
)
def setitem(input: Tensor, key: Subscript, value: FillOperand) -> Tensor:
    """`x[key] = value`, where `value` broadcasts. Of repeated indices, the last one counts.

    >>> x = tt.zeros(2, 3)
    >>> x[:, [0, 2]] = 7
    >>> x.tolist()
    [[7.0, 0.0, 7.0], [7.0, 0.0, 7.0]]
    """


@operation(
    View("subscripted_place(input, key)"),
    shape="subscripted(input_type, key)",
    gradient="embedded(grad, input_type, &basic_subscript, key)",
)
def _basic_subscript(input: Tensor, key: Subscript) -> Tensor: ...


@operation(
    Kernel("gather_at(result, input, points_at(input, indices, dims))"),
    shape="picked(input, indices, dims)",
    gradient="put_picked_(zeros_of(input_type), indices, dims, grad, true)",
    saves="indices",
)
def _pick(input: Tensor, indices: Indices, dims: Ints) -> Tensor: ...


@operation(
    Kernel(
        "scatter_at(result, points_at(result, indices, dims), values, "
        "accumulate ? Merge::Add : Merge::Replace)",
        first="updated",
    ),
    check="broadcast_into(picked(input, indices, dims), values)",
    shape="input",
    gradient={
        "values": "pick(grad, indices, dims)",
        "input": "accumulate ? grad : "
        "put_picked_(reused(grad), indices, dims, as_tensor_like(false, grad), false)",
    },
    saves="indices",
    inplace=True,
)
def _put_picked(
    input: Tensor, indices: Indices, dims: Ints, values: Tensor, accumulate: bool
) -> Tensor: ...


@operation(Kernel("nonzero(result, mask)"), shape="nonzero_shape(mask)", dtype="DType::Int64")
def _true_positions(mask: Mask) -> Tensor: ...


@operation(
    Composite("with_part_replaced(input, src, &select, dim, index)"),
    check="require_replaces(selected(input, dim, index), src)",
    shape="input",
)
def select_scatter(input: Tensor, src: Tensor, dim: Dim, index: int) -> Tensor:
    """A copy in which `select(dim, index)` is `src`.

    >>> tt.zeros(2, 2).select_scatter(tt.ones(2), 0, 1).tolist()
    [[0.0, 0.0], [1.0, 1.0]]
    """


@operation(
    Composite("with_part_replaced(input, src, &basic_subscript, slice_at(dim, start, end, step))"),
    check="require_replaces(subscripted(input_type, slice_at(dim, start, end, step)), src)",
    shape="input",
)
def slice_scatter(
    input: Tensor,
    src: Tensor,
    dim: Dim = 0,
    start: int | None = None,
    end: int | None = None,
    step: int = 1,
) -> Tensor:
    """A copy in which the slice `start:end:step` of `dim` is `src`.

    >>> tt.zeros(4).slice_scatter(tt.ones(2), step=2).tolist()
    [1.0, 0.0, 1.0, 0.0]
    """


@operation(
    Composite("with_part_replaced(input, src, &diagonal, offset, dim1, dim2)"),
    check="require_replaces(diagonal_of(input, offset, dim1, dim2), src)",
    shape="input",
)
def diagonal_scatter(
    input: Tensor, src: Tensor, offset: int = 0, dim1: Dim = 0, dim2: Dim = 1
) -> Tensor:
    """A copy in which `diagonal(offset, dim1, dim2)` is `src`.

    >>> tt.zeros(2, 2).diagonal_scatter(tt.ones(2)).tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """
