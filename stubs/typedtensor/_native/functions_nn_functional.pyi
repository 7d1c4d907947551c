# Generated from typedtensor/_ops and native/codegen by `python -m codegen stubs`. Do not edit.
# mypy: disable-error-code="overload-overlap, overload-cannot-match, override, misc"
import builtins
from collections.abc import Sequence
from typing import Any, Literal, SupportsFloat, SupportsIndex, overload

from typedtensor._native import Generator, results
from typedtensor._native.tensor import (
    DeviceLike,
    DimLike,
    DTypeLike,
    LayoutLike,
    NameOrGap,
    Number,
    Subscript,
    Tensor,
)

__all__ = [
    "adaptive_avg_pool1d",
    "adaptive_avg_pool2d",
    "adaptive_avg_pool3d",
    "adaptive_max_pool1d",
    "adaptive_max_pool2d",
    "adaptive_max_pool3d",
    "affine_grid",
    "alpha_dropout",
    "avg_pool1d",
    "avg_pool2d",
    "avg_pool3d",
    "batch_norm",
    "bilinear",
    "binary_cross_entropy",
    "binary_cross_entropy_with_logits",
    "celu",
    "celu_",
    "channel_shuffle",
    "conv1d",
    "conv2d",
    "conv3d",
    "conv_transpose1d",
    "conv_transpose2d",
    "conv_transpose3d",
    "cosine_embedding_loss",
    "cross_entropy",
    "ctc_loss",
    "dropout",
    "dropout1d",
    "dropout2d",
    "dropout3d",
    "elu",
    "elu_",
    "embedding",
    "embedding_bag",
    "feature_alpha_dropout",
    "fold",
    "fractional_max_pool2d",
    "fractional_max_pool3d",
    "gaussian_nll_loss",
    "gelu",
    "gelu_",
    "glu",
    "grid_sample",
    "group_norm",
    "gumbel_softmax",
    "hardshrink",
    "hardshrink_",
    "hardsigmoid",
    "hardsigmoid_",
    "hardswish",
    "hardswish_",
    "hardtanh",
    "hardtanh_",
    "hinge_embedding_loss",
    "huber_loss",
    "instance_norm",
    "interpolate",
    "kl_div",
    "l1_loss",
    "layer_norm",
    "leaky_relu",
    "leaky_relu_",
    "linear",
    "local_response_norm",
    "log_softmax",
    "logsigmoid",
    "logsigmoid_",
    "lp_pool1d",
    "lp_pool2d",
    "lp_pool3d",
    "margin_ranking_loss",
    "max_pool1d",
    "max_pool2d",
    "max_pool3d",
    "max_unpool1d",
    "max_unpool2d",
    "max_unpool3d",
    "mish",
    "mish_",
    "mse_loss",
    "multi_margin_loss",
    "multilabel_margin_loss",
    "multilabel_soft_margin_loss",
    "nll_loss",
    "normalize",
    "one_hot",
    "pad",
    "pdist",
    "poisson_nll_loss",
    "prelu",
    "relu",
    "relu6",
    "relu6_",
    "relu_",
    "rms_norm",
    "rrelu",
    "rrelu_",
    "scaled_dot_product_attention",
    "selu",
    "selu_",
    "sigmoid",
    "sigmoid_",
    "silu",
    "silu_",
    "smooth_l1_loss",
    "soft_margin_loss",
    "softmax",
    "softmin",
    "softplus",
    "softplus_",
    "softshrink",
    "softshrink_",
    "softsign",
    "tanh",
    "tanh_",
    "tanhshrink",
    "threshold",
    "threshold_",
    "triplet_margin_loss",
    "unfold",
]

def adaptive_avg_pool1d(input: Tensor, output_size: SupportsIndex | Sequence[SupportsIndex | None], *, out: Tensor | None = None) -> Tensor:
    """The mean of each of `output_size` even windows. None keeps a size."""
def adaptive_avg_pool2d(input: Tensor, output_size: SupportsIndex | Sequence[SupportsIndex | None], *, out: Tensor | None = None) -> Tensor:
    """The mean of each of `output_size` even windows. None keeps a size."""
def adaptive_avg_pool3d(input: Tensor, output_size: SupportsIndex | Sequence[SupportsIndex | None], *, out: Tensor | None = None) -> Tensor:
    """The mean of each of `output_size` even windows. None keeps a size."""
@overload
def adaptive_max_pool1d(input: Tensor, output_size: SupportsIndex | Sequence[SupportsIndex | None], return_indices: Literal[False] = False, *, out: Tensor | None = None) -> Tensor:
    """The largest value in each of `output_size` even windows. None keeps a size."""
