"""From bags of class numbers to vectors."""

from typing import Literal

from ..declare import NO_GRADIENT, Composite, Kernel, operation
from ..kinds import FLOATING, Index, Tensor

BAGS = "bags_of(input, offsets, include_last_offset, per_sample_weights, padding_idx, weight)"
TABLE = "with_rows_bounded(weight, input, max_norm, norm_type)"


@operation(
    Composite(f"reduced_bags({BAGS}, {TABLE}, mode, scale_grad_by_freq)"),
    dtypes=FLOATING,
    shape="bagged_shape(input, weight, offsets, include_last_offset)",
    check=(
        "embedded_shape(input, weight, padding_idx)",
        "if (per_sample_weights) same(input, *per_sample_weights)",
        "require_bag_mode(mode, per_sample_weights, scale_grad_by_freq)",
    ),
    module="nn.functional",
)
def embedding_bag(
    input: Index,
    weight: Tensor,
    offsets: Index | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    mode: Literal["sum", "mean", "max"] = "mean",
    sparse: bool = False,
    per_sample_weights: Tensor | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Tensor:
    """The sum, mean or maximum of each bag's rows of `weight`.

    `input` is (bags, length), or a vector that `offsets` cuts: each bag starts at its offset, and
    with `include_last_offset` one more offset ends the last. Entries that are `padding_idx` are
    left out, and an empty bag gives zeros. The other options are those of `embedding`.

    >>> table, words = tt.tensor([[1.0], [3.0]]), tt.tensor([0, 1, 1])
    >>> tt.nn.functional.embedding_bag(words, table, tt.tensor([0, 2])).tolist()
    [[2.0], [3.0]]
    """


@operation(
    Kernel("rows_of_maxima(result, table, rows, bounds)", devices=("cpu",)),
    dtypes=FLOATING,
    shape="resized(table, 0, bounds[0].size - 1)",
    dtype="DType::Int64",
    gradient=NO_GRADIENT,
)
def _rows_of_maxima(table: Tensor, rows: Index, bounds: Index) -> Tensor: ...
