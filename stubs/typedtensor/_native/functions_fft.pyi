# Generated from typedtensor/_ops and native/codegen by `python -m codegen stubs`. Do not edit.
# mypy: disable-error-code="overload-overlap, overload-cannot-match, override, misc"
import builtins
from collections.abc import Sequence
from typing import Any, Literal, SupportsFloat, SupportsIndex, overload

from typedtensor._native import Generator, results
from typedtensor._native.tensor import (
    DeviceLike,
    DimLike,
    DTypeLike,
    LayoutLike,
    NameOrGap,
    Number,
    Subscript,
    Tensor,
)

__all__ = [
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "hfft2",
    "hfftn",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]

def fft(input: Tensor, n: SupportsIndex | None = None, dim: DimLike = -1, norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike = -1, out: Tensor | None = None) -> Tensor:
    """The discrete Fourier transform along `dim`, which is first cut or padded to `n` points."""
def fft2(input: Tensor, s: SupportsIndex | Sequence[SupportsIndex] | None = None, dim: DimLike | Sequence[DimLike] = (-2, -1), norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike | Sequence[DimLike] = (-2, -1), out: Tensor | None = None) -> Tensor:
    """`fft` over two dims, of a signal of sizes `s`."""
def fftfreq(n: SupportsIndex, d: SupportsFloat = 1.0, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The frequency of each value of `fft`, for `n` samples that are `d` apart."""
def fftn(input: Tensor, s: SupportsIndex | Sequence[SupportsIndex] | None = None, dim: DimLike | Sequence[DimLike] | None = None, norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike | Sequence[DimLike] | None = None, out: Tensor | None = None) -> Tensor:
    """`fft` over `dim`, or the last `len(s)` dims, or all."""
def fftshift(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, *, axis: DimLike | Sequence[DimLike] | None = None, out: Tensor | None = None) -> Tensor:
    """Moves the zero frequency to the middle of `dim`, or of every dim."""
def hfft(input: Tensor, n: SupportsIndex | None = None, dim: DimLike = -1, norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike = -1, out: Tensor | None = None) -> Tensor:
    """`fft` of a Hermitian signal, from its half: `n` real values, by default `2 * (size - 1)`."""
def hfft2(input: Tensor, s: SupportsIndex | Sequence[SupportsIndex] | None = None, dim: DimLike | Sequence[DimLike] = (-2, -1), norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike | Sequence[DimLike] = (-2, -1), out: Tensor | None = None) -> Tensor:
    """`hfft` over two dims, of a signal of sizes `s`. The last of them is the halved one."""
def hfftn(input: Tensor, s: SupportsIndex | Sequence[SupportsIndex] | None = None, dim: DimLike | Sequence[DimLike] | None = None, norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike | Sequence[DimLike] | None = None, out: Tensor | None = None) -> Tensor:
    """`hfft` over `dim`, or the last `len(s)` dims, or all. The last of them is the halved one."""
def ifft(input: Tensor, n: SupportsIndex | None = None, dim: DimLike = -1, norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike = -1, out: Tensor | None = None) -> Tensor:
    """The inverse of `fft`."""
def ifft2(input: Tensor, s: SupportsIndex | Sequence[SupportsIndex] | None = None, dim: DimLike | Sequence[DimLike] = (-2, -1), norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike | Sequence[DimLike] = (-2, -1), out: Tensor | None = None) -> Tensor:
    """`ifft` over two dims, of a signal of sizes `s`."""
def ifftn(input: Tensor, s: SupportsIndex | Sequence[SupportsIndex] | None = None, dim: DimLike | Sequence[DimLike] | None = None, norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike | Sequence[DimLike] | None = None, out: Tensor | None = None) -> Tensor:
    """`ifft` over `dim`, or the last `len(s)` dims, or all."""
def ifftshift(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, *, axis: DimLike | Sequence[DimLike] | None = None, out: Tensor | None = None) -> Tensor:
    """The inverse of `fftshift`."""
def ihfft(input: Tensor, n: SupportsIndex | None = None, dim: DimLike = -1, norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike = -1, out: Tensor | None = None) -> Tensor:
    """The inverse of `hfft`: `n // 2 + 1` values."""
def ihfft2(input: Tensor, s: SupportsIndex | Sequence[SupportsIndex] | None = None, dim: DimLike | Sequence[DimLike] = (-2, -1), norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike | Sequence[DimLike] = (-2, -1), out: Tensor | None = None) -> Tensor:
    """`ihfft` over two dims, of a signal of sizes `s`. The last of them is the halved one."""
def ihfftn(input: Tensor, s: SupportsIndex | Sequence[SupportsIndex] | None = None, dim: DimLike | Sequence[DimLike] | None = None, norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike | Sequence[DimLike] | None = None, out: Tensor | None = None) -> Tensor:
    """`ihfft` over `dim`, or the last `len(s)` dims, or all. The last of them is the halved one."""
def irfft(input: Tensor, n: SupportsIndex | None = None, dim: DimLike = -1, norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike = -1, out: Tensor | None = None) -> Tensor:
    """The inverse of `rfft`: `n` real values, by default `2 * (size - 1)`."""
def irfft2(input: Tensor, s: SupportsIndex | Sequence[SupportsIndex] | None = None, dim: DimLike | Sequence[DimLike] = (-2, -1), norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike | Sequence[DimLike] = (-2, -1), out: Tensor | None = None) -> Tensor:
    """`irfft` over two dims, of a signal of sizes `s`. The last of them is the halved one."""
def irfftn(input: Tensor, s: SupportsIndex | Sequence[SupportsIndex] | None = None, dim: DimLike | Sequence[DimLike] | None = None, norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike | Sequence[DimLike] | None = None, out: Tensor | None = None) -> Tensor:
    """`irfft` over `dim`, or the last `len(s)` dims, or all. The last of them is the halved one."""
def rfft(input: Tensor, n: SupportsIndex | None = None, dim: DimLike = -1, norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike = -1, out: Tensor | None = None) -> Tensor:
    """`fft` of a real signal, without the negative frequencies: `n // 2 + 1` values."""
def rfft2(input: Tensor, s: SupportsIndex | Sequence[SupportsIndex] | None = None, dim: DimLike | Sequence[DimLike] = (-2, -1), norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike | Sequence[DimLike] = (-2, -1), out: Tensor | None = None) -> Tensor:
    """`rfft` over two dims, of a signal of sizes `s`. The last of them is the halved one."""
def rfftfreq(n: SupportsIndex, d: SupportsFloat = 1.0, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The frequency of each value of `rfft`, for `n` samples that are `d` apart."""
def rfftn(input: Tensor, s: SupportsIndex | Sequence[SupportsIndex] | None = None, dim: DimLike | Sequence[DimLike] | None = None, norm: Literal['backward', 'ortho', 'forward'] | str | None = None, *, axis: DimLike | Sequence[DimLike] | None = None, out: Tensor | None = None) -> Tensor:
    """`rfft` over `dim`, or the last `len(s)` dims, or all. The last of them is the halved one."""
