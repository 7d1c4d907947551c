"""What we ask of the driver and of cuBLAS, as the emulator sees it."""

import ctypes
import subprocess
import sys

import pytest

import emulator
import typedtensor as tt
from declarations import ROOT
from typedtensor.nn import functional as F


@pytest.fixture
def with_cards(driver, request):
    """Runs code in a process whose driver reports other cards, and gives what it prints."""
    folder = request.config.cache.mkdir("emulated-cuda")

    def run(setting, code):
        start = "import sys, pathlib, emulator, typedtensor as tt\n"
        start += "emulator.install(pathlib.Path(sys.argv[1]))\nstate = emulator.state()\n"
        command = [sys.executable, "-c", f"{start}state.{setting}\n{code}", folder]
        done = subprocess.run(command, cwd=ROOT / "tests", capture_output=True, text=True)
        return done.stdout + done.stderr

    return run


@pytest.mark.parametrize(
    ("setting", "device", "count", "reason"),
    [
        ("capabilities[0] = 70", 0, 0, "compute capability 7.0, but NVRTC needs 7.5"),
        ("has_pools[0] = 0", 0, 0, "does not support memory pools"),
        ("capabilities[1] = 61", 1, 1, "cuda:1 (Emulated GPU) has compute capability 6.1"),
    ],
)
def test_a_card_that_cannot_run_is_not_available(setting, device, count, reason, with_cards):
    code = f"print(tt.cuda.is_available(), tt.cuda.device_count())\ntt.ones(1, device={device})"
    said = with_cards(setting, code)
    assert said.startswith(f"{count > 0} {count}\n")
    assert "DeviceError" in said and reason in said


def test_bfloat16_products_on_a_card_without_them(with_cards):
    code = "x = tt.ones(80, 80, dtype=tt.bfloat16, device=0)\n"
    code += "print(tt.addmm(x, x, x).cpu().unique().tolist())"
    assert with_cards("capabilities[0] = 75", code) == "[81.0]\n"


@pytest.mark.parametrize("outer", [None, 12345])
def test_the_threads_context_stays_as_it_was(outer, gpu, driver):
    library, current = emulator.driver(), ctypes.c_void_p()
    library.cuCtxSetCurrent(ctypes.c_void_p(outer))
    x = tt.ones(600, 600).pin_memory().to(gpu)
    assert (x[:2] @ x).cpu()[0, 0] == 600
    del x
    tt.cuda.empty_cache()
    library.cuCtxGetCurrent(ctypes.byref(current))
    library.cuCtxSetCurrent(None)
    assert current.value == outer


def test_complex_factors_are_aligned(gpu, driver):
    x, before = tt.full((70, 70), 1j, dtype=tt.complex128, device=gpu), driver.wide_products
    assert (x @ x)[0, 0].item() == -70
    assert driver.wide_products - before == 70**3


def products(driver, function, gpu, *shapes):
    """cuBLAS's multiplications in both passes: those of 16-bit operands, and the others."""
    inputs = [tt.ones(s, dtype=tt.bfloat16, device=gpu, requires_grad=True) for s in shapes]
    driver.narrow_products = driver.wide_products = 0
    output = function(*inputs)
    output.backward(output.detach())
    return driver.narrow_products, driver.wide_products


def test_convolution_multiplies_in_16_bits(gpu, driver):
    counts = products(driver, F.conv2d, gpu, (2, 8, 18, 18), (16, 8, 3, 3))
    assert counts == (3 * 2 * 16**2 * 16 * 72, 0)


def test_causal_attention_multiplies_in_16_bits_and_skips_what_is_masked(gpu, driver):
    def attend(*inputs):
        return F.scaled_dot_product_attention(*inputs, is_causal=True)

    narrow, wide = products(driver, attend, gpu, *[(1, 1, 512, 32)] * 3)
    assert wide == 0
    assert 1 / 2 < narrow / (7 * 512**2 * 32) <= 5 / 8
