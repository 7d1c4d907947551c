"""The memory behind a tensor, which libraries use to find shared weights and to map files."""

from __future__ import annotations

import os
from typing import Any, Self

import typedtensor as tt
from typedtensor import Tensor, _native


class UntypedStorage:
    """Bytes, held as a tensor."""

    def __init__(self, source: Any = 0, *, device: Any = None) -> None:
        make: Any = tt.empty if isinstance(source, int) else tt.as_tensor
        self.bytes: Tensor = make(source, dtype=tt.uint8, device=device)

    @classmethod
    def of(cls, tensor: Tensor) -> Self:
        return cls(_native.whole_storage(tensor))

    @classmethod
    def from_file(cls, filename: str, shared: bool = False, nbytes: int = 0) -> Self:
        return cls(tt.from_file(os.fspath(filename), shared, nbytes, dtype=tt.uint8))

    @property
    def device(self) -> tt.device:
        return self.bytes.device

    @property
    def is_cuda(self) -> bool:
        return self.bytes.is_cuda

    @property
    def _cdata(self) -> int:
        return _native.storage_id(self.bytes)

    def data_ptr(self) -> int:
        return 0 if self.bytes.is_meta else self.bytes.data_ptr()

    def nbytes(self) -> int:
        return self.bytes.numel()

    size = __len__ = nbytes

    def element_size(self) -> int:
        return 1

    def tolist(self) -> Any:
        return self.bytes.tolist()

    def untyped(self) -> Self:
        return self

    def __getitem__(self, key: int | slice) -> Any:
        return type(self)(self.bytes[key]) if isinstance(key, slice) else self.bytes[key].item()


class TypedStorage:
    """The same memory, counted in elements."""

    def __init__(self, *, wrap_storage: UntypedStorage, dtype: tt.dtype) -> None:
        self._untyped_storage, self.dtype, self.device = wrap_storage, dtype, wrap_storage.device
        self.data_ptr, self.nbytes = wrap_storage.data_ptr, wrap_storage.nbytes

    def untyped(self) -> UntypedStorage:
        return self._untyped_storage

    def element_size(self) -> int:
        return self.dtype.itemsize

    def size(self) -> int:
        return self.nbytes() // self.element_size()

    __len__ = size

    def tolist(self) -> Any:
        return self._untyped_storage.bytes.view(self.dtype).tolist()
