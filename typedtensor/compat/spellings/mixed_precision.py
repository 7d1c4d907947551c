"""The spellings of autocast that name a device, and those that set its state without a block."""

from __future__ import annotations

import functools
from typing import Any

import typedtensor as tt
from typedtensor import amp
from typedtensor.amp import _state


def for_device(device: str) -> dict[str, Any]:
    """The names of `torch.cuda.amp` or `torch.cpu.amp`."""

    class autocast(amp.autocast):
        def __init__(
            self, enabled: bool = True, dtype: tt.dtype | None = None, cache_enabled: bool = True
        ) -> None:
            super().__init__(
                device, dtype or _state.Settings().dtype_on(device), enabled, cache_enabled
            )

    class GradScaler(amp.GradScaler):
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(device, *args, **kwargs)

    return {
        "autocast": autocast,
        "GradScaler": GradScaler,
        "custom_fwd": functools.partial(amp.custom_fwd, device_type=device),
        "custom_bwd": functools.partial(amp.custom_bwd, device_type=device),
    }


def _set(
    device: str,
    enabled: bool | None = None,
    dtype: tt.dtype | None = None,
    caches: bool | None = None,
) -> None:
    now = _state.thread.settings
    _state.restore(
        _state.changed(
            device,
            device in now.enabled if enabled is None else enabled,
            dtype or now.dtype_on(device),
            now.caches_weights if caches is None else caches,
        )
    )


def set_autocast_enabled(*device_and_flag: Any) -> None:
    *device, enabled = device_and_flag
    _set(device[0] if device else "cuda", enabled)


def set_autocast_dtype(device_type: str, dtype: tt.dtype) -> None:
    _set(device_type, dtype=dtype)


def set_autocast_cache_enabled(enabled: bool) -> None:
    _set("cpu", caches=enabled)


def clear_autocast_cache() -> None:
    _state.thread.modes.clear()
    _set("cpu")


is_autocast_cpu_enabled = functools.partial(tt.is_autocast_enabled, "cpu")
get_autocast_cpu_dtype = functools.partial(tt.get_autocast_dtype, "cpu")
get_autocast_gpu_dtype = functools.partial(tt.get_autocast_dtype, "cuda")
set_autocast_cpu_enabled = functools.partial(set_autocast_enabled, "cpu")
set_autocast_cpu_dtype = functools.partial(set_autocast_dtype, "cpu")
set_autocast_gpu_dtype = functools.partial(set_autocast_dtype, "cuda")
