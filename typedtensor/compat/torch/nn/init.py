"""The initialisers' older names, which had no underscore."""

from __future__ import annotations

from typing import Any

from typedtensor import Tensor
from typedtensor.nn import init


def __getattr__(name: str) -> Any:
    if name.startswith("_no_grad_"):
        return getattr(init, name.removeprefix("_no_grad_").replace("fill", "constant"))
    return getattr(init, f"{name}_")


def _calculate_correct_fan(tensor: Tensor, mode: str) -> int:
    return init._fans("_calculate_correct_fan", tensor)[mode.lower()]
