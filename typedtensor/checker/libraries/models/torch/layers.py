"""The layers of `torch.nn` that we lack, or whose constructors take more than ours."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import typedtensor as tt
from typedtensor import Tensor, nn
from typedtensor.checker.libraries.models.torch import functional as extra
from typedtensor.checker.libraries.models.torch.primitives import scattered, shaped
from typedtensor.nn import functional as F
from typedtensor.nn._normalisation import _BatchNorm


class Embedding(nn.Embedding):
    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        options = (padding_idx, max_norm, norm_type, scale_grad_by_freq, False)
        super().__init__(num_embeddings, embedding_dim, *options, *args, **kwargs)
        self.sparse = sparse

    @classmethod
    def from_pretrained(
        cls, embeddings: Tensor, freeze: bool = True, *args: Any, **kwargs: Any
    ) -> Any:
        rows, width = embeddings.checked("_rows _width").shape
        return cls(rows, width, *args, _weight=embeddings, _freeze=freeze, **kwargs)


class EmbeddingBag(nn.Module):
    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        _weight: Tensor | None = None,
        include_last_offset: bool = False,
        padding_idx: int | None = None,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.num_embeddings, self.embedding_dim = num_embeddings, embedding_dim
        self.mode, self.padding_idx = mode, padding_idx
        self.include_last_offset = include_last_offset
        table = tt.empty(num_embeddings, embedding_dim, device=device, dtype=dtype)
        self.weight = nn.Parameter(table if _weight is None else _weight)

    def forward(
        self, input: Tensor, offsets: Tensor | None = None, per_sample_weights: Tensor | None = None
    ) -> Tensor:
        return extra.embedding_bag(
            input,
            self.weight,
            offsets,
            per_sample_weights=per_sample_weights,
            include_last_offset=self.include_last_offset,
        )


class Bilinear(nn.Module):
    def __init__(
        self,
        in1_features: int,
        in2_features: int,
        out_features: int,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.in1_features, self.in2_features = in1_features, in2_features
        self.out_features = out_features
        weight = tt.empty(out_features, in1_features, in2_features, device=device, dtype=dtype)
        self.weight = nn.Parameter(weight)
        self.bias = nn.Parameter(weight.new_empty(out_features)) if bias else None

    def forward(self, input1: Tensor, input2: Tensor) -> Tensor:
        return extra.bilinear(input1, input2, self.weight, self.bias)


class SyncBatchNorm(_BatchNorm):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        process_group: Any = None,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(num_features, eps, momentum, affine, track_running_stats, *args, **kwargs)
        self.process_group = process_group

    def _check_input_dim(self, input: Tensor) -> None:
        input.checked("_batch _channels ...")

    @classmethod
    def convert_sync_batchnorm(cls, module: nn.Module, process_group: Any = None) -> nn.Module:
        return module


class DataParallel(nn.Module):
    """It moves the inputs to the module's devices."""

    def __init__(self, module: nn.Module, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        self.module = module

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return scattered(self.module(*scattered(inputs), **scattered(kwargs)))


class DistributedDataParallel(nn.Module):
    def __init__(self, module: nn.Module, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        self.module = module

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return self.module(*scattered(inputs), **scattered(kwargs))


class Hardtanh(nn.Hardtanh):
    def __init__(
        self,
        min_val: float = -1.0,
        max_val: float = 1.0,
        inplace: bool = False,
        min_value: float | None = None,
        max_value: float | None = None,
    ) -> None:
        super().__init__(min_val, max_val, inplace)


class Tanhshrink(nn.Module):
    def forward(self, input: Tensor) -> Tensor:
        return extra.tanhshrink(input)


class Softmin(nn.Module):
    def __init__(self, dim: int | None = None) -> None:
        super().__init__()
        self.dim = dim

    def forward(self, input: Tensor) -> Tensor:
        return extra.softmin(input, self.dim)


class Softmax2d(nn.Module):
    def forward(self, input: Tensor) -> Tensor:
        return input.softmax(-3)


class AlphaDropout(nn.Module):
    def __init__(self, p: float = 0.5, inplace: bool = False) -> None:
        super().__init__()
        self.p, self.inplace = p, inplace

    def forward(self, input: Tensor) -> Tensor:
        return extra.alpha_dropout(input)


class FeatureAlphaDropout(AlphaDropout):
    pass


class LocalResponseNorm(nn.Module):
    def __init__(self, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0) -> None:
        super().__init__()
        self.size, self.alpha, self.beta, self.k = size, alpha, beta, k

    def forward(self, input: Tensor) -> Tensor:
        return extra.local_response_norm(input, self.size)


class CrossMapLRN2d(LocalResponseNorm):
    pass


class ChannelShuffle(nn.Module):
    def __init__(self, groups: int) -> None:
        super().__init__()
        self.groups = groups

    def forward(self, input: Tensor) -> Tensor:
        return F.channel_shuffle(input, self.groups)


class Upsample(nn.Upsample):
    def __init__(
        self,
        size: Any = None,
        scale_factor: Any = None,
        mode: str = "nearest",
        align_corners: bool | None = None,
        recompute_scale_factor: bool | None = None,
    ) -> None:
        super().__init__(size, scale_factor, mode, align_corners)
        self.recompute_scale_factor = recompute_scale_factor


class UpsamplingNearest2d(Upsample):
    def __init__(self, size: Any = None, scale_factor: Any = None) -> None:
        super().__init__(size, scale_factor)


class UpsamplingBilinear2d(Upsample):
    def __init__(self, size: Any = None, scale_factor: Any = None) -> None:
        super().__init__(size, scale_factor, "bilinear", True)


class _LPPool(nn.Module):
    _pool: Any

    def __init__(
        self, norm_type: float, kernel_size: Any, stride: Any = None, ceil_mode: bool = False
    ) -> None:
        super().__init__()
        self.norm_type, self.kernel_size = norm_type, kernel_size
        self.stride, self.ceil_mode = stride, ceil_mode

    def forward(self, input: Tensor) -> Any:
        return self._pool(input, self.norm_type, self.kernel_size, self.stride, self.ceil_mode)


class _MaxUnpool(nn.Module):
    _unpool: Any

    def __init__(self, kernel_size: Any, stride: Any = None, padding: Any = 0) -> None:
        super().__init__()
        self.kernel_size, self.stride, self.padding = kernel_size, stride, padding

    def forward(self, input: Tensor, indices: Tensor, output_size: Any = None) -> Any:
        return self._unpool(
            input, indices, self.kernel_size, self.stride, self.padding, output_size
        )


class _FractionalMaxPool(nn.Module):
    _pool: Any

    def __init__(
        self,
        kernel_size: Any,
        output_size: Any = None,
        output_ratio: Any = None,
        return_indices: bool = False,
        _random_samples: Tensor | None = None,
    ) -> None:
        super().__init__()
        self.kernel_size, self.return_indices = kernel_size, return_indices
        self.output_size, self.output_ratio = output_size, output_ratio

    def forward(self, input: Tensor) -> Any:
        return self._pool(
            input, self.kernel_size, self.output_size, self.output_ratio, self.return_indices
        )


class LPPool1d(_LPPool):
    _pool = staticmethod(F.lp_pool1d)


class LPPool2d(_LPPool):
    _pool = staticmethod(F.lp_pool2d)


class LPPool3d(_LPPool):
    _pool = staticmethod(F.lp_pool3d)


class MaxUnpool1d(_MaxUnpool):
    _unpool = staticmethod(F.max_unpool1d)


class MaxUnpool2d(_MaxUnpool):
    _unpool = staticmethod(F.max_unpool2d)


class MaxUnpool3d(_MaxUnpool):
    _unpool = staticmethod(F.max_unpool3d)


class FractionalMaxPool2d(_FractionalMaxPool):
    _pool = staticmethod(F.fractional_max_pool2d)


class FractionalMaxPool3d(_FractionalMaxPool):
    _pool = staticmethod(F.fractional_max_pool3d)


class _Scored(NamedTuple):
    output: Tensor
    loss: Tensor


class AdaptiveLogSoftmaxWithLoss(nn.Module):
    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        div_value: float = 4.0,
        head_bias: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.in_features, self.n_classes = in_features, n_classes
        self.head = nn.Linear(in_features, cutoffs[0] + len(cutoffs), head_bias, device, dtype)

    def forward(self, input_: Tensor, target_: Tensor) -> _Scored:
        output = F.nll_loss(self.head(input_), target_, reduction="none")
        return _Scored(output, output.sum())

    def log_prob(self, input: Tensor) -> Tensor:
        return shaped(self.head(input), input.size(0), self.n_classes)

    def predict(self, input: Tensor) -> Tensor:
        return self.log_prob(input).argmax(1)
