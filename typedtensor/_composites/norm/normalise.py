"""Normalisation layers."""

from typedtensor import Tensor
from typedtensor.nn import functional as F

from ..precision import widened


def local_response_norm(input: Tensor, size: int, alpha: float, beta: float, k: float) -> Tensor:
    if input.numel() == 0:
        return input.clone()
    x = widened(input)
    squares = F.pad((x * x).flatten(2), (0, 0, size // 2, (size - 1) // 2))
    means = F.avg_pool2d(squares, (size, 1), 1).view(input.shape)
    return (x * (means * alpha + k) ** -beta).to(input.dtype)
