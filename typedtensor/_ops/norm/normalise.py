"""Normalisation layers. Half-precision inputs are worked on in float32."""

from dataclasses import replace
from typing import Annotated

from ..declare import Composite, Elementwise, Kernel, Python, Result, operation
from ..kinds import FLOATING, INEXACT, TENSOR, Dims, Ints, Operand, Tensor

Weight = Annotated[object, replace(TENSOR, own_dtypes=INEXACT)]
"""It has the input's dtype, or with 16-bit input float32."""


def layer(
    expression: str,
    shape: str,
    check: str | None = None,
    dtypes: str = FLOATING,
    weights: str = "weight bias",
) -> operation:
    dtype = "dtype"
    for name in weights.split():
        dtype = f"normalised_dtype({dtype}, {name}, {name}_type)"
    return operation(
        Composite(expression),
        dtypes=dtypes,
        dtype=dtype,
        shape=shape,
        check=check,
        module="nn.functional",
    )


@operation(
    Kernel("normalise_rows(result, input, weight, bias, eps, centered)"),
    dtypes=FLOATING,
    shape="input",
    gradient={
        "input, weight, bias": "normalise_rows_gradients(grad, input, weight, eps, centered)"
    },
    saves="input, weight",
)
def _normalise_rows(
    input: Tensor, weight: Tensor | None, bias: Tensor | None, eps: float, centered: bool
) -> Tensor: ...


@operation(
    Kernel(
        "normalise_rows_backward(of_input, of_weight, of_bias, grad, input, weight, eps, centered)"
    ),
    dtypes=FLOATING,
    shape="take_last(input, 1)",
    results=(Result("of_input", "input"), Result("of_weight"), Result("of_bias")),
)
def _normalise_rows_backward(
    grad: Tensor, input: Tensor, weight: Tensor | None, eps: float, centered: bool
) -> Tensor: ...


@layer(
    "normalised_last_dims(input, normalized_shape.size(), weight, bias, eps, true)",
    shape="layer_normalised(input, normalized_shape, weight, bias)",
)
def layer_norm(
    input: Tensor,
    normalized_shape: Ints,
    weight: Weight | None = None,
    bias: Weight | None = None,
    eps: float = 1e-5,
) -> Tensor:
    """`(input - mean) / sqrt(variance + eps) * weight + bias`, over the last dims.

    Those dims, `weight` and `bias` all have the sizes `normalized_shape`.

    >>> tt.nn.functional.layer_norm(tt.tensor([[1.0, 5.0]]), (2,), eps=0).tolist()
    [[-1.0, 1.0]]
    """


@layer(
    "normalised_last_dims(input, normalized_shape.size(), weight, Tensor(), eps, false)",
    shape="layer_normalised(input, normalized_shape, weight, nullptr)",
    dtypes=INEXACT,
    weights="weight",
)
def rms_norm(
    input: Tensor, normalized_shape: Ints, weight: Weight | None = None, eps: float | None = None
) -> Tensor:
    """`input / sqrt(mean(input ** 2) + eps) * weight`, over the last dims.

    By default `eps` is the epsilon of float64 for that dtype, and of float32 for the others.

    >>> tt.nn.functional.rms_norm(tt.tensor([[2.0, -2.0]]), (2,), eps=0).tolist()
    [[1.0, -1.0]]
    """


STATISTIC = "reduced(input, dims, true)"
WIDE = "kFloating - kHalf"


# These keep the standard deviation, since the variance may be too large for the dtype.
@operation(
    Kernel("moments(deviation, mean, input, dims, 0, true)"),
    dtypes=WIDE,
    shape=STATISTIC,
    results=(Result("deviation"), Result("mean")),
)
def _moments(input: Tensor, dims: Dims) -> Tensor: ...


def step(formula: str) -> operation:
    return operation(Elementwise(formula), dtypes=WIDE, inplace=False)


@step("inverse_of_deviation(input, eps)")
def _inverted_deviation(input: Tensor, eps: float) -> Tensor: ...


@step("1 / sqrt(variance + eps) * weight")
def _running_scale(variance: Tensor, weight: Tensor, eps: float) -> Tensor: ...


@step("scaled_offset(input, center, scale) + shift")
def _standardised_plus(input: Tensor, center: Tensor, scale: Tensor, shift: Operand) -> Tensor: ...


@step("scaled_offset(input, center, scale) * upstream")
def _standardised_times(
    input: Tensor, center: Operand, scale: Tensor, upstream: Tensor
) -> Tensor: ...


