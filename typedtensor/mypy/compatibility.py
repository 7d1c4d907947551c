"""Stops a mypy that the plugin cannot work with, which could otherwise report success."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from mypy.errors import CompileError
from mypy.plugin import Plugin
from mypy.version import __version__

OLDEST = (2, 5)


def require(version: str) -> None:
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST:
        needed = ".".join(map(str, OLDEST))
        problem = f"needs mypy {needed} or later, and this is mypy {version}"
        raise _refusal(f"{problem}; run: pip install --upgrade mypy")
    with expected_internals():
        # mypy would not object to our overriding a hook that it no longer calls.
        Plugin.get_additional_indirect_deps  # noqa: B018


@contextmanager
def expected_internals() -> Iterator[None]:
    """For code that uses parts of mypy which may change from one release to the next."""
    try:
        yield
    except (ImportError, AttributeError, TypeError, LookupError) as error:
        problem = f"does not work with mypy {__version__} ({type(error).__name__}: {error})"
        advice = "install a newer typedtensor or an older mypy, or use `typedtensor check`"
        raise _refusal(f"{problem}; {advice}") from error


def _refusal(problem: str) -> CompileError:
    return CompileError([f"typedtensor.mypy: error: the plugin {problem}"])
