"""Meta's accelerators, of which typedtensor sees none."""

from typedtensor.compat.torch.xpu import device_count, empty_cache, is_available  # noqa: F401
