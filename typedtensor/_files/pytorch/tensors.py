"""The allow-list's tensors: PyTorch's functions that rebuild one, each with a builder of ours."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from typedtensor import _properties
from typedtensor._bytes import bytes_of
from typedtensor._errors import DeviceError
from typedtensor._files.elements import ITEM_SIZES, elements
from typedtensor._files.pytorch import values
from typedtensor._files.pytorch.options import Options
from typedtensor._files.pytorch.unpickler import Allowed, Symbol, Unpickler
from typedtensor._files.pytorch.values import counts, expect, set_attributes, symbols
from typedtensor._files.source import Budget, Unreadable
from typedtensor._native import Tensor, functions
from typedtensor.nn._parameter import Buffer, Parameter

STORAGE_DTYPES = {
    "BFloat16Storage": "bfloat16",
    "BoolStorage": "bool",
    "ByteStorage": "uint8",
    "CharStorage": "int8",
    "ComplexDoubleStorage": "complex128",
    "ComplexFloatStorage": "complex64",
    "DoubleStorage": "float64",
    "FloatStorage": "float32",
    "HalfStorage": "float16",
    "IntStorage": "int32",
    "LongStorage": "int64",
    "QInt8Storage": "qint8",
    "QInt32Storage": "qint32",
    "QUInt8Storage": "quint8",
    "ShortStorage": "int16",
    "UntypedStorage": "uint8",
}
_DTYPES = {dtype.__name__: dtype for dtype in _properties.DTYPES}


def storage_fields(identifier: Any) -> tuple[str, str, str, int]:
    """The key, dtype, device and number of bytes of the storage that a pickle names."""
    tag, cls, key, saved_on, count = expect(identifier, tuple)[:5]
    if tag != "storage":
        raise ValueError("it refers to something other than a storage")
    dtype = STORAGE_DTYPES[expect(cls, Symbol).name.rpartition(".")[2]]
    size = counts([count])[0] * ITEM_SIZES[dtype.removeprefix("q")]
    return expect(key, str), dtype, expect(saved_on, str), size


class TensorUnpickler(Unpickler):
    """To the pickle, a storage is a vector of its elements."""

    def __init__(
        self,
        read: Callable[[str, int], Tensor],
        is_big_endian: bool,
        options: Options,
        budget: Budget,
    ) -> None:
        super().__init__(ALLOWED, options, budget)
        self.read, self.is_big_endian = read, is_big_endian
        self.memories: dict[str, Tensor] = {}
        self.vectors: dict[tuple[str, str], Tensor] = {}
        self.origins: dict[int, tuple[Tensor, str, str, str]] = {}

    def storage(self, identifier: Any) -> Any:
        # The legacy format keeps the source code of a model's classes, which is of no use here.
        if expect(identifier, tuple)[0] == "module":
            return identifier[1]
        key, dtype, saved_on, size = storage_fields(identifier)
        if key not in self.memories:
            self.memories[key] = self.read(key, size)
        if len(self.memories[key]) != size:
            raise ValueError(f"it gives two sizes for the storage {key!r}")
        vector = self._vector(key, dtype, saved_on)
        if len(identifier) > 5 and identifier[5] is not None:  # a part of another storage
            offset, count = identifier[5][1:]
            vector = _view(vector, offset, (count,), (1,))
            key = ""
        self.origins[id(vector)] = vector, key, dtype, saved_on
        return vector

    def _vector(self, key: str, dtype: str, saved_on: str) -> Tensor:
        if (key, dtype) not in self.vectors:
            memory, stored = self.memories[key], dtype.removeprefix("q")
            self.budget.spend(2 * len(memory))
            if self.is_big_endian:
                width = ITEM_SIZES[stored] // (2 if "complex" in dtype else 1)
                memory = memory.clone()
                np.frombuffer(bytes_of(memory), f"u{width}").byteswap(inplace=True)
            vector = elements(memory, stored, f"the storage {key!r}")
            self.vectors[key, dtype] = self.options.place(vector, saved_on)
        return self.vectors[key, dtype]

    def dtype_of(self, storage: Any) -> str:
        if id(storage) not in self.origins:
            raise ValueError("a tensor has no storage")
        return self.origins[id(storage)][2]

    def read_as(self, storage: Any, dtype: str) -> Tensor:
        self.dtype_of(storage)
        _, key, _, saved_on = self.origins[id(storage)]
        return self._vector(key, dtype, saved_on)

    def charge(self, *tensors: Any) -> None:
        """For copying tensors, any of which may repeat one element a trillion times."""
        for tensor in tensors:
            self.budget.spend(_dense(tensor).numel() * tensor.element_size())


def _dense(tensor: Any) -> Tensor:
    if not isinstance(tensor, Tensor) or tensor.is_sparse or tensor.is_quantized:
        raise ValueError(f"it has a {type(tensor).__name__} where a dense tensor belongs")
    return tensor


def _view(vector: Tensor, offset: Any, shape: Any, strides: Any) -> Tensor:
    (offset,), shape, strides = counts([offset]), counts(shape), counts(strides)
    last = offset + sum((size - 1) * step for size, step in zip(shape, strides, strict=True))
    if not math.prod(shape):
        return vector.new_empty(shape)
    if last >= len(vector):
        raise ValueError(
            f"a tensor of shape {shape} reaches element {last} of a storage of {len(vector)}"
        )
    # The stride of a dim of size 1 means nothing, and may be any number.
    steps = [min(step, len(vector)) for step in strides]
    return vector.as_strided(shape, steps, vector.storage_offset() + offset).detach()


def _finished(u: TensorUnpickler, tensor: Tensor, requires_grad: Any, flags: Any = None) -> Tensor:
    """PyTorch's `conj` and `neg` can be flags on a view."""
    for flag, is_set in expect(flags or {}, dict).items():
        if is_set:
            u.charge(tensor)
            tensor = {"conj": functions.conj, "neg": functions.neg}[flag](tensor)
    return tensor.requires_grad_(expect(requires_grad, bool))


