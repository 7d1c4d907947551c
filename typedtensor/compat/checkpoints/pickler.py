"""Pickles our objects under the names, and in the forms, that PyTorch reads."""

from __future__ import annotations

import pickle
from collections import OrderedDict
from dataclasses import dataclass
from typing import IO, Any

import typedtensor as tt
from typedtensor import Tensor, _native, nn
from typedtensor._files.pytorch.tensors import STORAGE_DTYPES, TensorWithAttributes
from typedtensor._sparse import components_of
from typedtensor.compat import facades, names
from typedtensor.compat.checkpoints.modules import to_pytorch
from typedtensor.compat.size import Size
from typedtensor.compat.torch.torch_version import TorchVersion

_STORAGE_CLASSES = {dtype: name for name, dtype in reversed(STORAGE_DTYPES.items())}
_NAMESPACES = (
    "torch.nn",
    "torch.nn.functional",
    "torch",
    "torch.optim",
    "torch.optim.lr_scheduler",
)


@dataclass(frozen=True)
class _Name:
    """A class, function or constant of PyTorch's."""

    module: str
    name: str

    def __call__(self) -> None:
        """Pickle insists that what is written as a call can be called."""


@dataclass(frozen=True)
class Storage:
    key: str
    dtype: tt.dtype
    memory: Tensor
    """Its bytes, on the device of the tensors that share it."""

    def count(self) -> int:
        return len(self.memory) // self.dtype.itemsize


def _no_hooks() -> OrderedDict[int, Any]:
    return OrderedDict()


def _rebuild(kind: str) -> _Name:
    return _Name("torch._utils", f"_rebuild_{kind}")


def _name_in_pytorch(value: Any) -> _Name | None:
    if isinstance(value, tt.dtype):
        return _Name("torch", value.__name__)
    name, module = getattr(value, "__name__", ""), getattr(value, "__module__", None) or ""
    if value is nn.Parameter:
        return _Name("torch.nn.parameter", name)
    if module.partition(".")[0] == "typedtensor" and value is not tt.Generator:
        for home in (*_NAMESPACES, module.replace("typedtensor", "torch", 1)):
            if names.homes_of(home, name) and facades.lookup(home, name) is value:
                return _Name(home, name)
    return None


class Pickler(pickle._Pickler):
    """It is the pickler written in Python, since only that lets a subclass choose names."""

    def __init__(self, file: IO[bytes], protocol: int, is_legacy: bool) -> None:
        super().__init__(file, protocol)
        self.is_legacy = is_legacy
        self.storages: dict[object, Storage] = {}

    def persistent_id(self, obj: Any) -> Any:
        if type(obj) is not Storage:
            return None
        cls = _Name("torch", _STORAGE_CLASSES[obj.dtype.__name__])
        fields = "storage", cls, obj.key, str(obj.memory.device), obj.count()
        return (*fields, None) if self.is_legacy else fields

    def save(self, obj: Any, save_persistent_id: bool = True) -> None:
        is_named = callable(obj) and not isinstance(obj, nn.Module)
        name = obj if type(obj) is _Name else _name_in_pytorch(obj) if is_named else None
        if isinstance(obj, TorchVersion):
            self.save(obj[:])  # as a plain string
        elif name is None:
            super().save(obj, save_persistent_id)  # type: ignore[misc]
        else:
            self.write(pickle.GLOBAL + f"{name.module}\n{name.name}\n".encode())  # type: ignore[attr-defined]

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, Tensor):
            return self._reduce_tensor(obj)
        if isinstance(obj, tt.device):
            return _Name("torch", "device"), (obj.type, *[obj.index] * (obj.index is not None))
        if isinstance(obj, tt.layout):
            name = "torch.strided" if obj is tt.Dense else "torch.sparse_coo"
            return _Name("torch.serialization", "_get_layout"), (name,)
        if isinstance(obj, Size):
            return _Name("torch", "Size"), (tuple(obj),)
        if isinstance(obj, nn.Module):
            reduced = obj.__reduce_ex__(2)
            if len(reduced) > 2 and isinstance(reduced[2], dict):
                return (*reduced[:2], to_pytorch(obj, reduced[2]), *reduced[3:])
        return NotImplemented

    def _reduce_tensor(self, tensor: Tensor) -> Any:
        cls, attributes = type(tensor), getattr(tensor, "__dict__", None)
        if cls is nn.Parameter:
            arguments = tensor.detach(), tensor.requires_grad, _no_hooks()
            if attributes:
                return _rebuild("parameter_with_state"), (*arguments, attributes)
            return _rebuild("parameter"), arguments
        rebuild, fields = self._reduce_elements(tensor.detach(), tensor.requires_grad)
        if cls is Tensor:
            return rebuild, fields
        if cls is nn.Buffer:
            attributes = {**vars(tensor), "_is_buffer": True}
        saved_as = Tensor if cls in (nn.Buffer, TensorWithAttributes) else cls
        return _Name("torch._tensor", "_rebuild_from_type_v2"), (
            rebuild,
            saved_as,
            fields,
            attributes or {},
        )

    def _reduce_elements(self, tensor: Tensor, requires_grad: bool) -> tuple[_Name, Any]:
        if tensor.is_meta:
            fields = tensor.dtype, tuple(tensor.shape), tuple(map(abs, tensor.stride()))
            return _rebuild("meta_tensor_no_storage"), (*fields, requires_grad)
        if tensor.is_sparse:
            parts = tensor.indices(), tensor.values(), tuple(tensor.shape), True
            return _rebuild("sparse_tensor"), (tt.Sparse, parts)
        last = requires_grad, _no_hooks()
        if not tensor.is_quantized:
            return _rebuild("tensor_v2"), (*self._view(tensor, tensor.dtype), *last)
        integers, *quantization = components_of(tensor).values()
        scheme = "per_channel_affine" if tensor.q_is_per_channel() else "per_tensor_affine"
        parameters = _Name("torch", scheme), *quantization
        return _rebuild("qtensor"), (*self._view(integers, tensor.dtype), parameters, *last)

    def _view(self, tensor: Tensor, dtype: tt.dtype) -> tuple[Any, ...]:
        """A storage, and where in it the tensor lies. Views go on sharing their memory."""
        memory = _native.whole_storage(tensor)
        offset, misalignment = divmod(tensor.data_ptr() - memory.data_ptr(), dtype.itemsize)
        # PyTorch has no negative strides.
        if misalignment or min(tensor.stride(), default=0) < 0 or not tensor.numel():
            tensor = tensor.new_empty(tensor.shape).copy_(tensor)
            memory, offset = _native.whole_storage(tensor), 0
        identity = _native.storage_id(tensor), dtype
        if identity not in self.storages:
            whole_elements = memory[: len(memory) - len(memory) % dtype.itemsize]
            self.storages[identity] = Storage(str(len(self.storages)), dtype, whole_elements)
        return self.storages[identity], offset, tuple(tensor.shape), tuple(tensor.stride())
