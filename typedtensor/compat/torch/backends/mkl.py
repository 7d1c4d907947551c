"""Intel's MKL, which we do not use."""

from typedtensor.compat.eager import never

is_available = never
