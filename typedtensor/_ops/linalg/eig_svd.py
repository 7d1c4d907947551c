"""Eigenvalues, singular values, ranks and least squares."""

from typing import Literal

from ..declare import NO_GRADIENT, Composite, Kernel, Python, Result, operation
from ..kinds import Tensor
from ._shared import LAPACK, REAL_PART, Tolerance, linalg, matrices, part, squares

COMPLEX_KIND = "complex_of(dtype)"
Triangle = Literal["L", "U"]
Driver = Literal["gels", "gelsy", "gelsd", "gelss"]


@linalg(
    Kernel('compute_eigh(eigenvalues, eigenvectors, input, UPLO == "U")', devices=("cpu",)),
    check=(squares("input"), "require_room_for_vectors(input, 2)"),
    results=(
        Result("eigenvalues", part("input", "n"), REAL_PART),
        Result("eigenvectors", part("input", "rn")),
    ),
    gradient="eigh_gradient(grad_eigenvalues, grad_eigenvectors, eigenvalues, eigenvectors)",
    saves="eigenvalues, eigenvectors",
)
def linalg_eigh(input: Tensor, UPLO: Triangle = "L") -> Tensor:
    """A Hermitian matrix's real eigenvalues in rising order, and its eigenvectors as columns.

    Only the lower or the upper triangle is read.

    >>> tt.linalg.eigh(tt.tensor([[2.0, 1.0], [1.0, 2.0]])).eigenvalues.tolist()
    [1.0, 3.0]
    """


@linalg(
    Kernel('compute_eigh(result, Tensor(), input, UPLO == "U")', devices=("cpu",)),
    check=squares("input"),
    shape=part("input", "n"),
    dtype=REAL_PART,
    gradient="eigvalsh_gradient(grad, input, UPLO)",
    saves="input",
)
def linalg_eigvalsh(input: Tensor, UPLO: Triangle = "L") -> Tensor:
    """The eigenvalues of `eigh` alone.

    >>> tt.linalg.eigvalsh(tt.tensor([[2, 1j], [-1j, 2]])).round().tolist()
    [1.0, 3.0]
    """


@linalg(
    Kernel("compute_eig(eigenvalues, eigenvectors, input)", devices=("cpu",)),
    check=squares("input"),
    dtype=COMPLEX_KIND,
    results=(
        Result("eigenvalues", part("input", "n")),
        Result("eigenvectors", part("input", "rn")),
    ),
    gradient="eig_gradient(grad_eigenvalues, grad_eigenvectors, eigenvalues, eigenvectors)",
    saves="eigenvalues, eigenvectors",
)
def linalg_eig(input: Tensor) -> Tensor:
    """The eigenvalues in no set order, and eigenvectors of length 1 as columns. Both are complex.

    >>> tt.linalg.eig(tt.tensor([[0.0, -1.0], [1.0, 0.0]])).eigenvalues.imag.tolist()
    [1.0, -1.0]
    """


@operation(
    Kernel("compute_eig(result, Tensor(), input)", devices=("cpu",)),
    LAPACK,
    shape=part("input", "n"),
    dtype=COMPLEX_KIND,
)
def _eigenvalues_alone(input: Tensor) -> Tensor: ...


@linalg(
    Composite("is_differentiated(input) ? linalg_eig(input)[0] : eigenvalues_alone(input)"),
    check=squares("input"),
    shape=part("input", "n"),
    dtype=COMPLEX_KIND,
)
def linalg_eigvals(input: Tensor) -> Tensor:
    """The eigenvalues of `eig` alone.

    >>> tt.linalg.eigvals(tt.tensor([[2.0, 5.0], [0.0, 3.0]])).tolist()
    [(2+0j), (3+0j)]
    """


@operation(
    Python(),
    "DTypes(DType::Float32) | DType::Float64",
    check=squares("input"),
    results=(
        Result("eigenvalues", f"{part('input', 'n')} + Shape{{Dim(2)}}"),
        Result(
            "eigenvectors", 'matrix_part(input, eigenvectors ? "rn" : "0")', differentiable=False
        ),
    ),
)
def eig(input: Tensor, eigenvectors: bool = False) -> Tensor:
    """`linalg.eig` in real numbers: each eigenvalue is a row of its real and imaginary part.

    The eigenvectors have no gradient, and are empty unless asked for. Those of a conjugate pair
    `j` and `j + 1` are `v[:, j] + 1j * v[:, j + 1]` and its conjugate.

    >>> tt.eig(tt.tensor([[0.0, -1.0], [1.0, 0.0]])).eigenvalues.tolist()
    [[0.0, 1.0], [0.0, -1.0]]
    """


@linalg(
    Kernel("compute_svd(U, S, Vh, A)", devices=("cpu",)),
    check=(matrices("A"), "require_room_for_vectors(A, 5)"),
    results=(
        Result("U", 'matrix_part(A, full_matrices ? "rm" : "rk")'),
        Result("S", part("A", "k"), REAL_PART),
        Result("Vh", 'matrix_part(A, full_matrices ? "nc" : "kc")'),
    ),
    gradient="svd_gradient({grad_U, grad_S, grad_Vh}, U, S, Vh)",
    saves="U, S, Vh",
)
def linalg_svd(A: Tensor, full_matrices: bool = True, *, driver: None = None) -> Tensor:
    """Singular values in falling order, and their vectors: `A = U @ diag(S) @ Vh`.

    With `full_matrices`, `U` and `Vh` are square, and the gradient ignores the further vectors.

    >>> U, S, Vh = tt.linalg.svd(tt.randn(5, 3), full_matrices=False)
    >>> U.shape, S.shape, Vh.shape
    ((5, 3), (3,), (3, 3))
    """


