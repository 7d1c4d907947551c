"""The members of `Tensor` that only PyTorch programs use."""

from __future__ import annotations

import builtins
import math
from collections.abc import Callable
from typing import Any

import typedtensor as tt
from typedtensor import Tensor, _native
from typedtensor.compat import legacy, subclasses
from typedtensor.compat.adapt.members import extend
from typedtensor.compat.size import Size
from typedtensor.compat.spellings import functions
from typedtensor.compat.storage import TypedStorage, UntypedStorage
from typedtensor.nn import Buffer, Parameter

_is_contiguous, _numpy = Tensor.is_contiguous, Tensor.numpy


class _Tensor:
    is_ipu = is_maia = is_mps = is_mtia = is_vulkan = is_xla = is_xpu = False
    is_mkldnn = is_nested = is_sparse_csr = volatile = False
    nelement = Tensor.numel

    __torch_function__ = classmethod(subclasses.keep_class)

    def __new__(cls: Any, *args: Any, device: Any = None) -> Any:
        is_view = len(args) == 1 and isinstance(args[0], Tensor)
        data = args[0] if is_view else legacy.construct(args, tt.get_default_dtype(), device)
        return subclasses.view_as_class(cls, data, detach=issubclass(cls, Parameter | Buffer))

    @staticmethod
    def _make_subclass(kind: Any, data: Tensor, require_grad: bool = False) -> Any:
        return subclasses.view_as_class(kind, data, detach=True).requires_grad_(require_grad)

    def as_subclass(self: Any, cls: Any) -> Any:
        return subclasses.view_as_class(cls, self, detach=False)

    def new(self: Any, *args: Any, device: Any = None) -> Tensor:
        return legacy.construct(args, self.dtype, device or self.device)

    def new_empty_strided(self: Any, size: Any, stride: Any, **options: Any) -> Tensor:
        return tt.empty_strided(
            size, stride, **{"dtype": self.dtype, "device": self.device} | options
        )

    def type(self: Any, dtype: Any = None, non_blocking: bool = False) -> Any:
        if dtype is None:
            return legacy.class_name(self)
        dtype, place = legacy.dtype_and_device(dtype)
        return self.to(None if place == self.device.type else place, dtype, non_blocking)

    def numpy(self: Any, *, force: bool = False) -> Any:
        return _numpy(self.detach().cpu() if force else self)

    def is_contiguous(self: Any, memory_format: str = tt.contiguous_format) -> bool:
        rank = {tt.channels_last: 4, tt.channels_last_3d: 5}.get(memory_format)
        if rank is None:
            return _is_contiguous(self)
        return self.ndim == rank and _is_contiguous(self.movedim(1, -1))

    def get_device(self: Any) -> int:
        return int(self.device.index) if self.is_cuda else -1

    def is_signed(self: Any) -> bool:
        return bool(self.dtype.is_signed)

    def is_same_size(self: Any, other: Tensor) -> bool:
        return bool(self.shape == other.shape)

    def is_inference(self: Any) -> bool:
        """`inference_mode` makes ordinary tensors here."""
        return False

    def is_set_to(self: Any, tensor: Tensor) -> bool:
        places = [(x.data_ptr(), x.shape, x.stride()) for x in (self, tensor)]
        return places[0] == places[1]

    @property
    def _version(self: Any) -> int:
        return _native.version(self)

    def untyped_storage(self: Any) -> UntypedStorage:
        return UntypedStorage.of(self)

    def storage(self: Any) -> TypedStorage:
        return TypedStorage(wrap_storage=UntypedStorage.of(self), dtype=self.dtype)

    def record_stream(self: Any, stream: object) -> None:
        """All work on a GPU goes to one stream."""

    def resize_(self: Any, *size: Any, memory_format: object = None) -> Any:
        """Keeps the first elements of its memory, and gets new memory if it needs more."""
        sizes = tt.empty(*size, device="meta").shape
        if sizes == self.shape:
            return self
        kept = _native.whole_storage(self).view(self.dtype)[self.storage_offset() :]
        if len(kept) < math.prod(sizes):
            kept = tt.cat([kept, kept.new_empty(math.prod(sizes) - len(kept))])
        return self.set_(kept[: math.prod(sizes)].view(sizes))

    def resize_as_(self: Any, the_template: Tensor, memory_format: object = None) -> Any:
        return self.resize_(the_template.shape)

    def resize(self: Any, *sizes: Any) -> Any:
        return self.reshape(*sizes)

    def resize_as(self: Any, tensor: Tensor) -> Any:
        return self.reshape(tensor.shape)

    def as_strided_(self: Any, size: Any, stride: Any, storage_offset: int | None = None) -> Any:
        return self.set_(self.as_strided(size, stride, storage_offset))

    narrow_copy = functions.copying(Tensor.narrow)
    qr, svd, triangular_solve = functions.qr, functions.svd, functions.triangular_solve
    unsafe_chunk, unsafe_split = Tensor.chunk, Tensor.split

    def apply_(self: Any, callable: Callable[[Any], builtins.complex]) -> Any:
        values = [callable(value) for value in self.flatten().tolist()]
        return self.copy_(self.new_tensor(values).view(self.shape))

    __div__, __rdiv__, __idiv__ = Tensor.__truediv__, Tensor.__rtruediv__, Tensor.__itruediv__


class _Member:
    __torch_function__ = staticmethod(subclasses.disabled)


def apply() -> None:
    _native.set_size_class(Size)
    extend(Tensor, _Tensor)
    extend(Parameter, _Member)
    extend(Buffer, _Member)
    # Libraries recognise PyTorch's tensors by these. A worker that unpickles one imports `torch`.
    Tensor.__module__, Parameter.__module__ = "torch", "torch.nn.parameter"
