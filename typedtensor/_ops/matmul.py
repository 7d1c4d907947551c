"""Products of matrices and vectors."""

from .declare import Kernel, operation
from .kinds import NUMERIC, Tensor


@operation(
    Kernel("matmul(result, input, other)"),
    dtypes=NUMERIC,
    shape="matrix_product(input, other)",
    gradient={
        "input": "matmul_input_gradient(grad, input_shape, other)",
        "other": "matmul_other_gradient(grad, input, other_shape)",
    },
)
def matmul(input: Tensor, other: Tensor) -> Tensor:
    """The matrix product, `input @ other`. A vector is a row or a column; batch dims broadcast.

    >>> (tt.tensor([[1.0, 2.0]]) @ tt.tensor([[3.0], [4.0]])).tolist()
    [[11.0]]
    """
