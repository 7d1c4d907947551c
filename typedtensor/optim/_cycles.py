"""Schedules whose rate both falls and rises."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from typedtensor.optim._optimizer import Group, Optimizer
from typedtensor.optim._scheduler import (
    LRScheduler,
    cosine_share,
    per_group,
    require_choice,
    require_count,
)


class CosineAnnealingWarmRestarts(LRScheduler):
    """Lowers the rate along half a cosine in `T_0` steps, then restarts, `T_mult` times slower.

    `step` takes a fractional epoch too.
    """

    def __init__(
        self,
        optimizer: Optimizer,
        T_0: int,
        T_mult: int = 1,
        eta_min: float = 0.0,
        last_epoch: int = -1,
    ) -> None:
        self.T_0 = self.T_i = require_count("T_0", T_0)
        self.T_mult, self.eta_min = require_count("T_mult", T_mult), eta_min
        self.T_cur: float = last_epoch
        super().__init__(optimizer, last_epoch)

    def _next_rate(self, group: Group, base: float) -> float:
        return self.eta_min + (base - self.eta_min) * cosine_share(self.T_cur / self.T_i)

    def step(self, epoch: float | None = None) -> None:
        if epoch is None and self.last_epoch >= 0:
            self.T_cur += 1
            if self.T_cur >= self.T_i:
                self.T_cur, self.T_i = self.T_cur - self.T_i, self.T_i * self.T_mult
            return self._update_lr()
        if (epoch := epoch or 0) < 0:
            raise ValueError(f"step(): 'epoch' must be at least 0, not {epoch}")
        self.T_cur, self.T_i = epoch % self.T_0 if self.T_mult == 1 else epoch, self.T_0
        while self.T_cur >= self.T_i:
            self.T_cur, self.T_i = self.T_cur - self.T_i, self.T_i * self.T_mult
        self._update_lr(math.floor(epoch))


class _WithMomentum(LRScheduler):
    """It may also set each group's momentum, or the first of its betas."""

    _group_keys: ClassVar[tuple[str, ...]] = (*LRScheduler._group_keys, "momentum", "betas")

    def _take_momentum(self, optimizer: Optimizer, cycle_momentum: bool) -> None:
        self.cycle_momentum = cycle_momentum
        if cycle_momentum:
            if not {"momentum", "betas"} & optimizer.defaults.keys():
                raise ValueError("the optimiser has no momentum; pass cycle_momentum=False")
            self.use_beta1 = "betas" in optimizer.defaults

    def _momentum(self, index: int, group: Group) -> float:
        raise NotImplementedError

    def _set_rates(self) -> None:
        super()._set_rates()
        for index, group in enumerate(self.optimizer.param_groups if self.cycle_momentum else ()):
            if "betas" in group:
                group["betas"] = (self._momentum(index, group), *group["betas"][1:])
            else:
                group["momentum"] = self._momentum(index, group)


class CyclicLR(_WithMomentum):
    """Moves the rate between `base_lr` and `max_lr` in triangles; momentum goes the other way."""

    def __init__(
        self,
        optimizer: Optimizer,
        base_lr: float | Sequence[float],
        max_lr: float | Sequence[float],
        step_size_up: int = 2000,
        step_size_down: int | None = None,
        mode: str = "triangular",
        gamma: float = 1.0,
        scale_fn: Callable[[float], float] | None = None,
        scale_mode: str = "cycle",
        cycle_momentum: bool = True,
        base_momentum: float | Sequence[float] = 0.8,
        max_momentum: float | Sequence[float] = 0.9,
        last_epoch: int = -1,
    ) -> None:
        if scale_fn is None:
            require_choice("mode", mode, "triangular", "triangular2", "exp_range")
            scale_mode = "iterations" if mode == "exp_range" else "cycle"
        self.mode, self.gamma, self._scale_fn_custom = mode, gamma, scale_fn
        self.scale_mode = require_choice("scale_mode", scale_mode, "cycle", "iterations")
        down = step_size_up if step_size_down is None else step_size_down
        self.total_size = float(require_count("step_size_up", step_size_up) + down)
        self.step_ratio = step_size_up / self.total_size
        self.max_lrs: list[float] = per_group(optimizer, "max_lr", max_lr)
        self._take_momentum(optimizer, cycle_momentum)
        if cycle_momentum:
            self.base_momentums: list[float] = per_group(optimizer, "base_momentum", base_momentum)
            self.max_momentums: list[float] = per_group(optimizer, "max_momentum", max_momentum)
        lows: list[float] = per_group(optimizer, "base_lr", base_lr)
        for group, low in (
            zip(optimizer.param_groups, lows, strict=True) if last_epoch == -1 else ()
        ):
            group["lr"] = low
        super().__init__(optimizer, last_epoch)
        self.base_lrs = lows

    def scale_fn(self, x: float) -> float:
        """The height of the triangle in this cycle, or at this step."""
        if self._scale_fn_custom is not None:
            return self._scale_fn_custom(x)
        if self.mode == "exp_range":
            return math.pow(self.gamma, x)
        return math.pow(0.5, x - 1) if self.mode == "triangular2" else 1.0

    def _height(self) -> float:
        cycle, part = divmod(self.last_epoch / self.total_size, 1)
        peak = self.step_ratio
        height = part / peak if part <= peak else (1 - part) / (1 - peak)
        return height * self.scale_fn(
            int(cycle) + 1 if self.scale_mode == "cycle" else self.last_epoch
        )

    def get_lr(self) -> list[float]:
        pairs = zip(self.base_lrs, self.max_lrs, strict=True)
        return [low + (high - low) * self._height() for low, high in pairs]

    def _momentum(self, index: int, group: Group) -> float:
        low, high = self.base_momentums[index], self.max_momentums[index]
        return high - (high - low) * self._height()


