"""Casts to the dtypes in which bodies compute."""

import typedtensor as tt


def widened(input: tt.Tensor) -> tt.Tensor:
    """A 16-bit float tensor as float32, and any other as it is."""
    return input.float() if input.dtype in (tt.float16, tt.bfloat16) else input


def in_double(input: tt.Tensor) -> tt.Tensor:
    return input.to(tt.complex128 if input.is_complex() else tt.float64)
