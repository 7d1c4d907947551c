import sys

import pytest

import emulator
import typedtensor as tt

# NVIDIA's packages, which these tests read and compile with, exist only for Linux.
collect_ignore_glob = [] if sys.platform == "linux" else ["*"]


@pytest.fixture(scope="session")
def gpu():
    """A real GPU, or with `--emulate-cuda` the emulated one."""
    try:
        return tt.empty(0, device="cuda").device
    except tt.DeviceError as error:
        pytest.skip(f"no GPU: {error}")


@pytest.fixture(scope="session")
def driver(gpu, request):
    """The emulated driver's counters."""
    if not request.config.getoption("--emulate-cuda"):
        pytest.skip("only the emulator counts")
    return emulator.state()


@pytest.fixture(scope="session")
def real_gpu(gpu, request):
    if request.config.getoption("--emulate-cuda"):
        pytest.skip("the emulator cannot show this")
    return gpu
