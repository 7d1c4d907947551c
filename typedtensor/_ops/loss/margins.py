"""Losses that ask for a margin."""

from ..declare import Python
from ..kinds import AnyDType, Index, Tensor
from ..norm.softmax import Reduction
from .losses import loss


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
