"""The call of `scipy.fft` in which every Fourier transform ends."""

from typing import Any

import numpy as np
import scipy.fft
from numpy.typing import NDArray


def transform(
    name: str, tensor: Any, sizes: tuple[int, ...], dims: tuple[int, ...], norm: str, workers: int
) -> NDArray[Any]:
    """A writable tensor is transformed in place."""
    values = np.asarray(memoryview(tensor))
    in_place = values.flags.writeable
    # Another backend might give another dtype, or an array that it goes on using.
    with scipy.fft.set_backend("scipy", only=True):
        spectrum = getattr(scipy.fft, name)(values, sizes, dims, norm, in_place, workers)
    if in_place:
        values[...] = spectrum  # NumPy skips this where SciPy has written there, as it may.
        return values
    return np.ascontiguousarray(spectrum)
