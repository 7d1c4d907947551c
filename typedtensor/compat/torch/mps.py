"""Apple's GPUs, of which typedtensor sees none."""

from typedtensor.compat.torch.xpu import device_count, empty_cache, is_available, manual_seed  # noqa: F401
