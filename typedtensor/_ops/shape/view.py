"""Views that move, repeat or cut dims. They share their input's memory."""

from ..declare import Composite, View, operation
from ..kinds import Dim, Dims, Ints, Like, Tensor

BROADCAST = View("broadcast_place(input, result_type.shape.size())")


@operation(
    View("permuted_place(input, dims)"),
    shape="permuted(input, dims)",
    gradient="permute(grad, inverse_permutation(dims))",
)
def permute(input: Tensor, *dims: Dims) -> Tensor:
    """Puts the dims in the given order.

    >>> tt.zeros(2, 3, 4).permute(2, 0, 1).shape
    (4, 2, 3)
    """


@operation(
    View("transposed_place(input, dim0, dim1)"),
    shape="transposed(input, dim0, dim1)",
    gradient="transpose(grad, dim0, dim1)",
    aliases=("swapdims",),
    inplace=True,
)
def transpose(input: Tensor, dim0: Dim, dim1: Dim) -> Tensor:
    """Swaps two dims.

    >>> tt.zeros(2, 3, names=("row", "column")).transpose("row", "column").names
    ('column', 'row')
    """


@operation(
    View("transposed_place(input, axis0, axis1)"),
    shape="transposed(input, axis0, axis1)",
    gradient="transpose(grad, axis0, axis1)",
    inplace=True,
)
def swapaxes(input: Tensor, axis0: Dim, axis1: Dim) -> Tensor:
    """`transpose`, with the parameter names of PyTorch's `swapaxes`.

    >>> tt.zeros(2, 3).swapaxes(axis0=0, axis1=1).shape
    (3, 2)
    """


@operation(
    View("reversed_place(input)"), shape="reversed(input, 2)", gradient="t(grad)", inplace=True
)
def t(input: Tensor) -> Tensor:
    """Transposes a matrix, and leaves a vector or a 0-d tensor as it is.

    >>> tt.zeros(2, 3).t().shape
    (3, 2)
    """


@operation(
    View("reversed_place(input)"),
    shape="reversed(input)",
    gradient="all_reversed(grad)",
    name="T",
    attribute=True,
)
def all_reversed(input: Tensor) -> Tensor:
    """The dims in reverse order.

    >>> tt.zeros(2, 3).T.shape
    (3, 2)
    """


@operation(
    View("transposed_place(input, input.rank() - 2, input.rank() - 1)"),
    shape="transposed(input, -2, -1)",
    gradient="mT(grad)",
    attribute=True,
)
def mT(input: Tensor) -> Tensor:
    """The last two dims swapped.

    >>> tt.zeros(5, 2, 3).mT.shape
    (5, 3, 2)
    """


@operation(
    View("permuted_place(input, movement(input.rank(), source, destination))"),
    shape="moved(input, source, destination)",
    gradient="movedim(grad, destination, source)",
    aliases=("moveaxis",),
)
def movedim(input: Tensor, source: Dims, destination: Dims) -> Tensor:
    """Moves dims to new places; the others keep their order.

    >>> tt.zeros(2, 3, 4).movedim(0, -1).shape
    (3, 4, 2)
    """


@operation(BROADCAST, shape="expanded(input, size)", gradient="grad", function=False)
def expand(input: Tensor, *size: Ints) -> Tensor:
    """Repeats dims of size 1, and adds leading ones, without a copy. A size of -1 keeps a dim.

    >>> tt.zeros(3, 1).expand(2, -1, 4).shape
    (2, 3, 4)
    """


@operation(BROADCAST, shape="expanded(input, size)", gradient="grad")
def broadcast_to(input: Tensor, *size: Ints) -> Tensor:
    """The tensor repeated to that shape, without a copy.

    >>> tt.broadcast_to(tt.tensor([1, 2]), (2, 2)).tolist()
    [[1, 2], [1, 2]]
    """


@operation(
    BROADCAST,
    shape="broadcast(broadcast_into(other, input), input)",
    gradient="grad",
    function=False,
)
def expand_as(input: Tensor, other: Like) -> Tensor:
    """As `expand`, to the shape of `other`.

    >>> tt.zeros(3).expand_as(tt.zeros(2, 3)).shape
    (2, 3)
    """


@operation(
    View("selected_place(input, dim, index)"),
    shape="selected(input, dim, index)",
    gradient="embedded(grad, input_type, &select, dim, index)",
)
def select(input: Tensor, dim: Dim, index: int) -> Tensor:
    """One slice along `dim`, which is dropped.

    >>> tt.tensor([[1, 2], [3, 4]]).select(1, 0).tolist()
    [1, 3]
    """


@operation(
    View("narrowed_place(input, dim, start)"),
    shape="narrowed(input, dim, start, length)",
    gradient="embedded(grad, input_type, &narrow, dim, start, length)",
)
def narrow(input: Tensor, dim: Dim, start: int, length: int) -> Tensor:
    """`length` elements of `dim`, from `start`.

    >>> tt.tensor([1, 2, 3, 4]).narrow(0, 1, 2).tolist()
    [2, 3]
    """


@operation(View("same_place(input)"), gradient="grad", function=False)
def alias(input: Tensor) -> Tensor:
    """A view of the whole tensor.

    >>> x = tt.zeros(2)
    >>> _ = x.alias().add_(1)
    >>> x.tolist()
    [1.0, 1.0]
    """


@operation(View("same_place(input)"), inplace=True)
def detach(input: Tensor) -> Tensor:
    """The same memory, without gradient.

    >>> tt.ones(2, requires_grad=True).detach().requires_grad
    False
    """


@operation(
    Composite("input.is_contiguous() ? input : clone(input)"), function=False, memory_format=True
)
def contiguous(input: Tensor) -> Tensor:
    """The tensor itself if its elements lie in order in memory, else a copy in which they do.

    >>> tt.zeros(2, 3).T.contiguous().stride()
    (2, 1)
    """
