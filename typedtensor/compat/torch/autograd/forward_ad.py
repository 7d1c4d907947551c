"""No tensor is dual, since `make_dual` is not supported. Libraries ask all the same."""

from typing import NamedTuple

from typedtensor import Tensor


class UnpackedDualTensor(NamedTuple):
    primal: Tensor
    tangent: None


def unpack_dual(tensor: Tensor, *, level: int | None = None) -> UnpackedDualTensor:
    return UnpackedDualTensor(tensor, None)
