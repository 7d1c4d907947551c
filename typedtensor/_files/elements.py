"""Reads raw bytes as elements, and widens the dtypes that we lack without changing a value."""

from __future__ import annotations

import ml_dtypes
import numpy as np

from typedtensor import _native, _properties
from typedtensor._bytes import bytes_of
from typedtensor._construct import from_numpy
from typedtensor._errors import DTypeError
from typedtensor._native import Tensor, functions

_OURS = {dtype.__name__: dtype for dtype in _properties.DTYPES if dtype.__name__[0] != "q"}
_FLOAT8 = ("e4m3fn", "e4m3fnuz", "e5m2", "e5m2fnuz", "e8m0fnu")
_WIDER = {
    "uint16": np.int32,
    "uint32": np.int64,
    "uint64": np.int64,
    **{f"float8_{kind}": ml_dtypes.bfloat16 for kind in _FLOAT8},
}
ITEM_SIZES = {
    **{name: dtype.itemsize for name, dtype in _OURS.items()},
    **{name: np.dtype(name).itemsize for name in _WIDER},
    "complex32": 4,
}
"""The dtypes that can be read, by PyTorch's names."""


def elements(memory: Tensor, dtype: str, what: str) -> Tensor:
    """A vector of the elements in a vector of bytes, which it shares unless they are widened."""
    if dtype == "bool" and memory.numel() and memory.max().item() > 1:
        # Kernels rely on a bool being 0 or 1.
        memory = memory.clamp(max=1)
    if dtype in _OURS:
        return memory.view(_OURS[dtype]).detach()
    if dtype == "complex32":
        return functions.view_as_complex(memory.view(_properties.float16).float().view(-1, 2))
    narrow = np.frombuffer(bytes_of(memory), dtype)
    if dtype == "uint64" and narrow.size and narrow.max() >= 2**63:
        raise DTypeError(f"load(): {what} is uint64 and holds {narrow.max()}, which int64 cannot")
    with np.errstate(invalid="ignore"):  # a NaN stays one
        wide = from_numpy(narrow.astype(_WIDER[dtype]))
    _native.claim_memory(wide)
    return wide
