"""Products of Householder reflectors."""

from typedtensor import Tensor, linalg

from ._shared import identity_like


def ormqr(input: Tensor, tau: Tensor, other: Tensor, left: bool, transpose: bool) -> Tensor:
    """The reflectors multiply to `I - V T V^H`, where T is the solution of a triangular system."""
    if not left:
        return ormqr(input, tau, other.mH, True, not transpose).mH.contiguous()
    count = tau.shape[-1]
    v = input[..., :count].tril(-1) + identity_like(tau, other.shape[-2], count)
    vh, scales = v.mH, (tau.conj_physical() if transpose else tau).unsqueeze(-1)
    return other - v @ linalg.solve_triangular(
        scales * (vh @ v), scales * (vh @ other), upper=not transpose, unitriangular=True
    )


def linalg_householder_product(input: Tensor, tau: Tensor) -> Tensor:
    return ormqr(input, tau, identity_like(input, input.shape[-2], input.shape[-1]), True, False)
