"""Dtypes, layouts and devices, as PyTorch spells them."""

from __future__ import annotations

from typing import Any

from typedtensor import _properties
from typedtensor.compat.adapt.members import extend

# A program may name these, as when it asks whether a tensor is on one.
_OTHER_DEVICES = (
    "hpu",
    "ipu",
    "lazy",
    "maia",
    "mps",
    "mtia",
    "privateuseone",
    "vulkan",
    "xla",
    "xpu",
)
_strict_init = _properties.device.__init__


class _DType:
    def __repr__(cls: Any) -> str:
        return f"torch.{cls.__name__}"

    def to_real(cls: Any) -> Any:
        return getattr(_properties, f"float{cls.itemsize * 4}") if cls.is_complex else cls

    def to_complex(cls: Any) -> Any:
        return _properties.complex128 if cls.to_real().itemsize == 8 else _properties.complex64


class _Layout:
    def __repr__(cls: Any) -> str:
        return "torch.strided" if cls is _properties.Dense else "torch.sparse_coo"


class _Device:
    def __init__(self: Any, type: Any = None, index: Any = None, device: Any = None) -> None:
        type = device if type is None else type
        if isinstance(type, int):
            type = f"cuda:{type}"
        kind, _, digits = str(type).partition(":")
        if kind in _OTHER_DEVICES:
            self.type, self.index = kind, int(digits) if digits else index
        else:
            _strict_init(self, type, index)

    def __eq__(self: Any, other: object) -> bool:
        """In PyTorch a device does not equal its name."""
        return isinstance(other, _properties.device) and str(self) == str(other)

    def __repr__(self: Any) -> str:
        return f"device(type={self.type!r}{f', index={self.index}' * (self.index is not None)})"


def apply() -> None:
    extend(_properties.dtype, _DType)
    extend(_properties.layout, _Layout)
    extend(_properties.device, _Device)
