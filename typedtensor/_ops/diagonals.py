"""Diagonals and triangles of matrices."""

from .declare import Composite, operation
from .kinds import Tensor


@operation(
    Composite("identity_matrix(result_type)"), shape="sized({n, m.value_or(n)})", constructor=True
)
def eye(n: int, m: int | None = None) -> Tensor:
    """A matrix of `n` rows and `m` columns, with ones on its diagonal and zeros elsewhere.

    >>> tt.eye(2).tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """
