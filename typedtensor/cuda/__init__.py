"""NVIDIA GPUs: which there are, waiting for them, and their memory. See docs/cuda.md."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from typedtensor import _properties
from typedtensor._errors import DeviceError
from typedtensor._native import cuda as _cuda

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike

__all__ = [
    "current_device",
    "device_count",
    "empty_cache",
    "get_device_capability",
    "get_device_name",
    "is_available",
    "is_bf16_supported",
    "max_memory_allocated",
    "mem_get_info",
    "memory_allocated",
    "memory_reserved",
    "reset_peak_memory_stats",
    "synchronize",
]


class _MemoryUse(NamedTuple):
    allocated: int
    peak: int
    reserved: int
    free: int
    total: int


def _index(device: DeviceLike | None) -> int:
    place = _properties.DEVICES[_properties.device_number("cuda" if device is None else device)]
    if place.index is None:
        raise DeviceError(f"{place} is not a GPU")
    return place.index


def _memory_use(device: DeviceLike | None) -> _MemoryUse:
    return _MemoryUse(*_cuda.memory_use(_index(device)))


def device_count() -> int:
    """How many GPUs can be used; 0 if the driver or NVIDIA's libraries are missing.

    The count stops at the first card that is too old or has no memory pools.

    >>> tt.cuda.device_count() >= 0
    True
    """
    try:
        return _cuda.device_count()
    except DeviceError:
        return 0


def is_available() -> bool:
    """Whether a GPU can be used. If not, asking for one raises an error that says why.

    >>> tt.ones(2, device="cuda" if tt.cuda.is_available() else "cpu").tolist()
    [1.0, 1.0]
    """
    return device_count() > 0


def is_bf16_supported() -> bool:
    """Whether the first GPU multiplies bfloat16 matrices in hardware."""
    return is_available() and get_device_capability() >= (8, 0)


def current_device() -> int:
    """The index that `"cuda"` stands for, which is always 0."""
    return 0


def get_device_name(device: DeviceLike | None = None) -> str:
    """Such as `"NVIDIA H100 80GB HBM3"`."""
    return _cuda.describe(_index(device))[0]


def get_device_capability(device: DeviceLike | None = None) -> tuple[int, int]:
    """The compute capability, such as `(9, 0)`."""
    return divmod(_cuda.describe(_index(device))[1], 10)


def synchronize(device: DeviceLike | None = None) -> None:
    """Waits until the GPU has done all the work that was queued, by any library."""
    _cuda.synchronize(_index(device))


def memory_allocated(device: DeviceLike | None = None) -> int:
    """The bytes that tensors hold."""
    return _memory_use(device).allocated


def max_memory_allocated(device: DeviceLike | None = None) -> int:
    """The most bytes that tensors have held since `reset_peak_memory_stats`."""
    return _memory_use(device).peak


def reset_peak_memory_stats(device: DeviceLike | None = None) -> None:
    """Starts `max_memory_allocated` again from what tensors hold now."""
    _cuda.reset_peak(_index(device))


def memory_reserved(device: DeviceLike | None = None) -> int:
    """The bytes that the pool holds, in tensors or ready for them."""
    return _memory_use(device).reserved


def mem_get_info(device: DeviceLike | None = None) -> tuple[int, int]:
    """The GPU's free bytes, and all its bytes."""
    use = _memory_use(device)
    return use.free, use.total


def empty_cache() -> None:
    """Gives the memory that no tensor uses back, so that other libraries can have it."""
    _cuda.empty_cache()
