from dataclasses import replace

import torch

from parity.families.reduce import INFINITE
from parity.spec import Sample, spec

SINGLE_AND_DOUBLE = (torch.float32, torch.float64)
KINDS = ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")


def nan_in_a_spoiled_line(sample, ours, theirs):
    """An infinity under a weight of zero is NaN or nothing, by the order of the arithmetic."""
    dims = sample.kwargs.get("dim")
    last = -1 if dims is None else dims if isinstance(dims, int) else dims[-1]
    return ours.isnan() & ~theirs.isfinite().all(last, keepdim=True)


for kind in KINDS:
    gives_reals = kind in ("irfft", "hfft")
    spec(
        *(f"fft.{kind}{dims}" for dims in ("", "2", "n")),
        differences=[INFINITE, *[replace(INFINITE, elements=nan_in_a_spoiled_line)] * gives_reals],
    )


def frequencies(make):
    dtype = make().dtype
    for n in (0, 1, 2, 7, 8):
        yield Sample(n, dtype=dtype)
        yield Sample(n, 0.3, dtype=dtype)
    yield Sample(5, d=-2)


spec("fft.fftfreq", "fft.rfftfreq", samples=frequencies, dtypes=SINGLE_AND_DOUBLE)


def signals(make):
    real = make().real.dtype
    yield Sample(make(2, 30), 8, 3, 5, make(5, dtype=real), normalized=True, return_complex=True)
    yield Sample(make(30), 7, 2, 4, return_complex=True)
    yield Sample(make(30), 8, window=make(8, dtype=real.to_complex()))
    yield Sample(make(30), 8, 2, 4, center=False, return_complex=True, align_to_window=True)
    for mode in ("constant", "replicate", "circular"):
        yield Sample(make(2, 12), 6, 2, pad_mode=mode, return_complex=True)


def spectra(make):
    window = make(5, low=0.5, high=2, dtype=make().real.dtype)
    yield Sample(make(2, 5, 6), 8, 2, 5, window, normalized=True, length=9)
    yield Sample(make(4, 6), 7, 2)
    yield Sample(make(5, 4), 8, length=20)


spec(
    "stft",
    samples=signals,
    dtypes=(*SINGLE_AND_DOUBLE, torch.complex64, torch.complex128),
    differences=[INFINITE],
)
spec("istft", samples=spectra, dtypes=(torch.complex64, torch.complex128))
