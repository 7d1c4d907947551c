"""What the parity tests cannot show of Fourier transforms."""

import itertools
import subprocess
import sys

import numpy as np
import pytest
import scipy.fft
import torch
from mpmath import mp

import typedtensor as tt
from afresh import run_under_each

random = np.random.default_rng(0)


def relative_error(got, wanted):
    return np.linalg.norm(got - wanted) / np.linalg.norm(wanted)


@pytest.mark.parametrize("n", [1, 2, 30, 64, 101])
def test_against_the_definition(n):
    values = random.standard_normal(n).astype("f") + 1j * random.standard_normal(n).astype("f")
    with mp.workprec(100):
        roots = [mp.expjpi(mp.mpf(-2 * k) / n) for k in range(n)]
        sums = [mp.fdot(values.tolist(), [roots[j * k % n] for j in range(n)]) for k in range(n)]
    for dtype in (tt.complex64, tt.complex128):
        got = tt.fft.fft(tt.tensor(values, dtype=dtype))
        assert got.dtype is dtype
        assert relative_error(got.numpy(), np.array(sums, complex)) < 5 * tt.finfo(dtype).eps


@pytest.mark.parametrize(
    "shape", [(2**18,), (3, 150_150), (200_003,), (256, 512), (2, 250, 100), (3, 259, 384)]
)
@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "fft2", "ifftn", "rfftn"])
def test_large_single_precision_transforms(name, shape):
    if name == "fft2" and len(shape) == 1:
        shape = (1, *shape)
    values = random.standard_normal((*shape, 2), dtype="f").view("F")[..., 0]
    values = values.real if name.startswith("r") else values
    wanted = getattr(np.fft, name)(values.astype(np.result_type(values, "d")), norm="ortho")
    got = getattr(tt.fft, name)(tt.tensor(values), norm="ortho")
    assert got.is_contiguous()
    assert tt.finfo(got.dtype).eps == 2**-23
    assert relative_error(got.numpy(), wanted) < 5 * 2**-23


BATCHES = [
    (9, 2),
    (8, 3),
    (17, 4),
    (33, 50),
    (16, 400),
    (14, 2002),
    (26, 17),
    (19, 1018),
    (8, 2039),
    (21, 1024),
    (8, 7290),
    (17, 2001),
    (9, 61 * 59),
    (10, 17 * 17 * 4),
    (67, 134),
    (33, 8192),
    (32, 4099),
    (2, 1024),
    (3, 1031),
    (2310, 3),
    (70, 64, 3),
    (40, 3, 33),
    (3, 12, 20),
    (2, 18, 9),
    (2, 9, 8, 30),
]


def check_batches():
    """Lengths with each radix, batches that leave lanes idle, and transforms of several dims."""
    for number, (shape, single) in enumerate(itertools.product(BATCHES, "fd")):
        real, imag = random.standard_normal((2, *shape)).astype(single)
        norm = ("backward", "ortho", "forward")[number % 3]
        for name in ("fft", "ifft", "rfft", "ihfft", "irfft", "hfft"):
            values = real if name in ("rfft", "ihfft") else real + 1j * imag
            for dims in ((-1,), (-2,), (-2, -1), (-1, 0)):
                exact = values.astype(np.result_type(values, np.longdouble))
                sizes = [shape[dim] for dim in dims]
                wanted = getattr(scipy.fft, f"{name}n")(exact, sizes, dims, norm)
                for x in (tt.tensor(values), tt.tensor(values).mT.contiguous().mT):
                    got = getattr(tt.fft, f"{name}n")(x, sizes, dims, norm).numpy()
                    error = relative_error(got, wanted) / np.finfo(single).eps
                    assert error < 5, (name, shape, dims, single, error)


def test_batches_of_short_lines_on_every_instruction_set():
    run_under_each(check_batches)


