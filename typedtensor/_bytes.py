"""The raw bytes of a tensor, for reading and writing files and messages."""

from __future__ import annotations

import ctypes

from typedtensor._native import Tensor


def bytes_of(tensor: Tensor) -> memoryview:
    """The memory of a contiguous CPU tensor.

    Unlike `memoryview(tensor)`, it takes any dtype, and does not make autograd hash the tensor from
    then on. So write through it only to a tensor that nothing else has used yet.
    """
    assert tensor.is_cpu and tensor.is_contiguous()
    if not (size := tensor.numel() * tensor.element_size()):
        return memoryview(bytearray())
    # One array type serves all sizes, since ctypes keeps each type that it makes.
    memory = _AnyBytes.from_address(tensor.data_ptr())
    memory.owner = tensor
    return memoryview(memory).cast("B")[:size]


class _AnyBytes(ctypes.Array[ctypes.c_ubyte]):
    _type_, _length_ = ctypes.c_ubyte, 2**56
    owner: Tensor
