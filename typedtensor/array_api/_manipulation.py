"""Rearranging, indexing and products."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.array_api._dtypes import isdtype, promoted

__all__ = [
    "broadcast_arrays",
    "broadcast_to",
    "concat",
    "expand_dims",
    "flip",
    "matmul",
    "matrix_transpose",
    "moveaxis",
    "permute_dims",
    "repeat",
    "reshape",
    "roll",
    "squeeze",
    "stack",
    "take",
    "take_along_axis",
    "tensordot",
    "tile",
    "unstack",
    "vecdot",
]

Axes = int | Sequence[int]


def broadcast_arrays(*arrays: Tensor) -> list[Tensor]:
    return list(tt.broadcast_tensors(arrays))


def broadcast_to(x: Tensor, /, shape: Axes) -> Tensor:
    return x.broadcast_to(shape)


def concat(arrays: Sequence[Tensor], /, *, axis: int | None = 0) -> Tensor:
    return tt.cat([x.flatten() if axis is None else x for x in promoted(*arrays)], axis or 0)


def stack(arrays: Sequence[Tensor], /, *, axis: int = 0) -> Tensor:
    return tt.stack(promoted(*arrays), axis)


def unstack(x: Tensor, /, *, axis: int = 0) -> tuple[Tensor, ...]:
    return x.unbind(axis)


def expand_dims(x: Tensor, /, axis: int = 0) -> Tensor:
    return x.unsqueeze(axis)


def squeeze(x: Tensor, /, axis: Axes) -> Tensor:
    squeezed = x.squeeze(axis)
    if x.ndim - squeezed.ndim != (1 if isinstance(axis, int) else len(axis)):
        raise ValueError(f"squeeze(): axis {axis} of shape {x.shape} does not have size 1")
    return squeezed


def flip(x: Tensor, /, *, axis: Axes | None = None) -> Tensor:
    return x.flip(range(x.ndim) if axis is None else axis)


def moveaxis(x: Tensor, source: Axes, destination: Axes, /) -> Tensor:
    return x.movedim(source, destination)


def permute_dims(x: Tensor, /, axes: Axes) -> Tensor:
    return x.permute(axes)


def matrix_transpose(x: Tensor, /) -> Tensor:
    return x.mT


def repeat(x: Tensor, repeats: Any, /, *, axis: int | None = None) -> Tensor:
    are_integers = isinstance(repeats, Tensor) and isdtype(repeats.dtype, "integral")
    return tt.repeat_interleave(x, repeats.long() if are_integers else repeats, axis)


def reshape(x: Tensor, /, shape: Axes, *, copy: bool | None = None) -> Tensor:
    if copy is None:
        return x.reshape(shape)
    return (x.clone() if copy else x).view(shape)


def roll(x: Tensor, /, shift: Axes, *, axis: Axes | None = None) -> Tensor:
    if isinstance(shift, int) and isinstance(axis, Sequence):
        shift = [shift] * len(axis)
    return x.roll(shift, axis)


def tile(x: Tensor, repetitions: Axes, /) -> Tensor:
    return x.tile(repetitions)


def _from_the_start(indices: Tensor, size: int) -> Tensor:
    return tt.where(indices < 0, indices.long() + size, indices.long())


def take(x: Tensor, indices: Tensor, /, *, axis: int | None = None) -> Tensor:
    if axis is None and x.ndim != 1:
        raise ValueError(f"take(): needs an axis for shape {x.shape}")
    return x.index_select(axis or 0, _from_the_start(indices, x.size(axis or 0)))


def take_along_axis(x: Tensor, indices: Tensor, /, *, axis: int = -1) -> Tensor:
    return x.take_along_dim(_from_the_start(indices, x.size(axis)), axis)


def matmul(x1: Tensor, x2: Tensor, /) -> Tensor:
    return tt.matmul(*promoted(x1, x2))


def tensordot(x1: Tensor, x2: Tensor, /, *, axes: Any = 2) -> Tensor:
    x1, x2 = promoted(x1, x2)
    return tt.tensordot(x1, x2, axes)


def vecdot(x1: Tensor, x2: Tensor, /, *, axis: int = -1) -> Tensor:
    return matmul(x1.movedim(axis, -1).conj().unsqueeze(-2), x2.movedim(axis, -1).unsqueeze(-1))[
        ..., 0, 0
    ]
