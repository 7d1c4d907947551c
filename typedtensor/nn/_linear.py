"""Dense layers, look-up tables, and layers that only regroup dims."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.nn import functional as F
from typedtensor.nn import init
from typedtensor.nn._module import Module
from typedtensor.nn._parameter import Parameter

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike, DTypeLike


def reset_affine(weight: Tensor, bias: Tensor | None, fan_in: int | None = None) -> None:
    """Both become uniform within 1 / sqrt(fan in)."""
    if fan_in is None:
        fan_in = math.prod(weight.shape[1:])
    bound = 1 / math.sqrt(fan_in) if fan_in else 0
    init.uniform_(weight, -bound, bound)
    if bias is not None:
        init.uniform_(bias, -bound, bound)


class Linear(Module):
    """`input @ weight.T + bias`, over the last dim.

    >>> tt.nn.Linear(784, 128)(tt.zeros(8, 784)).shape
    (8, 128)
    """

    # As in PyTorch's types, a layer made with `bias=False` hides its None here.
    bias: Parameter | Any

    def __init__(
        self,
        in_features: int,
        out_features: int,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__()
        self.in_features = in_features
        self.out_features = out_features
        self.weight = Parameter(tt.empty(out_features, in_features, device=device, dtype=dtype))
        if bias:
            self.bias = Parameter(tt.empty(out_features, device=device, dtype=dtype))
        else:
            self.register_parameter("bias", None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        reset_affine(self.weight, self.bias)

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        sizes = f"in_features={self.in_features}, out_features={self.out_features}"
        return f"{sizes}, bias={self.bias is not None}"


class Bilinear(Module):
    """`bilinear`.

    >>> tt.nn.Bilinear(3, 4, 5)(tt.zeros(8, 3), tt.zeros(8, 4)).shape
    (8, 5)
    """

    bias: Parameter | Any
    _shown = ("in1_features", "in2_features", "out_features")

    def __init__(
        self,
        in1_features: int,
        in2_features: int,
        out_features: int,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__()
        self.in1_features = in1_features
        self.in2_features = in2_features
        self.out_features = out_features
        sizes = out_features, in1_features, in2_features
        self.weight = Parameter(tt.empty(sizes, device=device, dtype=dtype))
        if bias:
            self.bias = Parameter(tt.empty(out_features, device=device, dtype=dtype))
        else:
            self.register_parameter("bias", None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        reset_affine(self.weight, self.bias, self.in1_features)

    def forward(self, input1: Tensor, input2: Tensor) -> Tensor:
        return F.bilinear(input1, input2, self.weight, self.bias)


class _Table(Module):
    sparse = False

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Tensor | None = None,
        _freeze: bool = False,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__()
        self.sparse = sparse  # the gradient is dense all the same, and `SparseAdam` takes it
        if padding_idx is not None and not -num_embeddings <= padding_idx < num_embeddings:
            raise IndexError(f"'padding_idx' is {padding_idx}, but there are {num_embeddings} rows")
        self.num_embeddings = num_embeddings
        self.embedding_dim = embedding_dim
        self.padding_idx = None if padding_idx is None else padding_idx % num_embeddings
        self.max_norm = max_norm
        self.norm_type = norm_type
        self.scale_grad_by_freq = scale_grad_by_freq
        if _weight is None:
            table = tt.empty(num_embeddings, embedding_dim, device=device, dtype=dtype)
            self.weight = Parameter(table, not _freeze)
            self.reset_parameters()
        elif _weight.shape == (num_embeddings, embedding_dim):
            self.weight = Parameter(_weight, not _freeze)
        else:
            raise ShapeError(
                f"{type(self).__name__}(): '_weight' has shape {_weight.shape}, expected"
                f" {(num_embeddings, embedding_dim)}"
            )

    def reset_parameters(self) -> None:
        init.normal_(self.weight)
        self._fill_padding_idx_with_zero()

    def _fill_padding_idx_with_zero(self) -> None:
        if self.padding_idx is not None:
            init.zeros_(self.weight.select(0, self.padding_idx))


class Embedding(_Table):
    """A table of vectors, looked up by index. Row `padding_idx` starts at zero and is not learnt.

    >>> tt.nn.Embedding(100, 16)(tt.tensor([[3, 1, 4]])).shape
    (1, 3, 16)
    """

    _shown = ("num_embeddings", "embedding_dim")

    @classmethod
    def from_pretrained(
        cls, embeddings: Tensor, freeze: bool = True, padding_idx: int | None = None
    ) -> Embedding:
        """A table that shares the memory of `embeddings`."""
        rows, width = embeddings.checked("rows width").shape
        return cls(rows, width, padding_idx, _weight=embeddings, _freeze=freeze)

    def forward(self, input: Tensor) -> Tensor:
        return F.embedding(
            input,
            self.weight,
            self.padding_idx,
            self.max_norm,
            self.norm_type,
            self.scale_grad_by_freq,
        )


class EmbeddingBag(_Table):
    """`embedding_bag`: one vector for each bag of indices.

    >>> tt.nn.EmbeddingBag(100, 16)(tt.tensor([3, 1, 4]), offsets=tt.tensor([0, 2])).shape
    (2, 16)
    """

    _shown = ("num_embeddings", "embedding_dim", "mode")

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
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        options = padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse
        super().__init__(num_embeddings, embedding_dim, *options, _weight, False, device, dtype)
        self.mode = mode
        self.include_last_offset = include_last_offset

    @classmethod
    def from_pretrained(
        cls,
        embeddings: Tensor,
        freeze: bool = True,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        include_last_offset: bool = False,
        padding_idx: int | None = None,
    ) -> EmbeddingBag:
        """A table that shares the memory of `embeddings`."""
        rows, width = embeddings.checked("_rows _width").shape
        options = max_norm, norm_type, scale_grad_by_freq, mode, sparse
        layer = cls(rows, width, *options, embeddings, include_last_offset, padding_idx)
        layer.weight.requires_grad_(not freeze)
        return layer

    def forward(
        self, input: Tensor, offsets: Tensor | None = None, per_sample_weights: Tensor | None = None
    ) -> Tensor:
        return F.embedding_bag(
            input,
            self.weight,
            offsets,
            self.max_norm,
            self.norm_type,
            self.scale_grad_by_freq,
            self.mode,
            per_sample_weights=per_sample_weights,
            include_last_offset=self.include_last_offset,
            padding_idx=self.padding_idx,
        )


class Identity(Module):
    """Gives its input back. It ignores its constructor's arguments, to stand in for any layer.

    >>> tt.nn.Identity(64)(tt.ones(1)).tolist()
    [1.0]
    """

    def __init__(self, *args: object, **kwargs: object) -> None:
        super().__init__()

    def forward(self, input: Tensor) -> Tensor:
        return input


class Flatten(Module):
    """Joins a range of dims; by default, all but the batch.

    >>> tt.nn.Flatten()(tt.zeros(8, 3, 4)).shape
    (8, 12)
    """

    _shown = ("start_dim", "end_dim")

    def __init__(self, start_dim: int | str = 1, end_dim: int | str = -1) -> None:
        super().__init__()
        self.start_dim = start_dim
        self.end_dim = end_dim

    def forward(self, input: Tensor) -> Tensor:
        return input.flatten(self.start_dim, self.end_dim)


class Unflatten(Module):
    """Splits a dim into several.

    >>> tt.nn.Unflatten(1, (3, 4))(tt.zeros(8, 12)).shape
    (8, 3, 4)
    """

    _shown = ("dim", "unflattened_size")

    def __init__(self, dim: int | str, unflattened_size: Sequence[int | tuple[str, int]]) -> None:
        super().__init__()
        self.dim = dim
        self.unflattened_size = unflattened_size

    def forward(self, input: Tensor) -> Tensor:
        return input.unflatten(self.dim, self.unflattened_size)
