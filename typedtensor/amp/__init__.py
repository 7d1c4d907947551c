"""Automatic mixed precision: products in a 16-bit float, and what needs range in float32."""

from typedtensor.amp.autocast_mode import autocast, custom_bwd, custom_fwd, is_autocast_available
from typedtensor.amp.grad_scaler import GradScaler

__all__ = ["GradScaler", "autocast", "custom_bwd", "custom_fwd", "is_autocast_available"]
