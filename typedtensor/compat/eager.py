"""What the hints and queries of PyTorch's compilers come to when Python always runs."""

from __future__ import annotations

from contextlib import ContextDecorator
from typing import Any


def unchanged(target: Any = None, *args: Any, **kwargs: Any) -> Any:
    """A decorator that marks nothing. It may be given its options first."""
    return target if callable(target) else unchanged


def never(*args: Any, **kwargs: Any) -> bool:
    """The answer to a query such as `is_tracing()`, or `is_available()` of other hardware."""
    return False


def ignored(*args: Any, **kwargs: Any) -> None:
    """Takes advice for a compiler or a device that is not there."""


class Options:
    """Remembers a compiler's options, in groups of any depth."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return vars(self).setdefault(name, Options())

    def __bool__(self) -> bool:
        return False

    def patch(self, *args: Any, **kwargs: Any) -> Scope:
        return Scope()


class Scope(ContextDecorator):
    """A `with` block or decorator that chooses among kernels or modes that we do not have."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        pass
