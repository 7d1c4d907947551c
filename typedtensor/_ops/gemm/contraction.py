"""Products that keep or sum over any dims."""

from ..declare import Composite, Elementwise, Python, operation
from ..kinds import NUMERIC, Dim, DimPairs, Tensor, Tensors


@operation(
    Composite("einsum_of(equation, operands)"),
    shape="einsum_shape(equation, operands)",
    check="require_no_sum_of_bools(equation, operands_tensors)",
)
def einsum(equation: str, *operands: Tensors) -> Tensor:
    """A sum of products, in Einstein's notation.

    Each operand has a letter per dim, and `...` for any others. Letters that are not after the
    `->` are summed over; with no `->`, the result has those that occur once, in alphabetical order.
    Dims with one letter must agree in name, and in size unless that is 1. Three or more operands
    are multiplied in an order that keeps the work small.

    >>> q = tt.ones(2, 5, 8, names=("batch", "query", "feature"))
    >>> k = tt.ones(2, 7, 8, names=("batch", "key", "feature"))
    >>> tt.einsum("bqd,bkd->bqk", q, k).names
    ('batch', 'query', 'key')
    """


@operation(
    Composite("contracted(a, b, last_with_first(a_shape, b_shape, dims))"),
    dtypes=NUMERIC,
    shape="tensordot_shape(a, b, last_with_first(a, b, dims.value()))",
    method=False,
)
def tensordot(a: Tensor, b: Tensor, dims: int = 2) -> Tensor:
    """Sums the products over the last `dims` dims of `a` and the first `dims` of `b`.

    >>> tt.tensordot(tt.ones(2, 3, 4), tt.ones(3, 4, 5)).shape
    (2, 5)
    """


@operation(
    Composite("contracted(a, b, dims)"),
    dtypes=NUMERIC,
    shape="tensordot_shape(a, b, dims)",
    name="tensordot",
    method=False,
)
def tensordot_over(a: Tensor, b: Tensor, dims: DimPairs) -> Tensor:
    """`dims` may instead list the dims of `a`, and then their partners in `b`.

    >>> tt.tensordot(tt.ones(2, 3, names=("row", "column")), tt.ones(5, 2), (["row"], [1])).shape
    (3, 5)
    """


@operation(
    Composite("contracted(input, other, input.rank() && other.rank() ? Ints{-1, -1} : Ints{})"),
    dtypes=NUMERIC,
    shape="inner_shape(input, other)",
)
def inner(input: Tensor, other: Tensor) -> Tensor:
    """Sums the products over the last dim of both. A 0-d tensor just multiplies the other.

    >>> tt.inner(tt.ones(2, 3), tt.ones(4, 5, 3)).shape
    (2, 4, 5)
    """


@operation(
    Composite("unsqueeze(input, 1) * vec2"),
    shape='outer_shape(input, "input", vec2, "vec2")',
    aliases=("ger",),
)
def outer(input: Tensor, vec2: Tensor) -> Tensor:
    """The product of each element of one vector with each of another.

    >>> tt.outer(tt.tensor([1, 2]), tt.tensor([3, 4])).tolist()
    [[3, 4], [6, 8]]
    """


@operation(
    Composite("kronecker_product(input, other, result_type.shape)"),
    shape="kronecker_shape(input, other)",
)
def kron(input: Tensor, other: Tensor) -> Tensor:
    """The Kronecker product: each element of `input` becomes a block, itself times `other`.

    >>> tt.kron(tt.tensor([1, 10]), tt.tensor([1, 2, 3])).tolist()
    [1, 2, 3, 10, 20, 30]
    """


@operation(Elementwise("a * b - c * d", vectorised=False), dtypes=NUMERIC, inplace=False)
def _difference_of_products(a: Tensor, b: Tensor, c: Tensor, d: Tensor) -> Tensor: ...


@operation(
    Composite("cross_product(input, other, cross_dim(input_shape, dim), result_type)"),
    dtypes=NUMERIC,
    shape="cross_shape(input, other, dim)",
    gradient={
        "input": "cross(conj_physical(other), grad, cross_dim(input_shape, dim))",
        "other": "cross(grad, conj_physical(input), cross_dim(input_shape, dim))",
    },
    saves={"input": "other", "other": "input"},
)
def cross(input: Tensor, other: Tensor, dim: Dim | None = None) -> Tensor:
    """The cross product along `dim`, by default the first of size 3. The other dims broadcast.

    >>> tt.cross(tt.tensor([1, 0, 0]), tt.tensor([0, 1, 0]), dim=0).tolist()
    [0, 0, 1]
    """


@operation(
    Python(), NUMERIC, shape="bilinear_shape(input1, input2, weight, bias)", module="nn.functional"
)
def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input1 @ weight[k] @ input2 + bias[k]` for each `k`, over the inputs' last dims.

    >>> x, y = tt.tensor([1.0, 2.0]), tt.tensor([3.0])
    >>> tt.nn.functional.bilinear(x, y, tt.ones(1, 2, 1)).tolist()
    [9.0]
    """
