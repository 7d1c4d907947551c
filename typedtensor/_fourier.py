"""The call of `scipy.fft` in which every Fourier transform ends."""

from typing import Any

import numpy as np
import scipy.fft
from numpy.typing import NDArray


def transform(
    name: str, tensor: Any, sizes: tuple[int, ...], dims: tuple[int, ...], norm: str, workers: int
) -> NDArray[Any]:
    # Another backend might give another dtype, or an array that it goes on using.
    with scipy.fft.set_backend("scipy", only=True):
        spectrum = getattr(scipy.fft, name)(
            np.asarray(memoryview(tensor)), sizes, dims, norm, workers=workers
        )
    return np.ascontiguousarray(spectrum)
