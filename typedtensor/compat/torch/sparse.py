"""`sum`, and the old constructors such as `FloatTensor(indices, values, shape)`."""

from __future__ import annotations

from collections.abc import Sequence

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.compat import legacy

globals().update(legacy.tensor_classes("torch.sparse"))


def sum(
    input: Tensor, dim: int | Sequence[int] | None = None, dtype: tt.dtype | None = None
) -> Tensor:
    """The result is sparse unless every sparse dim is summed."""
    merged = input.coalesce()
    values = merged.values() if dtype is None else merged.values().to(dtype)
    if dim is None:
        return values.sum()
    shape = tt.empty(input.shape, device="meta").sum(dim).shape
    summed = {each % input.ndim for each in ([dim] if isinstance(dim, int) else dim)}
    indices = merged.indices()
    # Dim 0 of the values stands for all the sparse dims.
    if dense := [each - len(indices) + 1 for each in summed if each >= len(indices)]:
        values = values.sum(dense)
    if kept := [each for each in range(len(indices)) if each not in summed]:
        return tt.sparse_coo_tensor(indices[kept], values, shape).coalesce()
    return values.sum(0)
