"""The instruction set that the kernels use."""

from typedtensor import _native


def get_cpu_capability() -> str:
    name = _native.instruction_set().upper()
    return name if name.startswith("AVX") else "DEFAULT"