@linalg(
    Kernel("compute_svd(Tensor(), result, Tensor(), A)", devices=("cpu",)),
    check=matrices("A"),
    shape=part("A", "k"),
    dtype=REAL_PART,
    gradient="svdvals_gradient(grad, A)",
    saves="A",
)
def linalg_svdvals(A: Tensor, *, driver: None = None) -> Tensor:
    """The singular values of `svd` alone.

    >>> tt.linalg.svdvals(tt.tensor([[0.0, 2.0], [-3.0, 0.0]])).tolist()
    [3.0, 2.0]
    """


def with_tolerances(*names: str) -> tuple[str, ...]:
    return (
        matrices("input"),
        f"require_tolerances(input, {', '.join(names)})",
        'if (hermitian) require_square(input, "input")',
    )


@linalg(
    Python(),
    check=with_tolerances("atol", "rtol"),
    shape=part("input", ""),
    dtype="DType::Int64",
    gradient=NO_GRADIENT,
)
def linalg_matrix_rank(
    input: Tensor,
    *,
    atol: Tolerance | None = None,
    rtol: Tolerance | None = None,
    hermitian: bool = False,
) -> Tensor:
    """How many singular values exceed both `atol` and `rtol` times the largest.

    `rtol` is by default `max(m, n)` times the dtype's epsilon, or 0 with a positive `atol`. With
    `hermitian`, only the lower triangle is read.

    >>> tt.linalg.matrix_rank(tt.ones(3, 4)).item()
    1
    """


@linalg(
    Python(),
    check=with_tolerances("&tol"),
    shape=part("input", ""),
    dtype="DType::Int64",
    gradient=NO_GRADIENT,
    name="matrix_rank",
)
def rank_above(input: Tensor, tol: Tolerance, hermitian: bool = False) -> Tensor: ...


@linalg(
    Python(),
    check=with_tolerances("atol", "rtol"),
    shape=part("input", "cr"),
    gradient="pseudoinverse_gradient(grad, input, result)",
    saves="input, result",
)
def linalg_pinv(
    input: Tensor,
    *,
    atol: Tolerance | None = None,
    rtol: Tolerance | None = None,
    hermitian: bool = False,
) -> Tensor:
    """The pseudoinverse. Singular values count as zero where `matrix_rank` would not count them.

    `rcond` is another name for `rtol`.

    >>> tt.linalg.pinv(tt.tensor([[2.0, 0.0, 0.0], [0.0, 0.0, 0.0]])).abs().tolist()
    [[0.5, 0.0], [0.0, 0.0], [0.0, 0.0]]
    """


@linalg(
    Python(),
    check=with_tolerances("&rcond"),
    shape=part("input", "cr"),
    gradient="pseudoinverse_gradient(grad, input, result)",
    saves="input, result",
    name="pinv",
)
def pinv_above(input: Tensor, rcond: Tolerance, hermitian: bool = False) -> Tensor: ...


@operation(
    Composite("pinv_above(input, rcond)"),
    LAPACK,
    check=matrices("input"),
    shape=part("input", "cr"),
)
def pinverse(input: Tensor, rcond: float = 1e-15) -> Tensor:
    """As `linalg.pinv`, with a default tolerance that does not follow the dtype.

    >>> tt.randn(5, 3).pinverse().shape
    (3, 5)
    """


@operation(
    Kernel("compute_lstsq(X, rank, values, A, B, rcond, driver)", devices=("cpu",)),
    LAPACK,
    results=(
        Result("X", "solution_shape(A, B)"),
        Result("rank", "broadcast_batches(A, 2, B, 2)", "DType::Int64", differentiable=False),
        Result(
            "values",
            f"broadcast_batches(A, 2, B, 2) + take_last({part('A', 'k')}, 1)",
            REAL_PART,
            differentiable=False,
        ),
    ),
    gradient={"A, B": "least_squares_gradient(grad_X, A, B, rcond, A_needed)"},
    saves="A, B",
)
def _fitted_solution(A: Tensor, B: Tensor, rcond: float, driver: str) -> Tensor: ...


DRIVER = 'driver.value_or("gelsy")'


@linalg(
    Composite(f"least_squares(input, b, rcond, {DRIVER})"),
    check=matrices("input"),
    results=(
        Result("solution", "solution_or_vectors(input, b)"),
        Result("residuals", f"residuals_shape(input, b, {DRIVER})", REAL_PART),
        Result(
            "rank",
            'driver == "gels" ? Shape{Dim(0)} : fitted_batch(input, b)',
            "DType::Int64",
            differentiable=False,
        ),
        Result(
            "singular_values",
            'driver == "gelsd" || driver == "gelss" ? '
            f"fitted_batch(input, b) + take_last({part('input', 'k')}, 1) : Shape{{Dim(0)}}",
            REAL_PART,
            differentiable=False,
        ),
    ),
)
def linalg_lstsq(
    input: Tensor, b: Tensor, rcond: float | None = None, *, driver: Driver | None = None
) -> Tensor:
    """The shortest `X` that brings `input @ X` nearest to `b`, which is shaped as for `solve`.

    `rcond` is the `rtol` of `matrix_rank`. The default driver, `"gelsy"`, also gives the `rank`;
    `"gelsd"` and `"gelss"` give that and the `singular_values`; `"gels"` needs full rank. All but
    the first give squared `residuals` for tall matrices of full rank. Other results are empty.

    >>> A = tt.tensor([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]])
    >>> tt.linalg.lstsq(A, tt.tensor([1.0, 3.0, 5.0])).solution.round().tolist()
    [1.0, 2.0]
    """
