"""Batch norm whose statistics are those of all the ranks' batches together."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.autograd import Function
from typedtensor.nn._module import Module
from typedtensor.nn._normalisation import _BatchNorm

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike, DTypeLike


class _SumOverRanks(Function):
    """Each rank's loss depends on the sum, so its gradient is summed over the ranks too."""

    @staticmethod
    def forward(ctx: Any, local: Tensor, group: object) -> Tensor:
        ctx.group = group
        return tt.distributed.all_reduce(local.rename(None).clone(), "sum", group)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        return _SumOverRanks.apply(grad, ctx.group), None


class SyncBatchNorm(_BatchNorm):
    """`batch_norm` of (batch, num_features, ...), which in training uses every rank's batch.

    >>> model = tt.nn.Sequential(tt.nn.Conv2d(3, 8, 3), tt.nn.BatchNorm2d(8))
    >>> type(tt.nn.SyncBatchNorm.convert_sync_batchnorm(model)[1]).__name__
    'SyncBatchNorm'
    """

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        process_group: tt.distributed.ProcessGroup | None = None,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(
            num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias
        )
        self.process_group = process_group

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim < 2 or input.shape[1] != self.num_features:
            raise ShapeError(
                f"SyncBatchNorm: takes (batch, {self.num_features}, ...), not {input.shape}"
            )

    def forward(self, input: Tensor) -> Tensor:
        group = self.process_group
        is_joined = tt.distributed.is_initialized() or tt.distributed._environment.from_mpiexec()
        if not (self.training and is_joined and tt.distributed.get_world_size(group) > 1):
            return super().forward(input)
        self._check_input_dim(input)
        x = input.to(tt.promote_types(input.dtype, tt.float32))
        dims, by_channel = (0, *range(2, x.ndim)), (-1, *[1] * (x.ndim - 2))
        # The count travels with the sums, in float64 where it is exact.
        own_count = x.new_full((1,), x.numel() // self.num_features, dtype=tt.float64)
        totals = _SumOverRanks.apply(tt.cat([x.sum(dims).double(), own_count]), group)
        if (count := totals[-1].item()) < 2:
            raise ValueError("SyncBatchNorm: training needs more than one value for each channel")
        mean = (totals[:-1] / count).to(x.dtype)
        centred = x - mean.view(by_channel)
        variance = _SumOverRanks.apply(centred.square().sum(dims), group) / count
        self._update(mean.detach(), variance.detach() * (count / (count - 1)))
        scale = (variance + self.eps).rsqrt()
        if self.weight is not None:
            scale = scale * self.weight.to(x.dtype)
        output: Tensor = centred * scale.view(by_channel)
        if self.bias is not None:
            output = output + self.bias.to(x.dtype).view(by_channel)
        return output.to(input.dtype)

    def _update(self, mean: Tensor, variance: Tensor) -> None:
        if self.track_running_stats and self.running_mean is not None:
            self.num_batches_tracked.add_(1)
            share = 1 / int(self.num_batches_tracked) if self.momentum is None else self.momentum
            for running, latest in ((self.running_mean, mean), (self.running_var, variance)):
                running.lerp_(latest.to(running.dtype), share)

    @classmethod
    def convert_sync_batchnorm(
        cls, module: Module, process_group: tt.distributed.ProcessGroup | None = None
    ) -> Any:
        """Replaces each batch norm in a model with one of these, which has the same tensors."""
        converted = module
        if isinstance(module, _BatchNorm):
            settings = module.eps, module.momentum, module.affine, module.track_running_stats
            converted = cls(module.num_features, *settings, process_group).train(module.training)
            converted._parameters.update(module._parameters)
            converted._buffers.update(module._buffers)
        for name, child in list(module._modules.items()):
            if child is not None:
                converted._modules[name] = cls.convert_sync_batchnorm(child, process_group)
        return converted
