"""A file that is being loaded. Nothing in it is trusted, least of all the sizes that it states."""

from __future__ import annotations

import io
import os
from typing import Any

from typedtensor import _properties
from typedtensor._bytes import bytes_of
from typedtensor._native import Tensor, functions

_READ_AT_ONCE = 2**24


class Unreadable(Exception):
    """Its message goes on from the file's name: "is truncated"."""


class Source:
    """The bytes of an open file, from where it was when it was given."""

    def __init__(self, file: Any) -> None:
        if not (hasattr(file, "readinto") and hasattr(file, "seekable") and file.seekable()):
            file = io.BytesIO(file.read())
        self.file, self.start = file, file.tell()
        file.seek(0, os.SEEK_END)
        self.size: int = file.tell() - self.start
        self.seek(0)

    def tell(self) -> int:
        position: int = self.file.tell()
        return position - self.start

    def seek(self, position: int) -> None:
        self._require(position)
        self.file.seek(self.start + position)

    def _require(self, end: int) -> None:
        if end < 0:
            raise Unreadable("is damaged: it points to before its own start")
        if end > self.size:
            raise Unreadable(f"is truncated: it has {self.size} bytes, and needs at least {end}")

    def read(self, count: int) -> bytes:
        # Only a large count is worth the time of a check before memory is set aside for it.
        if count > 4096:
            self._require(self.tell() + count)
        data: bytes = self.file.read(count)
        if len(data) < count:
            self._require(self.size + count - len(data))
        return data

    def readline(self) -> bytes:
        line: bytes = self.file.readline()
        if not line.endswith(b"\n"):
            self._require(self.size + 1)
        return line

    def read_memory(self, count: int) -> Tensor:
        """The next bytes, as a uint8 tensor."""
        self._require(self.tell() + count)
        return read_memory(self.file, count)


def read_memory(file: Any, count: int) -> Tensor:
    """Reads straight into the tensor, in pieces since some streams make a copy of each."""
    memory = functions.empty(count, dtype=_properties.uint8, device="cpu")
    left = bytes_of(memory)
    while left:
        if not (got := file.readinto(left[:_READ_AT_ONCE])):
            raise Unreadable("is truncated: it ends within a tensor")
        left = left[got:]
    return memory


class Budget:
    """Holds the memory and time that a file can ask for to a multiple of its size."""

    def __init__(self, file_size: int) -> None:
        self.left = 32 * file_size + 2**26

    def spend(self, count: int) -> None:
        self.left -= count
        if self.left < 0:
            raise Unreadable("would take far more memory or time to open than its size explains")
