"""Distances between all pairs of points."""

from typing import Literal

from ..declare import Composite, Kernel, operation
from ..kinds import FLOATING, Tensor

ComputeMode = Literal[
    "use_mm_for_euclid_dist_if_necessary", "use_mm_for_euclid_dist", "donot_use_mm_for_euclid_dist"
]
PAIRS = "Shape{dim_at(input, 0).size * (dim_at(input, 0).size - 1) / 2}"


@operation(
    Composite("pairwise_distances(x1, x2, p, compute_mode, result_type.shape)"),
    dtypes=FLOATING,
    shape="distances_shape(x1, x2)",
    check="require_norm_order(p)",
    gradient={
        "x1": "pairwise_gradient(grad, result, x1, x2, p, compute_mode)",
        "x2": "pairwise_gradient(mT(grad), mT(result), x2, x1, p, compute_mode)",
    },
    saves="x1, x2, result",
    method=False,
)
def cdist(
    x1: Tensor,
    x2: Tensor,
    p: float = 2.0,
    compute_mode: ComputeMode = "use_mm_for_euclid_dist_if_necessary",
) -> Tensor:
    """The `p`-norm distance from each row of `x1` to each row of `x2`. Batch dims broadcast.

    With `p=2` and more than 25 rows it uses a matrix product, which is quicker but less exact for
    points that nearly coincide; `compute_mode` can insist on either way.

    >>> tt.cdist(tt.tensor([[0.0, 0.0]]), tt.tensor([[3.0, 4.0], [0.0, 1.0]])).tolist()
    [[5.0, 1.0]]
    """


@operation(
    Composite("distances_within(input, p)"),
    FLOATING,
    shape=PAIRS,
    check=('require_rank(input, 2, "input")', "require_norm_order(p)"),
    gradient="distances_within_gradient(grad, result, input, p)",
    saves="input, result",
    module="nn.functional",
)
def pdist(input: Tensor, p: float = 2.0) -> Tensor:
    """The `p`-norm distance from each row to each later row, as a vector.

    >>> tt.nn.functional.pdist(tt.tensor([[0.0], [1.0], [3.0]])).tolist()
    [1.0, 3.0, 2.0]
    """


@operation(
    Kernel("above_diagonal(result, input)", devices=("cpu",)),
    dtypes=FLOATING,
    shape=PAIRS,
    gradient="placed_above_diagonal(grad, input_shape[0].size.word())",
)
def _above_diagonal(input: Tensor) -> Tensor: ...


@operation(
    Kernel("placed_above_diagonal(result, input)", devices=("cpu",)),
    dtypes=FLOATING,
    shape="Shape{side, side}",
    gradient="above_diagonal(grad)",
)
def _placed_above_diagonal(input: Tensor, side: int) -> Tensor: ...


@operation(Kernel("distances(result, x1, x2, p)"), dtypes=FLOATING, shape="distances_shape(x1, x2)")
def _distances(x1: Tensor, x2: Tensor, p: float) -> Tensor: ...


@operation(
    Kernel("distances_gradient(result, upstream, lengths, x1, x2, p)"), dtypes=FLOATING, shape="x1"
)
def _distances_gradient(
    upstream: Tensor, lengths: Tensor, x1: Tensor, x2: Tensor, p: float
) -> Tensor: ...