@overload
def adaptive_max_pool1d(input: Tensor, output_size: SupportsIndex | Sequence[SupportsIndex | None], return_indices: Literal[True], *, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def adaptive_max_pool1d(input: Tensor, output_size: SupportsIndex | Sequence[SupportsIndex | None], return_indices: builtins.bool = False, *, out: Tensor | None = None) -> Any: ...
@overload
def adaptive_max_pool2d(input: Tensor, output_size: SupportsIndex | Sequence[SupportsIndex | None], return_indices: Literal[False] = False, *, out: Tensor | None = None) -> Tensor:
    """The largest value in each of `output_size` even windows. None keeps a size."""
@overload
def adaptive_max_pool2d(input: Tensor, output_size: SupportsIndex | Sequence[SupportsIndex | None], return_indices: Literal[True], *, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def adaptive_max_pool2d(input: Tensor, output_size: SupportsIndex | Sequence[SupportsIndex | None], return_indices: builtins.bool = False, *, out: Tensor | None = None) -> Any: ...
@overload
def adaptive_max_pool3d(input: Tensor, output_size: SupportsIndex | Sequence[SupportsIndex | None], return_indices: Literal[False] = False, *, out: Tensor | None = None) -> Tensor:
    """The largest value in each of `output_size` even windows. None keeps a size."""
@overload
def adaptive_max_pool3d(input: Tensor, output_size: SupportsIndex | Sequence[SupportsIndex | None], return_indices: Literal[True], *, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def adaptive_max_pool3d(input: Tensor, output_size: SupportsIndex | Sequence[SupportsIndex | None], return_indices: builtins.bool = False, *, out: Tensor | None = None) -> Any: ...
def affine_grid(theta: Tensor, size: SupportsIndex | Sequence[SupportsIndex], align_corners: builtins.bool | None = None, *, out: Tensor | None = None) -> Tensor:
    """The grid for `grid_sample` that maps each pixel's `(x, y)` to `theta @ (x, y, 1)`."""
def alpha_dropout(input: Tensor, p: SupportsFloat = 0.5, training: builtins.bool = False, inplace: builtins.bool = False, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor:
    """Dropout that keeps a mean of 0 and a variance of 1."""
def avg_pool1d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, padding: SupportsIndex | Sequence[SupportsIndex] = 0, ceil_mode: builtins.bool = False, count_include_pad: builtins.bool = True, *, out: Tensor | None = None) -> Tensor:
    """The mean of each window. That of integers is rounded towards zero."""
def avg_pool2d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, padding: SupportsIndex | Sequence[SupportsIndex] = 0, ceil_mode: builtins.bool = False, count_include_pad: builtins.bool = True, divisor_override: SupportsIndex | None = None, *, out: Tensor | None = None) -> Tensor:
    """The mean of each window, or its sum over `divisor_override`."""
def avg_pool3d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, padding: SupportsIndex | Sequence[SupportsIndex] = 0, ceil_mode: builtins.bool = False, count_include_pad: builtins.bool = True, divisor_override: SupportsIndex | None = None, *, out: Tensor | None = None) -> Tensor:
    """The mean of each window, or its sum over `divisor_override`."""
def batch_norm(input: Tensor, running_mean: Tensor | None, running_var: Tensor | None, weight: Tensor | None = None, bias: Tensor | None = None, training: builtins.bool = False, momentum: SupportsFloat = 0.1, eps: SupportsFloat = 1e-05, *, out: Tensor | None = None) -> Tensor:
    """Normalises each channel, dim 1, by its running mean and variance."""
def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None, *, out: Tensor | None = None) -> Tensor:
    """`input1 @ weight[k] @ input2 + bias[k]` for each `k`, over the inputs' last dims."""
