"""Discrete Fourier transforms, their frequencies, and short-time transforms."""

from dataclasses import replace
from typing import Annotated, Literal

from ..declare import Composite, Kernel, Python, operation
from ..kinds import FLOATING, TENSOR, Dim, Dims, Ints, RepeatableDims, Tensor

REALS = "kFloating - kHalf"
REALS_OR_COMPLEX = "kInexact - kHalf"

Norm = Literal["backward", "ortho", "forward"]
Window = Annotated[object, replace(TENSOR, own_dtypes=REALS_OR_COMPLEX)]

TRANSFORM = "Transform(kind), sizes, dims, inverse, FourierDivisor(divisor)"


@operation(
    Kernel(f"fourier(result, input, {TRANSFORM})", devices=("cpu",)),
    dtypes=REALS_OR_COMPLEX,
    shape="transformed(Transform(kind.value()), input, sizes, dims)",
    dtype="transformed_dtype(Transform(kind.value()), dtype)",
    gradient=f"fourier_gradient(grad, {TRANSFORM})",
)
def _fourier(
    input: Tensor, kind: int, sizes: Ints, dims: Dims, inverse: bool, divisor: int
) -> Tensor: ...


def declare_transforms(name: str, kind: str, words: str, signal: list[float], shown: str) -> None:
    """Along one dim, two and any number. `shown` is the transform of `signal`."""

    def one(
        input: Tensor, n: int | None = None, dim: Dim = -1, norm: Norm | None = None
    ) -> Tensor: ...

    def two(
        input: Tensor, s: Ints | None = None, dim: Dims = (-2, -1), norm: Norm | None = None
    ) -> Tensor: ...

    def many(
        input: Tensor, s: Ints | None = None, dim: Dims | None = None, norm: Norm | None = None
    ) -> Tensor: ...

    one.__doc__ = f"""{words}

    >>> tt.fft.{name}(tt.tensor({signal})).tolist() == {shown}
    True
    """
    last = "" if kind == "Complex" else " The last of them is the halved one."
    halved = {"Complex": 6, "RealToHalf": 4, "HalfToReal": 10}[kind]
    two.__doc__ = f"""`{name}` over two dims, of a signal of sizes `s`.{last}

    >>> tt.fft.{name}2(tt.ones(3, 4, 6)).shape
    (3, 4, {halved})
    """
    many.__doc__ = f"""`{name}` over `dim`, or the last `len(s)` dims, or all.{last}

    >>> tt.fft.{name}n(tt.ones(3, 6, 4), dim=(0, 1)).shape
    (3, {halved}, 4)
    """
    inverse = str(name.startswith("i")).lower()
    for signature, suffix, sizes in ((one, "", "n"), (two, "2", "s"), (many, "n", "s")):
        signature.__name__ = name + suffix
        operation(
            Composite(
                f"fourier_transform(Transform::{kind}, {inverse}, input, {sizes}, dim, norm)"
            ),
            dtypes=REALS if kind == "RealToHalf" else REALS_OR_COMPLEX,
            shape=f"transformed(Transform::{kind}, input, {sizes}, dim)",
            dtype=f"transformed_dtype(Transform::{kind}, dtype)",
            module="fft",
        )(signature)


declare_transforms(
    "fft",
    "Complex",
    "The discrete Fourier transform along `dim`, which is first cut or padded to `n` points.",
    [1.0, 2.0, 3.0, 4.0],
    "[10, -2 + 2j, -2, -2 - 2j]",
)
declare_transforms("ifft", "Complex", "The inverse of `fft`.", [3.0, -1.0], "[1, 2]")
declare_transforms(
    "rfft",
    "RealToHalf",
    "`fft` of a real signal, without the negative frequencies: `n // 2 + 1` values.",
    [1.0, 2.0, 3.0, 4.0],
    "[10, -2 + 2j, -2]",
)
declare_transforms(
    "irfft",
    "HalfToReal",
    "The inverse of `rfft`: `n` real values, by default `2 * (size - 1)`.",
    [4.0, 0.0, 4.0],
    "[2, 0, 2, 0]",
)
declare_transforms(
    "hfft",
    "HalfToReal",
    "`fft` of a Hermitian signal, from its half: `n` real values, by default `2 * (size - 1)`.",
    [1.0, 2.0, 3.0],
    "[8, -2, 0, -2]",
)
declare_transforms(
    "ihfft",
    "RealToHalf",
    "The inverse of `hfft`: `n // 2 + 1` values.",
    [8.0, -2.0, 0.0, -2.0],
    "[1, 2, 3]",
)


