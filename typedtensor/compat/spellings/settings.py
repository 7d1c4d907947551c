"""PyTorch's global settings. Most allow a shortcut that we never take, and are only remembered."""

from __future__ import annotations

import importlib
from types import ModuleType, SimpleNamespace
from typing import Any

import typedtensor as tt
from typedtensor.compat import legacy
from typedtensor.compat.unsupported import refuse

__all__ = [
    "are_deterministic_algorithms_enabled",
    "get_deterministic_debug_mode",
    "get_device_module",
    "get_float32_matmul_precision",
    "get_num_interop_threads",
    "is_deterministic_algorithms_warn_only_enabled",
    "is_inference_mode_enabled",
    "is_warn_always_enabled",
    "manual_seed",
    "set_default_tensor_type",
    "set_deterministic_debug_mode",
    "set_float32_matmul_precision",
    "set_flush_denormal",
    "set_num_interop_threads",
    "set_warn_always",
    "use_deterministic_algorithms",
]

_DETERMINISM = ("default", "warn", "error")
_state = SimpleNamespace(determinism=0, precision="highest", interop_threads=1, warn_always=False)


def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False) -> None:
    """Our kernels repeat their results already, apart from weighted counts on a GPU."""
    _state.determinism = (1 if warn_only else 2) if mode else 0


def set_deterministic_debug_mode(debug_mode: int | str) -> None:
    _state.determinism = (
        _DETERMINISM.index(debug_mode) if isinstance(debug_mode, str) else debug_mode
    )


def get_deterministic_debug_mode() -> int:
    return int(_state.determinism)


def are_deterministic_algorithms_enabled() -> bool:
    return get_deterministic_debug_mode() > 0


def is_deterministic_algorithms_warn_only_enabled() -> bool:
    return get_deterministic_debug_mode() == 1


def set_float32_matmul_precision(precision: str) -> None:
    """It is the lowest precision allowed, and our products always have the highest."""
    if precision not in ("highest", "high", "medium"):
        raise ValueError(f"the precision must be 'highest', 'high' or 'medium', not {precision!r}")
    _state.precision = precision


def get_float32_matmul_precision() -> str:
    return str(_state.precision)


def set_num_interop_threads(num: int) -> None:
    """Only TorchScript's tasks would use them."""
    _state.interop_threads = num


def get_num_interop_threads() -> int:
    return int(_state.interop_threads)


def set_warn_always(b: bool) -> None:
    """None of our warnings is limited to once in a process."""
    _state.warn_always = b


def is_warn_always_enabled() -> bool:
    return bool(_state.warn_always)


def manual_seed(seed: Any) -> tt.Generator:
    return tt.manual_seed(int(seed))


def is_inference_mode_enabled() -> bool:
    """`inference_mode` is only `no_grad` here."""
    return False


def set_flush_denormal(mode: bool) -> bool:
    """False tells the program that denormals cannot be flushed."""
    return not mode


def set_default_tensor_type(t: Any) -> None:
    dtype, device = legacy.dtype_and_device(t)
    tt.set_default_dtype(dtype)
    tt.set_default_device(device)


def get_device_module(device: Any = None) -> ModuleType:
    best = "cuda" if tt.cuda.is_available() else "cpu"
    kind = best if device is None else tt.device(device).type
    if kind == "meta":
        refuse("torch.meta")
    return importlib.import_module(f"torch.{kind}")
