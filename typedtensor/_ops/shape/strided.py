"""Views with strides of one's own. None of them can reach outside the memory that it is given."""

from ..declare import Composite, View, operation
from ..kinds import Dim, Ints, Tensor

STRIDED = "strided_shape(size, stride)"
REPLACEABLE = 'require_no_gradient(input_type, "the tensor")'
BOTH_DETACHED = (REPLACEABLE, "require_no_gradient(source_type, \"'source'\")")


@operation(View("strided_place(input, size, stride, storage_offset)"), shape=STRIDED)
def _strided_alias(
    input: Tensor, size: Ints, stride: Ints, storage_offset: int | None
) -> Tensor: ...


@operation(Composite("restrided_view(input, size, stride, storage_offset)"), shape=STRIDED)
def as_strided(
    input: Tensor, size: Ints, stride: Ints, storage_offset: int | None = None
) -> Tensor:
    """A view of the tensor's memory with these sizes and strides, which may be negative.

    >>> tt.arange(4).as_strided((3, 2), (1, 1)).tolist()
    [[0, 1], [1, 2], [2, 3]]
    """


@operation(
    Composite("allocated_with_strides(result_type, stride)"), shape=STRIDED, constructor=True
)
def empty_strided(size: Ints, stride: Ints) -> Tensor:
    """As `empty`, with these strides.

    >>> tt.empty_strided((2, 3), (1, 2)).stride()
    (1, 2)
    """


@operation(
    View("windows_place(input, dimension, step)"),
    shape="windowed(input, dimension, size, step)",
    gradient="windows_gradient(grad, input_type, dimension, step)",
    name="unfold",
    function=False,
)
def windows(input: Tensor, dimension: Dim, size: int, step: int) -> Tensor:
    """A view of windows of `size` elements, one every `step`. Their elements are a new last dim.

    >>> tt.arange(5).unfold(0, 3, 2).tolist()
    [[0, 1, 2], [2, 3, 4]]
    """


# A view lies in its first parameter's memory, so `source` comes before the tensor itself.
@operation(View("same_place(source)"), check=BOTH_DETACHED, shape="source")
def set_(source: Tensor, input: Tensor) -> Tensor:
    """Makes this tensor a view of the memory of `source`, or with no arguments, empty.

    >>> tt.zeros(1).set_(tt.arange(4.0), 1, (2,), (2,)).tolist()
    [1.0, 3.0]
    """


@operation(
    View(
        "strided_place(source, size, stride ? *stride : contiguous_strides(result_type.shape), "
        "storage_offset)"
    ),
    check=BOTH_DETACHED,
    shape="strided_shape(size, stride.value_or(size))",
    name="set_",
)
def set_strided_(
    source: Tensor, input: Tensor, storage_offset: int, size: Ints, stride: Ints | None = None
) -> Tensor: ...


@operation(View("Placement{{1}}"), check=REPLACEABLE, shape="Shape{Dim(0)}", name="set_")
def set_empty_(input: Tensor) -> Tensor: ...
