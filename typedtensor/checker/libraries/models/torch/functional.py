"""The functions of `torch.nn.functional` that we lack."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from typedtensor import Tensor
from typedtensor.checker.libraries.models.torch.primitives import (
    is_known,
    shaped,
    some_size,
    unknown,
)
from typedtensor.nn import functional as F


def _ntuple(n: int, name: str = "") -> Callable[[Any], tuple[Any, ...]]:
    def parse(x: Any) -> tuple[Any, ...]:
        return tuple(x) if isinstance(x, Iterable) else (x,) * n

    return parse


_single, _pair, _triple, _quadruple = _ntuple(1), _ntuple(2), _ntuple(3), _ntuple(4)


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


def multi_head_attention_forward(query: Tensor, *args: Any, **kwargs: Any) -> tuple[Tensor, Any]:
    return shaped(unknown(), *query.shape[:-1], some_size()), unknown()
