"""Copies, and moves to another dtype or device. A cast that changes nothing returns its input.

A float becomes an integer by truncating, and an integer a narrower one by wrapping.
"""

from ..declare import Composite, Kernel, operation
from ..kinds import AnyTensor, ResultDevice, ResultDType, ResultLike, Tensor

COPY = Kernel("copy(result, input)")
CONVERT = Composite("converted(input, result_type, copy)")
CAST = Composite("converted(input, result_type)")


@operation(COPY, gradient="grad", memory_format=True)
def clone(input: Tensor) -> Tensor:
    """A contiguous copy, through which the gradient flows.

    >>> x = tt.zeros(2)
    >>> _ = x.clone().add_(1)
    >>> x.tolist()
    [0.0, 0.0]
    """


@operation(
    Kernel("copy(result, src)", first="overwritten"),
    shape="broadcast_into(input, src)",
    gradient={"input": "zeros_of(input_type)", "src": "grad"},
)
def copy_(input: Tensor, src: AnyTensor, non_blocking: bool = False) -> Tensor:
    """Overwrites the tensor with `src`, which is broadcast, cast and moved to fit.

    >>> tt.zeros(2, 2).copy_(tt.tensor([1, 2])).tolist()
    [[1.0, 2.0], [1.0, 2.0]]
    """


@operation(COPY, gradient="grad")
def _cast_copy(input: AnyTensor, device: ResultDevice, dtype: ResultDType) -> Tensor: ...


@operation(CONVERT, function=False, memory_format=True)
def to(input: Tensor, dtype: ResultDType, non_blocking: bool = False, copy: bool = False) -> Tensor:
    """The tensor with another dtype, on another device, or with both of another tensor's.

    >>> tt.tensor([1.9, -1.9]).to(tt.int64).tolist(), tt.zeros(2).to("meta").device
    ([1, -1], device('meta'))
    """


@operation(CONVERT, name="to", function=False, memory_format=True)
def to_device(
    input: Tensor,
    device: ResultDevice | None = None,
    dtype: ResultDType | None = None,
    non_blocking: bool = False,
    copy: bool = False,
) -> Tensor: ...


@operation(CONVERT, shape="input", name="to", function=False, memory_format=True)
def to_match(
    input: Tensor, other: ResultLike, non_blocking: bool = False, copy: bool = False
) -> Tensor: ...


@operation(CAST, shape="input", function=False)
def type_as(input: Tensor, other: ResultLike) -> Tensor:
    """The tensor with the dtype and device of `other`.

    >>> tt.zeros(2).type_as(tt.tensor([1])).dtype
    typedtensor.int64
    """


@operation(CAST, name="type", function=False)
def to_type(input: Tensor, dtype: ResultDType, non_blocking: bool = False) -> Tensor:
    """The tensor with another dtype.

    >>> tt.zeros(2).type(tt.int64).dtype
    typedtensor.int64
    """


@operation(CAST, device="Device::Cpu", name="cpu", function=False, memory_format=True)
def to_cpu(input: Tensor) -> Tensor:
    """The tensor in host memory.

    >>> tt.zeros(2).cpu().device
    device('cpu')
    """


def declare_cast(method: str, dtype: str) -> None:
    def cast(input: Tensor) -> Tensor: ...

    cast.__name__ = f"to_{dtype.lower()}"
    cast.__doc__ = f"""The tensor as {dtype.lower()}.

    >>> tt.zeros(2).{method}().dtype
    typedtensor.{dtype.lower()}
    """
    operation(CAST, dtype=f"DType::{dtype}", name=method, function=False, memory_format=True)(cast)


declare_cast("bool", "Bool")
declare_cast("byte", "UInt8")
declare_cast("char", "Int8")
declare_cast("short", "Int16")
declare_cast("int", "Int32")
declare_cast("long", "Int64")
declare_cast("half", "Float16")
declare_cast("bfloat16", "BFloat16")
declare_cast("float", "Float32")
declare_cast("double", "Float64")
declare_cast("cfloat", "Complex64")
declare_cast("cdouble", "Complex128")
