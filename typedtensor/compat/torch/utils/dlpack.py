"""DLPack capsules."""

from typedtensor import Tensor
from typedtensor import from_dlpack as from_dlpack


def to_dlpack(tensor: Tensor) -> object:
    return tensor.detach().__dlpack__()
