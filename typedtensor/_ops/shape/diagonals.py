"""Diagonals and triangles of matrices. A positive offset lies above the main diagonal."""

from ..declare import Composite, Python, View, operation
from ..kinds import INDEX_DTYPES, Dim, FillNumber, NewDim, Tensor, Tensors


@operation(
    Composite("identity_matrix(result_type)"), shape="sized({n, m.value_or(n)})", constructor=True
)
def eye(n: int, m: int | None = None) -> Tensor:
    """A matrix of `n` rows and `m` columns, with ones on its diagonal and zeros elsewhere.

    >>> tt.eye(2).tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """


ON_DIAGONAL = "&diagonal, offset, dim1, dim2"


@operation(
    View("diagonal_place(input, offset, dim1, dim2)"),
    shape="diagonal_of(input, offset, dim1, dim2)",
    gradient=f"embedded(grad, input_type, {ON_DIAGONAL})",
)
def diagonal(input: Tensor, offset: int = 0, dim1: Dim = 0, dim2: Dim = 1) -> Tensor:
    """A view of a diagonal of two dims, as the last dim. It has a name if both have the same.

    >>> tt.tensor([[1, 2], [3, 4]]).diagonal().tolist()
    [1, 4]
    """


@operation(
    Composite(f"embedded(input, result_type, {ON_DIAGONAL})"),
    shape="around_diagonal(input, offset, dim1, dim2)",
    gradient="diagonal(grad, offset, dim1, dim2)",
)
def diag_embed(input: Tensor, offset: int = 0, dim1: NewDim = -2, dim2: NewDim = -1) -> Tensor:
    """Matrices with the last dim of `input` on a diagonal. Both of their dims take its name.

    >>> tt.diag_embed(tt.ones(5, 3)).shape
    (5, 3, 3)
    """


@operation(
    Composite(
        "input.rank() == 1 ? diag_embed(input, diagonal) : clone(ops::diagonal(input, diagonal))"
    ),
    shape="diag_shape(input, diagonal)",
)
def diag(input: Tensor, diagonal: int = 0) -> Tensor:
    """The matrix with a vector on a diagonal, or a copy of a matrix's diagonal.

    >>> tt.diag(tt.tensor([1, 2])).tolist()
    [[1, 0], [0, 2]]
    """


@operation(
    Composite("diag_embed(flatten(input), offset)"),
    shape="around_diagonal(flattened(input, 0, -1), offset, 0, 1)",
)
def diagflat(input: Tensor, offset: int = 0) -> Tensor:
    """The matrix with all elements of `input` on a diagonal.

    >>> tt.diagflat(tt.ones(2, 2)).shape
    (4, 4)
    """


@operation(
    Composite("blocks_on_diagonal(tensors, result_type)"),
    shape="block_diagonal(tensors)",
    gradient="diagonal_blocks(grad, tensors_shapes)",
)
def block_diag(*tensors: Tensors) -> Tensor:
    """The matrices, corner to corner along the diagonal of a larger one. A vector is a row.

    >>> tt.block_diag(tt.tensor([1, 2]), tt.tensor(3)).tolist()
    [[1, 2, 0], [0, 0, 3]]
    """


MATRICES = 'require_least_rank(input, 2, "input")'


@operation(Composite("triangle(input, diagonal, true)"), check=MATRICES, inplace=True)
def tril(input: Tensor, diagonal: int = 0) -> Tensor:
    """Each matrix with zeros above that diagonal.

    >>> tt.ones(2, 2).tril().tolist()
    [[1.0, 0.0], [1.0, 1.0]]
    """


@operation(Composite("triangle(input, diagonal, false)"), check=MATRICES, inplace=True)
def triu(input: Tensor, diagonal: int = 0) -> Tensor:
    """Each matrix with zeros below that diagonal.

    >>> tt.ones(2, 2).triu(1).tolist()
    [[0.0, 1.0], [0.0, 0.0]]
    """


@operation(
    Composite("triangle_indices(row, col, offset, true, result_type)"),
    dtypes=INDEX_DTYPES,
    shape="lower_triangle_indices(row, col, offset)",
    dtype="DType::Int64",
    constructor=True,
)
def tril_indices(row: int, col: int, offset: int = 0) -> Tensor:
    """The rows and the columns of the elements on and below a diagonal.

    >>> tt.tril_indices(2, 2).tolist()
    [[0, 1, 1], [0, 0, 1]]
    """


@operation(
    Composite("triangle_indices(row, col, offset, false, result_type)"),
    dtypes=INDEX_DTYPES,
    shape="lower_triangle_indices(col, row, 0 - offset)",
    dtype="DType::Int64",
    constructor=True,
)
def triu_indices(row: int, col: int, offset: int = 0) -> Tensor:
    """The rows and the columns of the elements on and above a diagonal.

    >>> tt.triu_indices(2, 2).tolist()
    [[0, 0, 1], [0, 1, 1]]
    """


@operation(
    Python(),
    shape="input",
    check='require_least_rank(input, 2, "input")',
    bits_as_bool=True,
)
def fill_diagonal_(input: Tensor, fill_value: FillNumber, wrap: bool = False) -> Tensor:
    """Sets the elements whose indices are all equal. With more than 2 dims, all have one size.

    With `wrap`, the diagonal of a tall matrix starts again after a gap of one row.

    >>> tt.zeros(2, 2).fill_diagonal_(7).tolist()
    [[7.0, 0.0], [0.0, 7.0]]
    """
