# Generated from typedtensor/_ops and native/codegen by `python -m codegen stubs`. Do not edit.
# mypy: disable-error-code="overload-overlap, overload-cannot-match, override, misc"
import builtins
from collections.abc import Sequence
from typing import Any, Literal, SupportsFloat, SupportsIndex, overload

from typedtensor._native import Generator, results
from typedtensor._native.tensor import (
    DeviceLike,
    DimLike,
    DTypeLike,
    LayoutLike,
    NameOrGap,
    Number,
    Subscript,
    Tensor,
)

__all__ = [
    "cholesky",
    "cholesky_ex",
    "cond",
    "cross",
    "det",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "householder_product",
    "inv",
    "inv_ex",
    "ldl_factor",
    "ldl_factor_ex",
    "ldl_solve",
    "lstsq",
    "lu",
    "lu_factor",
    "lu_factor_ex",
    "lu_solve",
    "matrix_exp",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "multi_dot",
    "norm",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "solve_ex",
    "solve_triangular",
    "svd",
    "svdvals",
    "tensorinv",
    "tensorsolve",
    "vander",
    "vecdot",
    "vector_norm",
]

def cholesky(input: Tensor, *, upper: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The lower triangle `L` for which `L @ L.mH` is the positive definite `input`."""
def cholesky_ex(input: Tensor, *, upper: builtins.bool = False, check_errors: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.LInfo:
    """`cholesky`, with `info` for an error: the size of the first block that is not definite, or 0."""
@overload
def cond(input: Tensor, p: SupportsFloat | None = None, *, out: Tensor | None = None) -> Tensor:
    """The condition number: the `matrix_norm` of order `p` times that of the inverse."""
@overload
def cond(input: Tensor, p: Literal['fro', 'nuc'] | str, *, out: Tensor | None = None) -> Tensor: ...
def cross(input: Tensor, other: Tensor, *, dim: DimLike = -1, axis: DimLike = -1, out: Tensor | None = None) -> Tensor:
    """The cross product along `dim`, which has size 3. The other dims broadcast."""
def det(A: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The determinant. It has its gradient at singular matrices too."""
def eig(input: Tensor, *, out: Sequence[Tensor] | None = None) -> results.EigenvaluesEigenvectors:
    """The eigenvalues in no set order, and eigenvectors of length 1 as columns. Both are complex."""
def eigh(input: Tensor, UPLO: Literal['L', 'U'] | str = 'L', *, out: Sequence[Tensor] | None = None) -> results.EigenvaluesEigenvectors:
    """A Hermitian matrix's real eigenvalues in rising order, and its eigenvectors as columns."""
def eigvals(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The eigenvalues of `eig` alone."""
def eigvalsh(input: Tensor, UPLO: Literal['L', 'U'] | str = 'L', *, out: Tensor | None = None) -> Tensor:
    """The eigenvalues of `eigh` alone."""
def householder_product(input: Tensor, tau: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The first columns of the `Q` that `geqrf` has packed."""
def inv(A: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse, whose rows are named as the columns of `A`. `solve` is faster and more exact."""
def inv_ex(A: Tensor, *, check_errors: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.InverseInfo:
    """`inv`, with `info` for an error: which pivot is zero, counted from 1, or 0."""
def ldl_factor(input: Tensor, *, hermitian: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.LDPivots:
    """The factors `L @ D @ L.mT` of a symmetric matrix, packed for `ldl_solve`. Backward raises."""
def ldl_factor_ex(input: Tensor, *, hermitian: builtins.bool = False, check_errors: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.LDPivotsInfo:
    """`ldl_factor`, with `info` for an error: which pivot is zero, counted from 1, or 0."""
def ldl_solve(LD: Tensor, pivots: Tensor, B: Tensor, *, hermitian: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`solve` for the matrix that `ldl_factor` has packed. Backward raises."""
def lstsq(input: Tensor, b: Tensor, rcond: SupportsFloat | None = None, *, driver: Literal['gels', 'gelsy', 'gelsd', 'gelss'] | str | None = None, out: Sequence[Tensor] | None = None) -> results.SolutionResidualsRankSingularValues:
    """The shortest `X` that brings `input @ X` nearest to `b`, which is shaped as for `solve`."""
def lu(A: Tensor, *, pivot: builtins.bool = True, out: Sequence[Tensor] | None = None) -> results.PLU:
    """A permutation, a lower triangle with a unit diagonal, and an upper one: `A = P @ L @ U`."""
def lu_factor(A: Tensor, *, pivot: builtins.bool = True, out: Sequence[Tensor] | None = None) -> results.LUPivots:
    """`L` and `U` packed in one matrix, and the row that each was swapped with, counted from 1."""
def lu_factor_ex(A: Tensor, *, pivot: builtins.bool = True, check_errors: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.LUPivotsInfo:
    """`lu_factor`, with `info` for an error: which pivot is zero, counted from 1, or 0."""
def lu_solve(LU: Tensor, pivots: Tensor, B: Tensor, *, left: builtins.bool = True, adjoint: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`solve` for the matrix that `lu_factor` has packed, or with `adjoint` for its `mH`."""
def matrix_exp(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The exponential of a square matrix: the sum of its powers over their factorials."""
@overload
def matrix_norm(input: Tensor, ord: Literal['fro', 'nuc'] | str = 'fro', dim: DimLike | Sequence[DimLike] = (-2, -1), keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] = (-2, -1), keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """A norm of the matrices whose rows and columns are the two dims."""
@overload
def matrix_norm(input: Tensor, ord: SupportsFloat, dim: DimLike | Sequence[DimLike] = (-2, -1), keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] = (-2, -1), keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
def matrix_power(input: Tensor, n: SupportsIndex, *, out: Tensor | None = None) -> Tensor:
    """The product of `n` copies of a square matrix, or for a negative `n` of its inverse."""
@overload
def matrix_rank(input: Tensor, *, atol: Tensor | builtins.float | None = None, rtol: Tensor | builtins.float | None = None, hermitian: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """How many singular values exceed both `atol` and `rtol` times the largest."""
@overload
def matrix_rank(input: Tensor, tol: Tensor | builtins.float, hermitian: builtins.bool = False, *, out: Tensor | None = None) -> Tensor: ...
def multi_dot(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """The product of matrices, in the order of least work. The first and last may be vectors."""
@overload
def norm(input: Tensor, ord: SupportsFloat | None = None, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`vector_norm` over one dim, and `matrix_norm` over two. With no `ord`, the Euclidean norm."""
@overload
def norm(input: Tensor, ord: Literal['fro', 'nuc'] | str, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
@overload
def pinv(input: Tensor, *, atol: Tensor | builtins.float | None = None, rtol: Tensor | builtins.float | None = None, hermitian: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The pseudoinverse. Singular values count as zero where `matrix_rank` would not count them."""
@overload
def pinv(input: Tensor, rcond: Tensor | builtins.float, hermitian: builtins.bool = False, *, out: Tensor | None = None) -> Tensor: ...
def qr(A: Tensor, mode: Literal['reduced', 'complete', 'r'] | str = 'reduced', *, out: Sequence[Tensor] | None = None) -> results.QR:
    """Orthonormal columns and an upper triangle: `A = Q @ R`."""
def slogdet(A: Tensor, *, out: Sequence[Tensor] | None = None) -> results.SignLogabsdet:
    """The determinant's sign and the logarithm of its magnitude, which does not overflow."""
def solve(A: Tensor, B: Tensor, *, left: builtins.bool = True, out: Tensor | None = None) -> Tensor:
    """The `X` of `A @ X = B`, or with `left=False` of `X @ A = B`. Batch dims broadcast."""
def solve_ex(A: Tensor, B: Tensor, *, left: builtins.bool = True, check_errors: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.ResultInfo:
    """`solve`, with `info` for an error: which pivot is zero, counted from 1, or 0."""
def solve_triangular(input: Tensor, B: Tensor, *, upper: builtins.bool, left: builtins.bool = True, unitriangular: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`solve` for one triangle of `input`, whose diagonal is taken as ones if `unitriangular`."""
def svd(A: Tensor, full_matrices: builtins.bool = True, *, driver: None = None, out: Sequence[Tensor] | None = None) -> results.USVh:
    """Singular values in falling order, and their vectors: `A = U @ diag(S) @ Vh`."""
def svdvals(A: Tensor, *, driver: None = None, out: Tensor | None = None) -> Tensor:
    """The singular values of `svd` alone."""
def tensorinv(input: Tensor, ind: SupportsIndex = 2, *, out: Tensor | None = None) -> Tensor:
    """The inverse under `tensordot`: the first `ind` dims are the rows, and move to the end."""
def tensorsolve(A: Tensor, B: Tensor, dims: DimLike | Sequence[DimLike] | None = None, *, out: Tensor | None = None) -> Tensor:
    """The `X` of `tensordot(A, X, X.ndim) = B`, once `dims` of `A` have moved to its end."""
def vander(x: Tensor, *, N: SupportsIndex | None = None, out: Tensor | None = None) -> Tensor:
    """Vandermonde matrices, whose `N` columns are the powers of `x` from 0 up."""
@overload
def vecdot(x: Tensor, y: Tensor, *, dim: SupportsIndex = -1, axis: SupportsIndex = -1, out: Tensor | None = None) -> Tensor:
    """The sum of `x.conj() * y` along a dim of their broadcast shape."""
@overload
def vecdot(x: Tensor, y: Tensor, *, dim: str, out: Tensor | None = None) -> Tensor: ...
@overload
def vecdot(x: Tensor, y: Tensor, *, axis: str, out: Tensor | None = None) -> Tensor: ...
def vector_norm(input: Tensor, ord: SupportsFloat = 2.0, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`sum(abs(input) ** ord) ** (1 / ord)` over any dims, by default all."""
