"""Says which extra installs a package that is missing."""

import contextlib
from collections.abc import Iterator

# By the name that is imported.
EXTRAS = {
    "libcst": "annotate",
    "lsprotocol": "server",
    "mpi4py": "mpi",
    "mypy": "mypy",
    "pygls": "server",
}


class MissingExtraError(ModuleNotFoundError):
    """An optional package is not installed."""


def how_to_install(extra: str) -> str:
    return f'in your clone of typedtensor, run: pip install ".[{extra}]"'


@contextlib.contextmanager
def naming_the_extra() -> Iterator[None]:
    """Around the import of an optional package."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (package := (error.name or "").partition(".")[0]) not in EXTRAS:
            raise
        message = f"this needs {package}; {how_to_install(EXTRAS[package])}"
        raise MissingExtraError(message, name=package) from None
