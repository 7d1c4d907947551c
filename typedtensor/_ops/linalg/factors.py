"""Cholesky, LU, LDL and QR factors."""

from typing import Literal

from ..declare import Composite, Kernel, Python, Result, no_derivative, operation
from ..kinds import Index, Tensor
from ._shared import LAPACK, info, linalg, matrices, part, pivots, squares


@linalg(
    Kernel("factor_cholesky(L, info, input, upper, check_errors)", devices=("cpu",)),
    check=squares("input"),
    results=(Result("L"), info("input")),
    gradient="cholesky_gradient(grad_L, L, upper)",
    saves="L",
)
def linalg_cholesky_ex(input: Tensor, *, upper: bool = False, check_errors: bool = False) -> Tensor:
    """`cholesky`, with `info` for an error: the size of the first block that is not definite, or 0.

    >>> tt.linalg.cholesky_ex(tt.tensor([[1.0, 2.0], [2.0, 1.0]])).info.item()
    2
    """


CHOLESKY = Composite("linalg_cholesky_ex(input, upper, true)[0]")


@linalg(CHOLESKY, check=squares("input"))
def linalg_cholesky(input: Tensor, *, upper: bool = False) -> Tensor:
    """The lower triangle `L` for which `L @ L.mH` is the positive definite `input`.

    With `upper` it gives `L.mH`. Only that triangle of `input` is read.

    >>> tt.linalg.cholesky(tt.tensor([[4.0, 2.0], [2.0, 10.0]])).tolist()
    [[2.0, 0.0], [1.0, 3.0]]
    """


@operation(CHOLESKY, LAPACK, check=squares("input"))
def cholesky(input: Tensor, upper: bool = False) -> Tensor:
    """As `linalg.cholesky`.

    >>> tt.tensor([[4.0, 2.0], [2.0, 10.0]]).cholesky(True).tolist()
    [[2.0, 1.0], [0.0, 3.0]]
    """


@operation(
    Kernel("factor_lu(columns, pivots, info, A, check)", devices=("cpu",)),
    LAPACK,
    results=(Result("columns", part("A", "cr")), pivots("A"), info("A")),
)
def _lu_by_columns(A: Tensor, check: bool) -> Tensor: ...


@operation(
    Kernel("order_of_rows(result, swaps)", devices=("cpu",)),
    shape="resized(swaps, -1, rows)",
    dtype="DType::Int64",
)
def _row_order(swaps: Tensor, rows: int) -> Tensor: ...


PIVOTED = (matrices("A"), "require_pivoting(pivot)")
PACKED = (Result("LU"), pivots("A"), info("A"))


@linalg(
    Composite("packed_lu(A, check_errors)"),
    check=PIVOTED,
    results=PACKED,
    gradient="lu_gradient(grad_LU, LU, pivots)",
    saves="LU, pivots",
)
def linalg_lu_factor_ex(A: Tensor, *, pivot: bool = True, check_errors: bool = False) -> Tensor:
    """`lu_factor`, with `info` for an error: which pivot is zero, counted from 1, or 0.

    >>> tt.linalg.lu_factor_ex(tt.ones(2, 2)).info.item()
    2
    """


@linalg(
    Composite("without_last(linalg_lu_factor_ex(A, true, true))"), check=PIVOTED, results=PACKED[:2]
)
def linalg_lu_factor(A: Tensor, *, pivot: bool = True) -> Tensor:
    """`L` and `U` packed in one matrix, and the row that each was swapped with, counted from 1.

    >>> LU, pivots = tt.linalg.lu_factor(tt.tensor([[1.0, 3.0], [2.0, 4.0]]))
    >>> LU.tolist(), pivots.tolist()
    ([[2.0, 4.0], [0.5, 1.0]], [2, 2])
    """


@operation(
    Composite("without_last(linalg_lu_factor_ex(A))"), LAPACK, check=PIVOTED, results=PACKED[:2]
)
def lu(A: Tensor, pivot: bool = True, get_infos: Literal[False] = False) -> Tensor:
    """As `linalg.lu_factor_ex`, whose `info` it gives only with `get_infos`.

    >>> tt.tensor([[1.0, 3.0], [2.0, 4.0]]).lu().pivots.tolist()
    [2, 2]
    """


@operation(Composite("linalg_lu_factor_ex(A)"), LAPACK, check=PIVOTED, results=PACKED, name="lu")
def lu_with_info(A: Tensor, pivot: bool = True, get_infos: Literal[True] = True) -> Tensor: ...


@linalg(
    Composite("lu_triple(A)"),
    check=PIVOTED,
    results=(
        Result("P", part("A", "rm"), differentiable=False),
        Result("L", part("A", "mk")),
        Result("U", part("A", "kc")),
    ),
)
def linalg_lu(A: Tensor, *, pivot: bool = True) -> Tensor:
    """A permutation, a lower triangle with a unit diagonal, and an upper one: `A = P @ L @ U`.

    >>> P, L, U = tt.linalg.lu(tt.tensor([[1.0, 3.0], [2.0, 4.0]]))
    >>> (P @ L @ U).tolist()
    [[1.0, 3.0], [2.0, 4.0]]
    """


