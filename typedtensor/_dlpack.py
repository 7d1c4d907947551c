"""Exchange with other array libraries through DLPack, without a copy."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from typedtensor import _native
from typedtensor._errors import DeviceError
from typedtensor._native import Tensor, functions
from typedtensor._properties import Dense

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike

VERSION = (1, 0)
HOST, GPU, MANAGED = 1, 2, 13
# The protocol's numbers for the stream that all our work goes to, and for "do not synchronise".
DEFAULT_STREAM, NO_STREAM = 1, -1


def dlpack_device(self: Tensor) -> tuple[int, int]:
    """DLPack's kind of device, and its index.

    >>> tt.zeros(2).__dlpack_device__()
    (1, 0)
    """
    if self.is_meta:
        raise BufferError("a tensor on the meta device has no data")
    return (GPU, self.device.index or 0) if self.is_cuda else (HOST, 0)


def _moved(tensor: Tensor, dl_device: tuple[int, int], copy: bool | None) -> Tensor:
    kind, index = dl_device
    if (kind, index) == dlpack_device(tensor):
        return tensor
    if copy is False or kind not in (HOST, GPU):
        raise BufferError(f"a tensor on {tensor.device} cannot be shared with device {dl_device}")
    return tensor.cpu() if kind == HOST else tensor.cuda(index)


def _runs_backwards(tensor: Tensor) -> bool:
    return tensor.layout is Dense and any(stride < 0 for stride in tensor.stride())


def to_dlpack(
    self: Tensor,
    *,
    stream: int | None = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> Any:
    """A capsule for another library's `from_dlpack`, whose `stream` may use it at once.

    >>> np.from_dlpack(tt.ones(2))
    array([1., 1.], dtype=float32)
    """
    tensor = self if dl_device is None else _moved(self, dl_device, copy)
    # PyTorch ends the process on a negative stride, and a producer cannot tell who is asking.
    if tensor is self and (copy or (copy is None and _runs_backwards(self))):
        tensor = self.clone()
    if stream is not None and not isinstance(stream, int):
        raise TypeError(f"__dlpack__(): 'stream' must be an int, not {type(stream).__name__}")
    if stream not in (None, NO_STREAM) and not tensor.is_cuda:
        raise ValueError("__dlpack__(): only a tensor on a GPU takes a stream")
    versioned = max_version is not None and max_version[0] >= VERSION[0]
    capsule = _native.export_dlpack(tensor, versioned, tensor is not self)
    if stream not in (None, NO_STREAM, DEFAULT_STREAM):
        _native.cuda.share_with_stream(tensor)
    return capsule


def _stream_for(kind: int) -> dict[str, Any]:
    return {"stream": DEFAULT_STREAM} if kind in (GPU, MANAGED) else {}


def _capsule_of(array: Any, device: DeviceLike | None, copy: bool | None) -> object:
    kind = array.__dlpack_device__()[0]
    options = _stream_for(kind)
    # Only the producer can read a device that is not one of ours, so it makes the move to the host.
    if device is not None and functions.empty(0, device=device).is_cpu:
        options = {"dl_device": (HOST, 0)} | ({"copy": False} if copy is False else {})
    try:
        return array.__dlpack__(max_version=VERSION, **options)
    except TypeError:
        # The protocol's own way to find a producer from before version 1.
        return array.__dlpack__(**_stream_for(kind))


def from_dlpack(
    ext_tensor: object, *, device: DeviceLike | None = None, copy: bool | None = None
) -> Tensor:
    """A tensor that shares the memory of another library's array, on the CPU or a GPU.

    >>> array = np.zeros(2)
    >>> _ = tt.from_dlpack(array).add_(1)
    >>> array.tolist()
    [1.0, 1.0]
    """
    if isinstance(ext_tensor, Tensor):
        shared = ext_tensor.detach()
    elif hasattr(ext_tensor, "__dlpack__"):
        shared = _native.import_dlpack(_capsule_of(ext_tensor, device, copy))
    else:
        shared = _native.import_dlpack(ext_tensor)
    result = shared.to(device, copy=bool(copy))
    if copy is False and result.device != shared.device:
        raise DeviceError(
            f"from_dlpack(): moving from {shared.device} needs a copy, but copy=False"
        )
    return result
