"""What the caller of a load can choose."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from typedtensor._native import Tensor


class Admitted(NamedTuple):
    """A class or function beyond the allow-list, which the calling program vouches for."""

    value: Any
    call: Callable[..., Any] | None
    """What runs when the file calls it. With None, the file can only mention or instantiate it."""
    restore: Callable[[Any, Any], None]
    """Gives an instance its saved state."""


@dataclass
class Options:
    place: Callable[[Tensor, str], Tensor]
    """Moves a storage from the CPU, given the device that it was saved from."""
    admit: Callable[[str, str], Admitted | None] = lambda module, name: None
    """Is asked about each module and name that is not on the allow-list."""
    advice: str = "Load it where you trust it, and save only its tensors and plain values"
    mmap: bool = False
    encoding: str = "utf-8"
    """That of the strings that Python 2 wrote."""
    size_class: Callable[[Iterable[int]], tuple[int, ...]] = tuple