def _tensor(
    u: TensorUnpickler,
    storage: Any,
    offset: Any,
    shape: Any,
    strides: Any,
    requires_grad: Any = False,
    hooks: Any = None,
    flags: Any = None,
) -> Tensor:
    u.dtype_of(storage)
    return _finished(u, _view(storage, offset, shape, strides), requires_grad, flags)


def _dtype_name(dtype: Any) -> str:
    if isinstance(dtype, _properties.dtype):
        return dtype.__name__
    name: str = expect(dtype, Symbol).name.removeprefix("torch.")
    return name


def _tensor_of_dtype(u: TensorUnpickler, storage: Any, *arguments: Any) -> Tensor:
    offset, shape, strides, requires_grad, _, dtype, *flags = arguments
    vector = u.read_as(storage, _dtype_name(dtype))
    return _finished(u, _view(vector, offset, shape, strides), requires_grad, *flags)


def _meta_tensor(u: TensorUnpickler, dtype: Any, shape: Any, strides: Any, grad: Any) -> Tensor:
    no_bytes = functions.empty(0, dtype=_properties.uint8, device="cpu")
    widened = elements(no_bytes, _dtype_name(dtype), "a tensor").dtype
    tensor = functions.empty_strided(counts(shape), counts(strides), dtype=widened, device="meta")
    return _finished(u, tensor, grad)


def _from_other_device(u: TensorUnpickler, data: Any, dtype: Any, device: Any, grad: Any) -> Tensor:
    """PyTorch saves a tensor of a device such as a TPU as a copy on the CPU."""
    u.charge(data)
    moved = u.options.place(data.detach().to(_DTYPES[_dtype_name(dtype)]), expect(device, str))
    return _finished(u, moved, grad)


def _parameter(
    u: TensorUnpickler, data: Any, requires_grad: Any = True, hooks: Any = None, state: Any = None
) -> Tensor:
    return _with_attributes(u, Parameter(data, expect(requires_grad, bool)), state)


def _with_attributes(u: TensorUnpickler, tensor: Tensor, state: Any) -> Tensor:
    u.accept_state(tensor, set_attributes)
    u.build(tensor, state)
    return tensor


class TensorWithAttributes(Tensor):
    """A plain tensor has no room for the attributes that a PyTorch program gave it."""


