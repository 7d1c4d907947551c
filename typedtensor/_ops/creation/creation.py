"""New tensors with every element the same. The default dtype is float32."""

from ..declare import NO_GRADIENT, Composite, Kernel, operation
from ..kinds import FillNumber, Ints, Tensor

EMPTY = Composite(
    "Tensor::empty(result_type.shape, result_type.dtype.value(), result_type.device.value())"
)
ZEROS = Composite("constant(result_type, false)")
ONES = Composite("constant(result_type, true)")
FULL = Composite("constant(result_type, fill_value)")


@operation(
    Kernel("copy(result, value)", first="overwritten"),
    check='require_rank(value, 0, "value")',
    shape="input",
    gradient={"input": "zeros_of(input_type)", "value": "grad"},
    name="fill_",
)
def fill_from_(input: Tensor, value: Tensor) -> Tensor: ...


@operation(
    Kernel("fill(result, value)", first="overwritten"),
    gradient="zeros_of(input_type)",
    bits_as_bool=True,
)
def fill_(input: Tensor, value: FillNumber) -> Tensor:
    """Sets every element to `value`, a number or a 0-d tensor.

    >>> tt.empty(2).fill_(7).tolist()
    [7.0, 7.0]
    """


@operation(Kernel("fill(result, false)", first="overwritten"), gradient="zeros_of(input_type)")
def zero_(input: Tensor) -> Tensor:
    """Sets every element to zero.

    >>> tt.ones(2).zero_().tolist()
    [0.0, 0.0]
    """


@operation(EMPTY, shape="sized(size)", constructor=True)
def empty(*size: Ints) -> Tensor:
    """A tensor whose elements are whatever its memory held.

    >>> tt.empty(2, 3, names=("batch", "feature")).shape
    (2, 3)
    """


@operation(ZEROS, shape="sized(size)", constructor=True)
def zeros(*size: Ints) -> Tensor:
    """A tensor of zeros.

    >>> tt.zeros(2, dtype=tt.int64).tolist()
    [0, 0]
    """


@operation(ONES, shape="sized(size)", constructor=True)
def ones(*size: Ints) -> Tensor:
    """A tensor of ones.

    >>> tt.ones(2).tolist()
    [1.0, 1.0]
    """


@operation(FULL, shape="sized(size)", constructor=True, bits_as_bool=True)
def full(size: Ints, fill_value: FillNumber) -> Tensor:
    """A tensor of one value, whose kind gives the default dtype.

    >>> tt.full((2,), 7).tolist()
    [7, 7]
    """


@operation(EMPTY, constructor=True, gradient=NO_GRADIENT)
def empty_like(input: Tensor) -> Tensor:
    """As `empty`, with the shape, names, dtype and device of `input`.

    >>> tt.empty_like(tt.zeros(2, 3)).shape
    (2, 3)
    """


@operation(ZEROS, constructor=True, gradient=NO_GRADIENT)
def zeros_like(input: Tensor) -> Tensor:
    """Zeros, with the shape, names, dtype and device of `input`.

    >>> tt.zeros_like(tt.tensor([1, 2])).tolist()
    [0, 0]
    """


@operation(ONES, constructor=True, gradient=NO_GRADIENT)
def ones_like(input: Tensor) -> Tensor:
    """Ones, with the shape, names, dtype and device of `input`.

    >>> tt.ones_like(tt.tensor([1, 2])).tolist()
    [1, 1]
    """


@operation(FULL, constructor=True, gradient=NO_GRADIENT, bits_as_bool=True)
def full_like(input: Tensor, fill_value: FillNumber) -> Tensor:
    """One value, with the shape, names, dtype and device of `input`.

    >>> tt.full_like(tt.zeros(2), 7).tolist()
    [7.0, 7.0]
    """


@operation(EMPTY, shape="sized(size)", constructor=True, gradient=NO_GRADIENT, function=False)
def new_empty(input: Tensor, *size: Ints) -> Tensor:
    """As `empty`, with this tensor's dtype and device.

    >>> tt.tensor([1]).new_empty(2).dtype
    typedtensor.int64
    """


@operation(ZEROS, shape="sized(size)", constructor=True, gradient=NO_GRADIENT, function=False)
def new_zeros(input: Tensor, *size: Ints) -> Tensor:
    """Zeros, with this tensor's dtype and device.

    >>> tt.tensor([1]).new_zeros(2).tolist()
    [0, 0]
    """


@operation(ONES, shape="sized(size)", constructor=True, gradient=NO_GRADIENT, function=False)
def new_ones(input: Tensor, *size: Ints) -> Tensor:
    """Ones, with this tensor's dtype and device.

    >>> tt.tensor([1]).new_ones(2).tolist()
    [1, 1]
    """


@operation(
    FULL,
    shape="sized(size)",
    constructor=True,
    gradient=NO_GRADIENT,
    function=False,
    bits_as_bool=True,
)
def new_full(input: Tensor, size: Ints, fill_value: FillNumber) -> Tensor:
    """One value, with this tensor's dtype and device.

    >>> tt.zeros(1).new_full((2,), 7).tolist()
    [7.0, 7.0]
    """
