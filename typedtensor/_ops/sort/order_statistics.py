"""Choosing one element of each row by its rank: the largest, the median, the most frequent."""

from ..declare import Composite, Kernel, Result, operation
from ..kinds import ORDERED, REAL, Dim, Tensor

INDICES = Result("indices", dtype="DType::Int64", differentiable=False)
VALUES_AND_INDICES = (Result("values"), INDICES)


def positions(call: str) -> operation:
    return operation(
        Kernel(call),
        dtypes=ORDERED,
        shape="chosen_from(input, one_dim(dim), true)",
        dtype="DType::Int64",
    )


@positions("ranked_position(result, input, dim, rank)")
def _ranked_position(input: Tensor, dim: Dim, rank: int) -> Tensor: ...


@positions("median_position(result, input, dim, skip_nan)")
def _median_position(input: Tensor, dim: Dim, skip_nan: bool) -> Tensor: ...


@positions("mode_position(result, input, dim)")
def _mode_position(input: Tensor, dim: Dim) -> Tensor: ...


def choice(
    position: str, dtypes: str = ORDERED, name: str | None = None, check: str | None = None
) -> operation:
    return operation(
        Composite(f"values_at(input, {position}, dim, keepdim)"),
        dtypes=dtypes,
        shape="chosen_from(input, one_dim(dim), keepdim)",
        results=VALUES_AND_INDICES,
        name=name,
        check=check,
    )


OF_ALL = "chosen_from(input, std::nullopt, false)"


@operation(Composite("amax(input)"), dtypes=ORDERED, shape=OF_ALL)
def max(input: Tensor) -> Tensor:
    """The largest value. With `dim`, also its first index; with `other`, it is `maximum`.

    >>> x = tt.tensor([[1, 5], [7, 2]])
    >>> x.max().item(), x.max(1).values.tolist(), x.max(1).indices.tolist()
    (7, [5, 7], [1, 0])
    """


@choice("extreme_position(input, dim, true, true)", name="max")
def max_along(input: Tensor, dim: Dim, keepdim: bool = False) -> Tensor: ...


@operation(Composite("maximum(input, other)"), dtypes=ORDERED, name="max")
def max_of_two(input: Tensor, other: Tensor) -> Tensor: ...


@operation(Composite("amin(input)"), dtypes=ORDERED, shape=OF_ALL)
def min(input: Tensor) -> Tensor:
    """The smallest value. With `dim`, also its first index; with `other`, it is `minimum`.

    >>> x = tt.tensor([[1, 5], [7, 2]])
    >>> x.min().item(), x.min(1).values.tolist(), x.min(1).indices.tolist()
    (1, [1, 2], [0, 1])
    """


@choice("extreme_position(input, dim, true, false)", name="min")
def min_along(input: Tensor, dim: Dim, keepdim: bool = False) -> Tensor: ...


@operation(Composite("minimum(input, other)"), dtypes=ORDERED, name="min")
def min_of_two(input: Tensor, other: Tensor) -> Tensor: ...


@operation(
    Composite("Results{amin(input, one_dim(dim), keepdim), amax(input, one_dim(dim), keepdim)}"),
    dtypes=ORDERED,
    shape="chosen_from(input, one_dim(dim), keepdim)",
    results=(Result("min"), Result("max")),
)
def aminmax(input: Tensor, *, dim: Dim | None = None, keepdim: bool = False) -> Tensor:
    """`amin` and `amax` together.

    >>> [part.item() for part in tt.tensor([3, 1, 2]).aminmax()]
    [1, 3]
    """


def median_of_all(skip_nan: str) -> operation:
    return operation(
        Composite(f"middle_value(input, {skip_nan})"),
        dtypes=REAL,
        shape="Shape()",
        check="if (input_type.dtype.must_be(kInteger)) chosen_from(input, std::nullopt, false)",
        gradient="shared_among_ties(grad, input, result, std::nullopt)",
        saves="input, result",
    )


@median_of_all(skip_nan="false")
def median(input: Tensor) -> Tensor:
    """The middle value, the lower of two, or NaN if there is one. With `dim`, also its index.

    >>> tt.tensor([4, 1, 3, 2]).median().item()
    2
    """


@choice("median_position(input, dim, false)", REAL, name="median")
def median_along(input: Tensor, dim: Dim, keepdim: bool = False) -> Tensor: ...


@median_of_all(skip_nan="true")
def nanmedian(input: Tensor) -> Tensor:
    """`median` of the elements that are not NaN.

    >>> tt.tensor([1.0, float("nan"), 3.0, 2.0]).nanmedian().item()
    2.0
    """


@choice("median_position(input, dim, true)", REAL, name="nanmedian")
def nanmedian_along(input: Tensor, dim: Dim, keepdim: bool = False) -> Tensor: ...


@choice("ranked_position(input, dim, k - 1)", REAL, check="require_k(input, dim, k, 1)")
def kthvalue(input: Tensor, k: int, dim: Dim = -1, keepdim: bool = False) -> Tensor:
    """The `k`th smallest value, counting from 1, and its index.

    >>> [part.item() for part in tt.tensor([30, 10, 20]).kthvalue(2)]
    [20, 2]
    """


@choice("mode_position(input, dim)")
def mode(input: Tensor, dim: Dim = -1, keepdim: bool = False) -> Tensor:
    """The most frequent value, the smallest of several, and its last index.

    >>> [part.item() for part in tt.tensor([7, 2, 7, 1]).mode()]
    [7, 2]
    """
