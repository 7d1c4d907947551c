from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def mypy_cache(request):
    """Kept between runs, so that NumPy's stubs and the standard library's are analysed once."""
    return request.config.cache.mkdir("mypy")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes them all, so that no run of mypy is repeated or shares its cache."""
    for item in items:
        if item.path.parent == Path(__file__).parent:
            item.add_marker(pytest.mark.xdist_group("typing"))