def binary_cross_entropy(input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', *, out: Tensor | None = None) -> Tensor:
    """`-target * log(input) - (1 - target) * log(1 - input)`, with each log at least -100."""
def binary_cross_entropy_with_logits(input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', pos_weight: Tensor | None = None, *, out: Tensor | None = None) -> Tensor:
    """`binary_cross_entropy` of `sigmoid(input)`, without overflow."""
def celu(input: Tensor, alpha: SupportsFloat = 1.0, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`input` where it is positive, and `alpha * (exp(input / alpha) - 1)` elsewhere."""
def celu_(input: Tensor, alpha: SupportsFloat = 1.0, inplace: builtins.bool = False) -> Tensor:
    """`celu` in place: changes the tensor itself, and returns it."""
def channel_shuffle(input: Tensor, groups: SupportsIndex, *, out: Tensor | None = None) -> Tensor:
    """Cuts dim 1 into `groups` and interleaves them."""
@overload
def conv1d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: SupportsIndex | Sequence[SupportsIndex] = 1, padding: SupportsIndex | Sequence[SupportsIndex] = 0, dilation: SupportsIndex | Sequence[SupportsIndex] = 1, groups: SupportsIndex = 1, *, out: Tensor | None = None) -> Tensor:
    """Slides `weight` over a batch of signals, (batch, channels, length), or over one."""
@overload
def conv1d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: SupportsIndex | Sequence[SupportsIndex] = 1, padding: str = 'valid', dilation: SupportsIndex | Sequence[SupportsIndex] = 1, groups: SupportsIndex = 1, *, out: Tensor | None = None) -> Tensor: ...
@overload
def conv2d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: SupportsIndex | Sequence[SupportsIndex] = 1, padding: SupportsIndex | Sequence[SupportsIndex] = 0, dilation: SupportsIndex | Sequence[SupportsIndex] = 1, groups: SupportsIndex = 1, *, out: Tensor | None = None) -> Tensor:
    """Slides `weight` over a batch of images, (batch, channels, height, width), or over one."""
@overload
def conv2d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: SupportsIndex | Sequence[SupportsIndex] = 1, padding: str = 'valid', dilation: SupportsIndex | Sequence[SupportsIndex] = 1, groups: SupportsIndex = 1, *, out: Tensor | None = None) -> Tensor: ...
@overload
def conv3d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: SupportsIndex | Sequence[SupportsIndex] = 1, padding: SupportsIndex | Sequence[SupportsIndex] = 0, dilation: SupportsIndex | Sequence[SupportsIndex] = 1, groups: SupportsIndex = 1, *, out: Tensor | None = None) -> Tensor:
    """Slides `weight` over a batch of volumes, (batch, channels, depth, height, width), or over one."""
@overload
def conv3d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: SupportsIndex | Sequence[SupportsIndex] = 1, padding: str = 'valid', dilation: SupportsIndex | Sequence[SupportsIndex] = 1, groups: SupportsIndex = 1, *, out: Tensor | None = None) -> Tensor: ...
def conv_transpose1d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: SupportsIndex | Sequence[SupportsIndex] = 1, padding: SupportsIndex | Sequence[SupportsIndex] = 0, output_padding: SupportsIndex | Sequence[SupportsIndex] = 0, groups: SupportsIndex = 1, dilation: SupportsIndex | Sequence[SupportsIndex] = 1, *, out: Tensor | None = None) -> Tensor:
    """The adjoint of `conv1d`: each input element spreads a copy of `weight`."""
def conv_transpose2d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: SupportsIndex | Sequence[SupportsIndex] = 1, padding: SupportsIndex | Sequence[SupportsIndex] = 0, output_padding: SupportsIndex | Sequence[SupportsIndex] = 0, groups: SupportsIndex = 1, dilation: SupportsIndex | Sequence[SupportsIndex] = 1, *, out: Tensor | None = None) -> Tensor:
    """The adjoint of `conv2d`: each input element spreads a copy of `weight`."""
def conv_transpose3d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: SupportsIndex | Sequence[SupportsIndex] = 1, padding: SupportsIndex | Sequence[SupportsIndex] = 0, output_padding: SupportsIndex | Sequence[SupportsIndex] = 0, groups: SupportsIndex = 1, dilation: SupportsIndex | Sequence[SupportsIndex] = 1, *, out: Tensor | None = None) -> Tensor:
    """The adjoint of `conv3d`: each input element spreads a copy of `weight`."""
def cosine_embedding_loss(input1: Tensor, input2: Tensor, target: Tensor, margin: SupportsFloat = 0.0, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', *, out: Tensor | None = None) -> Tensor:
    """For two rows, `1 - cosine` if the target is 1, and `max(0, cosine - margin)` if it is -1."""
def cross_entropy(input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: builtins.bool | None = None, ignore_index: SupportsIndex = -100, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', label_smoothing: SupportsFloat = 0.0, *, out: Tensor | None = None) -> Tensor:
    """Minus the log-probability that the logits give each target."""
@overload
def ctc_loss(log_probs: Tensor, targets: Tensor, input_lengths: Tensor, target_lengths: Tensor, blank: SupportsIndex = 0, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', zero_infinity: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """Minus the log-probability of all the paths that spell each target. It runs on the CPU only."""
@overload
def ctc_loss(log_probs: Tensor, targets: Tensor, input_lengths: SupportsIndex | Sequence[SupportsIndex], target_lengths: SupportsIndex | Sequence[SupportsIndex], blank: SupportsIndex = 0, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', zero_infinity: builtins.bool = False, *, out: Tensor | None = None) -> Tensor: ...
def dropout(input: Tensor, p: SupportsFloat = 0.5, training: builtins.bool = True, inplace: builtins.bool = False, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor:
    """Zeroes each element with probability `p`, and scales the rest by `1 / (1 - p)`."""
def dropout1d(input: Tensor, p: SupportsFloat = 0.5, training: builtins.bool = True, inplace: builtins.bool = False, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor:
    """`dropout` of whole channels, each of which is the last 1 dims."""
def dropout2d(input: Tensor, p: SupportsFloat = 0.5, training: builtins.bool = True, inplace: builtins.bool = False, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor:
    """`dropout` of whole channels, each of which is the last 2 dims."""
def dropout3d(input: Tensor, p: SupportsFloat = 0.5, training: builtins.bool = True, inplace: builtins.bool = False, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor:
    """`dropout` of whole channels, each of which is the last 3 dims."""
def elu(input: Tensor, alpha: SupportsFloat = 1.0, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`input` where it is positive, and `alpha * (exp(input) - 1)` elsewhere."""
def elu_(input: Tensor, alpha: SupportsFloat = 1.0, inplace: builtins.bool = False) -> Tensor:
    """`elu` in place: changes the tensor itself, and returns it."""
def embedding(input: Tensor, weight: Tensor, padding_idx: SupportsIndex | None = None, max_norm: SupportsFloat | None = None, norm_type: SupportsFloat = 2.0, scale_grad_by_freq: builtins.bool = False, sparse: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """The row of `weight` for each element of `input`. Row `padding_idx` gets no gradient."""
def embedding_bag(input: Tensor, weight: Tensor, offsets: Tensor | None = None, max_norm: SupportsFloat | None = None, norm_type: SupportsFloat = 2.0, scale_grad_by_freq: builtins.bool = False, mode: Literal['sum', 'mean', 'max'] | str = 'mean', sparse: builtins.bool = False, per_sample_weights: Tensor | None = None, include_last_offset: builtins.bool = False, padding_idx: SupportsIndex | None = None, *, out: Tensor | None = None) -> Tensor:
    """The sum, mean or maximum of each bag's rows of `weight`."""
def feature_alpha_dropout(input: Tensor, p: SupportsFloat = 0.5, training: builtins.bool = False, inplace: builtins.bool = False, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor:
    """`alpha_dropout` of whole channels, which are dim 1."""
def fold(input: Tensor, output_size: SupportsIndex | Sequence[SupportsIndex], kernel_size: SupportsIndex | Sequence[SupportsIndex], dilation: SupportsIndex | Sequence[SupportsIndex] = 1, padding: SupportsIndex | Sequence[SupportsIndex] = 0, stride: SupportsIndex | Sequence[SupportsIndex] = 1, *, out: Tensor | None = None) -> Tensor:
    """Puts the columns that `unfold` makes back into images, and adds them where they overlap."""
@overload
def fractional_max_pool2d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], output_size: SupportsIndex | Sequence[SupportsIndex] | None = None, output_ratio: SupportsFloat | Sequence[SupportsFloat] | None = None, return_indices: Literal[False] = False, _random_samples: Tensor | None = None, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor:
    """The largest value in windows whose spacing is drawn at random for each plane."""
@overload
def fractional_max_pool2d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], output_size: SupportsIndex | Sequence[SupportsIndex] | None = None, output_ratio: SupportsFloat | Sequence[SupportsFloat] | None = None, return_indices: Literal[True] = True, _random_samples: Tensor | None = None, *, generator: Generator | None = None, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def fractional_max_pool2d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], output_size: SupportsIndex | Sequence[SupportsIndex] | None = None, output_ratio: SupportsFloat | Sequence[SupportsFloat] | None = None, return_indices: builtins.bool = False, _random_samples: Tensor | None = None, *, generator: Generator | None = None, out: Tensor | None = None) -> Any: ...
@overload
def fractional_max_pool3d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], output_size: SupportsIndex | Sequence[SupportsIndex] | None = None, output_ratio: SupportsFloat | Sequence[SupportsFloat] | None = None, return_indices: Literal[False] = False, _random_samples: Tensor | None = None, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor:
    """The largest value in windows whose spacing is drawn at random for each plane."""
