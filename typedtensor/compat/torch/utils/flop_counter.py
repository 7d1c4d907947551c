"""Trainers make a counter for their summary of a model, whether or not anyone asked for one."""

from __future__ import annotations

import warnings
from typing import Any, Self


class FlopCounterMode:
    """It counts nothing, and says so when it is given something to count."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __enter__(self) -> Self:
        message = (
            "FlopCounterMode is not supported by typedtensor, so its counts stay at 0; "
            "torch.profiler.profile(with_flops=True) counts products and convolutions"
        )
        warnings.warn(message, stacklevel=2)
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    def get_flop_counts(self) -> dict[str, dict[Any, int]]:
        return {}

    def get_total_flops(self) -> int:
        return 0
