"""A softmax over very many classes, which spends little on the rare ones."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.nn import functional as F
from typedtensor.nn._containers import ModuleList, Sequential
from typedtensor.nn._linear import Linear
from typedtensor.nn._module import Module

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike, DTypeLike


class Scored(NamedTuple):
    output: Tensor  # each target's log-probability
    loss: Tensor


class AdaptiveLogSoftmaxWithLoss(Module):
    """The classes, from the commonest, are cut into clusters, each with fewer features.

    The head scores the classes below the first cutoff, and each later cluster as a whole.

    >>> layer = tt.nn.AdaptiveLogSoftmaxWithLoss(16, 100, [10, 50])
    >>> layer(tt.zeros(2, 16), tt.tensor([3, 70])).output.shape
    (2,)
    """

    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        div_value: float = 4.0,
        head_bias: bool = False,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__()
        self.cutoffs = [*cutoffs, n_classes]
        if len(self.cutoffs) < 2 or any(a >= b for a, b in itertools.pairwise([0, *self.cutoffs])):
            raise ValueError(f"'cutoffs' must rise from above 0 to below {n_classes}: {cutoffs}")
        self.in_features, self.n_classes = in_features, n_classes
        self.div_value, self.head_bias = div_value, head_bias
        self.shortlist_size, self.n_clusters = self.cutoffs[0], len(self.cutoffs) - 1
        self.head_size = self.shortlist_size + self.n_clusters
        self.head = Linear(in_features, self.head_size, head_bias, device, dtype)
        self.tail = ModuleList()
        for depth, (start, end) in enumerate(itertools.pairwise(self.cutoffs), 1):
            width = int(in_features // div_value**depth)
            sizes = (in_features, width), (width, end - start)
            self.tail.append(Sequential(*(Linear(a, b, False, device, dtype) for a, b in sizes)))

    def reset_parameters(self) -> None:
        for layer in self.modules():
            if isinstance(layer, Linear):
                layer.reset_parameters()

    def forward(self, input_: Tensor, target_: Tensor) -> Scored:
        if target_.ndim > 1 or input_.shape[:-1] != target_.shape:
            raise ShapeError(
                f"AdaptiveLogSoftmaxWithLoss: the input {input_.shape} needs one target for each"
                f" row, but the targets' shape is {target_.shape}"
            )
        input, target = input_.reshape(-1, input_.size(-1)), target_.reshape(-1).long()
        if ((target < 0) | (target >= self.n_classes)).any():
            raise IndexError(f"AdaptiveLogSoftmaxWithLoss: a target is not below {self.n_classes}")
        in_head, within = target, []
        for cluster, (start, end) in enumerate(itertools.pairwise(self.cutoffs)):
            if len(rows := ((target >= start) & (target < end)).nonzero()[:, 0]):
                in_head = in_head.index_fill(0, rows, self.shortlist_size + cluster)
                scores = self.tail[cluster](input[rows])
                within.append(
                    (rows, F.cross_entropy(scores, target[rows] - start, reduction="none"))
                )
        losses = F.cross_entropy(self.head(input), in_head, reduction="none")
        for rows, more in within:
            losses = losses.index_add(0, rows, more)
        return Scored(-losses.view(target_.shape), losses.mean())

    def log_prob(self, input: Tensor) -> Tensor:
        """Of every class: (batch, n_classes)."""
        head = self.head(input).log_softmax(-1)
        shortlist, *clusters = head.split([self.shortlist_size] + [1] * self.n_clusters, -1)
        pairs = zip(self.tail, clusters, strict=True)
        return tt.cat([shortlist, *(tail(input).log_softmax(-1) + log for tail, log in pairs)], -1)

    def predict(self, input: Tensor) -> Tensor:
        """The likeliest class. Only the rows whose head prefers a cluster are scored in full."""
        best = self.head(input).argmax(1)
        rows = (best >= self.shortlist_size).nonzero()[:, 0]
        return best.index_copy(0, rows, self.log_prob(input[rows]).argmax(1))
