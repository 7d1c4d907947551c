"""The accelerator is an NVIDIA GPU, if there is one."""

from __future__ import annotations

import typedtensor as tt
from typedtensor.compat.torch import cuda

device_count, is_available = tt.cuda.device_count, tt.cuda.is_available
synchronize, empty_cache = tt.cuda.synchronize, cuda.empty_cache
current_device_index = current_device_idx = tt.cuda.current_device
set_device_index = set_device_idx = cuda.set_device
device_index, current_stream = cuda.device, cuda.current_stream
memory_allocated, max_memory_allocated = cuda.memory_allocated, cuda.max_memory_allocated
memory_reserved, reset_peak_memory_stats = cuda.memory_reserved, cuda.reset_peak_memory_stats


def current_accelerator(check_available: bool = False) -> tt.device | None:
    return tt.device("cuda") if is_available() else None
