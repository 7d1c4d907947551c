"""What `x.checked(...)` demands."""

from __future__ import annotations

import functools
from typing import Any

from typedtensor import _properties as properties
from typedtensor._checks.arrays import spec_node
from typedtensor._checks.nodes import Node
from typedtensor._hints.arrays import DTypeGroup
from typedtensor._hints.grammar import parse
from typedtensor._hints.parts import dtypes_of, property_of
from typedtensor._hints.spec import ArraySpec, VariableKind
from typedtensor._properties import ANY_CUDA, ANY_VALUE
from typedtensor._static import Bits


def narrowing(shape: Any, dtype: Any, device: Any, layout: Any, requires_grad: Any) -> Node:
    if not isinstance(shape, str | None):
        raise TypeError(f'checked(): the shape must be a string such as "b 64", not {shape!r}')
    if not isinstance(requires_grad, bool | None):
        raise TypeError(f"checked(): 'requires_grad' must be a bool, not {requires_grad!r}")
    return _compiled(shape, dtype, device, layout, requires_grad)


@functools.lru_cache(maxsize=4096)
def _compiled(shape: str | None, dtype: Any, device: Any, layout: Any, flag: bool | None) -> Node:
    is_group = isinstance(dtype, DTypeGroup)
    demands = (
        ANY_VALUE if flag is None else 1 << flag,
        _demand(VariableKind.LAYOUT, layout, "tt.Dense"),
        _device(device),
        _demand(VariableKind.DTYPE, None if is_group else dtype, "tt.float32"),
    )
    axes = None if shape is None else parse(shape)
    return spec_node(ArraySpec(None, demands, dtypes_of(dtype) if is_group else (), axes), "Tensor")


def _demand(kind: VariableKind, value: Any, example: str) -> Bits:
    if value is None:
        return ANY_VALUE
    found = property_of(value)
    if not found or found[0] != kind:
        name = kind.name.lower()
        raise TypeError(f"checked(): {name!r} must be a {name} such as {example}, not {value!r}")
    return found[1]


def _device(device: Any) -> Bits:
    if not isinstance(device, str | properties.device):
        return _demand(VariableKind.DEVICE, device, "'cpu'")
    if isinstance(device, str) and device.strip().lower() == "cuda":
        return ANY_CUDA
    return 1 << properties.device_number(device)