@operation(
    Composite("unpacked_lu(LU_data, LU_pivots, unpack_data, unpack_pivots)"),
    LAPACK,
    check=(matrices("LU_data"), "if (unpack_pivots) require_pivots(LU_data, LU_pivots)"),
    results=(
        Result("P", 'matrix_part(LU_data, unpack_pivots ? "rm" : "0")', differentiable=False),
        Result("L", 'matrix_part(LU_data, unpack_data ? "mk" : "0")'),
        Result("U", 'matrix_part(LU_data, unpack_data ? "kc" : "0")'),
    ),
    method=False,
)
def lu_unpack(
    LU_data: Tensor, LU_pivots: Index, unpack_data: bool = True, unpack_pivots: bool = True
) -> Tensor:
    """What `linalg.lu` gives, from what `linalg.lu_factor` gives. Parts not asked for are empty.

    >>> tt.lu_unpack(*tt.linalg.lu_factor(tt.tensor([[1.0, 3.0], [2.0, 4.0]]))).L.tolist()
    [[1.0, 0.0], [0.5, 1.0]]
    """


LDL = (Result("LD"), pivots("input"), info("input"))


@linalg(
    Kernel("factor_ldl(LD, pivots, info, input, hermitian, check_errors)", devices=("cpu",)),
    check=squares("input"),
    results=LDL,
    gradient=no_derivative("linalg.ldl_factor"),
)
def linalg_ldl_factor_ex(
    input: Tensor, *, hermitian: bool = False, check_errors: bool = False
) -> Tensor:
    """`ldl_factor`, with `info` for an error: which pivot is zero, counted from 1, or 0.

    It is negative for a matrix that is not finite.

    >>> tt.linalg.ldl_factor_ex(tt.ones(2, 2)).info.item()
    2
    """


@linalg(
    Composite("without_last(linalg_ldl_factor_ex(input, hermitian, true))"),
    check=squares("input"),
    results=LDL[:2],
)
def linalg_ldl_factor(input: Tensor, *, hermitian: bool = False) -> Tensor:
    """The factors `L @ D @ L.mT` of a symmetric matrix, packed for `ldl_solve`. Backward raises.

    It need not be definite, and only its lower triangle is read. With `hermitian`, `L.mH`.

    >>> tt.linalg.ldl_factor(tt.tensor([[4.0, 2.0], [2.0, -1.0]])).LD.tolist()
    [[4.0, 0.0], [0.5, -2.0]]
    """


@linalg(
    Kernel("factor_qr(Q, R, A)", devices=("cpu",)),
    check=matrices("A"),
    results=(
        Result("Q", 'matrix_part(A, mode == "r" ? "0" : mode == "reduced" ? "rk" : "rm")'),
        Result("R", 'matrix_part(A, mode == "complete" ? "mc" : "kc")'),
    ),
    gradient="qr_gradient(grad_Q, grad_R, A, Q, R, mode)",
    saves="A, Q, R",
)
def linalg_qr(A: Tensor, mode: Literal["reduced", "complete", "r"] = "reduced") -> Tensor:
    """Orthonormal columns and an upper triangle: `A = Q @ R`.

    `Q` has `min(m, n)` columns; it is square with `"complete"`, and empty with `"r"`.

    >>> Q, R = tt.linalg.qr(tt.randn(5, 3))
    >>> Q.shape, R.shape
    ((5, 3), (3, 3))
    """


@operation(
    Kernel("factor_householder(a, tau, input)", devices=("cpu",)),
    LAPACK,
    check=matrices("input"),
    results=(Result("a"), Result("tau", part("input", "k"))),
    gradient=no_derivative("geqrf"),
)
def geqrf(input: Tensor) -> Tensor:
    """QR as LAPACK packs it: `R`, with Householder reflectors below it. Backward raises.

    >>> tt.geqrf(tt.tensor([[3.0], [4.0]])).a.tolist()
    [[-5.0], [0.5]]
    """


@linalg(
    Python(),
    shape="reflector_product_shape(input, tau)",
)
def linalg_householder_product(input: Tensor, tau: Tensor) -> Tensor:
    """The first columns of the `Q` that `geqrf` has packed.

    >>> A = tt.randn(4, 2)
    >>> tt.allclose(tt.linalg.householder_product(*A.geqrf()), tt.linalg.qr(A).Q, atol=1e-5)
    True
    """


@operation(
    Python(),
    LAPACK,
    shape="reflected_shape(input, tau, other, left)",
)
def ormqr(
    input: Tensor, tau: Tensor, other: Tensor, left: bool = True, transpose: bool = False
) -> Tensor:
    """`Q @ other` for the square `Q` that `geqrf` has packed, which is never formed.

    With `left=False` it is `other @ Q`, and with `transpose` it uses `Q.mH`.

    >>> A = tt.tensor([[3.0], [4.0]])
    >>> tt.ormqr(*A.geqrf(), A, transpose=True).round().abs().tolist()
    [[5.0], [0.0]]
    """
