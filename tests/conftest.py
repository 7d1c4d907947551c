import pytest


def pytest_addoption(parser):
    parser.addoption("--device", default="cpu", help="where the parity tests run our operations")


@pytest.fixture(scope="session")
def device(request):
    return request.config.getoption("--device")
