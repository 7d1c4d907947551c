"""Tensors as the bytes that travel."""

from __future__ import annotations

from typedtensor import _properties
from typedtensor._bytes import bytes_of
from typedtensor._errors import DeviceError, DTypeError, LayoutError
from typedtensor._native import Tensor, functions


def require_elements(tensor: Tensor) -> None:
    if tensor.is_meta:
        raise DeviceError("a tensor on the meta device has no data to share between ranks")
    if tensor.is_sparse:
        raise LayoutError("a sparse tensor cannot travel between ranks; use to_dense()")
    if tensor.is_quantized:
        raise DTypeError("a quantized tensor cannot travel between ranks; use int_repr()")


def packed(tensor: Tensor) -> memoryview:
    """Its elements in order, which may be its own memory."""
    require_elements(tensor)
    return bytes_of(tensor.detach().cpu().contiguous())


def unpack_into(tensor: Tensor, data: memoryview) -> None:
    require_elements(tensor)
    arrived = functions.empty(tensor.shape, dtype=tensor.dtype, device="cpu")
    bytes_of(arrived)[:] = data
    tensor.detach().copy_(arrived)


def working_dtype(dtype: _properties.dtype) -> _properties.dtype:
    """The dtype in which the ranks' values are combined."""
    if dtype in (_properties.float16, _properties.bfloat16):
        return _properties.float32
    return _properties.uint8 if dtype is _properties.bool else dtype
