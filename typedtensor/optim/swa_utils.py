"""Averages of a model's weights over training: stochastic weight averaging, and EMA."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any, TypeAlias

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.nn._module import Module
from typedtensor.nn._normalisation import _BatchNorm
from typedtensor.optim._optimizer import Group, Optimizer
from typedtensor.optim._scheduler import LRScheduler, per_group, require_choice

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike

__all__ = [
    "SWALR",
    "AveragedModel",
    "get_ema_avg_fn",
    "get_ema_multi_avg_fn",
    "get_swa_avg_fn",
    "get_swa_multi_avg_fn",
    "update_bn",
]

Average: TypeAlias = Callable[[Tensor, Tensor, Any], Tensor]
AverageAll: TypeAlias = Callable[[Sequence[Tensor], Sequence[Tensor], Any], None]


def _blend(mean: Tensor, new: Tensor, share: float) -> Tensor:
    if mean.is_floating_point() or mean.is_complex():
        return mean.lerp(new, share)
    return mean.double().lerp(new.double(), share).to(mean.dtype)


def _in_place(average: Average) -> AverageAll:
    def update(means: Sequence[Tensor], news: Sequence[Tensor], count: Any) -> None:
        for mean, new in zip(means, news, strict=True):
            mean.detach().copy_(average(mean.detach(), new.detach(), count))

    return update


def get_ema_avg_fn(decay: float = 0.999) -> Average:
    """An exponential moving average, for `AveragedModel(avg_fn=...)`."""
    if not 0 <= decay <= 1:
        raise ValueError(f"'decay' must be between 0 and 1, not {decay}")
    return lambda mean, new, count: _blend(mean, new, 1 - decay)


def get_swa_avg_fn() -> Average:
    """The plain mean, which is the default."""
    return lambda mean, new, count: _blend(mean, new, 1 / (int(count) + 1))


def get_ema_multi_avg_fn(decay: float = 0.999) -> AverageAll:
    """As `get_ema_avg_fn`, for `multi_avg_fn=`."""
    return _in_place(get_ema_avg_fn(decay))


def get_swa_multi_avg_fn() -> AverageAll:
    """As `get_swa_avg_fn`, for `multi_avg_fn=`."""
    return _in_place(get_swa_avg_fn())


class AveragedModel(Module):
    """A copy of a model, whose parameters are averaged over the calls of `update_parameters`.

    Its buffers follow the model's, or with `use_buffers` are averaged too.
    """

    n_averaged: Tensor

    def __init__(
        self,
        model: Module,
        device: DeviceLike | None = None,
        avg_fn: Average | None = None,
        multi_avg_fn: AverageAll | None = None,
        use_buffers: bool = False,
    ) -> None:
        super().__init__()
        if avg_fn is not None and multi_avg_fn is not None:
            raise ValueError("AveragedModel(): give 'avg_fn' or 'multi_avg_fn', and not both")
        self.module = deepcopy(model) if device is None else deepcopy(model).to(device)
        self.register_buffer("n_averaged", tt.zeros((), dtype=tt.int64, device=device))
        self.avg_fn, self.multi_avg_fn, self.use_buffers = avg_fn, multi_avg_fn, use_buffers

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self.module(*args, **kwargs)

    def update_parameters(self, model: Module) -> None:
        """Adds the model's present weights to the average."""
        own, given = (
            [tensor.detach() for tensor in (*each.parameters(), *each.buffers())]
            for each in (self.module, model)
        )
        given = [new.to(mean) for mean, new in zip(own, given, strict=True)]
        count = len(own) if self.use_buffers else len(list(model.parameters()))
        if count := count if self.n_averaged > 0 else 0:
            update = self.multi_avg_fn or _in_place(self.avg_fn or get_swa_avg_fn())
            update(own[:count], given[:count], self.n_averaged)
        for mean, new in zip(own[count:], given[count:], strict=True):
            mean.copy_(new)
        self.n_averaged.add_(1)


def update_bn(loader: Iterable[Any], model: Module, device: DeviceLike | None = None) -> None:
    """Sets each batch norm's running statistics to their means over the loader's batches."""
    momenta = {norm: norm.momentum for norm in model.modules() if isinstance(norm, _BatchNorm)}
    if not momenta:
        return
    was_training = model.training
    try:
        for norm in momenta:
            norm.reset_running_stats()
            norm.momentum = None
        model.train()
        with tt.no_grad():
            for batch in loader:
                input = batch[0] if isinstance(batch, list | tuple) else batch
                model(input if device is None else input.to(device))
    finally:
        for norm, momentum in momenta.items():
            norm.momentum = momentum
        model.train(was_training)


class SWALR(LRScheduler):
    """Moves the rate to `swa_lr` over `anneal_epochs` steps, and keeps it there."""

    _group_keys = (*LRScheduler._group_keys, "swa_lr")

    def __init__(
        self,
        optimizer: Optimizer,
        swa_lr: float | Sequence[float],
        anneal_epochs: int = 10,
        anneal_strategy: str = "cos",
        last_epoch: int = -1,
    ) -> None:
        if anneal_epochs < 0:
            raise ValueError(f"'anneal_epochs' must be at least 0, not {anneal_epochs}")
        self._anneal_strategy = require_choice("anneal_strategy", anneal_strategy, "cos", "linear")
        self.anneal_epochs = anneal_epochs
        rates = per_group(optimizer, "swa_lr", swa_lr)
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["swa_lr"] = rate
        super().__init__(optimizer, last_epoch)

    def _gap_left(self, steps: int) -> float:
        done = min(max(steps, 0) / self.anneal_epochs, 1) if self.anneal_epochs else 1
        return (1 + math.cos(math.pi * done)) / 2 if self._anneal_strategy == "cos" else 1 - done

    def _next_rate(self, group: Group, base: float) -> float:
        now, before = (self._gap_left(self._step_count - back) for back in (1, 2))
        return float(group["swa_lr"] + (group["lr"] - group["swa_lr"]) * (now and now / before))
