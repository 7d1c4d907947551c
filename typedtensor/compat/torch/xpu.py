"""Intel's GPUs, of which typedtensor sees none."""

from typedtensor.compat.eager import ignored, never

is_available = is_initialized = is_bf16_supported = _is_compiled = never
empty_cache = manual_seed = manual_seed_all = seed = seed_all = ignored


def device_count() -> int:
    return 0
