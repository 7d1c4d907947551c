"""Reductions. `dim` takes an index, a name or several; None means all."""

from ..declare import NO_GRADIENT, Composite, Elementwise, Kernel, Python, operation
from ..kinds import FLOATING, INEXACT, ORDERED, REAL, CastTo, Dim, Dims, Ints, Tensor

DIMS = "reduced_dims(input.rank(), dim)"
REDUCED = "reduced(input, dim, keepdim)"
SPREAD = "unreduced(grad, input_shape, dim)"


@operation(
    Kernel(f"sum(result, input, {DIMS})"),
    shape=REDUCED,
    dtype="summed(dtype)",
    gradient=f"expand({SPREAD}, sizes_of(input_shape))",
)
def sum(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, dtype: CastTo | None = None
) -> Tensor:
    """The sum. Bools and integers sum to int64.

    >>> tt.ones(2, 3, names=("batch", "feature")).sum("feature").tolist()
    [3.0, 3.0]
    """


@operation(
    Kernel(f"sum_without_nan(result, input, {DIMS})"),
    shape=REDUCED,
    dtype="summed(dtype)",
    gradient=f"where(isnan(input), 0, {SPREAD})",
    saves="input",
)
def nansum(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, dtype: CastTo | None = None
) -> Tensor:
    """The sum, in which NaN counts as zero.

    >>> tt.tensor([1.0, float("nan"), 2.0]).nansum().item()
    3.0
    """


@operation(
    Kernel(f"mean(result, input, {DIMS})"),
    dtypes=INEXACT,
    shape=REDUCED,
    gradient=f"expand({SPREAD} / reduced_count(input_shape, dim), sizes_of(input_shape))",
)
def mean(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, dtype: CastTo | None = None
) -> Tensor:
    """The mean; NaN if there are no elements. Bools and integers need `dtype`.

    >>> tt.tensor([[1.0, 2.0], [3.0, 6.0]], names=("batch", "feature")).mean("batch").tolist()
    [2.0, 4.0]
    >>> tt.tensor([True, False]).mean(dtype=tt.float32).item()
    0.5
    """


@operation(Composite("mean_without_nan(input, dim, keepdim)"), dtypes=INEXACT, shape=REDUCED)
def nanmean(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, dtype: CastTo | None = None
) -> Tensor:
    """The mean of the elements that are not NaN.

    >>> tt.tensor([1.0, float("nan"), 2.0]).nanmean().item()
    1.5
    """


@operation(
    Kernel(f"log_sum_exp(result, input, {DIMS})"),
    dtypes=FLOATING,
    shape=REDUCED,
    gradient=f"{SPREAD} * exp(input - unreduced(result, input_shape, dim))",
    saves="input, result",
)
def _real_logsumexp(input: Tensor, dim: Dims | None, keepdim: bool) -> Tensor: ...


@operation(Composite("any_logsumexp(input, dim, keepdim)"), dtypes=INEXACT, shape=REDUCED)
def logsumexp(input: Tensor, dim: Dims, keepdim: bool = False) -> Tensor:
    """`log(sum(exp(input)))`, without overflow.

    >>> round(tt.tensor([1000.0, 1000.0]).logsumexp(0).item(), 2)
    1000.69
    """


def truth(every: str) -> operation:
    return operation(
        Kernel(f"truth(result, input, listed_dims(input.rank(), dim), {every})"),
        shape="reduced_if_listed(input, dim, keepdim)",
        dtype="truth_of(dtype)",
    )


@truth(every="true")
def all(input: Tensor, dim: Dims | None = None, keepdim: bool = False) -> Tensor:
    """Whether no element is zero. The result is bool, or uint8 for uint8.

    >>> tt.tensor([[True, True], [True, False]]).all(1).tolist()
    [True, False]
    """


@truth(every="false")
def any(input: Tensor, dim: Dims | None = None, keepdim: bool = False) -> Tensor:
    """Whether some element is not zero. The result is bool, or uint8 for uint8.

    >>> tt.tensor([[0, 0], [0, 7]]).any(1).tolist()
    [False, True]
    """


@operation(
    Kernel(f"nonzero_count(result, input, {DIMS})"),
    shape="reduced(input, dim, false)",
    dtype="DType::Int64",
)
def count_nonzero(input: Tensor, dim: Dims | None = None) -> Tensor:
    """How many elements are not zero.

    >>> tt.tensor([[0.0, 1.5], [2.0, 3.0]]).count_nonzero(0).tolist()
    [1, 2]
    """


@operation(
    Elementwise("(input == value) | (isnan(input) & isnan(value))"), dtypes=FLOATING, dtype="kBool"
)
def _ties_with(input: Tensor, value: Tensor) -> Tensor: ...


def extreme(largest: str) -> operation:
    return operation(
        Kernel(f"extreme(result, input, {DIMS}, {largest})"),
        dtypes=ORDERED,
        shape="chosen_from(input, dim, keepdim)",
        gradient="shared_among_ties(grad, input, result, dim)",
        saves="input, result",
    )


@extreme(largest="true")
def amax(input: Tensor, dim: Dims | None = None, keepdim: bool = False) -> Tensor:
    """The largest value, or NaN if there is one. Ties share the gradient.

    >>> tt.tensor([[1, 5], [7, 2]]).amax(1).tolist()
    [5, 7]
    """


@extreme(largest="false")
def amin(input: Tensor, dim: Dims | None = None, keepdim: bool = False) -> Tensor:
    """The smallest value, or NaN if there is one. Ties share the gradient.

    >>> tt.tensor([[1, 5], [7, 2]]).amin(1).tolist()
    [1, 2]
    """


@operation(
    Kernel("extreme_position(result, input, dim, largest)"),
    dtypes=ORDERED,
    shape="chosen_from(input, one_dim(dim), keepdim)",
    dtype="DType::Int64",
)
def _extreme_position(input: Tensor, dim: Dim, keepdim: bool, largest: bool) -> Tensor: ...


def position_of_extreme(largest: str) -> operation:
    return operation(
        Composite(f"index_of_extreme(input, dim, keepdim, {largest})"),
        dtypes=REAL,
        shape="chosen_from(input, one_dim(dim), keepdim)",
        dtype="DType::Int64",
        gradient=NO_GRADIENT,
    )


@position_of_extreme(largest="true")
def argmax(input: Tensor, dim: Dim | None = None, keepdim: bool = False) -> Tensor:
    """The index of the first largest value, or of the first NaN; with no `dim`, a flat index.

    >>> tt.tensor([[1, 5], [7, 2]], names=("batch", "label")).argmax("label").tolist()
    [1, 0]
    """


@position_of_extreme(largest="false")
def argmin(input: Tensor, dim: Dim | None = None, keepdim: bool = False) -> Tensor:
    """The index of the first smallest value, or of the first NaN; with no `dim`, a flat index.

    >>> tt.tensor([[4, 5], [7, 2]]).argmin().item()
    3
    """


@operation(
    Python(),
    shape="sized(size)",
    dtype="summed(dtype)",
    check="broadcast_into(input, sized(size))",
    function=False,
)
def sum_to_size(input: Tensor, *size: Ints) -> Tensor:
    """Sums over the dims along which `size` would be broadcast to the tensor's shape.

    >>> tt.ones(2, 3).sum_to_size(1, 3).tolist()
    [[2.0, 2.0, 2.0]]
    """
