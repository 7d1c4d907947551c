"""Linear algebra on batches of real or complex matrices."""

from typedtensor._errors import LinAlgError as LinAlgError
from typedtensor._native.functions import matmul as matmul
from typedtensor._native.functions_linalg import *  # noqa: F403
