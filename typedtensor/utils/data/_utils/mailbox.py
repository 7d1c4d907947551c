"""Carries requests and batches between the main process and one worker.

Each request in flight has a slot in a shared memory file, where its reply then replaces it. The
pipes carry only one byte for each message, so neither side can block on a half-sent one.
"""

from __future__ import annotations

import io
import pickle
import struct
from collections.abc import Callable
from multiprocessing.reduction import ForkingPickler
from typing import Any

from typedtensor import _native, _properties
from typedtensor._memory_files import MemoryFile
from typedtensor._native import Tensor, functions

# The file is sparse, so a slot takes only the memory that is written.
_SLOT_BYTES = 2**38
_HEADER = struct.Struct("qq")  # the pickle's length, and how many buffers follow it


def _adopt(memory: Tensor, dtype: str, shape: tuple[int, ...], names: Any) -> Tensor:
    _native.claim_memory(memory)
    return memory.view(getattr(_properties, dtype)).view(shape, names=names).detach()


class _Pickler(pickle.Pickler):
    """Leaves a plain tensor's elements out of the pickle, so that each side copies them once."""

    def reducer_override(self, obj: Any) -> Any:
        if type(obj) is not Tensor or not obj.is_cpu or not obj.numel():
            return NotImplemented
        if obj.requires_grad or obj.is_sparse or obj.is_quantized:
            return NotImplemented
        memory = obj.contiguous().view(-1).view(_properties.uint8)
        if memoryview(memory).readonly:
            memory = memory.clone()
        return _adopt, (pickle.PickleBuffer(memory), obj.dtype.__name__, obj.shape, obj.names)


class Mailbox:
    def __init__(self, file: MemoryFile) -> None:
        self.file = file

    def put(self, slot: int, message: object) -> None:
        stream = io.BytesIO()
        buffers: list[pickle.PickleBuffer] = []
        _Pickler(stream, 5, buffer_callback=buffers.append).dump(message)
        self._write(slot, stream.getvalue(), [buffer.raw() for buffer in buffers])

    def _write(self, slot: int, pickled: bytes | memoryview, buffers: list[memoryview]) -> None:
        sizes = [len(buffer) for buffer in buffers]
        head = _HEADER.pack(len(pickled), len(sizes)) + struct.pack(f"{len(sizes)}q", *sizes)
        if len(head) + len(pickled) + sum(sizes) > _SLOT_BYTES:
            raise MemoryError(f"DataLoader: a worker cannot send over {_SLOT_BYTES >> 30} GiB")
        offset = self.file.write(head + pickled, slot * _SLOT_BYTES)
        for buffer in buffers:
            offset = self.file.write(buffer, offset)

    def get(self, slot: int) -> Any:
        header = bytearray(_HEADER.size)
        offset = self.file.read_into(header, slot * _SLOT_BYTES)
        length, count = _HEADER.unpack(header)
        body = memoryview(bytearray(8 * count + length))
        offset = self.file.read_into(body, offset)
        buffers: list[Any] = []
        for size in body[: 8 * count].cast("q"):
            buffers.append(functions.empty(size, dtype=_properties.uint8, device="cpu"))
            offset = self.file.read_into(buffers[-1], offset)
        return pickle.loads(body[8 * count :], buffers=buffers)


class Parcel:
    """A large argument of a new process, which goes by a memory file unless the process is forked.

    `multiprocessing` would send it down a pipe, and wait forever if the child died on starting.
    """

    def __init__(self, contents: object) -> None:
        self.open: Callable[[], Any] = lambda: contents

    def __getstate__(self) -> MemoryFile:
        # Pickling it now, as the process starts, lets it hold locks and queues.
        self._mailbox = Mailbox(MemoryFile())
        self._mailbox._write(0, ForkingPickler.dumps(self.open()), [])
        return self._mailbox.file

    def __setstate__(self, file: MemoryFile) -> None:
        def read_once() -> Any:
            try:
                return Mailbox(file).get(0)
            finally:
                file.close()

        self.open = read_once
