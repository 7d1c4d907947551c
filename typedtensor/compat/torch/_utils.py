"""Joins tensors into one vector and back, as programs do before they send gradients."""

from __future__ import annotations

from collections.abc import Sequence

import typedtensor as tt
from typedtensor import Tensor


def _flatten_dense_tensors(tensors: Sequence[Tensor]) -> Tensor:
    return tt.cat([tensor.flatten() for tensor in tensors])


def _unflatten_dense_tensors(flat: Tensor, tensors: Sequence[Tensor]) -> tuple[Tensor, ...]:
    return tuple(map(Tensor.view_as, flat.split([tensor.numel() for tensor in tensors]), tensors))
