"""The largest singular values, by the randomised method of Halko, Martinsson and Tropp."""

from ..declare import Python, Result, operation
from ..kinds import Generator, Tensor
from ._shared import LAPACK, REAL_PART, matrices, part

KEPT = "smaller(q.value_or(6), smaller(dim_at(A, -2).size, dim_at(A, -1).size))"


def truncated(*checks: str) -> operation:
    def columns(letter: str) -> str:
        return f"{part('A', letter)} + Shape{{Dim({KEPT})}}"

    return operation(
        Python(),
        LAPACK,
        check=(
            matrices("A"),
            'require(!below(q.value_or(6), 0), ErrorKind::Value, "q must not be negative")',
            'require(!below(niter, 0), ErrorKind::Value, "niter must not be negative")',
            *checks,
        ),
        results=(
            Result("U", columns("r")),
            Result("S", columns(""), REAL_PART),
            Result("V", columns("c")),
        ),
        method=False,
    )


@truncated("if (M) broadcast_into(A, *M)")
def svd_lowrank(
    A: Tensor,
    q: int | None = 6,
    niter: int = 2,
    M: Tensor | None = None,
    *,
    generator: Generator | None = None,
) -> Tensor:
    """Factors with `q` columns for which `U @ diag(S) @ V.mH` is close to `A`, or to `A - M`.

    They are exact if the rank is at most `q`. Otherwise a larger `niter` makes them better.

    >>> round(tt.svd_lowrank(tt.ones(4, 9), q=1).S.item(), 4)
    6.0
    """


@truncated()
def pca_lowrank(
    A: Tensor,
    q: int | None = None,
    center: bool = True,
    niter: int = 2,
    *,
    generator: Generator | None = None,
) -> Tensor:
    """`svd_lowrank` of the rows less their mean. The columns of `V` are the principal directions.

    >>> tt.pca_lowrank(tt.randn(100, 8), q=2).V.shape
    (8, 2)
    """
