"""Losses that ask for a margin."""

import math

import typedtensor as tt
from typedtensor import Tensor
from typedtensor._native import reduced_loss, require_within
from typedtensor.nn import functional as F

from ..precision import widened


def as_rows(scores: Tensor) -> Tensor:
    return scores.reshape(-1, scores.shape[-1] if scores.ndim else 1)


def hinge_embedding_loss(
    input: Tensor,
    target: Tensor,
    margin: float,
    size_average: bool | None,
    reduce: bool | None,
    reduction: str,
) -> Tensor:
    labels = target.detach().to(tt.promote_types(input.dtype, tt.float32))
    apart = tt.where(labels == 1, 0, (margin - input).clamp(0))
    return reduced_loss(apart + tt.where(labels == -1, 0, input), size_average, reduce, reduction)


def multi_margin_loss(
    input: Tensor,
    target: Tensor,
    p: int,
    margin: float,
    weight: Tensor | None,
    size_average: bool | None,
    reduce: bool | None,
    reduction: str,
) -> Tensor:
    x, classes = as_rows(widened(input)), target.reshape(-1, 1)
    require_within(target, 0, x.shape[1] - 1, "target")
    gaps = (x + (margin - x.gather(1, classes))).scatter(1, classes, tt.zeros_like(x))
    excess = tt.where(gaps <= 0, 0, gaps)
    losses = (excess if p == 1 else excess * excess).mean(1)
    if weight is not None:
        losses = losses * widened(weight).index_select(0, target.reshape(-1))
    losses = losses.reshape(target.shape)
    return reduced_loss(losses, size_average, reduce, reduction).to(input.dtype)


def multilabel_margin_loss(
    input: Tensor, target: Tensor, size_average: bool | None, reduce: bool | None, reduction: str
) -> Tensor:
    """The loss is linear in each score, and its slope is the number of violated pairs that hold
    the score. Sorting counts those without forming the pairs."""
    x, listed = as_rows(input.double()), as_rows(target)
    count = x.shape[1]
    require_within(target, -1, count - 1, "target")
    in_use = (listed < 0).cumsum(1) == 0
    classes = tt.where(in_use, listed, 0)
    is_other = tt.zeros_like(x).scatter_add(1, classes, in_use.double()) == 0
    bars = x.gather(1, classes) - 1

    others = tt.where(is_other, x.detach(), -math.inf)
    limits = tt.where(in_use, bars.detach(), math.inf)
    above_each_bar = count - tt.searchsorted(others.sort().values, limits, right=True)
    below_each_other = tt.searchsorted(limits.sort().values, others)

    def total(scores: Tensor, pairs: Tensor) -> Tensor:
        return (tt.where(pairs == 0, 0, scores) * pairs.double()).sum(1)

    losses = (total(x, below_each_other) - total(bars, above_each_bar)) / count
    losses = losses if input.ndim == 2 else losses.squeeze()
    return reduced_loss(losses, size_average, reduce, reduction).to(input.dtype)


def soft_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None,
    reduce: bool | None,
    reduction: str,
) -> Tensor:
    x = widened(input)
    losses = -F.logsigmoid(x * target.to(x.dtype))
    return reduced_loss(losses, size_average, reduce, reduction).to(input.dtype)


def multilabel_soft_margin_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None,
    size_average: bool | None,
    reduce: bool | None,
    reduction: str,
) -> Tensor:
    x = widened(input)
    losses = F.binary_cross_entropy_with_logits(x, target.to(x.dtype), reduction="none")
    if weight is not None:
        losses = losses * widened(weight)
    return reduced_loss(losses.mean(-1), size_average, reduce, reduction).to(input.dtype)


def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float,
    size_average: bool | None,
    reduce: bool | None,
    reduction: str,
) -> Tensor:
    lead = widened(input1) - widened(input2)
    losses = (margin - target.to(lead.dtype) * lead).clamp_min(0)
    return reduced_loss(losses, size_average, reduce, reduction).to(input1.dtype)


def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float,
    size_average: bool | None,
    reduce: bool | None,
    reduction: str,
) -> Tensor:
    x, y = widened(input1), widened(input2)
    # The small term gives a vector of zeros a cosine of 0.
    squares = ((x * x).sum(-1) + 1e-12) * ((y * y).sum(-1) + 1e-12)
    cosines, labels = (x * y).sum(-1) / squares.sqrt(), target.detach().to(x.dtype)
    apart = tt.where(labels == -1, (cosines - margin).clamp_min(0), 0)
    losses = tt.where(labels == 1, 1 - cosines, apart)
    return reduced_loss(losses, size_average, reduce, reduction).to(input1.dtype)


def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float,
    p: float,
    eps: float,
    swap: bool,
    size_average: bool | None,
    reduce: bool | None,
    reduction: str,
) -> Tensor:
    losses = F.triplet_margin_with_distance_loss(
        *map(widened, (anchor, positive, negative)),
        distance_function=lambda x, y: F.pairwise_distance(x, y, p, eps),
        margin=margin,
        swap=swap,
        reduction="none",
    )
    return reduced_loss(losses, size_average, reduce, reduction).to(anchor.dtype)
