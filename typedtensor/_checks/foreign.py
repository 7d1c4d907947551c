"""Reads the properties of other libraries' arrays, without importing those libraries."""

from __future__ import annotations

import numbers
import sys
import threading
from collections.abc import Iterable
from typing import Any

from typedtensor import _properties as properties
from typedtensor._hints.spec import VariableKind

OPEN_SIZE = -1

# The values of each property by code: ours first, then those of other libraries as they turn up.
VALUES: dict[VariableKind, list[str]] = {
    VariableKind.GRADIENT: ["False", "True"],
    VariableKind.LAYOUT: [layout.__name__.lower() for layout in properties.LAYOUTS],
    VariableKind.DEVICE: [str(device) for device in properties.DEVICES],
    VariableKind.DTYPE: [dtype.__name__ for dtype in properties.DTYPES],
}
_growing = threading.Lock()


def code_of(kind: VariableKind, value: str) -> int:
    values = VALUES[kind]
    with _growing:
        if value not in values:
            values.append(value)
    return values.index(value)


def plain_shape(shape: object) -> tuple[int, ...] | None:
    """A size that is None or symbolic becomes open. None if it is no shape at all."""
    if not isinstance(shape, Iterable) or isinstance(shape, str):
        return None
    return tuple(int(size) if isinstance(size, numbers.Integral) else OPEN_SIZE for size in shape)


def dtype_name(dtype: Any) -> str:
    if isinstance(dtype, str):
        return dtype
    if getattr(dtype, "names", None) is not None:
        return str(dtype)
    if getattr(dtype, "kind", None) in ("i", "u") and hasattr(dtype, "name"):
        return str(dtype.name)  # its scalar type may have a C name, such as longlong
    scalar = getattr(dtype, "type", None) or getattr(dtype, "as_numpy_dtype", dtype)
    name: str = scalar.__name__ if isinstance(scalar, type) else repr(dtype).rpartition(".")[2]
    return name


def read_properties(array: Any) -> tuple[int, int, int, bool]:
    """The codes of gradient, layout and device, and whether gradients are being recorded."""
    torch = sys.modules.get("torch")
    records = torch.is_grad_enabled() if torch and isinstance(array, torch.Tensor) else True
    layout = str(getattr(array, "layout", "strided")).rpartition(".")[2]
    layout = "sparse" if "sparse" in layout else "dense" if layout == "strided" else layout
    return (
        int(bool(getattr(array, "requires_grad", False))),
        code_of(VariableKind.LAYOUT, layout),
        code_of(VariableKind.DEVICE, _device_name(getattr(array, "device", "cpu"))),
        records,
    )


def _device_name(device: Any) -> str:
    if hasattr(device, "platform"):  # JAX
        return f"cuda:{device.id}" if device.platform == "gpu" else str(device.platform)
    name = str(device)
    return {"cuda": "cuda:0", "cpu:0": "cpu"}.get(name, name)