def _subclass(u: TensorUnpickler, rebuild: Any, cls: Any, arguments: Any, state: Any) -> Tensor:
    if not (isinstance(cls, type) and issubclass(cls, Tensor)):
        raise ValueError("a tensor's class is not one of tensors")
    data = u.call(rebuild, arguments)
    if cls is Tensor:
        cls = Buffer if "_is_buffer" in expect(state or {}, dict) else TensorWithAttributes
    tensor = Tensor.__new__(cls, data).requires_grad_(data.requires_grad)
    return _with_attributes(u, tensor, state)


def _layout(u: TensorUnpickler, name: Any) -> object:
    layouts = {"torch.strided": _properties.Dense, "torch.sparse_coo": _properties.Sparse}
    if expect(name, str) not in layouts:
        raise Unreadable(f"holds the layout {name[:40]}, which we lack; save it with .to_sparse()")
    return layouts[name]


def _sparse_tensor(u: TensorUnpickler, layout: Any, parts: Any) -> Tensor:
    indices, entries, shape = expect(parts, tuple)[:3]
    u.charge(indices, entries)
    u.budget.spend(8 * math.prod(indices.shape[1:]))
    return functions.sparse_coo_tensor(indices, entries.detach(), counts(shape))


def _quantized_tensor(u: TensorUnpickler, storage: Any, *arguments: Any) -> Tensor:
    offset, shape, strides, (scheme, scales, zero_points, *axis) = arguments[:4]
    dtype, integers = _DTYPES[u.dtype_of(storage)], _view(storage, offset, shape, strides)
    if expect(scheme, Symbol).name == "torch.per_tensor_affine":
        where = integers.device
        scales = functions.full((), expect(scales, float), dtype=_properties.float64, device=where)
        zero_points = functions.full((), expect(zero_points, int), device=where)
    u.charge(integers, scales, zero_points)
    return functions.from_int_repr(integers, scales, zero_points, axis[0] if axis else None, dtype)


def _device(u: TensorUnpickler, kind: Any, index: Any = None) -> object:
    """A device that we lack, such as "mps", stays a string."""
    u.budget.spend(len(expect(kind, str)))
    name = kind if index is None else f"{kind}:{counts([index])[0]}"
    try:
        return _properties.device(name)
    except DeviceError:
        return name


def _size(u: TensorUnpickler, sizes: Any) -> object:
    u.budget.spend(8 * len(expect(sizes, tuple, list)))
    return u.options.size_class(expect(size, int) for size in sizes)


ALLOWED: dict[str, Allowed] = {
    **values.ALLOWED,
    **symbols({f"torch.{name}": None for name in ITEM_SIZES}),
    **{f"torch.{name}": Allowed(dtype) for name, dtype in _DTYPES.items()},
    "torch.Tensor": Allowed(Tensor),
    "torch.device": Allowed(_properties.device, _device),
    "torch.nn.parameter.Parameter": Allowed(Parameter, _parameter),
    **symbols(
        {
            f"{module}.{name}": None
            for module in ("torch", "torch.cuda", "torch.storage")
            for name in STORAGE_DTYPES
        }
    ),
    **symbols(
        {
            "torch.Size": _size,
            "torch.torch_version.TorchVersion": lambda u, text: expect(text, str),
            "torch.per_channel_affine": None,
            "torch.per_tensor_affine": None,
            "torch.serialization._get_layout": _layout,
            "torch._tensor._rebuild_from_type_v2": _subclass,
            "torch._utils._rebuild_device_tensor_from_cpu_tensor": _from_other_device,
            "torch._utils._rebuild_meta_tensor_no_storage": _meta_tensor,
            "torch._utils._rebuild_parameter": _parameter,
            "torch._utils._rebuild_parameter_with_state": _parameter,
            "torch._utils._rebuild_qtensor": _quantized_tensor,
            "torch._utils._rebuild_sparse_tensor": _sparse_tensor,
            "torch._utils._rebuild_tensor": _tensor,
            "torch._utils._rebuild_tensor_v2": _tensor,
            "torch._utils._rebuild_tensor_v3": _tensor_of_dtype,
        }
    ),
}
