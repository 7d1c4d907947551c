"""The call of `scipy.fft` for a transform with too few lines to fill a vector."""

from typing import Any

import numpy as np
import scipy.fft


def transform(name: str, source: Any, result: Any, size: int, dim: int, norm: str) -> None:
    """The two tensors may be one."""
    values, target = np.asarray(memoryview(source)), np.asarray(memoryview(result))
    # Another backend might give another precision, and more workers another rounding.
    with scipy.fft.set_backend("scipy", only=True):
        target[...] = getattr(scipy.fft, name)(values, size, dim, norm, values.flags.writeable, 1)
