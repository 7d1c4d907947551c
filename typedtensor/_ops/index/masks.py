"""Elements chosen by a mask, or by not being zero. How many there are is an unchecked size."""

from typing import Literal

from ..declare import NO_GRADIENT, Composite, operation
from ..kinds import Mask, Tensor, Tensors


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


@operation(
    Composite("nonzero(input)"),
    shape="nonzero_shape(input)",
    dtype="DType::Int64",
    gradient=NO_GRADIENT,
)
def argwhere(input: Tensor) -> Tensor:
    """A row of coordinates for each element that is not zero.

    >>> tt.tensor([0, 5, 7]).argwhere().tolist()
    [[1], [2]]
    """


@operation(
    Composite("selected_by_mask(input, mask)"),
    shape="filtered(broadcast(input, mask))",
)
def masked_select(input: Tensor, mask: Mask) -> Tensor:
    """A vector of the elements where `mask` is true. The two broadcast.

    >>> x = tt.tensor([[1, 2], [3, 4]])
    >>> x.masked_select(x > 2).tolist()
    [3, 4]
    """


@operation(
    Composite("scattered_by_mask(input, mask, source, result_type.shape)"),
    shape="broadcast(input, mask)",
    gradient={
        "input": "masked_fill(grad, mask, false)",
        "source": "mask_source_gradient(grad, mask, source_type)",
    },
    saves="mask",
    inplace=True,
)
def masked_scatter(input: Tensor, mask: Mask, source: Tensor) -> Tensor:
    """Puts the elements of `source`, in order, where `mask` is true.

    >>> tt.zeros(3).masked_scatter(tt.tensor([True, False, True]), tt.arange(1.0, 9)).tolist()
    [1.0, 0.0, 2.0]
    """
