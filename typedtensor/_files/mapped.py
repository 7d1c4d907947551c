"""Tensors over raw files."""

from __future__ import annotations

import mmap
import os
from typing import TYPE_CHECKING

from typedtensor import _native, _properties
from typedtensor._native import Tensor, functions

if TYPE_CHECKING:
    from typedtensor._native.tensor import DTypeLike


def from_file(
    filename: str | os.PathLike[str],
    shared: bool | None = None,
    size: int | None = None,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor:
    """A vector of a raw file's first `size` elements, or all of them, mapped into memory.

    With `shared`, writes reach the file, which is created or lengthened if need be. No program may
    shorten the file while the tensor lives.

    >>> np.arange(3, dtype="float32").tofile("values.bin")
    >>> tt.from_file("values.bin", size=2).tolist()
    [0.0, 1.0]
    """
    wanted = functions.empty(size or 0, dtype=dtype, device="meta")
    flags = os.O_RDWR | (os.O_CREAT if size else 0) if shared else os.O_RDONLY
    with open(
        filename, "r+b" if shared else "rb", opener=lambda path, _: os.open(path, flags, 0o666)
    ) as file:
        held, item = os.fstat(file.fileno()).st_size, wanted.element_size()
        needed = held if size is None else wanted.numel() * item
        if needed % item or (needed > held and not shared):
            count = "a whole number of" if size is None else size
            raise ValueError(
                f"from_file(): the {held} bytes of {os.fspath(filename)!r} are not {count}"
                f" {wanted.dtype.__name__} elements"
            )
        if needed == 0:
            return functions.empty(0, dtype=dtype, device="cpu")
        if needed > held:
            file.truncate(needed)
        access = mmap.ACCESS_WRITE if shared else mmap.ACCESS_COPY
        memory = mmap.mmap(file.fileno(), needed, access=access)
    return _native.import_buffer(memory, _properties.uint8).view(wanted.dtype)
