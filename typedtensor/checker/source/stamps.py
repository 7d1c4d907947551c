"""Tells that files have changed, without reading them."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Iterator

import typedtensor

Stamp = tuple[str, int, int]


def stamp_of(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return path, 0, 0
    return path, status.st_mtime_ns, status.st_size


@functools.cache
def fingerprint() -> str:
    """Changes with any of our files, since the engine reads the layers and calls the rules."""

    def files(folder: str) -> Iterator[str]:
        for entry in os.scandir(folder):
            if entry.is_dir() and entry.name != "__pycache__":
                yield from files(entry.path)
            elif entry.name.endswith((".py", ".so", ".pyd")):
                yield entry.path

    own = sorted(path for folder in typedtensor.__path__ for path in files(folder))
    return repr((sys.version, list(map(stamp_of, own))))
