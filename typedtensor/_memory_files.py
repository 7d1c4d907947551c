"""Files in memory that processes share. They have no name, so nothing can leave one behind."""

from __future__ import annotations

import ctypes
import os
import sys
import tempfile
import weakref
from multiprocessing import reduction
from typing import Any

_CLOEXEC = 1
_LIBC = ctypes.CDLL(None, use_errno=True)


def _new_descriptor() -> int:
    if sys.platform == "linux":
        # Unlike a file in /dev/shm, it is not held to a container's 64 MB.
        # Conda's Pythons have no `os.memfd_create`.
        descriptor: int = _LIBC.memfd_create(b"typedtensor", _CLOEXEC)
        if descriptor < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return descriptor
    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


class MemoryFile:
    """A forked child inherits it, and `multiprocessing` can send it to any other process."""

    def __init__(self, descriptor: int | None = None) -> None:
        self.descriptor = _new_descriptor() if descriptor is None else descriptor
        self.close = weakref.finalize(self, os.close, self.descriptor)
        self.close.atexit = False

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (reduction.DupFd(self.descriptor),)

    def write(self, data: Any, offset: int) -> int:
        """Writes all of a buffer of bytes, and gives the offset after it."""
        left = memoryview(data)
        while left:
            count = os.pwrite(self.descriptor, left, offset)
            left, offset = left[count:], offset + count
        return offset

    def read_into(self, buffer: Any, offset: int) -> int:
        """Fills a buffer of bytes, and gives the offset after what was read."""
        left = memoryview(buffer)
        while left:
            if not (count := os.preadv(self.descriptor, [left], offset)):
                raise EOFError("the shared memory ends too soon")
            left, offset = left[count:], offset + count
        return offset


def _received(handle: Any) -> MemoryFile:
    return MemoryFile(handle.detach())
