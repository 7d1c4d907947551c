import pytest


@pytest.fixture(scope="session")
def mypy_cache(request):
    """Kept between runs, so that NumPy's stubs and the standard library's are analysed once."""
    return request.config.cache.mkdir("mypy")
