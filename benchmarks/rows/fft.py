"""Fourier transforms and special functions."""

import importlib
from typing import Any

from harness import Library, Work, row


def in_ducc(name: str, signal: Any, threads: int) -> Work:
    fft = importlib.import_module("ducc0.fft")
    axes = list(range(signal.ndim))[-2 if name.endswith("2") else -1 :]
    if name == "irfft":
        size = 2 * (signal.shape[-1] - 1)
        return lambda: fft.c2r(signal, axes, size, forward=False, inorm=2, nthreads=threads)
    function = fft.r2c if name.startswith("rfft") else fft.c2c
    return lambda: function(signal, axes, nthreads=threads)


def transform(name: str, *shape: int, dtype: str) -> None:
    title = f"{name}, {' x '.join(map(str, shape))}, {dtype}"

    @row(title, peers=("torch", "scipy", "ducc0"))
    def prepare(library: Library) -> Work:
        signal = library.randn(*shape, dtype=dtype)
        if library.name == "ducc0":
            return in_ducc(name, signal.numpy(), library.module.get_num_threads())
        if library.name != "scipy":
            return "f(x)", {"f": getattr(library.module.fft, name), "x": signal}
        function = getattr(importlib.import_module("scipy.fft"), name)
        workers = library.module.get_num_threads()
        return "f(x, workers=n)", {"f": function, "x": signal.numpy(), "n": workers}


transform("fft", 2**20, dtype="complex64")
transform("fft", 10**6, dtype="complex128")
transform("rfft", 2**20, dtype="float32")
transform("irfft", 100_001, dtype="complex128")
transform("fft", 1024, 1024, dtype="complex64")
transform("rfft", 1024, 4096, dtype="float32")
transform("fft", 1001, 1001, dtype="complex64")
transform("fft", 1000, 1009, dtype="complex64")
transform("rfft", 500, 2001, dtype="float32")
transform("fft", 1_000_003, dtype="complex64")
transform("fft", 16_384, dtype="complex64")
transform("fft", 100, 16_384, dtype="complex64")
transform("rfft", 16, 48_000, dtype="float32")
transform("rfft", 441_001, dtype="float32")
transform("irfft", 3001, 201, dtype="complex128")
transform("fft2", 1024, 1024, dtype="complex64")
transform("rfft2", 16, 256, 256, dtype="float32")


@row("stft, 16 x 160000", peers=("torch",))
def short_time(library: Library) -> Work:
    lib, signal = library.module, library.randn(16, 160_000)
    window = lib.hann_window(400)
    return lambda: lib.stft(signal, 400, 160, window=window, return_complex=True)


def special(call: str) -> None:
    @row(f"special.{call}, 1e6", peers=("torch",))
    def prepare(library: Library) -> Work:
        x = library.randn(10**6)
        return f"special.{call}", {"special": library.module.special, "x": x, "p": x.sigmoid()}


for special_call in ("logit(p)", "xlogy(x, p)", "i0(x)", "ndtr(x)", "ndtri(p)", "gammainc(p, p)"):
    special(special_call)
