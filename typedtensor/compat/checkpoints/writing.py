"""Writes PyTorch's zip format and its legacy one."""

from __future__ import annotations

import io
import pickle
import struct
import sys
import zipfile
from typing import IO

from typedtensor._bytes import bytes_of
from typedtensor._files.pytorch.archives import LEGACY_MAGIC, LEGACY_VERSION
from typedtensor.compat.checkpoints.pickler import Pickler, Storage

_ALIGNMENT = 64  # of each record, so that a reader can map it
_HEADER_BYTES = 30 + 20 + 4  # the fixed part, the 64-bit sizes, and the start of our padding


class Checkpoint:
    """It is pickled when it is made, so an object that cannot be saved leaves a file untouched."""

    def __init__(self, obj: object, protocol: int, is_legacy: bool) -> None:
        stream = io.BytesIO()
        pickler = Pickler(stream, protocol, is_legacy)
        pickler.dump(obj)
        self.pickled, self.protocol = stream.getvalue(), protocol
        self.storages: list[Storage] = list(pickler.storages.values())
        self.write = self._write_legacy if is_legacy else self._write_zip

    def _write_zip(self, file: IO[bytes]) -> None:
        with zipfile.ZipFile(file, "w") as archive:

            def add(name: str, data: bytes | memoryview) -> None:
                assert archive.fp is not None
                entry = zipfile.ZipInfo(f"archive/{name}")
                padding = -(archive.fp.tell() + _HEADER_BYTES + len(entry.filename)) % _ALIGNMENT
                entry.extra = struct.pack("<2sH", b"FB", padding) + bytes(padding)
                with archive.open(entry, "w", force_zip64=True) as record:
                    record.write(data)

            add("data.pkl", self.pickled)
            add("byteorder", sys.byteorder.encode())
            for storage in self.storages:
                add(f"data/{storage.key}", bytes_of(storage.memory.cpu()))
            add("version", b"3\n")

    def _write_legacy(self, file: IO[bytes]) -> None:
        system = {
            "protocol_version": LEGACY_VERSION,
            "little_endian": True,
            "type_sizes": {"short": 2, "int": 4, "long": 4},
        }
        for part in (LEGACY_MAGIC, LEGACY_VERSION, system):
            pickle.dump(part, file, self.protocol)
        file.write(self.pickled)
        pickle.dump([storage.key for storage in self.storages], file, self.protocol)
        for storage in self.storages:
            file.write(storage.count().to_bytes(8, "little"))
            file.write(bytes_of(storage.memory.cpu()))