@overload
def fractional_max_pool3d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], output_size: SupportsIndex | Sequence[SupportsIndex] | None = None, output_ratio: SupportsFloat | Sequence[SupportsFloat] | None = None, return_indices: Literal[True] = True, _random_samples: Tensor | None = None, *, generator: Generator | None = None, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def fractional_max_pool3d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], output_size: SupportsIndex | Sequence[SupportsIndex] | None = None, output_ratio: SupportsFloat | Sequence[SupportsFloat] | None = None, return_indices: builtins.bool = False, _random_samples: Tensor | None = None, *, generator: Generator | None = None, out: Tensor | None = None) -> Any: ...
def gaussian_nll_loss(input: Tensor, target: Tensor, var: Tensor | Number, full: builtins.bool = False, eps: SupportsFloat = 1e-06, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', *, out: Tensor | None = None) -> Tensor:
    """`(log(var) + (input - target) ** 2 / var) / 2`, where no variance counts as less than `eps`."""
@overload
def gelu(input: Tensor, *, approximate: Literal['none'] | str = 'none', out: Tensor | None = None) -> Tensor:
    """`input` times the standard normal's share below it, or with `"tanh"` the usual estimate."""
@overload
def gelu(input: Tensor, *, approximate: Literal['tanh'] | str, out: Tensor | None = None) -> Tensor: ...
@overload
def gelu_(input: Tensor, *, approximate: Literal['none'] | str = 'none') -> Tensor:
    """`gelu` in place: changes the tensor itself, and returns it."""
@overload
def gelu_(input: Tensor, *, approximate: Literal['tanh'] | str) -> Tensor: ...
def glu(input: Tensor, dim: DimLike = -1, *, axis: DimLike = -1, out: Tensor | None = None) -> Tensor:
    """The first half of `dim`, times the sigmoid of the second."""
def grid_sample(input: Tensor, grid: Tensor, mode: Literal['bilinear', 'nearest', 'bicubic'] | str = 'bilinear', padding_mode: Literal['zeros', 'border', 'reflection'] | str = 'zeros', align_corners: builtins.bool | None = None, *, out: Tensor | None = None) -> Tensor:
    """Interpolates each channel of `input` at the points in `grid`. It runs on the CPU only."""
def group_norm(input: Tensor, num_groups: SupportsIndex, weight: Tensor | None = None, bias: Tensor | None = None, eps: SupportsFloat = 1e-05, *, out: Tensor | None = None) -> Tensor:
    """Normalises each sample's groups of neighbouring channels; `weight` and `bias` are by channel."""
def gumbel_softmax(logits: Tensor, tau: Tensor | Number = 1, hard: builtins.bool = False, eps: SupportsFloat = 1e-10, dim: DimLike = -1, *, generator: Generator | None = None, axis: DimLike = -1, out: Tensor | None = None) -> Tensor:
    """A random choice among the classes along `dim` that has a gradient."""
def hardshrink(input: Tensor, lambd: SupportsFloat = 0.5, *, out: Tensor | None = None) -> Tensor:
    """Zero within `lambd` of zero, and `input` elsewhere."""
def hardshrink_(input: Tensor, lambd: SupportsFloat = 0.5) -> Tensor:
    """`hardshrink` in place: changes the tensor itself, and returns it."""
def hardsigmoid(input: Tensor, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`relu6(input + 3) / 6`."""
def hardsigmoid_(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """`hardsigmoid` in place: changes the tensor itself, and returns it."""
def hardswish(input: Tensor, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`input * hardsigmoid(input)`."""
def hardswish_(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """`hardswish` in place: changes the tensor itself, and returns it."""
def hardtanh(input: Tensor, min_val: Number | Tensor = -1, max_val: Number | Tensor = 1, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`input` clamped to the bounds."""
def hardtanh_(input: Tensor, min_val: Number | Tensor = -1, max_val: Number | Tensor = 1, inplace: builtins.bool = False) -> Tensor:
    """`hardtanh` in place: changes the tensor itself, and returns it."""
def hinge_embedding_loss(input: Tensor, target: Tensor, margin: SupportsFloat = 1.0, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', *, out: Tensor | None = None) -> Tensor:
    """`input` where the target is 1, and `max(0, margin - input)` where it is -1."""
def huber_loss(input: Tensor, target: Tensor, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', delta: SupportsFloat = 1.0, weight: Tensor | None = None, *, out: Tensor | None = None) -> Tensor:
    """Half the squared error up to `delta`, and beyond it the straight line that continues it."""
def instance_norm(input: Tensor, running_mean: Tensor | None = None, running_var: Tensor | None = None, weight: Tensor | None = None, bias: Tensor | None = None, use_input_stats: builtins.bool = True, momentum: SupportsFloat = 0.1, eps: SupportsFloat = 1e-05, *, out: Tensor | None = None) -> Tensor:
    """`batch_norm` with statistics of each sample's own."""
def interpolate(input: Tensor, size: SupportsIndex | Sequence[SupportsIndex] | None = None, scale_factor: SupportsFloat | Sequence[SupportsFloat] | None = None, mode: Literal['nearest', 'nearest-exact', 'linear', 'bilinear', 'trilinear', 'bicubic', 'lanczos', 'area'] | str = 'nearest', align_corners: builtins.bool | None = None, recompute_scale_factor: builtins.bool | None = None, antialias: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """Resizes the dims that follow the batch and the channels, to `size` or by `scale_factor`."""
def kl_div(input: Tensor, target: Tensor, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum', 'batchmean'] | str = 'mean', log_target: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`target * (log(target) - input)`, for an input of log-probabilities."""
def l1_loss(input: Tensor, target: Tensor, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', weight: Tensor | None = None, *, out: Tensor | None = None) -> Tensor:
    """The absolute error. With `weight`, the mean divides by the sum of the weights."""
def layer_norm(input: Tensor, normalized_shape: SupportsIndex | Sequence[SupportsIndex], weight: Tensor | None = None, bias: Tensor | None = None, eps: SupportsFloat = 1e-05, *, out: Tensor | None = None) -> Tensor:
    """`(input - mean) / sqrt(variance + eps) * weight + bias`, over the last dims."""
def leaky_relu(input: Tensor, negative_slope: SupportsFloat = 0.01, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`input` where it is positive, and `negative_slope * input` elsewhere."""
def leaky_relu_(input: Tensor, negative_slope: SupportsFloat = 0.01, inplace: builtins.bool = False) -> Tensor:
    """`leaky_relu` in place: changes the tensor itself, and returns it."""
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None, *, out: Tensor | None = None) -> Tensor:
    """`input @ weight.T + bias`, where `weight` is (out features, in features)."""
def local_response_norm(input: Tensor, size: SupportsIndex, alpha: SupportsFloat = 0.0001, beta: SupportsFloat = 0.75, k: SupportsFloat = 1.0, *, out: Tensor | None = None) -> Tensor:
    """`input / (k + alpha * m) ** beta`, where `m` is the mean square of `size` nearby channels."""
def log_softmax(input: Tensor, dim: DimLike | None = None, *, dtype: DTypeLike | None = None, axis: DimLike | None = None, out: Tensor | None = None) -> Tensor:
    """`tt.log_softmax`, with the default `dim` of `nn.functional.softmax`."""
def logsigmoid(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`log(sigmoid(input))`, without underflow."""
def logsigmoid_(input: Tensor) -> Tensor:
    """`logsigmoid` in place: changes the tensor itself, and returns it."""
def lp_pool1d(input: Tensor, norm_type: SupportsFloat, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, ceil_mode: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`sum(x ** norm_type) ** (1 / norm_type)` over each window."""
def lp_pool2d(input: Tensor, norm_type: SupportsFloat, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, ceil_mode: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`sum(x ** norm_type) ** (1 / norm_type)` over each window."""
def lp_pool3d(input: Tensor, norm_type: SupportsFloat, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, ceil_mode: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`sum(x ** norm_type) ** (1 / norm_type)` over each window."""
def margin_ranking_loss(input1: Tensor, input2: Tensor, target: Tensor, margin: SupportsFloat = 0.0, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', *, out: Tensor | None = None) -> Tensor:
    """`max(0, margin - target * (input1 - input2))`: a target of 1 ranks `input1` higher."""
@overload
def max_pool1d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, padding: SupportsIndex | Sequence[SupportsIndex] = 0, dilation: SupportsIndex | Sequence[SupportsIndex] = 1, ceil_mode: builtins.bool = False, return_indices: Literal[False] = False, *, out: Tensor | None = None) -> Tensor:
    """The largest value in each window, or NaN if it has one; and if asked, its index."""
@overload
def max_pool1d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, padding: SupportsIndex | Sequence[SupportsIndex] = 0, dilation: SupportsIndex | Sequence[SupportsIndex] = 1, ceil_mode: builtins.bool = False, return_indices: Literal[True] = True, *, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def max_pool1d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, padding: SupportsIndex | Sequence[SupportsIndex] = 0, dilation: SupportsIndex | Sequence[SupportsIndex] = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False, *, out: Tensor | None = None) -> Any: ...
@overload
def max_pool2d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, padding: SupportsIndex | Sequence[SupportsIndex] = 0, dilation: SupportsIndex | Sequence[SupportsIndex] = 1, ceil_mode: builtins.bool = False, return_indices: Literal[False] = False, *, out: Tensor | None = None) -> Tensor:
    """The largest value in each window, or NaN if it has one; and if asked, its index."""
@overload
def max_pool2d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, padding: SupportsIndex | Sequence[SupportsIndex] = 0, dilation: SupportsIndex | Sequence[SupportsIndex] = 1, ceil_mode: builtins.bool = False, return_indices: Literal[True] = True, *, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def max_pool2d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, padding: SupportsIndex | Sequence[SupportsIndex] = 0, dilation: SupportsIndex | Sequence[SupportsIndex] = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False, *, out: Tensor | None = None) -> Any: ...
@overload
def max_pool3d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, padding: SupportsIndex | Sequence[SupportsIndex] = 0, dilation: SupportsIndex | Sequence[SupportsIndex] = 1, ceil_mode: builtins.bool = False, return_indices: Literal[False] = False, *, out: Tensor | None = None) -> Tensor:
    """The largest value in each window, or NaN if it has one; and if asked, its index."""
@overload
def max_pool3d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, padding: SupportsIndex | Sequence[SupportsIndex] = 0, dilation: SupportsIndex | Sequence[SupportsIndex] = 1, ceil_mode: builtins.bool = False, return_indices: Literal[True] = True, *, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def max_pool3d(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, padding: SupportsIndex | Sequence[SupportsIndex] = 0, dilation: SupportsIndex | Sequence[SupportsIndex] = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False, *, out: Tensor | None = None) -> Any: ...
def max_unpool1d(input: Tensor, indices: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, padding: SupportsIndex | Sequence[SupportsIndex] = 0, output_size: SupportsIndex | Sequence[SupportsIndex] | None = None, *, out: Tensor | None = None) -> Tensor:
    """Puts pooled values back at their indices, among zeros."""
def max_unpool2d(input: Tensor, indices: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, padding: SupportsIndex | Sequence[SupportsIndex] = 0, output_size: SupportsIndex | Sequence[SupportsIndex] | None = None, *, out: Tensor | None = None) -> Tensor:
    """Puts pooled values back at their indices, among zeros."""
def max_unpool3d(input: Tensor, indices: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None, padding: SupportsIndex | Sequence[SupportsIndex] = 0, output_size: SupportsIndex | Sequence[SupportsIndex] | None = None, *, out: Tensor | None = None) -> Tensor:
    """Puts pooled values back at their indices, among zeros."""
def mish(input: Tensor, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`input * tanh(softplus(input))`."""
def mish_(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """`mish` in place: changes the tensor itself, and returns it."""
def mse_loss(input: Tensor, target: Tensor, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', weight: Tensor | None = None, *, out: Tensor | None = None) -> Tensor:
    """The squared error. With `weight`, the mean divides by the sum of the weights."""
def multi_margin_loss(input: Tensor, target: Tensor, p: SupportsIndex = 1, margin: SupportsFloat = 1.0, weight: Tensor | None = None, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', *, out: Tensor | None = None) -> Tensor:
    """The sum of `max(0, margin - x[target] + x[i]) ** p` over the other classes, per class."""
def multilabel_margin_loss(input: Tensor, target: Tensor, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', *, out: Tensor | None = None) -> Tensor:
    """The sum of `max(0, 1 - x[j] + x[i])` over target classes j and other classes i, per class."""
def multilabel_soft_margin_loss(input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', *, out: Tensor | None = None) -> Tensor:
    """The mean of `binary_cross_entropy_with_logits` over the classes in the last dim."""
def nll_loss(input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: builtins.bool | None = None, ignore_index: SupportsIndex = -100, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', *, out: Tensor | None = None) -> Tensor:
    """`cross_entropy` of class indices, for an input that holds log-probabilities."""
def normalize(input: Tensor, p: SupportsFloat = 2.0, dim: DimLike | Sequence[DimLike] = 1, eps: SupportsFloat = 1e-12, *, axis: DimLike | Sequence[DimLike] = 1, out: Tensor | None = None) -> Tensor:
    """`input` over its norm along `dim`, or over `eps` if that is larger."""
def one_hot(input: Tensor, num_classes: SupportsIndex = -1, *, out: Tensor | None = None) -> Tensor:
    """A new last dim that is 1 at each element's class. -1 means one more than the largest."""
def pad(input: Tensor, pad: SupportsIndex | Sequence[SupportsIndex], mode: Literal['constant', 'reflect', 'replicate', 'circular'] | str = 'constant', value: Number | Tensor | None = None, *, out: Tensor | None = None) -> Tensor:
    """Adds elements before and after each dim, from the last dim on. A negative amount cuts."""
def pdist(input: Tensor, p: SupportsFloat = 2.0, *, out: Tensor | None = None) -> Tensor:
    """The `p`-norm distance from each row to each later row, as a vector."""
def poisson_nll_loss(input: Tensor, target: Tensor, log_input: builtins.bool = True, full: builtins.bool = False, size_average: builtins.bool | None = None, eps: SupportsFloat = 1e-08, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', *, out: Tensor | None = None) -> Tensor:
    """`rate - target * log(rate)`, where `input` is the rate's logarithm, or else the rate itself."""
def prelu(input: Tensor, weight: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`leaky_relu` with slopes that can be learnt: one, or one for each channel, dim 1."""
def relu(input: Tensor, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`input` where it is positive, and 0 elsewhere."""
def relu6(input: Tensor, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`input` clamped between 0 and 6."""
def relu6_(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """`relu6` in place: changes the tensor itself, and returns it."""
def relu_(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """`relu` in place: changes the tensor itself, and returns it."""
def rms_norm(input: Tensor, normalized_shape: SupportsIndex | Sequence[SupportsIndex], weight: Tensor | None = None, eps: SupportsFloat | None = None, *, out: Tensor | None = None) -> Tensor:
    """`input / sqrt(mean(input ** 2) + eps) * weight`, over the last dims."""
def rrelu(input: Tensor, lower: SupportsFloat = 0.125, upper: SupportsFloat = 0.3333333333333333, training: builtins.bool = False, inplace: builtins.bool = False, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor:
    """`leaky_relu` with slopes drawn between the bounds when `training`, and else their middle."""
def rrelu_(input: Tensor, lower: SupportsFloat = 0.125, upper: SupportsFloat = 0.3333333333333333, training: builtins.bool = False, inplace: builtins.bool = False, *, generator: Generator | None = None) -> Tensor:
    """`rrelu` in place: changes the tensor itself, and returns it."""
def scaled_dot_product_attention(query: Tensor, key: Tensor, value: Tensor, attn_mask: Tensor | None = None, dropout_p: SupportsFloat = 0.0, is_causal: builtins.bool = False, *, scale: SupportsFloat | None = None, enable_gqa: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`softmax(query @ key.mT * scale + attn_mask) @ value`, where `scale` is 1 / sqrt(features)."""
def selu(input: Tensor, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`elu`, with the `alpha` and the scale that keep a mean of 0 and a variance of 1."""
def selu_(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """`selu` in place: changes the tensor itself, and returns it."""
def sigmoid(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logistic function, `1 / (1 + exp(-input))`."""
def sigmoid_(input: Tensor) -> Tensor:
    """`sigmoid` in place: changes the tensor itself, and returns it."""
def silu(input: Tensor, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`input * sigmoid(input)`."""
def silu_(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """`silu` in place: changes the tensor itself, and returns it."""
def smooth_l1_loss(input: Tensor, target: Tensor, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', beta: SupportsFloat = 1.0, *, out: Tensor | None = None) -> Tensor:
    """`huber_loss` with `delta=beta`, divided by `beta`."""
def soft_margin_loss(input: Tensor, target: Tensor, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', *, out: Tensor | None = None) -> Tensor:
    """`log(1 + exp(-target * input))`, for targets of 1 and -1."""
def softmax(input: Tensor, dim: DimLike | None = None, *, dtype: DTypeLike | None = None, axis: DimLike | None = None, out: Tensor | None = None) -> Tensor:
    """`tt.softmax`. With no `dim` it takes dim 0 of up to one or of three dims, and else dim 1."""
def softmin(input: Tensor, dim: DimLike | None = None, *, dtype: DTypeLike | None = None, axis: DimLike | None = None, out: Tensor | None = None) -> Tensor:
    """`nn.functional.softmax` of `-input`."""
def softplus(input: Tensor, beta: SupportsFloat = 1.0, threshold: SupportsFloat = 20.0, *, out: Tensor | None = None) -> Tensor:
    """`log(1 + exp(beta * input)) / beta`, or `input` where `beta * input > threshold`."""
def softplus_(input: Tensor, beta: SupportsFloat = 1.0, threshold: SupportsFloat = 20.0) -> Tensor:
    """`softplus` in place: changes the tensor itself, and returns it."""
def softshrink(input: Tensor, lambd: SupportsFloat = 0.5, *, out: Tensor | None = None) -> Tensor:
    """`input` moved towards zero by up to `lambd`."""
def softshrink_(input: Tensor, lambd: SupportsFloat = 0.5) -> Tensor:
    """`softshrink` in place: changes the tensor itself, and returns it."""
def softsign(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input / (1 + abs(input))`."""
def tanh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic tangent."""
def tanh_(input: Tensor) -> Tensor:
    """`tanh` in place: changes the tensor itself, and returns it."""
def tanhshrink(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input - tanh(input)`."""
def threshold(input: Tensor, threshold: Number | Tensor, value: Number | Tensor, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`input` where it is above `threshold`, and `value` elsewhere."""
def threshold_(input: Tensor, threshold: Number | Tensor, value: Number | Tensor, inplace: builtins.bool = False) -> Tensor:
    """`threshold` in place: changes the tensor itself, and returns it."""
def triplet_margin_loss(anchor: Tensor, positive: Tensor, negative: Tensor, margin: SupportsFloat = 1.0, p: SupportsFloat = 2.0, eps: SupportsFloat = 1e-06, swap: builtins.bool = False, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: Literal['none', 'mean', 'sum'] | str = 'mean', *, out: Tensor | None = None) -> Tensor:
    """`max(0, margin + d(anchor, positive) - d(anchor, negative))`; `d` is `pairwise_distance`."""
def unfold(input: Tensor, kernel_size: SupportsIndex | Sequence[SupportsIndex], dilation: SupportsIndex | Sequence[SupportsIndex] = 1, padding: SupportsIndex | Sequence[SupportsIndex] = 0, stride: SupportsIndex | Sequence[SupportsIndex] = 1, *, out: Tensor | None = None) -> Tensor:
    """Copies each window of (batch, channels, height, width) into a column. The batch is optional."""
