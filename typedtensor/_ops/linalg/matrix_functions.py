"""Norms, powers and products of vectors and matrices."""

from ..declare import Composite, Python, operation
from ..kinds import INEXACT, NUMERIC, CastTo, Dim, Dims, Name, Tensor, Tensors
from ..reduce.reduce import REDUCED
from ._shared import REAL_PART, NormName, linalg, matrices, part, squares

NORM = {"dtypes": INEXACT, "shape": REDUCED, "dtype": REAL_PART}
BOTH_DIMS = "require_matrix_dims(norm_dims(input, dim))"


@linalg(Composite("norm(input, ord, dim, keepdim)"), check="require_norm(input, dim, ord)", **NORM)
def linalg_vector_norm(
    input: Tensor,
    ord: float = 2.0,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    dtype: CastTo | None = None,
) -> Tensor:
    """`sum(abs(input) ** ord) ** (1 / ord)` over any dims, by default all.

    An infinite order gives the largest or smallest magnitude, and 0 counts what is not zero.

    >>> tt.linalg.vector_norm(tt.tensor([[3.0], [-4.0]])).item()
    5.0
    """


@linalg(Python(), check="require_matrix_dims(dim)", **NORM)
def linalg_matrix_norm(
    input: Tensor,
    ord: NormName = "fro",
    dim: Dims = (-2, -1),
    keepdim: bool = False,
    *,
    dtype: CastTo | None = None,
) -> Tensor:
    """A norm of the matrices whose rows and columns are the two dims.

    `"fro"` is the root of the sum of squares, and `"nuc"` the sum of the singular values. 2 is the
    largest singular value, 1 the largest sum of a column's magnitudes, and `inf` that of a row's.
    Their negatives give the smallest.

    >>> tt.linalg.matrix_norm(tt.tensor([[1.0, -2.0], [3.0, 4.0]]), 1).item()
    6.0
    """


@linalg(
    Python(),
    check="require_matrix_norm(input, dim, ord)",
    name="matrix_norm",
    **NORM,
)
def matrix_norm_of_order(
    input: Tensor,
    ord: float,
    dim: Dims = (-2, -1),
    keepdim: bool = False,
    *,
    dtype: CastTo | None = None,
) -> Tensor: ...


@linalg(
    Composite(
        "ord ? vector_or_matrix_norm(input, *ord, norm_dims(input_shape, dim), keepdim)"
        " : norm(input, 2.0, dim, keepdim)"
    ),
    check="if (ord) require_any_norm(input, dim, *ord)",
    **NORM,
)
def linalg_norm(
    input: Tensor,
    ord: float | None = None,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    dtype: CastTo | None = None,
) -> Tensor:
    """`vector_norm` over one dim, and `matrix_norm` over two. With no `ord`, the Euclidean norm.

    >>> tt.linalg.norm(tt.tensor([[3.0, 4.0], [0.0, 1.0]]), dim=1).tolist()
    [5.0, 1.0]
    """


@linalg(
    Composite("linalg_matrix_norm(input, ord, norm_dims(input_shape, dim), keepdim)"),
    check=BOTH_DIMS,
    name="norm",
    **NORM,
)
def norm_by_name(
    input: Tensor,
    ord: NormName,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    dtype: CastTo | None = None,
) -> Tensor: ...


@linalg(
    Python(),
    check=(
        matrices("input"),
        "require_matrix_order(p.value_or(2))",
        'if (p && *p != 2 && *p != -2) require_square(input, "input")',
    ),
    shape=part("input", ""),
    dtype=REAL_PART,
)
def linalg_cond(input: Tensor, p: float | None = None) -> Tensor:
    """The condition number: the `matrix_norm` of order `p` times that of the inverse.

    For 2, the default, it is a ratio of singular values, and the matrix need not be square.

    >>> tt.linalg.cond(tt.tensor([[8.0, 0.0], [0.0, 2.0]])).item()
    4.0
    """


@linalg(
    Python(),
    check=squares("input"),
    shape=part("input", ""),
    dtype=REAL_PART,
    name="cond",
)
def cond_by_name(input: Tensor, p: NormName) -> Tensor: ...


@linalg(
    Python(),
    dtypes=NUMERIC,
    check=(
        'require_square(input, "input")',
        "if (below(n, 0)) accepted_dtype(input_type.dtype, kInexact - kHalf)",
    ),
    aliases=("matrix_power",),
)
def linalg_matrix_power(input: Tensor, n: int) -> Tensor:
    """The product of `n` copies of a square matrix, or for a negative `n` of its inverse.

    >>> tt.linalg.matrix_power(tt.tensor([[1, 1], [1, 0]]), 10).tolist()
    [[89, 55], [55, 34]]
    """


@operation(
    Python(),
    INEXACT,
    check='require_square(input, "input")',
    aliases=("linalg.matrix_exp",),
)
def matrix_exp(input: Tensor) -> Tensor:
    """The exponential of a square matrix: the sum of its powers over their factorials.

    >>> tt.matrix_exp(tt.tensor([[0.0, 3.0], [0.0, 0.0]])).tolist()
    [[1.0, 3.0], [0.0, 1.0]]
    """


@linalg(Python(), dtypes=NUMERIC, shape="chain_shape(tensors)")
def linalg_multi_dot(tensors: Tensors) -> Tensor:
    """The product of matrices, in the order of least work. The first and last may be vectors.

    >>> tt.linalg.multi_dot([tt.ones(2, 3), tt.ones(3, 4), tt.ones(4)]).tolist()
    [12.0, 12.0]
    """


@linalg(
    Composite("conjugate_dot(x, y, dim)"), dtypes=NUMERIC, shape="vecdot_shape(x, y, dim.value())"
)
def linalg_vecdot(x: Tensor, y: Tensor, *, dim: int = -1) -> Tensor:
    """The sum of `x.conj() * y` along a dim of their broadcast shape.

    >>> tt.linalg.vecdot(tt.tensor([[1.0, 2.0], [3.0, 4.0]]), tt.tensor([10.0, 1.0])).tolist()
    [12.0, 34.0]
    """


@linalg(
    Composite("conjugate_dot(x, y, dim_named(broadcast(x_shape, y_shape), dim))"),
    dtypes=NUMERIC,
    shape="vecdot_shape(x, y, dim_named(broadcast(x, y), dim))",
    name="vecdot",
)
def vecdot_by_name(x: Tensor, y: Tensor, *, dim: Name) -> Tensor: ...


@linalg(
    Composite("cross(input, other, dim)"), dtypes=NUMERIC, shape="cross_shape(input, other, dim)"
)
def linalg_cross(input: Tensor, other: Tensor, *, dim: Dim = -1) -> Tensor:
    """The cross product along `dim`, which has size 3. The other dims broadcast.

    >>> tt.linalg.cross(tt.tensor([1, 0, 0]), tt.tensor([0, 1, 0])).tolist()
    [0, 0, 1]
    """


@linalg(
    Python(),
    dtypes=NUMERIC,
    shape="powers_shape(x, N)",
    dtype="summed(dtype)",
)
def linalg_vander(x: Tensor, *, N: int | None = None) -> Tensor:
    """Vandermonde matrices, whose `N` columns are the powers of `x` from 0 up.

    >>> tt.linalg.vander(tt.tensor([2, 3]), N=3).tolist()
    [[1, 2, 4], [1, 3, 9]]
    """
