"""Ranks, pseudoinverses, and the eigenvalues of a real matrix as pairs of reals."""

import typedtensor as tt
from typedtensor import Tensor, linalg

Tolerance = Tensor | complex


def eig(input: Tensor, eigenvectors: bool) -> tuple[Tensor, Tensor]:
    if not eigenvectors:
        return tt.view_as_real(linalg.eigvals(input)), input.new_empty(0)
    values, vectors = linalg.eig(input.detach())
    second_of_pair = (values.imag < 0).unsqueeze(-2)
    if input.requires_grad and tt.is_grad_enabled():
        values = linalg.eigvals(input)
    return tt.view_as_real(values), tt.where(second_of_pair, -vectors.imag, vectors.real)


def per_matrix(tolerance: Tolerance, sizes: Tensor) -> Tensor:
    if isinstance(tolerance, complex):
        raise TypeError("a tolerance must be real")
    if not isinstance(tolerance, Tensor):
        # Through float64, since a tolerance may round to infinity and a fill value may not.
        tolerance = tt.full((), tolerance, dtype=tt.float64, device=sizes.device)
    return tolerance.to(sizes.dtype).unsqueeze(-1)


def significant(
    sizes: Tensor, matrices: Tensor, atol: Tolerance | None, rtol: Tolerance | None
) -> Tensor:
    """Which of the matrices' singular values count as more than zero."""
    if sizes.numel() == 0:
        return sizes > 0
    absolute = per_matrix(0 if atol is None else atol, sizes)
    if rtol is None:
        rounding = tt.finfo(sizes.dtype).eps * max(matrices.shape[-2:])
        relative = (absolute <= 0).to(sizes.dtype) * rounding
    else:
        relative = per_matrix(rtol, sizes)
    return sizes > tt.maximum(absolute, relative * sizes.amax(-1, keepdim=True))


def linalg_matrix_rank(
    input: Tensor, atol: Tolerance | None, rtol: Tolerance | None, hermitian: bool
) -> Tensor:
    sizes = linalg.eigvalsh(input).abs() if hermitian else linalg.svdvals(input)
    return significant(sizes, input, atol, rtol).sum(-1)


def rank_above(input: Tensor, tol: Tolerance, hermitian: bool) -> Tensor:
    return linalg_matrix_rank(input, tol, 0, hermitian)


def linalg_pinv(
    input: Tensor, atol: Tolerance | None, rtol: Tolerance | None, hermitian: bool
) -> Tensor:
    if hermitian:
        values, u = linalg.eigh(input)
        v = u
    else:
        u, values, vh = linalg.svd(input, full_matrices=False)
        v = vh.mH
    inverses = tt.where(significant(values.abs(), input, atol, rtol), values.reciprocal(), 0)
    return (v * inverses.to(input.dtype).unsqueeze(-2)) @ u.mH


def pinv_above(input: Tensor, rcond: Tolerance, hermitian: bool) -> Tensor:
    return linalg_pinv(input, None, rcond, hermitian)