class OneCycleLR(_WithMomentum):
    """Raises the rate to `max_lr` and lowers it far below its start; momentum goes the other way.

    >>> optimizer = tt.optim.SGD([tt.zeros(1)])
    >>> schedule = tt.optim.lr_scheduler.OneCycleLR(optimizer, max_lr=1.0, total_steps=100)
    >>> round(optimizer.param_groups[0]["lr"], 4), optimizer.param_groups[0]["momentum"]
    (0.04, 0.95)
    """

    _group_keys = (*_WithMomentum._group_keys, "max_lr", "min_lr", "base_momentum", "max_momentum")

    def __init__(
        self,
        optimizer: Optimizer,
        max_lr: float | Sequence[float],
        total_steps: int | None = None,
        epochs: int | None = None,
        steps_per_epoch: int | None = None,
        pct_start: float = 0.3,
        anneal_strategy: str = "cos",
        cycle_momentum: bool = True,
        base_momentum: float | Sequence[float] = 0.85,
        max_momentum: float | Sequence[float] = 0.95,
        div_factor: float = 25.0,
        final_div_factor: float = 1e4,
        three_phase: bool = False,
        last_epoch: int = -1,
    ) -> None:
        if total_steps is None:
            if epochs is None or steps_per_epoch is None:
                raise ValueError("give 'total_steps', or both 'epochs' and 'steps_per_epoch'")
            total_steps = require_count("epochs", epochs) * steps_per_epoch
        if not 0 <= pct_start <= 1:
            raise ValueError(f"'pct_start' must be between 0 and 1, not {pct_start}")
        self._anneal_func_type = require_choice("anneal_strategy", anneal_strategy, "cos", "linear")
        self.total_steps = require_count("total_steps", total_steps)
        self._take_momentum(optimizer, cycle_momentum)
        rise = pct_start * total_steps - 1
        turns = [(rise, "max_lr", "base_momentum")]
        turns += [(2 * rise, "initial_lr", "max_momentum")] * three_phase
        self._schedule_phases = _phases([*turns, (total_steps - 1, "min_lr", "max_momentum")])
        settings = zip(
            optimizer.param_groups,
            per_group(optimizer, "max_lr", max_lr),
            per_group(optimizer, "base_momentum", base_momentum),
            per_group(optimizer, "max_momentum", max_momentum),
            strict=True,
        )
        for group, peak, low, high in settings if last_epoch == -1 else ():
            start = peak / div_factor
            group.update(initial_lr=start, max_lr=peak, min_lr=start / final_div_factor)
            group.update({"base_momentum": low, "max_momentum": high} if cycle_momentum else {})
        super().__init__(optimizer, last_epoch)

    def _update_lr(self, epoch: int | None = None) -> None:
        if (self.last_epoch + 1 if epoch is None else epoch) > self.total_steps:
            raise ValueError(f"step(): the cycle ended after its {self.total_steps} steps")
        super()._update_lr(epoch)

    def _annealed(self, group: Group, setting: str) -> float:
        start, phases = 0.0, self._schedule_phases
        for phase in phases:
            if self.last_epoch <= phase["end_step"] or phase is phases[-1]:
                break
            start = phase["end_step"]
        length = phase["end_step"] - start
        progress = (self.last_epoch - start) / length if length else 1
        share = cosine_share(progress) if self._anneal_func_type == "cos" else 1 - progress
        first, last = group[phase[f"start_{setting}"]], group[phase[f"end_{setting}"]]
        return float(last + (first - last) * share)

    def _next_rate(self, group: Group, base: float) -> float:
        return self._annealed(group, "lr")

    def _momentum(self, index: int, group: Group) -> float:
        return self._annealed(group, "momentum")

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        super().load_state_dict(_migrated(state_dict))

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        vars(self).update(_migrated(state))


def _migrated(state: Mapping[str, Any]) -> dict[str, Any]:
    """The first version kept the turning points, where PyTorch keeps the phases."""
    state = dict(state)
    if "_turns" in state:
        state["_schedule_phases"] = _phases(state.pop("_turns")[1:])
        state["_anneal_func_type"] = state.pop("anneal_strategy")
    return state


def _phases(turns: Sequence[tuple[float, str, str]]) -> list[dict[str, Any]]:
    """Each turn is a step, and the keys of the group's rate and momentum at that step."""
    pairs = itertools.pairwise([(0.0, "initial_lr", "max_momentum"), *turns])
    return [
        {"end_step": step, "start_lr": start[1], "end_lr": lr}
        | {"start_momentum": start[2], "end_momentum": momentum}
        for start, (step, lr, momentum) in pairs
    ]
