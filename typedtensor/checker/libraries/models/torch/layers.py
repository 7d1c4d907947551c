"""The layers of `torch.nn` that we lack, or whose constructors take more than ours."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from typedtensor import Tensor, nn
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


class CrossMapLRN2d(nn.LocalResponseNorm):
    pass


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
