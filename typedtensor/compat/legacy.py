"""`LongTensor` and its kin: classes that each stand for a dtype and a kind of device."""

from __future__ import annotations

import functools
import numbers
from typing import Any

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.compat.size import Size

DTYPES = {
    "BFloat16": tt.bfloat16,
    "Bool": tt.bool,
    "Byte": tt.uint8,
    "Char": tt.int8,
    "ComplexDouble": tt.complex128,
    "ComplexFloat": tt.complex64,
    "Double": tt.float64,
    "Float": tt.float32,
    "Half": tt.float16,
    "Int": tt.int32,
    "Long": tt.int64,
    "Short": tt.int16,
}


def _is_size(value: object) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def construct(args: tuple[Any, ...], dtype: Any, device: Any) -> Tensor:
    """From sizes, a shape, data or a tensor, as all of PyTorch's old constructors take them."""
    if len(args) != 1 or _is_size(args[0]):
        return tt.empty(args or 0, dtype=dtype, device=device)
    (source,) = args
    if isinstance(source, Size):
        return tt.empty(source, dtype=dtype, device=device)
    if isinstance(source, Tensor):
        return source.to(device, dtype).alias()
    if isinstance(source, numbers.Number):
        raise TypeError(f"a tensor is made from sizes or a sequence, not a {type(source).__name__}")
    return tt.as_tensor(source, dtype, device)


def _construct_sparse(args: tuple[Any, ...], dtype: Any, device: Any) -> Tensor:
    """From indices, values and an optional shape, or from the sizes of a tensor of zeros."""
    if args and isinstance(args[0], Tensor):
        return tt.sparse_coo_tensor(*args, device=device)  # PyTorch keeps the values' dtype
    shape = tt.empty(*args or (0,), device="meta").shape
    indices = tt.empty(len(shape), 0, dtype=tt.int64)
    return tt.sparse_coo_tensor(indices, tt.empty(0, dtype=dtype), shape, device=device)


class TensorClass(type):
    """Calling one makes a tensor, and `isinstance` tests a tensor's dtype, device and layout."""

    dtype: tt.dtype
    is_cuda: bool
    is_sparse: bool

    def __call__(cls, *args: Any, device: Any = None) -> Tensor:
        make = _construct_sparse if cls.is_sparse else construct
        return make(args, cls.dtype, device or ("cuda" if cls.is_cuda else "cpu"))

    def __instancecheck__(cls, value: object) -> bool:
        wanted = cls.dtype, cls.is_cuda, cls.is_sparse
        return isinstance(value, Tensor) and (value.dtype, value.is_cuda, value.is_sparse) == wanted


@functools.cache
def tensor_classes(module: str) -> dict[str, TensorClass]:
    """Those of "torch", "torch.cuda" or "torch.sparse", by name."""
    is_sparse = module == "torch.sparse"
    shared = {
        "__module__": module,
        "is_cuda": module == "torch.cuda",
        "is_sparse": is_sparse,
        "layout": tt.Sparse if is_sparse else tt.Dense,
    }
    return {
        f"{name}Tensor": TensorClass(f"{name}Tensor", (), {"dtype": dtype, **shared})
        for name, dtype in DTYPES.items()
    }


def class_name(tensor: Tensor) -> str:
    """Such as "torch.cuda.FloatTensor"."""
    name = next(name for name, dtype in DTYPES.items() if dtype is tensor.dtype)
    place = "" if tensor.is_cpu else f"{tensor.device.type}."
    return f"torch.{place}{'sparse.' * tensor.is_sparse}{name}Tensor"


def dtype_and_device(kind: Any) -> tuple[Any, str | None]:
    """What `Tensor.type` converts to, when given a dtype, one of these classes or its name."""
    if isinstance(kind, str):
        module, _, name = kind.rpartition(".")
        if module not in ("torch", "torch.cuda") or name not in (*tensor_classes(module), "Tensor"):
            raise ValueError(f"{kind!r} is not the name of a class such as torch.FloatTensor")
        kind = tensor_classes(module).get(name, Tensor)
    if isinstance(kind, TensorClass):
        return kind.dtype, "cuda" if kind.is_cuda else "cpu"
    return (tt.get_default_dtype(), "cpu") if kind is Tensor else (kind, None)