@pytest.mark.parametrize("name", ["fft", "rfft", "irfft"])
@pytest.mark.parametrize("length", [64, 46, 142])
def test_a_line_is_not_touched_by_its_neighbours(length, name):
    values = random.standard_normal((20, 66))[::-1, : length + (name == "irfft")]
    wanted = getattr(np.fft, name)(values)
    values[1::2] = [[np.nan], [np.inf], [1e300], [0], [-np.inf]] * 2
    got = getattr(tt.fft, name)(tt.from_numpy(values)).numpy()
    assert relative_error(got[::2], wanted[::2]) < 5 * 2**-52
    assert np.isnan(got[1]).all() and not got[7].any()
    assert name != "rfft" or not got[::2, [0, -1]].imag.any()


@pytest.mark.parametrize("norm", ["backward", "ortho", "forward"])
@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "ihfft", "irfft", "hfft"])
@pytest.mark.parametrize("length", [131_250, 131_251, 2 * 257 * 255, 257 * 255, 2 * 65_537])
def test_long_lines_in_double_precision_with_any_strides(length, name, norm):
    values = random.standard_normal((length, 2, 2)).view("D")[::-1, :, 0].T
    values = values.real if name in ("rfft", "ihfft") else values
    before = values.copy()
    got = getattr(tt.fft, name)(tt.from_numpy(values), length, norm=norm).numpy()
    wanted = getattr(np.fft, name)(values.astype(np.result_type(values, "g")), length, norm=norm)
    assert relative_error(got, wanted) < 5 * 2**-52
    assert np.array_equal(values, before)


@pytest.mark.parametrize("shape", [(20, 45), (20, 71), (1, 257 * 255), (1, 65_537)])
def test_the_sum_of_a_real_signal_of_odd_length_is_real(shape):
    values = random.standard_normal(shape)
    spectra = tt.fft.rfft(tt.tensor(values))
    assert not spectra[:, 0].imag.any()
    spectra[:, 0] += 1e30j
    assert relative_error(tt.fft.irfft(spectra, shape[1]).numpy(), values) < 10 * 2**-52


@pytest.mark.parametrize("length", [2**15, 2**15 + 3])
@pytest.mark.parametrize("name", ["fftn", "rfftn", "irfftn"])
@pytest.mark.parametrize("dims", [(0, 1), (1, 0)])
def test_a_long_dim_beside_another(dims, name, length):
    values = random.standard_normal((3, length))
    got = getattr(tt.fft, name)(tt.tensor(values), dim=dims).numpy()
    assert relative_error(got, getattr(np.fft, name)(values.astype("g"), axes=dims)) < 5 * 2**-52


def test_results_do_not_depend_on_threads():
    before, results = tt.get_num_threads(), []
    shapes = [(37, 2048), (2**18,), (301, 1001), (3, 100_003), (70, 11, 770)]
    signals = [tt.randn(shape, dtype=tt.complex64) for shape in shapes]
    try:
        for count in (1, 3):
            tt.set_num_threads(count)
            results.append([f(x) for x in signals for f in (tt.fft.fftn, tt.fft.irfftn)])
    finally:
        tt.set_num_threads(before)
    assert all(map(tt.equal, *results))


def test_a_thread_may_transform_after_the_main_one_has_ended(tmp_path):
    script = """
import threading, typedtensor as tt
x = tt.ones(301, 1001)
tt.fft.rfft(x)
def late():
    threading.main_thread().join()
    print(tt.fft.rfft(x)[:, 0].real.mean().round().item())
threading.Thread(target=late).start()
"""
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).strip() == b"1001.0"
    )


def test_names_survive():
    x = tt.randn(2, 40, names=("batch", "time"), requires_grad=True)
    half = tt.fft.rfft(x, dim="time")
    assert (half.shape, half.names) == ((2, 21), ("batch", "time"))
    half.abs().sum().backward()
    assert x.grad.names == tt.fft.fftshift(x, "time").names == x.names
    spectra = x.stft(8, return_complex=True)
    assert spectra.names == ("batch", None, "time")
    assert spectra.istft(8).names == x.names


def test_an_empty_batch_has_an_empty_transform():
    x = tt.zeros(0, 6, requires_grad=True)
    back = tt.fft.irfft(tt.fft.rfft(x), 5)
    back.sum().backward()
    assert (back.shape, x.grad.shape) == ((0, 5), (0, 6))
    assert x.stft(4, return_complex=True).istft(4).shape == (0, 6)


