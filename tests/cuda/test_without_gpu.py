import subprocess
import sys

import pytest

import typedtensor as tt
from declarations import ROOT


@pytest.mark.parametrize(
    "ask",
    [
        lambda: tt.zeros(2, device="cuda"),
        lambda: tt.empty(0, device=0),
        lambda: tt.ones(2).cuda(),
        lambda: tt.ones(2).pin_memory(),
        tt.cuda.synchronize,
        tt.cuda.memory_allocated,
    ],
)
def test_asking_for_a_gpu_says_what_is_missing(ask):
    if tt.cuda.is_available():
        pytest.skip("this machine has a GPU")
    assert tt.cuda.device_count() == 0
    with pytest.raises(tt.DeviceError, match="NVIDIA driver"):
        ask()


def test_what_is_not_a_gpu_is_refused():
    for ask in (lambda: tt.ones(2).cuda("cpu"), lambda: tt.cuda.synchronize("meta")):
        with pytest.raises(tt.DeviceError, match="is not a GPU"):
            ask()
    with pytest.raises(tt.DeviceError, match="'cuda:-1' is not a device"):
        tt.ones(2).cuda(-1)
    with pytest.raises(tt.DeviceError, match="only host memory"):
        tt.ones(2, device="meta").pin_memory()


@pytest.mark.parametrize(
    "name", ["kernels", "memory", "random", "fusing", "training", "waits", "driver"]
)
def test_on_the_emulator(name):
    """The kernels' own indexing and launch arithmetic, run on the host."""
    command = [sys.executable, "-m", "pytest", "-q", "--emulate-cuda", f"tests/cuda/test_{name}.py"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-2000:]
    assert " passed" in done.stdout
