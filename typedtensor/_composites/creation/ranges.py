"""Windows. They are computed on the CPU in double precision, and rounded once."""

import math
from collections.abc import Callable

import typedtensor as tt
from typedtensor import Tensor


def window(
    height: Callable[[Tensor], Tensor],
    length: int,
    periodic: bool,
    dtype: tt.dtype,
    device: tt.device,
) -> Tensor:
    """`height` is called on the left half, with positions from 0 to 0.5, and then mirrored."""
    if length <= 1 or device.type == "meta":
        return tt.ones(length, dtype=dtype, device=device)
    # A periodic window is a symmetric one of one more point, without its last.
    last = length if periodic else length - 1
    left = height(tt.arange(last // 2 + 1, dtype=tt.float64).div_(last)).to(dtype)
    return tt.cat([left, left[int(periodic) : (last + 1) // 2].flip(0)]).to(device)


def bartlett_window(
    window_length: int, periodic: bool, result_dtype: tt.dtype, result_device: tt.device
) -> Tensor:
    return window(lambda x: x.mul_(2), window_length, periodic, result_dtype, result_device)


def hamming_window(
    window_length: int,
    periodic: bool,
    alpha: float,
    beta: float,
    result_dtype: tt.dtype,
    result_device: tt.device,
) -> Tensor:
    def height(x: Tensor) -> Tensor:
        return alpha - beta * (math.tau * x).cos()

    return window(height, window_length, periodic, result_dtype, result_device)


def hann_window(
    window_length: int, periodic: bool, result_dtype: tt.dtype, result_device: tt.device
) -> Tensor:
    return hamming_window(window_length, periodic, 0.5, 0.5, result_dtype, result_device)


def blackman_window(
    window_length: int, periodic: bool, result_dtype: tt.dtype, result_device: tt.device
) -> Tensor:
    def height(x: Tensor) -> Tensor:
        cosine = (math.tau * x).cos()
        return 0.42 - 0.5 * cosine + 0.08 * (2 * cosine * cosine - 1)

    return window(height, window_length, periodic, result_dtype, result_device)


def kaiser_window(
    window_length: int,
    periodic: bool,
    beta: float,
    result_dtype: tt.dtype,
    result_device: tt.device,
) -> Tensor:
    def height(x: Tensor) -> Tensor:
        # The scaled Bessel function keeps the ratio finite for a large beta.
        peak = x.new_full((), abs(beta))
        argument = peak * 2 * (x * (1 - x)).sqrt()
        return tt.special.i0e(argument) / tt.special.i0e(peak) * (argument - peak).exp()

    return window(height, window_length, periodic, result_dtype, result_device)
