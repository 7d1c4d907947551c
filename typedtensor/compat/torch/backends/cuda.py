"""Permissions to lose precision, which we never use, and the choice of an attention kernel."""

from types import SimpleNamespace

import typedtensor as tt
from typedtensor.compat.eager import Scope, ignored

matmul = SimpleNamespace(
    allow_tf32=False,
    allow_fp16_accumulation=False,
    allow_fp16_reduced_precision_reduction=True,
    allow_bf16_reduced_precision_reduction=True,
    fp32_precision="ieee",
)
is_built = tt.cuda.is_available
sdp_kernel = Scope
enable_cudnn_sdp = enable_flash_sdp = enable_math_sdp = enable_mem_efficient_sdp = ignored


def flash_sdp_enabled() -> bool:
    return True


math_sdp_enabled = mem_efficient_sdp_enabled = flash_sdp_enabled
