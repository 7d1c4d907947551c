"""The same elements in the same order, in another shape."""

from ..declare import Composite, View, operation
from ..kinds import (
    Dim,
    Dims,
    Ints,
    KeywordSizes,
    Like,
    Name,
    NamedSizes,
    NewDim,
    ResultDType,
    ResultNames,
    Tensor,
    Tensors,
)

REGROUP = Composite("reshape_like(input, result_type.shape)", regroups=True)
IN_PLACE = View("reshaped_place(input, result_type.shape)")
BACK = "reshape_like(grad, input_shape)"


@operation(IN_PLACE, shape="reshaped(input, shape)", gradient=BACK, function=False)
def view(input: Tensor, *shape: Ints, names: ResultNames | None = None) -> Tensor:
    """As `reshape`, but an error where that would copy.

    >>> tt.zeros(6).view(2, -1).shape
    (2, 3)
    """


@operation(
    View("reinterpreted_place(input, dtype)"),
    shape="reinterpreted(input_type, dtype)",
    name="view",
    function=False,
)
def view_as_dtype(input: Tensor, dtype: ResultDType) -> Tensor:
    """With a dtype, the same bytes read as that dtype; the last dim grows or shrinks to fit."""


@operation(REGROUP, shape="reshaped(input, shape)")
def reshape(input: Tensor, *shape: Ints, names: ResultNames | None = None) -> Tensor:
    """The elements in another shape: a view if the strides allow, else a copy.

    One size may be -1. The result is unnamed unless `names` is given.

    >>> tt.zeros(6).reshape(2, -1, names=("row", "column")).shape
    (2, 3)
    """


@operation(IN_PLACE, shape="viewed_as(input, other)", gradient=BACK, function=False)
def view_as(input: Tensor, other: Like) -> Tensor:
    """As `view`, with the sizes and names of `other`.

    >>> tt.zeros(6).view_as(tt.zeros(2, 3)).shape
    (2, 3)
    """


@operation(REGROUP, shape="viewed_as(input, other)", function=False)
def reshape_as(input: Tensor, other: Like) -> Tensor:
    """As `reshape`, with the sizes and names of `other`.

    >>> tt.zeros(6).reshape_as(tt.zeros(2, 3)).shape
    (2, 3)
    """


@operation(REGROUP, shape="flattened(input, start_dim, end_dim, out_dim.value_or(Name()))")
def flatten(
    input: Tensor, start_dim: Dim = 0, end_dim: Dim = -1, out_dim: Name | None = None
) -> Tensor:
    """Merges the dims from `start_dim` to `end_dim`, or the adjacent `dims`, into one.

    >>> x = tt.zeros(2, 3, 4, names=("batch", "height", "width"))
    >>> x.flatten(1).shape, x.flatten(("height", "width"), "pixel").names
    ((2, 12), ('batch', 'pixel'))
    """


@operation(REGROUP, shape="flattened_by_name(input, dims, out_dim)", name="flatten")
def flatten_by_name(input: Tensor, dims: Dims, out_dim: Name) -> Tensor: ...


@operation(IN_PLACE, shape="unflattened(input, dim, sizes)", gradient=BACK)
def unflatten(input: Tensor, dim: Dim, sizes: NamedSizes) -> Tensor:
    """Splits a dim into several, each a size or a `(name, size)` pair. One size may be -1.

    >>> tt.zeros(6, names=("pixel",)).unflatten("pixel", (("height", 2), ("width", -1))).names
    ('height', 'width')
    """


@operation(IN_PLACE, shape="squeezed(input, dim)", gradient=BACK, inplace=True)
def squeeze(input: Tensor, dim: Dims | None = None) -> Tensor:
    """Drops the dims of size 1: all of them, or those among `dim`.

    >>> tt.zeros(1, 3, 1).squeeze(0).shape
    (3, 1)
    """


@operation(IN_PLACE, shape="unsqueezed(input, dim)", gradient=BACK, inplace=True)
def unsqueeze(input: Tensor, dim: NewDim) -> Tensor:
    """Adds an unnamed dim of size 1.

    >>> tt.zeros(3).unsqueeze(-1).shape
    (3, 1)
    """


@operation(Composite("flatten(contiguous(input))"), shape="flattened(input, 0, -1)")
def ravel(input: Tensor) -> Tensor:
    """All elements as a contiguous vector: a view if they lie so already.

    >>> tt.zeros(2, 3).ravel().shape
    (6,)
    """


@operation(
    Composite("rearranged(tensor, pattern, axes_lengths)"),
    shape="rearrangement(tensor, pattern, axes_lengths).result",
)
def rearrange(tensor: Tensor, pattern: str, **axes_lengths: KeywordSizes) -> Tensor:
    """Splits, reorders and merges dims as a pattern in einops' notation says.

    Keywords give the sizes that a split needs. A list of tensors is stacked first. A dim that is
    neither split nor merged keeps its name; the pattern's own words name nothing. The result is a
    view where the strides allow. A pattern has at most 4096 characters.

    >>> tt.rearrange(tt.zeros(2, 5, 12), "b t (h e) -> b h t e", h=3).shape
    (2, 3, 5, 4)
    """


@operation(
    Composite("rearranged(stack(tensors), pattern, axes_lengths)"),
    shape="rearrangement(stacked(tensors, 0), pattern, axes_lengths).result",
    name="rearrange",
)
def rearrange_stacked(tensors: Tensors, pattern: str, **axes_lengths: KeywordSizes) -> Tensor: ...
