"""Linear systems, inverses and determinants."""

from ..declare import Composite, Kernel, Python, Result, no_derivative, operation
from ..kinds import Dims, Index, Tensor
from ._shared import LAPACK, REAL_PART, info, linalg, part, pivots, squares


@operation(
    Kernel("substitute_triangle(result, A, B, upper, unit)", devices=("cpu",)),
    LAPACK,
    shape="solution_shape(A, B)",
    gradient={"A, B": "triangle_gradient(grad, A, result, upper, unit, A_needed)"},
    saves="A, result",
)
def _substituted(A: Tensor, B: Tensor, upper: bool, unit: bool) -> Tensor: ...


@operation(
    Kernel("substitute_lu(result, LU, swaps, B, transposed)", devices=("cpu",)),
    LAPACK,
    shape="solution_shape(LU, B)",
    gradient={"LU, B": "lu_solve_gradient(grad, LU, swaps, result, transposed, LU_needed)"},
    saves="LU, swaps, result",
)
def _lu_substituted(LU: Tensor, swaps: Index, B: Tensor, transposed: bool) -> Tensor: ...


@operation(
    Composite("factor_and_solve(A, B, transposed, check)"),
    LAPACK,
    results=(
        Result("X", "solution_shape(A, B)"),
        Result("columns", "A", differentiable=False),
        pivots("A"),
        info("A"),
    ),
    gradient={"A, B": "solve_gradient(grad_X, A, X, columns, pivots, transposed, A_needed)"},
    saves="A, X, columns, pivots",
)
def _solved(A: Tensor, B: Tensor, transposed: bool, check: bool) -> Tensor: ...


SOLUTION = "solution_or_vectors(A, B, left)"


@linalg(Composite("solve_system(A, B, left, true)[0]"), check=squares("A"), shape=SOLUTION)
def linalg_solve(A: Tensor, B: Tensor, *, left: bool = True) -> Tensor:
    """The `X` of `A @ X = B`, or with `left=False` of `X @ A = B`. Batch dims broadcast.

    `B` holds vectors if it has one dim, or the shape of `A` without its last.

    >>> tt.linalg.solve(tt.tensor([[2.0, 1.0], [0.0, 4.0]]), tt.tensor([4.0, 8.0])).tolist()
    [1.0, 2.0]
    """


@linalg(
    Composite("solve_system(A, B, left, check_errors)"),
    check=squares("A"),
    results=(Result("result", SOLUTION), info("A")),
)
def linalg_solve_ex(
    A: Tensor, B: Tensor, *, left: bool = True, check_errors: bool = False
) -> Tensor:
    """`solve`, with `info` for an error: which pivot is zero, counted from 1, or 0.

    >>> tt.linalg.solve_ex(tt.ones(2, 2), tt.ones(2)).info.item()
    2
    """


@linalg(
    Composite("solve_with_triangle(input, B, upper, left, unitriangular)"),
    check=squares("input"),
    shape="solution_shape(input, B, left)",
)
def linalg_solve_triangular(
    input: Tensor, B: Tensor, *, upper: bool, left: bool = True, unitriangular: bool = False
) -> Tensor:
    """`solve` for one triangle of `input`, whose diagonal is taken as ones if `unitriangular`.

    A zero on the diagonal gives infinities, not an error.

    >>> A = tt.tensor([[2.0, 1.0], [0.0, 4.0]])
    >>> tt.linalg.solve_triangular(A, tt.tensor([[4.0], [8.0]]), upper=True).tolist()
    [[1.0], [2.0]]
    """


@linalg(
    Composite("solve_with_lu(LU, pivots, B, left, adjoint)"),
    check=(squares("LU"), "require_pivots(LU, pivots)"),
    shape="solution_shape(LU, B, left, adjoint)",
)
def linalg_lu_solve(
    LU: Tensor, pivots: Index, B: Tensor, *, left: bool = True, adjoint: bool = False
) -> Tensor:
    """`solve` for the matrix that `lu_factor` has packed, or with `adjoint` for its `mH`.

    >>> LU, pivots = tt.linalg.lu_factor(tt.tensor([[1.0, 3.0], [2.0, 4.0]]))
    >>> tt.linalg.lu_solve(LU, pivots, tt.tensor([[7.0], [10.0]])).tolist()
    [[1.0], [2.0]]
    """


@operation(
    Composite("lu_substituted(LU_data, LU_pivots, input, false)"),
    LAPACK,
    check=(squares("LU_data"), "require_pivots(LU_data, LU_pivots)"),
    shape="solution_shape(LU_data, input)",
)
def lu_solve(input: Tensor, LU_data: Tensor, LU_pivots: Index) -> Tensor:
    """As `linalg.lu_solve`, with the right side first.

    >>> tt.tensor([[7.0], [10.0]]).lu_solve(*tt.tensor([[1.0, 3.0], [2.0, 4.0]]).lu()).tolist()
    [[1.0], [2.0]]
    """


