"""Apple's Metal, which we do not use."""

from typedtensor.compat.eager import never

is_available = is_built = never
