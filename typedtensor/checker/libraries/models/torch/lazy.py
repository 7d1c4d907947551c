"""The layers that take their input's size from the first call."""

from __future__ import annotations

from typing import Any

from typedtensor import Tensor, nn
from typedtensor.checker.libraries.models.torch.primitives import shaped, some_size


class _Lazy(nn.Module):
    _size = "in_channels"  # the attribute that the first call sets
    _axis = 1  # of the input
    _is_built = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        sizes: Any = (some_size(), *args)
        super().__init__(*sizes, **kwargs)

    def forward(self, input: Tensor, *args: Any, **kwargs: Any) -> Any:
        if not self._is_built:
            self._is_built = True
            setattr(self, self._size, input.size(self._axis))
            self._resize(input.size(self._axis))
        return super().forward(input, *args, **kwargs)

    def _resize(self, size: int) -> None:
        """The weight has the input's size at axis 1, or if it is transposed at axis 0."""
        weight: Any = self.weight
        sizes = list(weight.shape)
        if getattr(self, "transposed", False):
            sizes[0] = size
        else:
            sizes[1] = size // getattr(self, "groups", 1)
        weight.data = shaped(weight, *sizes)


class _LazyNorm(_Lazy):
    _size = "num_features"

    def __init__(
        self,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(eps, momentum, affine, track_running_stats, *args, **kwargs)

    def _resize(self, size: int) -> None:
        for name in ("weight", "bias", "running_mean", "running_var"):
            if (tensor := getattr(self, name)) is not None:
                tensor.data = shaped(tensor, size)


class LazyLinear(_Lazy, nn.Linear):
    _size, _axis = "in_features", -1


class LazyConv1d(_Lazy, nn.Conv1d):
    _axis = -2


class LazyConv2d(_Lazy, nn.Conv2d):
    _axis = -3


class LazyConv3d(_Lazy, nn.Conv3d):
    _axis = -4


class LazyConvTranspose1d(_Lazy, nn.ConvTranspose1d):
    _axis = -2


class LazyConvTranspose2d(_Lazy, nn.ConvTranspose2d):
    _axis = -3


class LazyConvTranspose3d(_Lazy, nn.ConvTranspose3d):
    _axis = -4


class LazyBatchNorm1d(_LazyNorm, nn.BatchNorm1d):
    _axis = 1


class LazyBatchNorm2d(_LazyNorm, nn.BatchNorm2d):
    _axis = 1


class LazyBatchNorm3d(_LazyNorm, nn.BatchNorm3d):
    _axis = 1


class LazyInstanceNorm1d(_LazyNorm, nn.InstanceNorm1d):
    _axis = -2


class LazyInstanceNorm2d(_LazyNorm, nn.InstanceNorm2d):
    _axis = -3


class LazyInstanceNorm3d(_LazyNorm, nn.InstanceNorm3d):
    _axis = -4
