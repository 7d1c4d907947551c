"""The frequencies of a spectrum, and their order."""

import typedtensor as tt
from typedtensor import Tensor


def fftfreq(n: int, d: float, result_dtype: tt.dtype, result_device: tt.device) -> Tensor:
    cycles = tt.arange(n, dtype=tt.float64, device=result_device)
    cycles[(n + 1) // 2 :].sub_(n)
    return cycles.div_(n * d).to(result_dtype)


def rfftfreq(n: int, d: float, result_dtype: tt.dtype, result_device: tt.device) -> Tensor:
    cycles = tt.arange(n // 2 + 1, dtype=tt.float64, device=result_device)
    return cycles.div_(n * d).to(result_dtype)


def half_rolled(input: Tensor, dim: tuple[int, ...] | None, direction: int) -> Tensor:
    dims = tuple(range(input.ndim)) if dim is None else dim
    if not dims or input.ndim == 0:
        return input.clone()
    return input.roll([input.shape[each] // 2 * direction for each in dims], dims)


def fftshift(input: Tensor, dim: tuple[int, ...] | None) -> Tensor:
    return half_rolled(input, dim, 1)


def ifftshift(input: Tensor, dim: tuple[int, ...] | None) -> Tensor:
    return half_rolled(input, dim, -1)
