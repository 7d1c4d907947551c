"""The test for a lazy layer's tensors."""

from typedtensor.nn import UninitializedBuffer, UninitializedParameter


def is_lazy(param: object) -> bool:
    return isinstance(param, UninitializedBuffer | UninitializedParameter)
