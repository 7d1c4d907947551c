"""Running totals, products, differences and integrals along one dim."""

from ..declare import Composite, Kernel, Python, operation
from ..kinds import INEXACT, NUMERIC, ORDERED, CastTo, Dim, Dims, Number, Tensor
from ..sort.order_statistics import VALUES_AND_INDICES
from .reduce import DIMS, REDUCED


@operation(
    Kernel("running_sum(result, input, dim, reverse)"),
    dtypes=INEXACT,
    gradient="directed_cumsum(grad, dim, !reverse)",
)
def _directed_cumsum(input: Tensor, dim: Dim, reverse: bool) -> Tensor: ...


@operation(
    Kernel("recurrence(result, terms, factors, dim, reverse)"),
    dtypes=INEXACT,
    shape="terms",
    gradient={"terms, factors": "recurrence_gradients(grad, result, factors, dim, reverse)"},
    saves="factors, result",
)
def _recurrence(terms: Tensor, factors: Tensor, dim: Dim, reverse: bool) -> Tensor: ...


@operation(
    Kernel("running_sum(result, input, dim, false)"),
    dtype="summed(dtype)",
    gradient="directed_cumsum(grad, dim, true)",
    inplace=True,
)
def cumsum(input: Tensor, dim: Dim, *, dtype: CastTo | None = None) -> Tensor:
    """The sum of the elements up to each. Bools and integers sum to int64.

    >>> tt.tensor([1, 2, 3]).cumsum(0).tolist()
    [1, 3, 6]
    """


@operation(
    Kernel("running_product(result, input, dim)"),
    dtype="summed(dtype)",
    gradient="running_product_gradient(grad, input, result, dim)",
    saves="input, result",
    inplace=True,
)
def cumprod(input: Tensor, dim: Dim, *, dtype: CastTo | None = None) -> Tensor:
    """The product of the elements up to each. Bools and integers multiply to int64.

    >>> tt.tensor([2, 3, 4]).cumprod(0).tolist()
    [2, 6, 24]
    """


@operation(
    Kernel(f"product(result, input, {DIMS})"),
    shape=REDUCED,
    dtype="summed(dtype)",
    gradient="product_gradient(grad, input, dim)",
    saves="input",
)
def prod(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, dtype: CastTo | None = None
) -> Tensor:
    """The product. Bools and integers multiply to int64.

    >>> tt.tensor([[1, 2], [3, 4]]).prod(1).tolist()
    [2, 12]
    """


@operation(
    Kernel("running_log_sum_exp(result, input, dim)"),
    dtypes=INEXACT,
    gradient="running_log_sum_exp_gradient(grad, input, result, dim)",
    saves="input, result",
)
def logcumsumexp(input: Tensor, dim: Dim) -> Tensor:
    """`log(cumsum(exp(input)))`, without overflow.

    >>> [round(x, 2) for x in tt.tensor([1000.0, 1000.0]).logcumsumexp(0).tolist()]
    [1000.0, 1000.69]
    """


@operation(
    Kernel("running_extreme_position(result, input, dim, largest)"),
    dtypes=ORDERED,
    dtype="DType::Int64",
)
def _running_extreme_position(input: Tensor, dim: Dim, largest: bool) -> Tensor: ...


def running_extreme(largest: str) -> operation:
    return operation(
        Composite(f"values_at(input, running_extreme_position(input, dim, {largest}), dim, true)"),
        dtypes=ORDERED,
        results=VALUES_AND_INDICES,
    )


@running_extreme(largest="true")
def cummax(input: Tensor, dim: Dim) -> Tensor:
    """The largest value up to each element, and its last index.

    >>> [part.tolist() for part in tt.tensor([1, 3, 2]).cummax(0)]
    [[1, 3, 3], [0, 1, 1]]
    """


@running_extreme(largest="false")
def cummin(input: Tensor, dim: Dim) -> Tensor:
    """The smallest value up to each element, and its last index.

    >>> [part.tolist() for part in tt.tensor([2, 3, 1]).cummin(0)]
    [[2, 2, 1], [0, 0, 2]]
    """


@operation(
    Composite("differences(input, n, dim, prepend, append)"),
    shape="differenced(input, n, dim, prepend, append)",
)
def diff(
    input: Tensor,
    n: int = 1,
    dim: Dim = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
) -> Tensor:
    """Each element minus the one before it, `n` times over. For bools, whether they differ.

    >>> tt.tensor([1, 4, 9]).diff().tolist()
    [3, 5]
    """


@operation(
    Python(),
    dtypes=INEXACT,
    shape="reduced(trapezoids(y, &x, dim), one_dim(dim), false)",
    aliases=("trapz",),
    method=False,
)
def trapezoid(y: Tensor, x: Tensor, *, dim: Dim = -1) -> Tensor:
    """The integral by the trapezoid rule, of values at the points `x` or `dx` apart.

    >>> tt.trapezoid(tt.tensor([1.0, 5.0, 10.0]), dx=2).item()
    21.0
    """


@operation(
    Python(),
    dtypes=INEXACT,
    shape="reduced(trapezoids(y, nullptr, dim), one_dim(dim), false)",
    name="trapezoid",
    method=False,
)
def even_trapezoid(y: Tensor, x: None = None, *, dx: Number = 1, dim: Dim = -1) -> Tensor: ...


@operation(
    Python(),
    dtypes=INEXACT,
    shape="trapezoids(y, &x, dim)",
    method=False,
)
def cumulative_trapezoid(y: Tensor, x: Tensor, *, dim: Dim = -1) -> Tensor:
    """`trapezoid` up to each point but the first.

    >>> tt.cumulative_trapezoid(tt.tensor([1.0, 5.0, 10.0])).tolist()
    [3.0, 10.5]
    """


@operation(
    Python(),
    dtypes=INEXACT,
    shape="trapezoids(y, nullptr, dim)",
    name="cumulative_trapezoid",
    method=False,
)
def even_cumulative_trapezoid(
    y: Tensor, x: None = None, *, dx: Number = 1, dim: Dim = -1
) -> Tensor: ...


@operation(
    Composite("sum(diagonal(input))"),
    dtypes=NUMERIC,
    shape="Shape()",
    dtype="summed(dtype)",
    check='require_rank(input, 2, "input")',
)
def trace(input: Tensor) -> Tensor:
    """The sum of a matrix's diagonal.

    >>> tt.tensor([[1, 2], [3, 4]]).trace().item()
    5
    """
