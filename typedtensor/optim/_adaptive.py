"""Schedulers that follow other schedulers, or a metric."""

from __future__ import annotations

import bisect
import math
from collections.abc import Sequence
from typing import SupportsFloat

from typedtensor.optim._optimizer import Optimizer
from typedtensor.optim._scheduler import LRScheduler, per_group, require_choice


class ReduceLROnPlateau(LRScheduler):
    """Multiplies the rate by `factor` once a metric has not improved for over `patience` steps."""

    def __init__(
        self,
        optimizer: Optimizer,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: float | Sequence[float] = 0,
        eps: float = 1e-8,
    ) -> None:
        if not factor < 1:
            raise ValueError(f"'factor' must be below 1, not {factor}")
        self.optimizer, self.mode = optimizer, require_choice("mode", mode, "min", "max")
        self.threshold_mode = require_choice("threshold_mode", threshold_mode, "rel", "abs")
        self.factor, self.patience, self.threshold = factor, patience, threshold
        self.cooldown, self.eps, self.last_epoch = cooldown, eps, 0
        self.default_min_lr = None if isinstance(min_lr, Sequence) else min_lr
        self.min_lrs: list[float] = per_group(optimizer, "min_lr", min_lr)
        self.mode_worse = math.inf if mode == "min" else -math.inf
        self._last_lr = self._rates()
        self._reset()

    def _reset(self) -> None:
        self.best, self.cooldown_counter, self.num_bad_epochs = self.mode_worse, 0, 0

    @property
    def in_cooldown(self) -> bool:
        return self.cooldown_counter > 0

    def _is_better(self, value: float, best: float) -> bool:
        margin = -self.threshold if self.mode == "min" else self.threshold
        bar = best * (1 + margin) if self.threshold_mode == "rel" else best + margin
        return value < bar if self.mode == "min" else value > bar

    def _reduce_lr(self, epoch: int) -> None:
        floors = self.min_lrs
        if self.default_min_lr is not None:  # groups may have been added
            floors = floors + [self.default_min_lr] * (len(self._rates()) - len(floors))
        self.min_lrs = per_group(self.optimizer, "min_lr", floors)
        for group, floor in zip(self.optimizer.param_groups, floors, strict=True):
            lower = max(float(group["lr"]) * self.factor, floor)
            if group["lr"] - lower > self.eps:
                group["lr"] = lower

    def step(self, metrics: SupportsFloat, epoch: int | None = None) -> None:  # type: ignore[override]
        """Takes the metric's newest value."""
        value = float(metrics)
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        if self._is_better(value, self.best):
            self.best, self.num_bad_epochs = value, 0
        else:
            self.num_bad_epochs += 1
        if self.in_cooldown:
            self.cooldown_counter, self.num_bad_epochs = self.cooldown_counter - 1, 0
        if self.num_bad_epochs > self.patience:
            self._reduce_lr(self.last_epoch)
            self.cooldown_counter, self.num_bad_epochs = self.cooldown, 0
        self._note_rates()


class _Several(LRScheduler):
    def __init__(self, schedulers: Sequence[LRScheduler], optimizer: Optimizer | None) -> None:
        name = type(self).__name__
        if not schedulers:
            raise ValueError(f"{name}(): needs at least one scheduler")
        self.optimizer = schedulers[0].optimizer if optimizer is None else optimizer
        for scheduler in schedulers:
            if isinstance(scheduler, ReduceLROnPlateau):
                raise ValueError(f"{name}(): has no metric to give a ReduceLROnPlateau")
            if scheduler.optimizer is not self.optimizer:
                raise ValueError(f"{name}(): a {type(scheduler).__name__} has another optimiser")
        self._schedulers = list(schedulers)
        self._last_lr = self._rates()

    def _rewind(self) -> None:
        for scheduler in self._schedulers:
            scheduler._rewind()


class ChainedScheduler(_Several):
    """Steps all of its schedulers each time."""

    def __init__(
        self, schedulers: Sequence[LRScheduler], optimizer: Optimizer | None = None
    ) -> None:
        super().__init__(schedulers, optimizer)

    def _update_lr(self, epoch: int | None = None) -> None:
        if epoch:
            raise ValueError("step(): a ChainedScheduler cannot jump to an epoch")
        for scheduler in self._schedulers:
            scheduler.step()
        self._note_rates()


class SequentialLR(_Several):
    """Follows one scheduler at a time, and starts the next at each milestone."""

    def __init__(
        self,
        optimizer: Optimizer,
        schedulers: Sequence[LRScheduler],
        milestones: Sequence[int],
        last_epoch: int = -1,
    ) -> None:
        super().__init__(schedulers, optimizer)
        if len(milestones) != len(schedulers) - 1:
            raise ValueError(
                f"SequentialLR(): {len(schedulers)} schedulers need {len(schedulers) - 1}"
                f" milestones, not {len(milestones)}"
            )
        self._milestones, self.last_epoch = list(milestones), last_epoch + 1
        # Each scheduler took a step when it was made, but only the first should have.
        for group in optimizer.param_groups:
            group["lr"] = group["initial_lr"]
        self._rewind()
        self._initial_step()

    def _initial_step(self) -> None:
        self._schedulers[0]._initial_step()
        self._last_lr = self._rates()

    def _update_lr(self, epoch: int | None = None) -> None:
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        index = bisect.bisect_right(self._milestones, self.last_epoch)
        since = self.last_epoch - (self._milestones[index - 1] if index else 0)
        if epoch is None and since:
            self._schedulers[index].step()
        else:
            self._schedulers[index]._update_lr(since)
        self._note_rates()
