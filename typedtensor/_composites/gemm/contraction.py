"""Products that keep or sum over any dims."""

from typedtensor import Tensor
from typedtensor.nn import functional as F

from ..precision import widened


def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """One matrix product, in the order that leaves the smaller intermediate."""
    x, y, weights = widened(input1), widened(input2), widened(weight)
    outputs, first, second = weight.shape
    if second <= outputs:
        result = F.linear((x.unsqueeze(-1) * y.unsqueeze(-2)).flatten(-2), weights.flatten(1))
    else:
        halfway = F.linear(y, weights.flatten(0, 1)).unflatten(-1, (outputs, first))
        result = (halfway @ x.unsqueeze(-1)).squeeze(-1)
    return (result if bias is None else result + widened(bias)).to(weight.dtype)
