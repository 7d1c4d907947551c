"""Losses that ask for a margin."""

from ..declare import Python
from ..kinds import AnyDType, Index, Tensor
from ..norm.softmax import Reduction
from .losses import FITTING_WEIGHT, loss


@loss(Python())
def hinge_embedding_loss(
    input: Tensor,
    target: AnyDType,
    margin: float = 1.0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: Reduction = "mean",
) -> Tensor:
    """`input` where the target is 1, and `max(0, margin - input)` where it is -1.

    >>> tt.nn.functional.hinge_embedding_loss(tt.tensor([0.25]), tt.tensor([-1])).item()
    0.75
    """


@loss(
    Python(),
    'require(!below(p, 1) && !below(2, p), ErrorKind::Value, "p must be 1 or 2, not ", p)',
    losses="margin_samples(input, target, weight)",
)
def multi_margin_loss(
    input: Tensor,
    target: Index,
    p: int = 1,
    margin: float = 1.0,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: Reduction = "mean",
) -> Tensor:
    """The sum of `max(0, margin - x[target] + x[i]) ** p` over the other classes, per class.

    >>> tt.nn.functional.multi_margin_loss(tt.tensor([[1.0, 0.5]]), tt.tensor([0])).item()
    0.25
    """


@loss(Python(), losses="multilabel_samples(input, target)")
def multilabel_margin_loss(
    input: Tensor,
    target: Index,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: Reduction = "mean",
) -> Tensor:
    """The sum of `max(0, 1 - x[j] + x[i])` over target classes j and other classes i, per class.

    Each row of `target` lists its classes, up to the first -1.

    >>> scores = tt.tensor([[1.0, 0.5]])
    >>> tt.nn.functional.multilabel_margin_loss(scores, tt.tensor([[0, -1]])).item()
    0.25
    """


@loss(Python(), losses="broadcast_into(input, target)")
def soft_margin_loss(
    input: Tensor,
    target: AnyDType,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: Reduction = "mean",
) -> Tensor:
    """`log(1 + exp(-target * input))`, for targets of 1 and -1.

    >>> round(tt.nn.functional.soft_margin_loss(tt.zeros(1), tt.tensor([-1])).item(), 4)
    0.6931
    """


@loss(
    Python(),
    'require_least_rank(input, 1, "input")',
    FITTING_WEIGHT,
    losses="drop_last(same(input, target), 1)",
)
def multilabel_soft_margin_loss(
    input: Tensor,
    target: AnyDType,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: Reduction = "mean",
) -> Tensor:
    """The mean of `binary_cross_entropy_with_logits` over the classes in the last dim.

    >>> labels = tt.tensor([[0, 1]])
    >>> round(tt.nn.functional.multilabel_soft_margin_loss(tt.zeros(1, 2), labels).item(), 4)
    0.6931
    """


@loss(Python(), losses="ranked_pairs(input1, input2, target)")
def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: AnyDType,
    margin: float = 0.0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: Reduction = "mean",
) -> Tensor:
    """`max(0, margin - target * (input1 - input2))`: a target of 1 ranks `input1` higher.

    >>> tt.nn.functional.margin_ranking_loss(tt.zeros(1), tt.ones(1), tt.tensor([1])).item()
    1.0
    """


@loss(Python(), losses="compared_vectors(input1, input2, target)")
def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: AnyDType,
    margin: float = 0.0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: Reduction = "mean",
) -> Tensor:
    """For two rows, `1 - cosine` if the target is 1, and `max(0, cosine - margin)` if it is -1.

    >>> x, y = tt.eye(2)
    >>> tt.nn.functional.cosine_embedding_loss(x, y, tt.tensor(1)).item()
    1.0
    """


@loss(
    Python(),
    'require(margin > 0, ErrorKind::Value, "margin must be positive, not ", margin)',
    losses="triplets(anchor, positive, negative)",
)
def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2.0,
    eps: float = 1e-6,
    swap: bool = False,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: Reduction = "mean",
) -> Tensor:
    """`max(0, margin + d(anchor, positive) - d(anchor, negative))`; `d` is `pairwise_distance`.

    With `swap`, `d(positive, negative)` replaces the second distance where it is smaller.

    >>> x = tt.zeros(1, 2)
    >>> tt.nn.functional.triplet_margin_loss(x, x, x).item()
    1.0
    """
