"""Tensors whose memory several processes read and write."""

from __future__ import annotations

import ctypes
import mmap
import os
import weakref
from collections.abc import Iterable
from multiprocessing.reduction import ForkingPickler
from typing import Any

from typedtensor import _native, _properties
from typedtensor._copying import rebuilt
from typedtensor._errors import LayoutError
from typedtensor._memory_files import MemoryFile
from typedtensor._native import Tensor

_ALIGNMENT = 64


class _Segment(mmap.mmap):
    """A whole memory file, mapped. It holds one or more storages, and lives as long as they do."""

    file: MemoryFile
    address: int

    def storage(self, start: int, size: int) -> Tensor:
        memory = _native.import_buffer(memoryview(self)[start : start + size], _properties.uint8)
        return _native.as_shared(memory)


# By inode, so that a process maps each file once however often it is sent.
_segments: weakref.WeakValueDictionary[int, _Segment] = weakref.WeakValueDictionary()


def _mapped(file: MemoryFile) -> _Segment:
    inode = os.fstat(file.descriptor).st_ino
    if (segment := _segments.get(inode)) is None:
        segment = _segments[inode] = _Segment(file.descriptor, 0)
        segment.file, segment.address = file, ctypes.addressof(ctypes.c_char.from_buffer(segment))
    return segment


def _segment_of(tensor: Tensor) -> _Segment | None:
    if not tensor.is_cpu or tensor.is_sparse or tensor.is_quantized:
        return None
    address = _native.whole_storage(tensor).data_ptr()
    segments = list(_segments.values())
    return next((each for each in segments if 0 <= address - each.address < len(each)), None)


def is_shared(tensor: Tensor) -> bool:
    return _segment_of(tensor) is not None


def share(tensors: Iterable[Tensor]) -> None:
    """Moves their storages to one file, since each file takes two of a process's descriptors."""
    moving = [tensor for tensor in tensors if tensor.is_cpu and not is_shared(tensor)]
    if any(tensor.is_sparse or tensor.is_quantized for tensor in moving):
        raise LayoutError(
            "share_memory_(): only a dense tensor that is not quantized can be shared"
        )
    storages = {_native.storage_id(tensor): _native.whole_storage(tensor) for tensor in moving}
    if not storages:
        return
    starts, end = {}, 0
    for key, memory in storages.items():
        starts[key], end = end, end + (len(memory) // _ALIGNMENT + 1) * _ALIGNMENT
    os.ftruncate((file := MemoryFile()).descriptor, end)
    segment = _mapped(file)
    copies = {
        key: segment.storage(starts[key], len(old)).copy_(old) for key, old in storages.items()
    }
    for tensor in moving:
        if (copy := copies.get(_native.storage_id(tensor))) is not None:
            tensor.data = _native.on_storage_of(tensor, copy)
            ForkingPickler.register(type(tensor), _reduce)
    ForkingPickler.register(Tensor, _reduce)


def _reduce(tensor: Tensor) -> Any:
    """`multiprocessing` sends a shared tensor as its place in the file, and any other as a copy."""
    if (segment := _segment_of(tensor)) is None:
        return tensor.__reduce_ex__(4)
    memory = _native.whole_storage(tensor)
    place = memory.data_ptr() - segment.address, len(memory)
    view = tensor.dtype.__name__, tuple(tensor.shape), tensor.stride(), tensor.storage_offset()
    facts = type(tensor), tensor.names, tensor.requires_grad, getattr(tensor, "__dict__", None)
    return _received, (segment.file, place, view, facts)


def _received(file: MemoryFile, place: tuple[int, int], view: Any, facts: Any) -> Tensor:
    (start, size), (name, shape, strides, offset) = place, view
    cls, names, requires_grad, attributes = facts
    dtype = getattr(_properties, name)
    memory = _mapped(file).storage(start, size - size % dtype.itemsize)
    data = memory.view(dtype).as_strided(shape, strides, offset)
    for kind in (cls, Tensor):
        ForkingPickler.register(kind, _reduce)
    data = data.rename(names) if any(names) else data
    tensor: Tensor = rebuilt(cls, data, requires_grad, attributes)
    return tensor
