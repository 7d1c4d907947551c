"""Joining tensors, which copies, and cutting one into pieces, which are views.

A tensor can be cut into at most 2^24 pieces.
"""

from .declare import Composite, View, operation
from .kinds import Dim, Ints, NewDim, ResultNames, Tensor, Tensors

PIECES = View("split_places(input, dim, results)")
REJOIN = "cat(grads, dim)"


@operation(
    Composite("joined(tensors, dim, result_type)"),
    shape="concatenated(tensors, dim)",
    gradient="parted(grad, tensors_shapes, dim)",
    aliases=("concat", "concatenate"),
)
def cat(tensors: Tensors, dim: Dim = 0) -> Tensor:
    """Joins tensors along `dim`. Their other dims must match, and do not broadcast.

    >>> tt.cat([tt.zeros(2, 3), tt.ones(1, 3)]).shape
    (3, 3)
    """


@operation(
    Composite("joined(tensors, dim, result_type, true)"),
    shape="stacked(tensors, dim)",
    gradient="unbind(grad, dim)",
)
def stack(tensors: Tensors, dim: NewDim = 0, *, names: ResultNames | None = None) -> Tensor:
    """Joins tensors of one shape along a new dim, which is unnamed unless `names` is given.

    >>> tt.stack([tt.zeros(3), tt.ones(3)], dim=1).shape
    (3, 2)
    """


@operation(PIECES, shape="split_evenly(input, dim, split_size)", gradient=REJOIN, function=False)
def split(input: Tensor, split_size: int, dim: Dim = 0) -> Tensors:
    """Pieces of `dim`: all of one size but for the last, or of each size in a list.

    >>> [piece.tolist() for piece in tt.arange(5).split(2)]
    [[0, 1], [2, 3], [4]]
    """


@operation(
    PIECES,
    shape="split_into(input, dim, split_size)",
    gradient=REJOIN,
    name="split",
    function=False,
)
def split_listed(input: Tensor, split_size: Ints, dim: Dim = 0) -> Tensors: ...


# PyTorch's function and method name their parameters differently.
@operation(
    View("split_places(tensor, dim, results)"),
    shape="split_evenly(tensor, dim, split_size_or_sections)",
    gradient=REJOIN,
    name="split",
    method=False,
)
def split_function(tensor: Tensor, split_size_or_sections: int, dim: Dim = 0) -> Tensors:
    """Pieces of `dim`: all of one size but for the last, or of each size in a list.

    >>> [piece.tolist() for piece in tt.split(tt.arange(5), [1, 4])]
    [[0], [1, 2, 3, 4]]
    """


@operation(
    View("split_places(tensor, dim, results)"),
    shape="split_into(tensor, dim, split_size_or_sections)",
    gradient=REJOIN,
    name="split",
    method=False,
)
def split_listed_function(
    tensor: Tensor, split_size_or_sections: Ints, dim: Dim = 0
) -> Tensors: ...


@operation(PIECES, shape="split_into(input, dim, split_sizes)", gradient=REJOIN)
def split_with_sizes(input: Tensor, split_sizes: Ints, dim: Dim = 0) -> Tensors:
    """A piece of `dim` for each size.

    >>> [piece.tolist() for piece in tt.arange(3).split_with_sizes([2, 1])]
    [[0, 1], [2]]
    """


@operation(PIECES, shape="chunked(input, dim, chunks)", gradient=REJOIN)
def chunk(input: Tensor, chunks: int, dim: Dim = 0) -> Tensors:
    """At most `chunks` pieces of `dim`, all of one size but for the last.

    >>> [piece.tolist() for piece in tt.arange(5).chunk(2)]
    [[0, 1, 2], [3, 4]]
    """


@operation(
    View("unbound_places(input, dim)"), shape="unbound(input, dim)", gradient="stack(grads, dim)"
)
def unbind(input: Tensor, dim: Dim = 0) -> Tensors:
    """Every slice along `dim`, which is dropped.

    >>> [column.tolist() for column in tt.tensor([[1, 2], [3, 4]]).unbind(1)]
    [[1, 3], [2, 4]]
    """
