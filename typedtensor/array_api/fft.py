"""The standard's Fourier transform extension."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, Protocol

import typedtensor as tt
from typedtensor import Tensor

Norm = Literal["backward", "ortho", "forward"]
Axes = Sequence[int] | None


class _AlongOne(Protocol):
    def __call__(
        self, x: Tensor, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward"
    ) -> Tensor: ...


class _AlongMany(Protocol):
    def __call__(
        self, x: Tensor, /, *, s: Axes = None, axes: Axes = None, norm: Norm = "backward"
    ) -> Tensor: ...


def _along_one(ours: Callable[..., Tensor]) -> _AlongOne:
    def transform(
        x: Tensor, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward"
    ) -> Tensor:
        return ours(x, n, axis, norm)

    transform.__name__ = transform.__qualname__ = ours.__name__
    return transform


def _along_many(ours: Callable[..., Tensor]) -> _AlongMany:
    def transform(
        x: Tensor, /, *, s: Axes = None, axes: Axes = None, norm: Norm = "backward"
    ) -> Tensor:
        return ours(x, s, axes, norm)

    transform.__name__ = transform.__qualname__ = ours.__name__
    return transform


fft = _along_one(tt.fft.fft)
ifft = _along_one(tt.fft.ifft)
rfft = _along_one(tt.fft.rfft)
irfft = _along_one(tt.fft.irfft)
hfft = _along_one(tt.fft.hfft)
ihfft = _along_one(tt.fft.ihfft)
fftn = _along_many(tt.fft.fftn)
ifftn = _along_many(tt.fft.ifftn)
rfftn = _along_many(tt.fft.rfftn)
irfftn = _along_many(tt.fft.irfftn)


def fftfreq(n: int, /, *, d: float = 1.0, dtype: Any = None, device: Any = None) -> Tensor:
    return tt.fft.fftfreq(n, d, dtype=dtype, device=device)


def rfftfreq(n: int, /, *, d: float = 1.0, dtype: Any = None, device: Any = None) -> Tensor:
    return tt.fft.rfftfreq(n, d, dtype=dtype, device=device)


def fftshift(x: Tensor, /, *, axes: int | Axes = None) -> Tensor:
    return tt.fft.fftshift(x, axes)


def ifftshift(x: Tensor, /, *, axes: int | Axes = None) -> Tensor:
    return tt.fft.ifftshift(x, axes)