def bin_frequencies(half: str) -> operation:
    return operation(
        Python(),
        dtypes=FLOATING,
        shape=f"frequencies(n, {half})",
        module="fft",
        constructor=True,
    )


@bin_frequencies(half="false")
def fftfreq(n: int, d: float = 1.0) -> Tensor:
    """The frequency of each value of `fft`, for `n` samples that are `d` apart.

    >>> tt.fft.fftfreq(4).tolist()
    [0.0, 0.25, -0.5, -0.25]
    """


@bin_frequencies(half="true")
def rfftfreq(n: int, d: float = 1.0) -> Tensor:
    """The frequency of each value of `rfft`, for `n` samples that are `d` apart.

    >>> tt.fft.rfftfreq(4, 0.5).tolist()
    [0.0, 0.5, 1.0]
    """


@operation(Python(), module="fft")
def fftshift(input: Tensor, dim: RepeatableDims | None = None) -> Tensor:
    """Moves the zero frequency to the middle of `dim`, or of every dim.

    >>> tt.fft.fftshift(tt.tensor([0, 1, 2, -2, -1])).tolist()
    [-2, -1, 0, 1, 2]
    """


@operation(Python(), module="fft")
def ifftshift(input: Tensor, dim: RepeatableDims | None = None) -> Tensor:
    """The inverse of `fftshift`.

    >>> tt.fft.ifftshift(tt.tensor([-2, -1, 0, 1, 2])).tolist()
    [0, 1, 2, -2, -1]
    """


FRAMES = "framing(n_fft, hop_length, win_length)"
WINDOWED = "windowed_dtype(input_type.dtype, window, window_type.dtype)"


@operation(
    Composite(
        f"short_time_transform(input, {FRAMES}, window, center, pad_mode, normalized,"
        " align_to_window.value_or(false), result_type)"
    ),
    dtypes=REALS_OR_COMPLEX,
    check=WINDOWED,
    shape=f"stft_shape(input, {FRAMES}, window, {WINDOWED}, center, pad_mode, onesided,"
    " return_complex, align_to_window)",
    dtype="return_complex.value_or(true) ? complex_of(dtype) : real_of(dtype)",
)
def stft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Window | None = None,
    center: bool = True,
    pad_mode: Literal["constant", "reflect", "replicate", "circular"] = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    return_complex: bool | None = None,
    align_to_window: bool | None = None,
) -> Tensor:
    """The transforms of overlapping frames: (*batch, time) gives (*batch, frequencies, frames).

    Frames are `hop_length` apart, by default `n_fft // 4`. With `center`, the signal is padded so
    that frame `t` is centred on sample `t * hop_length`. A real signal has `n_fft // 2 + 1`
    frequencies unless `onesided=False`, and needs `return_complex`.

    >>> tt.stft(tt.ones(2, 64), 16, window=tt.hann_window(16), return_complex=True).shape
    (2, 9, 17)
    """


@operation(
    Composite(f"overlapped_inverse(input, {FRAMES}, window, center, normalized, result_type)"),
    dtypes="kComplex",
    check=WINDOWED,
    shape=f"istft_shape(input, {FRAMES}, window, window_type.dtype, center, onesided, length,"
    " return_complex)",
    dtype="return_complex ? dtype : real_of(dtype)",
)
def istft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Window | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool | None = None,
    length: int | None = None,
    return_complex: bool = False,
) -> Tensor:
    """The inverse of `stft` with the same arguments, cut or padded with zeros to `length`.

    >>> spectra = tt.stft(tt.arange(6.0), 4, return_complex=True)
    >>> tt.istft(spectra, 4).tolist()
    [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]
    """
