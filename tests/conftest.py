import pytest


def pytest_addoption(parser):
    parser.addoption("--device", default="cpu", help="where the parity tests run our operations")
    parser.addoption("--emulate-cuda", action="store_true", help="run CUDA kernels on the host")


def pytest_configure(config):
    if config.getoption("--emulate-cuda"):
        import emulator

        emulator.install(config.cache.mkdir("emulated-cuda"))


@pytest.fixture(scope="session")
def device(request):
    return request.config.getoption("--device")
