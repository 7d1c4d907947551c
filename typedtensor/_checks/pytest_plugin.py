"""`pytest --typedtensor-packages=foo,bar`."""

from __future__ import annotations

import sys
from typing import Any

from typedtensor._checks import install_import_hook


def pytest_addoption(parser: Any) -> None:
    group = parser.getgroup("typedtensor")
    group.addoption(
        "--typedtensor-packages",
        metavar="NAMES",
        help="check every annotated function of these packages and modules (comma-separated)",
    )
    group.addoption(
        "--typedtensor-locals",
        action="store_true",
        help="check their annotated local variables as well",
    )


def pytest_load_initial_conftests(early_config: Any) -> None:
    """Runs before any conftest.py can import the packages."""
    import pytest

    options = early_config.known_args_namespace
    names = (options.typedtensor_packages or "").replace(",", " ").split()
    if imported := [name for name in names if name in sys.modules]:
        raise pytest.UsageError(f"--typedtensor-packages: {imported[0]} was imported too early")
    if names:
        hook = install_import_hook(names, check_locals=options.typedtensor_locals)
        early_config.add_cleanup(hook.uninstall)
    elif options.typedtensor_locals:
        raise pytest.UsageError("--typedtensor-locals needs --typedtensor-packages")
