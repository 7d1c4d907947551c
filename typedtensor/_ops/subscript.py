"""Reading and writing `x[...]`. docs/indexing.md has the rules."""

from .declare import Composite, Kernel, View, operation
from .kinds import Indices, Ints, Mask, Operand, Subscript, Tensor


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
def setitem(input: Tensor, key: Subscript, value: Operand) -> Tensor:
    """`x[key] = value`, where `value` broadcasts. Of repeated indices, the last one counts.

    >>> x = tt.zeros(2, 3)
    >>> x[:, [0, 2]] = 7
    >>> x.tolist()
    [[7.0, 0.0, 7.0], [7.0, 0.0, 7.0]]
    """


@operation(
    View("subscripted_place(input, key)"),
    shape="subscripted(input_type, key)",
    gradient="embedded(grad, input_type, [&](const Tensor& x) { return basic_subscript(x, key); })",
)
def _basic_subscript(input: Tensor, key: Subscript) -> Tensor: ...


@operation(
    Kernel("read_at(result, input, points_at(input, indices, dims))"),
    shape="picked(input, indices, dims)",
    gradient="put_picked_(zeros_of(input_type), indices, dims, grad, true)",
)
def _pick(input: Tensor, indices: Indices, dims: Ints) -> Tensor: ...


@operation(
    Kernel(
        "write_at(result, points_at(result, indices, dims), values, "
        "accumulate ? Merge::Add : Merge::Replace)",
        first="updated",
    ),
    check="broadcast_into(picked(input, indices, dims), values)",
    shape="input",
    gradient={
        "input": "accumulate ? grad : "
        "put_picked(grad, indices, dims, as_tensor_like(false, grad), false)",
        "values": "pick(grad, indices, dims)",
    },
    inplace=True,
)
def _put_picked(
    input: Tensor, indices: Indices, dims: Ints, values: Tensor, accumulate: bool
) -> Tensor: ...


@operation(Kernel("nonzero(result, mask)"), shape="nonzero_shape(mask)", dtype="DType::Int64")
def _true_positions(mask: Mask) -> Tensor: ...
