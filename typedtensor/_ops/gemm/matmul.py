"""Products of matrices and vectors."""

from ..declare import Composite, Elementwise, Kernel, operation
from ..kinds import NUMERIC, Number, Operand, Tensor


def product_gradient(left: str, right: str) -> dict[str, str]:
    return {
        left: f"matmul_input_gradient(grad, {left}_shape, {right})",
        right: f"matmul_other_gradient(grad, {left}, {right}_shape)",
    }


def product_shape(left: str, left_rank: int, right: str, right_rank: int) -> str:
    return f'product_of_ranks({left}, {left_rank}, "{left}", {right}, {right_rank}, "{right}")'


def product_of(left: str, right: str, shape: str) -> operation:
    return operation(
        Kernel(f"matmul(result, {left}, {right})"),
        dtypes=NUMERIC,
        shape=shape,
        gradient=product_gradient(left, right),
        saves={left: right, right: left},
    )


@product_of("input", "other", "matrix_product(input, other)")
def matmul(input: Tensor, other: Tensor) -> Tensor:
    """The matrix product, `input @ other`. A vector is a row or a column; batch dims broadcast.

    >>> (tt.tensor([[1.0, 2.0]]) @ tt.tensor([[3.0], [4.0]])).tolist()
    [[11.0]]
    """


@product_of("input", "mat2", product_shape("input", 2, "mat2", 2))
def mm(input: Tensor, mat2: Tensor) -> Tensor:
    """The product of two matrices.

    >>> tt.mm(tt.ones(2, 3, names=("batch", "feature")), tt.ones(3, 4)).names
    ('batch', None)
    """


@product_of("input", "mat2", product_shape("input", 3, "mat2", 3))
def bmm(input: Tensor, mat2: Tensor) -> Tensor:
    """The products of two equally long batches of matrices. Unlike `matmul`, it never broadcasts.

    >>> tt.bmm(tt.ones(5, 2, 3), tt.ones(5, 3, 4)).shape
    (5, 2, 4)
    """


@product_of("input", "vec", product_shape("input", 2, "vec", 1))
def mv(input: Tensor, vec: Tensor) -> Tensor:
    """The product of a matrix and a vector.

    >>> tt.mv(tt.tensor([[1, 2], [3, 4]]), tt.tensor([10, 1])).tolist()
    [12, 34]
    """


@product_of("input", "tensor", product_shape("input", 1, "tensor", 1))
def dot(input: Tensor, tensor: Tensor) -> Tensor:
    """The dot product of two vectors. Neither is conjugated; see `vdot`.

    >>> tt.dot(tt.tensor([1, 2]), tt.tensor([3, 4])).item()
    11
    """


@operation(
    Composite("matmul(conj_physical(input), other)"),
    dtypes=NUMERIC,
    shape=product_shape("input", 1, "other", 1),
)
def vdot(input: Tensor, other: Tensor) -> Tensor:
    """The dot product of the conjugate of `input` with `other`.

    >>> tt.vdot(tt.tensor([1j, 2]), tt.tensor([1j, 2])).item()
    (5+0j)
    """


@operation(
    Kernel("matmul_add(result, input, transposed_operand(weight), bias)"),
    dtypes=NUMERIC,
    shape="linear_shape(input, weight, bias)",
    gradient={
        "input": "linear_input_gradient(grad, input_shape, weight)",
        "weight": "linear_weight_gradient(grad, input, weight_shape)",
        "bias": "grad",
    },
    saves={"input": "weight", "weight": "input"},
    module="nn.functional",
)
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input @ weight.T + bias`, where `weight` is (out features, in features).

    >>> weight = tt.ones(4, 3, names=("hidden", "feature"))
    >>> tt.nn.functional.linear(tt.ones(2, 3, names=("batch", "feature")), weight).names
    ('batch', 'hidden')
    """


@operation(
    Kernel("matmul_add(result, input, other, addend)"),
    dtypes=NUMERIC,
    shape="with_addend(matrix_product(input, other), addend)",
    gradient=product_gradient("input", "other") | {"addend": "grad"},
    saves={"input": "other", "other": "input"},
)
def _matmul_add(input: Tensor, other: Tensor, addend: Tensor) -> Tensor: ...


@operation(
    Elementwise("beta == T{} ? T(alpha * left * right) : T(beta * input + alpha * left * right)"),
    gradient={
        "input": "times_conj(grad, beta)",
        "left": "times_conj(times_conj(grad, right), alpha)",
        "right": "times_conj(times_conj(grad, left), alpha)",
    },
    saves={"left": "right", "right": "left"},
    inplace=False,
)
def _scaled_sum(
    input: Tensor, left: Tensor, right: Operand, beta: Number = 1, alpha: Number = 1
) -> Tensor: ...


def sum_with(function: str, left: str, right: str, shape: str) -> operation:
    return operation(
        Composite(f"{function}(input, {left}, {right}, beta, alpha)"),
        dtypes=NUMERIC,
        shape=f"with_addend({shape}, input)",
        inplace=True,
    )


@sum_with("add_product", "mat1", "mat2", product_shape("mat1", 2, "mat2", 2))
def addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * mm(mat1, mat2)`. With `beta=0`, even a NaN in `input` is ignored.

    >>> tt.addmm(tt.tensor([100, 200]), tt.tensor([[1, 2]]), tt.tensor([[1, 0], [0, 1]])).tolist()
    [[101, 202]]
    """


@sum_with("add_product", "mat", "vec", product_shape("mat", 2, "vec", 1))
def addmv(
    input: Tensor, mat: Tensor, vec: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * mv(mat, vec)`. With `beta=0`, even a NaN in `input` is ignored.

    >>> tt.addmv(tt.tensor([100]), tt.tensor([[1, 2]]), tt.tensor([3, 4]), alpha=2).tolist()
    [122]
    """


BATCH_PRODUCTS = product_shape("batch1", 3, "batch2", 3)


@sum_with("add_product", "batch1", "batch2", BATCH_PRODUCTS)
def baddbmm(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2)`. With `beta=0`, `input` is ignored.

    >>> tt.baddbmm(tt.ones(1), tt.ones(2, 1, 3), tt.ones(2, 3, 1)).tolist()
    [[[4.0]], [[4.0]]]
    """


@sum_with("add_products", "batch1", "batch2", f"take_last({BATCH_PRODUCTS}, 2)")
def addbmm(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2).sum(0)`. With `beta=0`, `input` is ignored.

    >>> tt.addbmm(tt.ones(1), tt.ones(2, 1, 3), tt.ones(2, 3, 1)).tolist()
    [[7.0]]
    """


@operation(
    Composite("scaled_sum(input, unsqueeze(vec1, 1), vec2, beta, alpha)"),
    shape='with_addend(outer_shape(vec1, "vec1", vec2, "vec2"), input)',
    inplace=True,
)
def addr(
    input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * outer(vec1, vec2)`. With `beta=0`, `input` is ignored.

    >>> tt.addr(tt.tensor(100), tt.tensor([1, 2]), tt.tensor([3, 4])).tolist()
    [[103, 104], [106, 108]]
    """
