"""The choice of an attention kernel. We have one, which takes every input."""

import enum

from typedtensor.compat.eager import Scope

sdpa_kernel = Scope


class SDPBackend(enum.Enum):
    ERROR = -1
    MATH = 0
    FLASH_ATTENTION = 1
    EFFICIENT_ATTENTION = 2
    CUDNN_ATTENTION = 3
    OVERRIDEABLE = 4
