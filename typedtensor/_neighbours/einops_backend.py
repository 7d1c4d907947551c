"""einops finds a back end among the subclasses of its base class, so defining ours is enough."""

# mypy: allow-untyped-calls

from __future__ import annotations

import importlib
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from einops._backends import AbstractBackend

from typedtensor._native import Tensor, functions


class Backend(AbstractBackend):
    framework_name = "typedtensor"

    def is_appropriate_type(self, tensor: object) -> bool:
        return isinstance(tensor, Tensor)

    def is_float_type(self, x: Tensor) -> bool:
        return x.is_floating_point() or x.is_complex()

    def to_numpy(self, x: Tensor) -> Any:
        return x.detach().cpu().numpy()

    def transpose(self, x: Tensor, axes: Sequence[int]) -> Tensor:
        return x.permute(axes)

    def reduce(self, x: Any, operation: str, axes: Sequence[int]) -> Any:
        if operation == "prod":
            return x.movedim(axes, range(len(axes))).flatten(0, len(axes) - 1).prod(0)
        return getattr(x, {"min": "amin", "max": "amax"}.get(operation, operation))(axes)

    def add_axis(self, x: Tensor, new_position: int) -> Tensor:
        return x.unsqueeze(new_position)

    def add_axes(self, x: Tensor, n_axes: int, pos2len: dict[int, int]) -> Tensor:
        for position in sorted(pos2len):
            x = x.unsqueeze(position)
        return x.expand([pos2len.get(position, -1) for position in range(n_axes)])

    def stack_on_zeroth_dimension(self, tensors: list[Tensor]) -> Tensor:
        return functions.stack(tensors)

    def concat(self, tensors: list[Tensor], axis: int) -> Tensor:
        return functions.cat(tensors, axis)

    def einsum(self, pattern: str, *x: Tensor) -> Tensor:
        return functions.einsum(pattern, *x)

    def layers(self) -> ModuleType:
        return importlib.import_module("typedtensor.einops")
