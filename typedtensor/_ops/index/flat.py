"""Positions in a flattened tensor."""

from ..declare import Python, operation
from ..kinds import INTEGER, Index, Ints, Tensor, Tensors


@operation(
    Python(),
    shape="input",
    check="require(!differ(numel_of(index), numel_of(source)), ErrorKind::Shape, "
    '"index ", index, " and source ", source, " must have as many elements")',
    inplace=True,
)
def put(input: Tensor, index: Index, source: Tensor, accumulate: bool = False) -> Tensor:
    """Writes the elements of `source` where `take` would read them, or adds them there.

    >>> tt.zeros(2, 2).put(tt.tensor([1, -1]), tt.tensor([5.0, 7.0])).tolist()
    [[0.0, 5.0], [0.0, 7.0]]
    """


@operation(
    Python(),
    INTEGER,
    shape="std::vector<Shape>(shape.size(), indices)",
    dtype="DType::Int64",
    check="sized(shape)",
    method=False,
)
def unravel_index(indices: Tensor, shape: Ints) -> Tensors:
    """For positions in a flattened tensor of that shape, the index along each of its dims.

    >>> [index.item() for index in tt.unravel_index(tt.tensor(5), (2, 3))]
    [1, 2]
    """


@operation(
    Python(),
    shape="sized({size, rank_of(input)})",
    dtype="DType::Int64",
)
def nonzero_static(input: Tensor, *, size: int, fill_value: int = -1) -> Tensor:
    """The first `size` rows of `nonzero`, and then rows of `fill_value` if there are too few.

    >>> tt.tensor([0, 7]).nonzero_static(size=2).tolist()
    [[1], [-1]]
    """
