"""Distances between all pairs of points."""

import typedtensor as tt
from typedtensor import Tensor


def pdist(input: Tensor, p: float) -> Tensor:
    count = len(input)
    rows, columns = tt.triu_indices(count, count, 1, device=input.device)
    return tt.cdist(input, input, p, "donot_use_mm_for_euclid_dist")[rows, columns]
