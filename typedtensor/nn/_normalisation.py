"""Normalisation as layers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.nn import functional as F
from typedtensor.nn import init
from typedtensor.nn._module import Module
from typedtensor.nn._parameter import Parameter
from typedtensor.nn._state import shape_text

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike, DTypeLike


class _Norm(Module):
    weight: Parameter | Any
    bias: Parameter | Any

    def __init__(
        self,
        sizes: int | Sequence[int],
        scales: bool,
        shifts: bool,
        device: DeviceLike | None,
        dtype: DTypeLike | None,
    ) -> None:
        super().__init__()
        if scales:
            self.weight = Parameter(tt.ones(sizes, device=device, dtype=dtype))
        else:
            self.register_parameter("weight", None)
        if scales and shifts:
            self.bias = Parameter(tt.zeros(sizes, device=device, dtype=dtype))
        else:
            self.register_parameter("bias", None)

    def reset_parameters(self) -> None:
        if self.weight is not None:
            init.ones_(self.weight)
        if self.bias is not None:
            init.zeros_(self.bias)


class _OverLastDims(_Norm):
    _shown = ("normalized_shape", "eps")

    def __init__(
        self,
        sizes: int | Sequence[int],
        scales: bool,
        shifts: bool,
        device: DeviceLike | None,
        dtype: DTypeLike | None,
    ) -> None:
        super().__init__(sizes, scales, shifts, device, dtype)
        self.normalized_shape = tuple(sizes) if isinstance(sizes, Sequence) else (sizes,)
        self.elementwise_affine = scales


class LayerNorm(_OverLastDims):
    """`layer_norm` over the last dims, whose sizes are `normalized_shape`.

    >>> tt.nn.LayerNorm(2, eps=0)(tt.tensor([1.0, 5.0])).tolist()
    [-1.0, 1.0]
    """

    def __init__(
        self,
        normalized_shape: int | Sequence[int],
        eps: float = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__(normalized_shape, elementwise_affine, bias, device, dtype)
        self.eps = eps
        self.reset_parameters()

    def forward(self, input: Tensor) -> Tensor:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)


class RMSNorm(_OverLastDims):
    """`rms_norm` over the last dims, whose sizes are `normalized_shape`.

    >>> tt.nn.RMSNorm(2, eps=0)(tt.tensor([2.0, -2.0])).tolist()
    [1.0, -1.0]
    """

    def __init__(
        self,
        normalized_shape: int | Sequence[int],
        eps: float | None = None,
        elementwise_affine: bool = True,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__(normalized_shape, elementwise_affine, False, device, dtype)
        self.eps = eps
        self.reset_parameters()

    def forward(self, input: Tensor) -> Tensor:
        return F.rms_norm(input, self.normalized_shape, self.weight, self.eps)


class GroupNorm(_Norm):
    """`group_norm` of (batch, num_channels, ...).

    >>> tt.nn.GroupNorm(2, 4, eps=0)(tt.tensor([[1.0, 5.0, 9.0, 7.0]])).tolist()
    [[-1.0, 1.0, 1.0, -1.0]]
    """

    _shown = ("num_groups", "num_channels", "eps")

    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        eps: float = 1e-5,
        affine: bool = True,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(num_channels, affine, bias, device, dtype)
        if num_groups < 1 or num_channels % num_groups:
            raise ShapeError(
                f"GroupNorm(): {num_channels} channels do not make {num_groups} equal groups"
            )
        self.num_groups = num_groups
        self.num_channels = num_channels
        self.eps = eps
        self.affine = affine
        self.reset_parameters()

    def forward(self, input: Tensor) -> Tensor:
        return F.group_norm(input, self.num_groups, self.weight, self.bias, self.eps)


class _OverChannels(_Norm):
    running_mean: Tensor | Any
    running_var: Tensor | Any
    num_batches_tracked: Tensor | Any
    _shown = ("num_features", "eps", "momentum")
    _version = 2
    _optional_state = ("num_batches_tracked",)  # older checkpoints lack it

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(num_features, affine, bias, device, dtype)
        self.num_features = num_features
        self.eps = eps
        self.momentum = momentum
        self.affine = affine
        self.track_running_stats = track_running_stats
        mean = tt.zeros(num_features, device=device, dtype=dtype)
        count = tt.zeros((), device=device, dtype=tt.int64)
        self.register_buffer("running_mean", mean if track_running_stats else None)
        self.register_buffer("running_var", tt.ones_like(mean) if track_running_stats else None)
        self.register_buffer("num_batches_tracked", count if track_running_stats else None)
        self.reset_parameters()

    def _check_input_dim(self, input: Tensor) -> None:
        raise NotImplementedError(f"{type(self).__name__} defines no _check_input_dim()")

    def reset_running_stats(self) -> None:
        if self.running_mean is not None:
            self.running_mean.zero_()
            self.running_var.fill_(1)
            self.num_batches_tracked.zero_()

    def reset_parameters(self) -> None:
        super().reset_parameters()
        self.reset_running_stats()


def _may_lack(rank: int, input: Tensor) -> bool:
    """A full check would take longer than a small layer, but the static checker learns from it."""
    return TYPE_CHECKING or input.ndim != rank


class _BatchNorm(_OverChannels):
    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        mean, variance, momentum = self.running_mean, self.running_var, self.momentum
        learns = self.training and self.track_running_stats and mean is not None
        if self.training and not learns:
            mean = variance = None
        if momentum is None:
            momentum = (
                1 / (int(self.num_batches_tracked) + 1) if learns and not input.is_meta else 0.0
            )
        of_batch = self.training or mean is None
        output = F.batch_norm(
            input, mean, variance, self.weight, self.bias, of_batch, momentum, self.eps
        )
        if learns:
            self.num_batches_tracked.add_(1)
        return output


class BatchNorm1d(_BatchNorm):
    """`batch_norm` of (batch, num_features) or (batch, num_features, length).

    Training uses the batch's statistics and updates the running ones: by `momentum`, or with None
    to the mean of all batches. After `eval()` the running ones are used.

    >>> tt.nn.BatchNorm1d(1, eps=1e-12)(tt.tensor([[1.0], [5.0]])).tolist()
    [[-1.0], [1.0]]
    """

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim != 2 and _may_lack(3, input):
            input.checked("_batch _channels _length")


class BatchNorm2d(_BatchNorm):
    """As `BatchNorm1d`, of (batch, num_features, height, width).

    >>> tt.nn.BatchNorm2d(3)(tt.zeros(2, 3, 4, 4)).shape
    (2, 3, 4, 4)
    """

    def _check_input_dim(self, input: Tensor) -> None:
        if _may_lack(4, input):
            input.checked("_batch _channels _height _width")


class BatchNorm3d(_BatchNorm):
    """As `BatchNorm1d`, of (batch, num_features, depth, height, width).

    >>> tt.nn.BatchNorm3d(3)(tt.zeros(2, 3, 4, 4, 4)).shape
    (2, 3, 4, 4, 4)
    """

    def _check_input_dim(self, input: Tensor) -> None:
        if _may_lack(5, input):
            input.checked("_batch _channels _depth _height _width")


class _InstanceNorm(_OverChannels):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(
            num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias
        )

    def _get_no_batch_dim(self) -> int:
        """The number of dims of an input with no batch."""
        raise NotImplementedError(f"{type(self).__name__} defines no _get_no_batch_dim()")

    def _check_input_dim(self, input: Tensor) -> None:
        least = self._get_no_batch_dim()
        if input.ndim != least and input.ndim != least + 1:
            raise ShapeError(
                f"{type(self).__name__}: the input must have {least} or {least + 1} dims, but has"
                f" shape {shape_text(input)}"
            )

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        if input.ndim == self._get_no_batch_dim():
            return self._handle_no_batch_input(input)
        return self._apply_instance_norm(input)

    def _handle_no_batch_input(self, input: Tensor) -> Tensor:
        return self._apply_instance_norm(input.unsqueeze(0)).squeeze(0)

    def _apply_instance_norm(self, input: Tensor) -> Tensor:
        return F.instance_norm(
            input,
            self.running_mean,
            self.running_var,
            self.weight,
            self.bias,
            self.training or not self.track_running_stats,
            self.momentum or 0.0,
            self.eps,
        )


class InstanceNorm1d(_InstanceNorm):
    """`instance_norm` of (batch, num_features, length). The batch is optional.

    >>> tt.nn.InstanceNorm1d(1, eps=0)(tt.tensor([[1.0, 5.0]])).tolist()
    [[-1.0, 1.0]]
    """

    def _get_no_batch_dim(self) -> int:
        return 2


class InstanceNorm2d(_InstanceNorm):
    """As `InstanceNorm1d`, of (batch, num_features, height, width)."""

    def _get_no_batch_dim(self) -> int:
        return 3


class InstanceNorm3d(_InstanceNorm):
    """As `InstanceNorm1d`, of (batch, num_features, depth, height, width)."""

    def _get_no_batch_dim(self) -> int:
        return 4


class LocalResponseNorm(Module):
    """`local_response_norm`."""

    _shown = ("size", "alpha", "beta", "k")

    def __init__(self, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0) -> None:
        super().__init__()
        self.size = size
        self.alpha = alpha
        self.beta = beta
        self.k = k

    def forward(self, input: Tensor) -> Tensor:
        return F.local_response_norm(input, self.size, self.alpha, self.beta, self.k)
