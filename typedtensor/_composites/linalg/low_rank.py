"""The largest singular values."""

import typedtensor as tt
from typedtensor import Tensor, linalg


def svd_lowrank(
    A: Tensor, q: int | None, niter: int, M: Tensor | None, generator: tt.Generator | None
) -> tuple[Tensor, Tensor, Tensor]:
    matrix = A if M is None else A - M
    rank = min(6 if q is None else q, *A.shape[-2:])
    probes = tt.randn(A.size(-1), rank, dtype=A.dtype, device=A.device, generator=generator)
    basis = linalg.qr(matrix @ probes).Q
    for _ in range(niter):
        basis = linalg.qr(matrix @ linalg.qr(matrix.mH @ basis).Q).Q
    left, values, right = linalg.svd(basis.mH @ matrix, full_matrices=False)
    return basis @ left, values, right.mH.contiguous()


def pca_lowrank(
    A: Tensor, q: int | None, center: bool, niter: int, generator: tt.Generator | None
) -> tuple[Tensor, Tensor, Tensor]:
    return svd_lowrank(A, q, niter, A.mean(-2, keepdim=True) if center else None, generator)
