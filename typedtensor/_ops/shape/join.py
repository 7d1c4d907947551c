"""Joining tensors, which copies, and cutting one into pieces, which are views.

A tensor can be cut into at most 2^24 pieces.
"""

from ..declare import Composite, View, operation
from ..kinds import AnyDTypes, Dim, HostIndex, Ints, NewDim, ResultNames, Tensor, Tensors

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


@operation(PIECES, shape="sectioned(input, dim, sections)", gradient=REJOIN)
def tensor_split(input: Tensor, sections: int, dim: Dim = 0) -> Tensors:
    """`sections` pieces of `dim` that differ in size by at most 1, or pieces cut at `indices`.

    >>> [piece.tolist() for piece in tt.arange(4).tensor_split(3)]
    [[0, 1], [2], [3]]
    """


@operation(
    Composite("cut(input, dim, indices)"), shape="cut_at(input, dim, indices)", name="tensor_split"
)
def tensor_split_at(input: Tensor, indices: Ints, dim: Dim = 0) -> Tensors: ...


@operation(
    Composite("cut(input, dim, integers_in(tensor_indices_or_sections))"),
    shape="cut_by_data(input, dim, tensor_indices_or_sections)",
    name="tensor_split",
)
def tensor_split_by_data(
    input: Tensor, tensor_indices_or_sections: HostIndex, dim: Dim = 0
) -> Tensors: ...


def declare_split(name: str, dim: str, rank: int, words: str, example: str) -> None:
    def evenly(input: Tensor, sections: int) -> Tensors: ...
    def at(input: Tensor, indices: Ints) -> Tensors: ...

    evenly.__name__, at.__name__ = name, f"{name}_at"
    evenly.__doc__ = f"""`tensor_split` on {words}. The sections must be equal.

    >>> tt.zeros(4, 4, 4).{name}(2)[0].shape
    {example}
    """
    check = f'require_least_rank(input, {rank}, "input")'
    dim_when_run = dim.replace("input", "input.shape()")
    operation(
        Composite(f"tensor_split(input, sections, {dim_when_run})"),
        check=check,
        shape=f"equal_sections(input, {dim}, sections)",
    )(evenly)
    operation(
        Composite(f"cut(input, {dim_when_run}, indices)"),
        check=check,
        shape=f"cut_at(input, {dim}, indices)",
        name=name,
    )(at)


declare_split("vsplit", "0", 2, "dim 0", "(2, 4, 4)")
declare_split("hsplit", "horizontal_dim(input)", 1, "dim 1, or a vector's only dim", "(4, 2, 4)")
declare_split("dsplit", "2", 3, "dim 2", "(4, 4, 2)")


@operation(
    Composite("cat(all_raised_to(tensors, 1), horizontal_dim(tensors[0].shape()))"),
    shape="side_by_side(tensors)",
)
def hstack(tensors: Tensors) -> Tensor:
    """Joins tensors along dim 1, or vectors end to end.

    >>> tt.hstack([tt.zeros(2), tt.ones(1)]).tolist()
    [0.0, 0.0, 1.0]
    """


@operation(
    Composite("cat(all_raised_to(tensors, 2), 0)"),
    shape="concatenated(raised_to(tensors, 2), 0)",
    aliases=("row_stack",),
)
def vstack(tensors: Tensors) -> Tensor:
    """Joins tensors along dim 0. A vector is a row.

    >>> tt.vstack([tt.zeros(3), tt.ones(2, 3)]).shape
    (3, 3)
    """


@operation(
    Composite("cat(all_raised_to(tensors, 3), 2)"), shape="concatenated(raised_to(tensors, 3), 2)"
)
def dstack(tensors: Tensors) -> Tensor:
    """Joins tensors along dim 2, after `atleast_3d`.

    >>> tt.dstack([tt.zeros(2, 3), tt.ones(2, 3)]).shape
    (2, 3, 2)
    """


@operation(Composite("cat(all_as_columns(tensors), 1)"), shape="column_stacked(tensors)")
def column_stack(tensors: Tensors) -> Tensor:
    """Joins tensors along dim 1. A vector is a column.

    >>> tt.column_stack([tt.zeros(3), tt.ones(3, 2)]).shape
    (3, 3)
    """


def declare_at_least(rank: int, example: str) -> None:
    def one(input: Tensor) -> Tensor: ...
    def each(*tensors: AnyDTypes) -> Tensors: ...

    name = f"atleast_{rank}d"
    one.__name__, each.__name__ = name, f"each_{name}"
    one.__doc__ = f"""The tensor, or each of several, with dims of size 1 added up to rank {rank}.

    >>> tt.{name}(tt.zeros(5)).shape
    {example}
    """
    operation(
        Composite(f"all_raised_to({{input}}, {rank})"),
        shape=f"raised_to(input, {rank})",
        method=False,
    )(one)
    operation(
        Composite(f"all_raised_to(tensors, {rank})"),
        shape=f"raised_to(tensors, {rank})",
        name=name,
    )(each)


declare_at_least(1, "(5,)")
declare_at_least(2, "(1, 5)")
declare_at_least(3, "(1, 5, 1)")


@operation(
    Composite("all_expanded(tensors, results)"),
    shape="std::vector<Shape>(tensors.size(), broadcast(tensors))",
)
def broadcast_tensors(*tensors: AnyDTypes) -> Tensors:
    """Views of the tensors in the shape that they broadcast to. Their dtypes may differ.

    >>> [x.shape for x in tt.broadcast_tensors(tt.zeros(2, 1), tt.arange(3))]
    [(2, 3), (2, 3)]
    """
