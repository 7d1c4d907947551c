"""Covariances, quantiles and histograms."""

from dataclasses import replace
from typing import Annotated, Literal

from ..declare import Composite, Kernel, Python, Result, no_derivative, operation
from ..kinds import FLOATING, INEXACT, INTEGER, REAL, TENSOR, Dim, Floats, Index, Tensor

Counts = Annotated[object, replace(TENSOR, own_dtypes=INTEGER)]
FloatWeights = Annotated[object, replace(TENSOR, own_dtypes=FLOATING)]
RealWeights = Annotated[object, replace(TENSOR, own_dtypes=f"{REAL} | kBool")]
Interpolation = Literal["linear", "lower", "higher", "nearest", "midpoint"]


@operation(
    Python(),
    dtypes=INEXACT,
    shape="covariance_shape(input)",
    check=(
        'require_observation_weights(input, fweights, "fweights")',
        'require_observation_weights(input, aweights, "aweights")',
    ),
)
def cov(
    input: Tensor,
    *,
    correction: int = 1,
    fweights: Counts | None = None,
    aweights: FloatWeights | None = None,
) -> Tensor:
    """The covariance of each pair of rows; a single variable gives a scalar.

    `fweights` says how often each column was observed, and `aweights` how much it counts.

    >>> tt.cov(tt.tensor([[0.0, 1.0, 2.0], [4.0, 2.0, 0.0]])).tolist()
    [[1.0, -2.0], [-2.0, 4.0]]
    """


@operation(Python(), dtypes=INEXACT, shape="covariance_shape(input)")
def corrcoef(input: Tensor) -> Tensor:
    """Pearson's correlation of each pair of rows.

    >>> tt.corrcoef(tt.tensor([[0.0, 1.0, 2.0], [4.0, 2.0, 0.0]])).tolist()
    [[1.0, -1.0], [-1.0, 1.0]]
    """


quantiles = operation(Python(), FLOATING, shape="quantile_shape(input, q, dim, keepdim)")


@quantiles
def quantile(
    input: Tensor,
    q: Tensor,
    dim: Dim | None = None,
    keepdim: bool = False,
    *,
    interpolation: Interpolation = "linear",
) -> Tensor:
    """The value below which a share `q` of the elements lie, or NaN if there is one.

    A vector `q` gives the result its first dim.

    >>> tt.tensor([0.0, 10.0, 20.0]).quantile(0.25).item()
    5.0
    """


@quantiles
def nanquantile(
    input: Tensor,
    q: Tensor,
    dim: Dim | None = None,
    keepdim: bool = False,
    *,
    interpolation: Interpolation = "linear",
) -> Tensor:
    """`quantile` of the elements that are not NaN.

    >>> tt.tensor([0.0, float("nan"), 20.0]).nanquantile(0.25).item()
    5.0
    """


def declare_single_quantile(name: str) -> None:
    """The further signature, which takes `q` as a number."""

    def single(
        input: Tensor,
        q: float,
        dim: Dim | None = None,
        keepdim: bool = False,
        *,
        interpolation: Interpolation = "linear",
    ) -> Tensor: ...

    single.__name__ = f"single_{name}"
    operation(
        Composite(f"{name}(input, as_tensor_like(q, input), dim, keepdim, interpolation)"),
        dtypes=FLOATING,
        shape="quantile_shape(input, Shape(), dim, keepdim)",
        check='require_fraction(q, "q")',
        name=name,
    )(single)


declare_single_quantile("quantile")
declare_single_quantile("nanquantile")


@operation(
    Kernel("count_bins(result, bins, weights)"),
    shape="Shape{length}",
    dtype="weights ? dtype : DType::Int64",
)
def _count_bins(bins: Index, weights: Tensor | None, length: int) -> Tensor: ...


@operation(
    Kernel("find_bins(result, input, edges, evenly)"),
    dtypes=FLOATING,
    shape="input",
    dtype="DType::Int64",
)
def _find_bins(input: Tensor, edges: Tensor, evenly: bool) -> Tensor: ...


@operation(
    Composite("occurrences(input, weights, minlength)"),
    dtypes=INTEGER,
    shape="Shape{Size::unknown()}",
    dtype="weights ? weighted_count_dtype(weights_type.dtype) : DType::Int64",
    check="require_bincount(input, weights, minlength)",
    gradient={"weights": "index_select(grad, 0, to(input, DType::Int64))"},
    saves="input",
)
def bincount(input: Tensor, weights: RealWeights | None = None, minlength: int = 0) -> Tensor:
    """How often each number from 0 up occurs in a vector, or the sum of its weights.

    >>> tt.bincount(tt.tensor([1, 3, 1])).tolist()
    [0, 2, 0, 1]
    """


@operation(
    Composite("even_bin_counts(input, bins, min, max)"),
    dtypes=FLOATING,
    shape="bins_shape(bins)",
    gradient=no_derivative("histc"),
)
def histc(input: Tensor, bins: int = 100, min: float = 0.0, max: float = 0.0) -> Tensor:
    """Counts in equal bins from `min` to `max`; if those are equal, over the input's range.

    >>> tt.histc(tt.tensor([1.0, 2.0, 1.0]), bins=4, min=0, max=3).tolist()
    [0.0, 2.0, 1.0, 0.0]
    """


SAME_WEIGHT = "if (weight) same(input, *weight)"


@operation(
    Composite("histogram_between(input, even_edges(input, bins, range, 0.5), weight, density)"),
    dtypes=FLOATING,
    results=(Result("hist", "bins_shape(bins)"), Result("bin_edges", "bins_shape(bins + 1)")),
    check=SAME_WEIGHT,
    gradient=no_derivative("histogram", "input, weight"),
)
def histogram(
    input: Tensor,
    bins: int = 100,
    *,
    range: Floats | None = None,
    weight: Tensor | None = None,
    density: bool = False,
) -> Tensor:
    """The count in each bin, and the bins' edges. `bins` is their number, or the rising edges.

    A bin includes its left edge, and the last also its right one.

    >>> counts, edges = tt.histogram(tt.tensor([1.0, 2.0, 1.0]), 2, range=(0, 4))
    >>> counts.tolist(), edges.tolist()
    ([2.0, 1.0], [0.0, 2.0, 4.0])
    """


@operation(
    Composite("histogram_between(input, clone(bins), weight, density)"),
    dtypes=FLOATING,
    results=(Result("hist", "bins_between(bins)"), Result("bin_edges", "bins")),
    check=SAME_WEIGHT,
    gradient=no_derivative("histogram", "input, bins, weight"),
    name="histogram",
)
def histogram_of_edges(
    input: Tensor, bins: Tensor, *, weight: Tensor | None = None, density: bool = False
) -> Tensor: ...
