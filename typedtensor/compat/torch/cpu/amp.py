"""The older spellings of `torch.amp`, for this kind of device."""

from typedtensor.compat.spellings.mixed_precision import for_device

globals().update(for_device("cpu"))
