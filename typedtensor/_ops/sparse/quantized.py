"""Integers that stand for `(integer - zero_point) * scale`.

See [Sparse and quantized tensors](../../sparse.md#quantized-tensors).
"""

from dataclasses import replace
from typing import Annotated

from ..declare import NO_GRADIENT, ONLY_VARIANTS, Composite, Elementwise, Variant, operation
from ..kinds import FLOATING, INTEGER, TENSOR, Dim, Operand, ResultDType, Tensor

QUANTIZED = "DTypes(DType::QInt8) | DType::QUInt8 | DType::QInt32"
Float32s = Annotated[object, replace(TENSOR, own_dtypes="DType::Float32")]
Integers = Annotated[object, replace(TENSOR, own_dtypes=INTEGER)]
Scales = Annotated[object, replace(TENSOR, own_dtypes=FLOATING, any_device=True)]
ZeroPoints = Annotated[object, replace(TENSOR, own_dtypes=INTEGER, any_device=True)]


@operation(
    Elementwise("quantization_step(input, inverse, zero_point, fused, least, most)", work=2),
    dtypes="DType::Float32",
    inplace=False,
)
def _nearest_step(
    input: Tensor, inverse: Operand, zero_point: Operand, fused: bool, least: float, most: float
) -> Tensor: ...


def maker(run: str, check: str) -> operation:
    return operation(
        Composite(run),
        dtypes=QUANTIZED,
        shape="input",
        check=check,
        gradient=NO_GRADIENT,
        method=False,
    )


@maker(
    "quantized_alike(input, scale, zero_point, dtype)",
    "require_quantization(scale, zero_point, dtype)",
)
def quantize_per_tensor(
    input: Float32s, scale: float, zero_point: int, dtype: ResultDType
) -> Tensor:
    """Stores `round(input / scale + zero_point)`, with ties to even, held to the dtype's range.

    >>> x = tt.tensor([-1.0, 0.25, 99.0])
    >>> tt.quantize_per_tensor(x, 0.1, 10, tt.quint8).int_repr().tolist()
    [0, 12, 255]
    """


@maker(
    "quantized_by_channel(input, scales, zero_points, axis, dtype)",
    "require_channels(input, scales, zero_points, axis)",
)
def quantize_per_channel(
    input: Float32s, scales: Scales, zero_points: ZeroPoints, axis: Dim, dtype: ResultDType
) -> Tensor:
    """As `quantize_per_tensor`, with a scale and a zero point for each slice along `axis`.

    >>> scales, zero_points = tt.tensor([0.1, 0.5]), tt.tensor([0, 1])
    >>> tt.quantize_per_channel(tt.ones(2), scales, zero_points, 0, tt.qint8).int_repr().tolist()
    [10, 3]
    """


@maker(
    "quantized_from(input, scales, zero_points, axis, dtype)",
    "require_stored_form(input_type, scales, zero_points, axis, dtype)",
)
def from_int_repr(
    input: Integers, scales: Scales, zero_points: ZeroPoints, axis: Dim | None, dtype: ResultDType
) -> Tensor:
    """The quantized tensor with these integers. With no `axis`, the scale and zero point are 0-d.

    >>> integers = tt.tensor([3, 5], dtype=tt.int8)
    >>> x = tt.from_int_repr(integers, tt.tensor(0.5), tt.tensor(1), None, tt.qint8)
    >>> x.dequantize().tolist()
    [1.0, 2.0]
    """


def reader(identifier: str, run: str, dtype: str, shape: str = "Shape()") -> operation:
    Variant({0: "quantized"}, "dense", run).of(identifier)
    return operation(
        ONLY_VARIANTS, dtypes=QUANTIZED, shape=shape, dtype=dtype, gradient=NO_GRADIENT
    )


@reader("dequantize", "dequantized(input)", "DType::Float32", "input")
def dequantize(input: Tensor) -> Tensor:
    """The numbers that a quantized tensor stands for, as float32.

    >>> tt.quantize_per_tensor(tt.tensor([0.6]), 0.5, 0, tt.qint8).dequantize().tolist()
    [0.5]
    """


@reader("int_repr", "clone(quantization_of(input).values)", "stored_integers(dtype)", "input")
def int_repr(input: Tensor) -> Tensor:
    """A copy of a quantized tensor's integers, as int8, uint8 or int32.

    >>> tt.quantize_per_tensor(tt.ones(1), 0.5, 3, tt.qint8).int_repr().tolist()
    [5]
    """


@reader(
    "q_is_per_channel", "host_number(quantization_of(input).axis.has_value(), DType::Bool)", "kBool"
)
def q_is_per_channel(input: Tensor) -> bool:
    """Whether a quantized tensor has a scale for each channel.

    >>> tt.quantize_per_tensor(tt.ones(1), 0.5, 3, tt.qint8).q_is_per_channel()
    False
    """


@reader("q_scale", "quantization_of(input, false).scales", "DType::Float64")
def q_scale(input: Tensor) -> float:
    """The scale of a tensor that is quantized as a whole.

    >>> tt.quantize_per_tensor(tt.ones(1), 0.5, 3, tt.qint8).q_scale()
    0.5
    """


@reader("q_zero_point", "quantization_of(input, false).zero_points", "DType::Int64")
def q_zero_point(input: Tensor) -> int:
    """The zero point of a tensor that is quantized as a whole.

    >>> tt.quantize_per_tensor(tt.ones(1), 0.5, 3, tt.qint8).q_zero_point()
    3
    """


CHANNELS = "Shape{Dim(Size::unknown())}"


@reader("q_per_channel_scales", "quantization_of(input, true).scales", "DType::Float64", CHANNELS)
def q_per_channel_scales(input: Tensor) -> Tensor:
    """The scale of each channel, as float64. Read-only.

    >>> q = tt.quantize_per_channel(tt.ones(1), tt.tensor([0.5]), tt.tensor([3]), 0, tt.qint8)
    >>> q.q_per_channel_scales().tolist()
    [0.5]
    """


@reader(
    "q_per_channel_zero_points",
    "quantization_of(input, true).zero_points",
    "DType::Int64",
    CHANNELS,
)
def q_per_channel_zero_points(input: Tensor) -> Tensor:
    """The zero point of each channel, as int64. Read-only.

    >>> q = tt.quantize_per_channel(tt.ones(1), tt.tensor([0.5]), tt.tensor([3]), 0, tt.qint8)
    >>> q.q_per_channel_zero_points().tolist()
    [3]
    """


@reader(
    "q_per_channel_axis",
    "host_number(*quantization_of(input, true).axis, DType::Int64)",
    "DType::Int64",
)
def q_per_channel_axis(input: Tensor) -> int:
    """The dim along which the channels lie.

    >>> q = tt.quantize_per_channel(tt.ones(1), tt.tensor([0.5]), tt.tensor([3]), 0, tt.qint8)
    >>> q.q_per_channel_axis()
    0
    """


Variant({0: "quantized"}, "dense", "input.without_history()").of("detach")
Variant({0: "quantized"}, "dense", "quantized_copy(input, result_type)").of(
    "clone cast_copy alias rename rename_some refine_names"
)
Variant({0: "quantized"}, "dense").of("to to_device to_match to_cpu to_cuda contiguous to_dense")
Variant(
    {0: "quantized", 1: "quantized"},
    "dense",
    "quantized_copy(src, result_type)",
    ("same(input, src)", "agreed_dtype(input_type.dtype, src_type.dtype)"),
).of("copy_")
