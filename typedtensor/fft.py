"""Discrete Fourier transforms."""

from typedtensor._native.functions_fft import *  # noqa: F403
