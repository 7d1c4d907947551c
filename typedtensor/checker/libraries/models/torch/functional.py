"""The functions of `torch.nn.functional` that we lack."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.checker.libraries.models.torch.primitives import (
    is_known,
    shaped,
    some_size,
    surely,
    unknown,
)
from typedtensor.nn import functional as F


def _ntuple(n: int, name: str = "") -> Callable[[Any], tuple[Any, ...]]:
    def parse(x: Any) -> tuple[Any, ...]:
        return tuple(x) if isinstance(x, Iterable) else (x,) * n

    return parse


_single, _pair, _triple, _quadruple = _ntuple(1), _ntuple(2), _ntuple(3), _ntuple(4)


def tanhshrink(input: Tensor) -> Tensor:
    return input.tanh()


def softmin(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: Any = None
) -> Tensor:
    return F.softmax(input, dim, dtype=dtype)


def gumbel_softmax(
    logits: Tensor, tau: float = 1, hard: bool = False, eps: float = 1e-10, dim: int = -1
) -> Tensor:
    return logits.softmax(dim)


def alpha_dropout(
    input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False
) -> Tensor:
    return input if inplace else input.clone()


feature_alpha_dropout = alpha_dropout


def local_response_norm(
    input: Tensor, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0
) -> Tensor:
    input = input.checked("_batch _channels _length ...")
    return input if surely(input.numel() == 0) else input / 2


def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    left = F.linear(input1, shaped(weight, weight.size(0), weight.size(1)), bias)
    return left * F.linear(input2, shaped(weight, weight.size(0), weight.size(2)))


def pdist(input: Tensor, p: float = 2) -> Tensor:
    count = input.checked("_rows _features").size(0)
    return shaped(input, count * (count - 1) // 2)


def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Tensor | None = None,
    max_norm: float | None = None,
    norm_type: float = 2,
    scale_grad_by_freq: bool = False,
    mode: str = "mean",
    sparse: bool = False,
    per_sample_weights: Tensor | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Tensor:
    if surely(input.is_floating_point()) and surely(not weight.is_floating_point()):
        input, weight = weight, input  # an older order, of which PyTorch only warns
    if offsets is None:
        bags = input.checked("_bags _length").size(0)
    else:
        bags = offsets.size(0) - 1 if include_last_offset else offsets.size(0)
    result = shaped(weight, bags, weight.size(1))
    return result if per_sample_weights is None else result * per_sample_weights.sum()


def grid_sample(
    input: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool | None = None,
) -> Tensor:
    if input.ndim != grid.ndim or input.size(0) != grid.size(0) or grid.size(-1) != grid.ndim - 2:
        raise ShapeError(
            f"grid_sample(): an input of shape {input.shape} needs a grid with the same batch size"
            f" and rank, and {input.ndim - 2} coordinates at axis -1, not {grid.shape}"
        )
    return shaped(input, input.size(0), input.size(1), *grid.shape[1:-1]) * shaped(grid, 1)


def affine_grid(theta: Tensor, size: Sequence[int], align_corners: bool | None = None) -> Tensor:
    rank = len(size) - 2
    if theta.ndim != 3 or theta.size(1) != rank or theta.size(2) != rank + 1:
        raise ShapeError(
            f"affine_grid(): 'theta' has shape {theta.shape}, expected (batch, {rank}, {rank + 1})"
        )
    return shaped(theta, size[0], *size[2:], rank)


def upsample(
    input: Tensor,
    size: Any = None,
    scale_factor: Any = None,
    mode: Any = "nearest",
    align_corners: bool | None = None,
) -> Tensor:
    return F.interpolate(input, size, scale_factor, mode, align_corners)


def upsample_nearest(input: Tensor, size: Any = None, scale_factor: Any = None) -> Tensor:
    return F.interpolate(input, size, scale_factor)


def upsample_bilinear(input: Tensor, size: Any = None, scale_factor: Any = None) -> Tensor:
    return F.interpolate(input, size, scale_factor, "bilinear", True)


def legacy_reduction(size_average: bool | None, reduce: bool | None, reduction: str) -> Any:
    if size_average is None and reduce is None:
        return reduction
    if not is_known(reduce):
        return unknown()
    return "none" if reduce is False else "sum" if size_average is False else "mean"


def _reduced(
    losses: Tensor, size_average: bool | None, reduce: bool | None, reduction: str
) -> Tensor:
    return losses if legacy_reduction(size_average, reduce, reduction) == "none" else losses.sum()


def soft_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    return _reduced((input * target).to(input.dtype), size_average, reduce, reduction)


def multilabel_soft_margin_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    losses = input * target if weight is None else input * target * weight
    return _reduced(losses.sum(input.ndim - 1), size_average, reduce, reduction)


def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    return _reduced(target * (input1 - input2) + 0.5, size_average, reduce, reduction)


def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    cosines = (input1 * input2).sum(-1).sqrt()
    return _reduced(tt.where(target == 1, cosines, cosines), size_average, reduce, reduction)


def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: bool = True,
    full: bool = False,
    size_average: bool | None = None,
    eps: float = 1e-8,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    return _reduced(input.exp() * target, size_average, reduce, reduction)


def gaussian_nll_loss(
    input: Tensor,
    target: Tensor,
    var: Tensor | float,
    full: bool = False,
    eps: float = 1e-6,
    reduction: str = "mean",
) -> Tensor:
    losses = input - target
    if isinstance(var, Tensor):
        losses = losses * shaped(var, *[1] * input.ndim)
    return _reduced(losses, None, None, reduction)


def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    eps: float = 1e-6,
    swap: bool = False,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    losses = F.pairwise_distance(anchor, positive) - F.pairwise_distance(anchor, negative)
    return _reduced(losses, size_average, reduce, reduction)


def triplet_margin_with_distance_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    *,
    distance_function: Callable[[Tensor, Tensor], Tensor] | None = None,
    margin: float = 1.0,
    swap: bool = False,
    reduction: str = "mean",
) -> Tensor:
    distance = F.pairwise_distance if distance_function is None else distance_function
    return _reduced(distance(anchor, positive) - distance(anchor, negative), None, None, reduction)


def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Any,
    target_lengths: Any,
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> Tensor:
    return _reduced(log_probs.sum((0, -1)), None, None, reduction)


def multi_head_attention_forward(query: Tensor, *args: Any, **kwargs: Any) -> tuple[Tensor, Any]:
    return shaped(unknown(), *query.shape[:-1], some_size()), unknown()
