"""PyTorch's second implementation of `MultiheadAttention`. We have only one."""

from typedtensor.compat.eager import ignored, never

get_fastpath_enabled = never
set_fastpath_enabled = ignored
