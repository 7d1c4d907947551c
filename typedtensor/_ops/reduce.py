"""Reductions. `dim` takes an index, a name or several; None means all."""

from .declare import Kernel, operation
from .kinds import CastTo, Dims, Tensor


@operation(
    Kernel("sum(result, input, reduced_dims(input.rank(), dim))"),
    shape="reduced(input, dim, keepdim)",
    dtype="summed(dtype)",
    gradient="expand(unreduced(grad, input_shape, dim), sizes_of(input_shape))",
)
def sum(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, dtype: CastTo | None = None
) -> Tensor:
    """The sum. Bools and integers sum to int64.

    >>> tt.ones(2, 3, names=("batch", "feature")).sum("feature").tolist()
    [3.0, 3.0]
    """