@linalg(
    Kernel("substitute_ldl(result, LD, pivots, B, hermitian)", devices=("cpu",)),
    check=(squares("LD"), "require_pivots(LD, pivots)"),
    shape="solution_shape(LD, B)",
    gradient=no_derivative("linalg.ldl_solve", "LD, B"),
)
def linalg_ldl_solve(LD: Tensor, pivots: Index, B: Tensor, *, hermitian: bool = False) -> Tensor:
    """`solve` for the matrix that `ldl_factor` has packed. Backward raises.

    >>> LD, pivots = tt.linalg.ldl_factor(tt.tensor([[4.0, 2.0], [2.0, -1.0]]))
    >>> tt.linalg.ldl_solve(LD, pivots, tt.tensor([[6.0], [1.0]])).tolist()
    [[1.0], [1.0]]
    """


@operation(
    Composite("solve_with_cholesky(input, input2, upper)"),
    LAPACK,
    check=squares("input2"),
    shape="solution_shape(input2, input)",
    gradient={
        "input, input2": "cholesky_solve_gradient(grad, input2, result, upper, input2_needed)"
    },
    saves="input2, result",
)
def cholesky_solve(input: Tensor, input2: Tensor, upper: bool = False) -> Tensor:
    """`linalg.solve(A, input)` for the `A` whose Cholesky factor is `input2`.

    >>> L = tt.linalg.cholesky(tt.tensor([[4.0, 2.0], [2.0, 10.0]]))
    >>> tt.cholesky_solve(tt.tensor([[6.0], [12.0]]), L).tolist()
    [[1.0], [1.0]]
    """


@operation(
    Python(),
    LAPACK,
    check=squares("input"),
    shape=part("input", "cr"),
)
def cholesky_inverse(input: Tensor, upper: bool = False) -> Tensor:
    """The inverse of the matrix whose Cholesky factor is `input`.

    >>> tt.cholesky_inverse(tt.tensor([[2.0, 0.0], [0.0, 1.0]])).tolist()
    [[0.25, 0.0], [0.0, 1.0]]
    """


@linalg(
    Composite("invert(A, true)[0]"), check=squares("A"), shape=part("A", "cr"), aliases=("inverse",)
)
def linalg_inv(A: Tensor) -> Tensor:
    """The inverse, whose rows are named as the columns of `A`. `solve` is faster and more exact.

    >>> tt.linalg.inv(tt.tensor([[2.0, 1.0], [0.0, 4.0]])).tolist()
    [[0.5, -0.125], [0.0, 0.25]]
    """


@linalg(
    Composite("invert(A, check_errors)"),
    check=squares("A"),
    results=(Result("inverse", part("A", "cr")), info("A")),
)
def linalg_inv_ex(A: Tensor, *, check_errors: bool = False) -> Tensor:
    """`inv`, with `info` for an error: which pivot is zero, counted from 1, or 0.

    >>> tt.linalg.inv_ex(tt.stack([tt.eye(2), tt.ones(2, 2)])).info.tolist()
    [0, 2]
    """


@linalg(
    Python(),
    shape="tensor_inverse_shape(input, ind.value())",
)
def linalg_tensorinv(input: Tensor, ind: int = 2) -> Tensor:
    """The inverse under `tensordot`: the first `ind` dims are the rows, and move to the end.

    >>> tt.linalg.tensorinv(tt.eye(6).reshape(2, 3, 6)).shape
    (6, 2, 3)
    """


@linalg(
    Python(),
    shape="tensor_solution_shape(A, B, dims)",
)
def linalg_tensorsolve(A: Tensor, B: Tensor, dims: Dims | None = None) -> Tensor:
    """The `X` of `tensordot(A, X, X.ndim) = B`, once `dims` of `A` have moved to its end.

    >>> tt.linalg.tensorsolve(tt.eye(6).reshape(6, 2, 3), tt.ones(6)).shape
    (2, 3)
    """


@linalg(
    Kernel("determinants(result, Tensor(), Tensor(), A)", devices=("cpu",)),
    check=squares("A"),
    shape=part("A", ""),
    gradient="determinant_gradient(grad, A, result)",
    saves="A, result",
    aliases=("det",),
)
def linalg_det(A: Tensor) -> Tensor:
    """The determinant. It has its gradient at singular matrices too.

    >>> tt.linalg.det(tt.tensor([[1.0, 3.0], [2.0, 4.0]])).item()
    -2.0
    """


@linalg(
    Kernel("determinants(Tensor(), sign, logabsdet, A)", devices=("cpu",)),
    check=squares("A"),
    shape=part("A", ""),
    results=(Result("sign"), Result("logabsdet", dtype=REAL_PART)),
    gradient="slogdet_gradient(grad_sign, grad_logabsdet, A, sign)",
    saves="A, sign",
    aliases=("slogdet",),
)
def linalg_slogdet(A: Tensor) -> Tensor:
    """The determinant's sign and the logarithm of its magnitude, which does not overflow.

    >>> [part.item() for part in tt.linalg.slogdet(-tt.eye(3))]
    [-1.0, 0.0]
    """


@operation(Python(), LAPACK, check=squares("input"), shape=part("input", ""))
def logdet(input: Tensor) -> Tensor:
    """The logarithm of the determinant: NaN where a real one is negative.

    >>> tt.eye(3).logdet().item()
    0.0
    """