def test_the_input_is_left_alone_and_the_result_is_ours():
    x = tt.ones(4, dtype=tt.complex64)
    result = tt.fft.fft(x)
    assert result.add_(1).tolist() == [5, 1, 1, 1]
    assert x.add_(1).tolist() == [2, 2, 2, 2]
    assert tt.fuse(lambda y: tt.fft.fft(y * 2) + 1)(x).tolist() == [17, 1, 1, 1]


def test_short_time_transforms_take_any_batch():
    signal, window = torch.randn(6, 100), torch.hann_window(16)
    wanted = torch.stft(signal, 16, window=window, return_complex=True).numpy()
    x, taper = tt.tensor(signal.numpy()).reshape(2, 3, 100), tt.hann_window(16)
    spectra = tt.stft(x, 16, window=taper, return_complex=True)
    np.testing.assert_allclose(spectra.flatten(0, 1).numpy(), wanted, atol=1e-5)
    np.testing.assert_allclose(spectra.istft(16, window=taper).numpy(), x.numpy(), atol=1e-5)


X, Z = tt.ones(20), tt.ones(5, 4, dtype=tt.complex64)
MISTAKES = [
    (lambda: tt.fft.fft(X.long()), tt.DTypeError, "cast the tensor"),
    (lambda: tt.fft.rfft(Z), tt.DTypeError, "complex64"),
    (lambda: tt.fft.fft(X, 0), ValueError, "'n' must be at least 1"),
    (lambda: tt.fft.fft(X, norm="Ortho"), (TypeError, ValueError), "ortho"),
    (lambda: tt.fft.irfft(X[:1]), tt.ShapeError, "at least 1 point"),
    (lambda: tt.fft.fft2(Z, (3,)), tt.ShapeError, "'s' has 1"),
    (lambda: tt.fft.fftn(Z, dim=(0, -2)), tt.ShapeError, "twice"),
    (lambda: tt.fft.rfftn(Z.real, dim=()), tt.ShapeError, "needs a dim"),
    (lambda: X.stft(8), ValueError, "return_complex=True"),
    (lambda: X.stft(3, return_complex=True), ValueError, "hop_length"),
    (lambda: X.stft(32, center=False, return_complex=True), tt.ShapeError, "shorter"),
    (lambda: X.stft(8, window=X[:8].double(), return_complex=True), tt.DTypeError, "differ"),
    (lambda: Z.stft(4, onesided=True), ValueError, "onesided"),
    (lambda: Z.istft(12), tt.ShapeError, "7 or 12 frequencies"),
    (lambda: Z.istft(8, 9), ValueError, "gaps"),
    (lambda: Z.istft(8, window=tt.hann_window(8), center=False), ValueError, "uncovered"),
]


@pytest.mark.parametrize(("call", "error", "words"), MISTAKES)
def test_mistakes_are_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
def test_the_array_api_extension(name):
    values = random.standard_normal((5, 6))
    x = tt.tensor(values)
    calls = {name: {"n": 7, "axis": 0, "norm": "forward"}, "fftshift": {"axes": 0}, "ifftshift": {}}
    if "h" not in name:
        calls[f"{name}n"] = {"s": (4, 7), "axes": (1, 0), "norm": "ortho"}
    extension = x.__array_namespace__().fft
    for called, options in calls.items():
        got = getattr(extension, called)(x, **options).numpy()
        np.testing.assert_allclose(got, getattr(np.fft, called)(values, **options), atol=1e-14)
    for called in ("fftfreq", "rfftfreq"):
        got = getattr(extension, called)(5, d=0.1, dtype=tt.float64).numpy()
        np.testing.assert_allclose(got, getattr(np.fft, called)(5, 0.1))


def test_scipy_loads_on_first_use(tmp_path):
    script = """
import sys, typedtensor as tt
tt.special.entr(tt.fft.fftshift(tt.ones(2)))
assert "scipy" not in sys.modules
tt.special.i0(tt.fft.irfft(tt.ones(2)))
assert {"scipy.fft", "scipy.special"} <= set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