# `center` and `scale` have one element for each plane, which is the last dims of the others.
@operation(
    Kernel("sum_planes(of_weight, of_bias, input, center, scale, upstream)", devices=("cpu",)),
    dtypes=WIDE,
    shape="center",
    results=(Result("of_weight"), Result("of_bias")),
)
def _standardised_plane_sums(
    input: Tensor, center: Tensor, scale: Tensor, upstream: Tensor
) -> Tensor: ...


@step("upstream * gain + level + scaled_offset(input, center, scale) * slope")
def _through_standardised(
    input: Tensor,
    center: Tensor,
    scale: Tensor,
    upstream: Tensor,
    gain: Tensor,
    level: Tensor,
    slope: Tensor,
) -> Tensor: ...


@operation(
    Composite("standardised_with_moments(input, weight, bias, dims, eps)"),
    dtypes=WIDE,
    results=(
        Result("output", "input"),
        Result("deviation", STATISTIC, differentiable=False),
        Result("average", STATISTIC, differentiable=False),
    ),
    gradient={
        "input, weight, bias": "standardise_gradients("
        "grad, input, weight, bias_shape, {deviation, average}, dims, eps)"
    },
    saves="input, weight, deviation, average",
)
def _standardise(
    input: Tensor, weight: Tensor | None, bias: Tensor | None, dims: Dims, eps: float
) -> Tensor: ...


CHANNELS = "channel_normalised(input, weight, bias, running_mean, running_var)"
BY_CHANNEL = "running_mean running_var weight bias"


@layer(
    "normalised_channels(input, weight, bias, {running_mean, running_var, momentum}, eps, "
    "training ? Statistics::OfBatch : Statistics::Running)",
    shape=CHANNELS,
    check="require_statistics(input, running_mean, running_var, training, true, eps)",
    weights=BY_CHANNEL,
)
def batch_norm(
    input: Tensor,
    running_mean: Weight | None,
    running_var: Weight | None,
    weight: Weight | None = None,
    bias: Weight | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """Normalises each channel, dim 1, by its running mean and variance.

    With `training` it uses the batch's own, and moves the running ones a share `momentum` of the
    way to them, in place.

    >>> mean, variance = tt.tensor([1.0]), tt.tensor([4.0])
    >>> tt.nn.functional.batch_norm(tt.tensor([[3.0], [5.0]]), mean, variance, eps=0).tolist()
    [[1.0], [2.0]]
    """


@layer(
    "normalised_channels(input, weight, bias, {running_mean, running_var, momentum}, eps, "
    "use_input_stats ? Statistics::OfInstance : Statistics::Running)",
    shape=CHANNELS,
    check="require_statistics(input, running_mean, running_var, use_input_stats, false, eps)",
    weights=BY_CHANNEL,
)
def instance_norm(
    input: Tensor,
    running_mean: Weight | None = None,
    running_var: Weight | None = None,
    weight: Weight | None = None,
    bias: Weight | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """`batch_norm` with statistics of each sample's own.

    >>> tt.nn.functional.instance_norm(tt.tensor([[[1.0, 5.0]]]), eps=0).tolist()
    [[[-1.0, 1.0]]]
    """


@layer(
    "normalised_groups(input, num_groups, weight, bias, eps)",
    shape="channel_normalised(input, weight, bias, nullptr, nullptr)",
    check="require_groups(input, num_groups)",
)
def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Weight | None = None,
    bias: Weight | None = None,
    eps: float = 1e-5,
) -> Tensor:
    """Normalises each sample's groups of neighbouring channels; `weight` and `bias` are by channel.

    >>> tt.nn.functional.group_norm(tt.tensor([[1.0, 5.0, 9.0, 7.0]]), 2, eps=0).tolist()
    [[-1.0, 1.0, 1.0, -1.0]]
    """


@operation(
    Composite("converted(unit_vectors(input, p, dim, eps), input_type)"),
    dtypes=INEXACT,
    check="require_norm(input, dim, p)",
    module="nn.functional",
)
def normalize(input: Tensor, p: float = 2.0, dim: Dims = 1, eps: float = 1e-12) -> Tensor:
    """`input` over its norm along `dim`, or over `eps` if that is larger.

    >>> tt.nn.functional.normalize(tt.tensor([[1.0, 3.0]]), p=1).tolist()
    [[0.25, 0.75]]
    """


@operation(
    Python(),
    FLOATING,
    check=(
        'require_least_rank(input, 3, "input")',
        'require(!below(size, 1), ErrorKind::Value, "size must be at least 1, not ", size)',
    ),
    module="nn.functional",
)
def local_response_norm(
    input: Tensor, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0
) -> Tensor:
    """`input / (k + alpha * m) ** beta`, where `m` is the mean square of `size` nearby channels.

    >>> tt.nn.functional.local_response_norm(tt.full((1, 1, 1), 2.0), 1, 1, 1, 0).item()
    0.5
    """
