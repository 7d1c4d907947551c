"""Schedules of the learning rate. Call `step()` after the optimiser's."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from typing import Any, ClassVar, Literal, TypeVar

from typedtensor.optim._optimizer import Group, Optimizer
from typedtensor.optim._schedule_state import load_attributes, saved_attributes

__all__ = [
    "CosineAnnealingLR",
    "ExponentialLR",
    "LRScheduler",
    "LambdaLR",
    "LinearLR",
    "MultiStepLR",
    "OneCycleLR",
    "StepLR",
]

T = TypeVar("T")


def _per_group(optimizer: Optimizer, name: str, value: T | Sequence[T]) -> list[T]:
    count = len(optimizer.param_groups)
    values = list(value) if isinstance(value, Sequence) else [value] * count
    if len(values) != count:
        raise ValueError(f"{name!r} has {len(values)} values, but there are {count} groups")
    return values


def _require_count(name: str, value: int) -> int:
    if not value >= 1:
        raise ValueError(f"{name!r} must be at least 1, not {value}")
    return value


class LRScheduler:
    """The base class. `get_lr` gives each group's rate after `last_epoch` steps.

    >>> class Halving(tt.optim.lr_scheduler.LRScheduler):
    ...     def get_lr(self):
    ...         return [lr / 2**self.last_epoch for lr in self.base_lrs]
    >>> schedule = Halving(tt.optim.SGD([tt.zeros(1)], lr=1.0))
    >>> schedule.step()
    >>> schedule.get_last_lr()
    [0.5]
    """

    _is_initial = False  # true during the constructor's step
    _group_keys: ClassVar[tuple[str, ...]] = ("lr", "initial_lr")  # the settings that it writes

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        if last_epoch != -1 and any("initial_lr" not in group for group in optimizer.param_groups):
            raise KeyError("to resume at 'last_epoch', first load the optimiser's state")
        self.optimizer = optimizer
        self.base_lrs: list[float] = [
            g.setdefault("initial_lr", float(g["lr"])) for g in optimizer.param_groups
        ]
        self.last_epoch = last_epoch
        self._is_initial = True
        self.step()
        del self._is_initial

    def get_lr(self) -> list[float]:
        """The rates to use now."""
        groups = zip(self.optimizer.param_groups, self.base_lrs, strict=True)
        return [self._next_rate(group, base) for group, base in groups]

    def _next_rate(self, group: Group, base: float) -> float:
        raise NotImplementedError(f"{type(self).__name__} defines no get_lr()")

    def step(self) -> None:
        """Moves on by one step, and sets each group's rate."""
        self.last_epoch += 1
        self._last_lr = self.get_lr()
        self._set_rates()
        if not self._is_initial:
            vars(self.optimizer).pop("_loaded_rates", None)

    def _set_rates(self) -> None:
        for group, rate in zip(self.optimizer.param_groups, self._last_lr, strict=True):
            group["lr"] = rate

    def get_last_lr(self) -> list[float]:
        """The rates that the last step set."""
        return self._last_lr

    def state_dict(self) -> dict[str, Any]:
        """The settings, the position and the groups' rates. Of a callable, only its attributes."""
        state = saved_attributes(self)
        del state["optimizer"]
        # These differ from `_last_lr` once another schedule has moved them.
        state["_group_settings"] = [
            {key: deepcopy(group[key]) for key in self._group_keys if key in group}
            for group in self.optimizer.param_groups
        ]
        return state

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Resumes from `state_dict`, and sets the optimiser's rates to what they were then."""
        optional = {"_group_settings", "lr_lambdas"}  # older checkpoints lack them
        if missing := sorted(self.state_dict().keys() - state_dict.keys() - optional):
            raise ValueError(f"load_state_dict(): a {type(self).__name__} also needs {missing}")
        state = dict(state_dict)
        groups = state.pop("_group_settings", None)
        if groups is None:
            # The rates that the optimiser has just loaded are newer than any one schedule's.
            rates = getattr(self.optimizer, "_loaded_rates", state["_last_lr"])
            groups = [{"lr": rate} for rate in rates]
        _per_group(self.optimizer, "lr", groups)
        load_attributes(self, state)
        if "_group_settings" not in state_dict:
            self._set_rates()
        for group, settings in zip(self.optimizer.param_groups, groups, strict=True):
            group.update(deepcopy(settings))


class LambdaLR(LRScheduler):
    """The initial rate times `lr_lambda(steps)`.

    >>> tt.optim.lr_scheduler.LambdaLR(tt.optim.SGD([tt.zeros(1)], 1), lambda n: 0.5).get_last_lr()
    [0.5]
    """

    def __init__(
        self,
        optimizer: Optimizer,
        lr_lambda: Callable[[int], float] | Sequence[Callable[[int], float]],
        last_epoch: int = -1,
    ) -> None:
        self.lr_lambdas: list[Callable[[int], float]] = _per_group(
            optimizer, "lr_lambda", lr_lambda
        )
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        pairs = zip(self.base_lrs, self.lr_lambdas, strict=True)
        return [base * factor(self.last_epoch) for base, factor in pairs]


class StepLR(LRScheduler):
    """Multiplies the rate by `gamma` every `step_size` steps.

    >>> schedule = tt.optim.lr_scheduler.StepLR(tt.optim.SGD([tt.zeros(1)], 1.0), 1, 0.5)
    >>> schedule.step()
    >>> schedule.get_last_lr()
    [0.5]
    """

    def __init__(
        self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        self.step_size, self.gamma = _require_count("step_size", step_size), gamma
        super().__init__(optimizer, last_epoch)

    def _next_rate(self, group: Group, base: float) -> float:
        due = self.last_epoch > 0 and self.last_epoch % self.step_size == 0
        return float(group["lr"] * self.gamma**due)


class ExponentialLR(StepLR):
    """Multiplies the rate by `gamma` at every step.

    >>> schedule = tt.optim.lr_scheduler.ExponentialLR(tt.optim.SGD([tt.zeros(1)], 1.0), 0.5)
    >>> schedule.step()
    >>> schedule.get_last_lr()
    [0.5]
    """

    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        super().__init__(optimizer, 1, gamma, last_epoch)

    def _next_rate(self, group: Group, base: float) -> float:
        return float(group["lr"]) if self._is_initial else super()._next_rate(group, base)


class MultiStepLR(LRScheduler):
    """Multiplies the rate by `gamma` at each of the milestones.

    >>> schedule = tt.optim.lr_scheduler.MultiStepLR(tt.optim.SGD([tt.zeros(1)], 1.0), [1], 0.5)
    >>> schedule.step()
    >>> schedule.get_last_lr()
    [0.5]
    """

    def __init__(
        self,
        optimizer: Optimizer,
        milestones: Iterable[int],
        gamma: float = 0.1,
        last_epoch: int = -1,
    ) -> None:
        self.milestones, self.gamma = list(milestones), gamma
        super().__init__(optimizer, last_epoch)

    def _next_rate(self, group: Group, base: float) -> float:
        # A state that PyTorch saved has them in a Counter.
        return float(group["lr"] * self.gamma ** Counter(self.milestones)[self.last_epoch])


class LinearLR(LRScheduler):
    """Scales the rate by a factor that moves evenly from `start_factor` to `end_factor`.

    >>> tt.optim.lr_scheduler.LinearLR(tt.optim.SGD([tt.zeros(1)], 1.0), 0.25).get_last_lr()
    [0.25]
    """

    def __init__(
        self,
        optimizer: Optimizer,
        start_factor: float = 1 / 3,
        end_factor: float = 1.0,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        if not (0 < start_factor <= 1 and 0 <= end_factor <= 1):
            raise ValueError("'start_factor' must lie in (0, 1] and 'end_factor' in [0, 1]")
        self.start_factor, self.end_factor = start_factor, end_factor
        self.total_iters = total_iters
        super().__init__(optimizer, last_epoch)

    def _next_rate(self, group: Group, base: float) -> float:
        rate: float = group["lr"]
        if self.last_epoch == 0:
            return rate * self.start_factor
        if self._is_initial or self.last_epoch > self.total_iters:
            return rate
        slope = (self.end_factor - self.start_factor) / self.total_iters
        return rate * (1 + slope / (self.start_factor + slope * (self.last_epoch - 1)))


def _cosine_share(progress: float) -> float:
    """Falls from 1 to 0."""
    return (1 + math.cos(math.pi * progress)) / 2


class CosineAnnealingLR(LRScheduler):
    """Lowers the rate to `eta_min` along half a cosine, in `T_max` steps.

    >>> schedule = tt.optim.lr_scheduler.CosineAnnealingLR(tt.optim.SGD([tt.zeros(1)], 1.0), 2)
    >>> schedule.step()
    >>> schedule.get_last_lr()
    [0.5]
    """

    def __init__(
        self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1
    ) -> None:
        self.T_max, self.eta_min = _require_count("T_max", T_max), eta_min
        super().__init__(optimizer, last_epoch)

    def _next_rate(self, group: Group, base: float) -> float:
        rate: float = group["lr"]
        share = _cosine_share(self.last_epoch / self.T_max)
        if self._is_initial or self.last_epoch == 0:
            return rate
        # Each rate follows from the last, so that other schedules can act on it too.
        if (self.last_epoch - 1) % (2 * self.T_max) == self.T_max:
            return rate + (base - self.eta_min) * share
        before = _cosine_share((self.last_epoch - 1) / self.T_max)
        return self.eta_min + (rate - self.eta_min) * share / before


class OneCycleLR(LRScheduler):
    """Raises the rate to `max_lr` and lowers it far below its start; momentum goes the other way.

    >>> optimizer = tt.optim.SGD([tt.zeros(1)])
    >>> schedule = tt.optim.lr_scheduler.OneCycleLR(optimizer, max_lr=1.0, total_steps=100)
    >>> round(optimizer.param_groups[0]["lr"], 4), optimizer.param_groups[0]["momentum"]
    (0.04, 0.95)
    """

    _group_keys = (
        *LRScheduler._group_keys,
        *("max_lr", "min_lr", "base_momentum", "max_momentum", "momentum", "betas"),
    )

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
            total_steps = _require_count("epochs", epochs) * steps_per_epoch
        if not 0 <= pct_start <= 1:
            raise ValueError(f"'pct_start' must be between 0 and 1, not {pct_start}")
        if anneal_strategy not in ("cos", "linear"):
            raise ValueError(
                f"'anneal_strategy' must be 'cos' or 'linear', not {anneal_strategy!r}"
            )
        if cycle_momentum and not {"momentum", "betas"} & optimizer.defaults.keys():
            raise ValueError("the optimiser has no momentum; pass cycle_momentum=False")
        self.total_steps = _require_count("total_steps", total_steps)
        self.anneal_strategy, self.cycle_momentum = anneal_strategy, cycle_momentum
        # The step of each turning point, and the keys of the group's rate and momentum there.
        rise = pct_start * total_steps - 1
        self._turns = [(0.0, "initial_lr", "max_momentum"), (rise, "max_lr", "base_momentum")]
        self._turns += [(2 * rise, "initial_lr", "max_momentum")] * three_phase
        self._turns += [(total_steps - 1, "min_lr", "max_momentum")]
        settings = zip(
            optimizer.param_groups,
            _per_group(optimizer, "max_lr", max_lr),
            _per_group(optimizer, "base_momentum", base_momentum),
            _per_group(optimizer, "max_momentum", max_momentum),
            strict=True,
        )
        for group, peak, low, high in settings if last_epoch == -1 else ():
            start = peak / div_factor
            group.update(initial_lr=start, max_lr=peak, min_lr=start / final_div_factor)
            group.update({"base_momentum": low, "max_momentum": high} if cycle_momentum else {})
        super().__init__(optimizer, last_epoch)

    def step(self) -> None:
        if self.last_epoch >= self.total_steps:
            raise ValueError(f"step(): the cycle ended after its {self.total_steps} steps")
        super().step()

    def _between_turns(self, group: Group, column: Literal[1, 2]) -> float:
        phases = list(zip(self._turns, self._turns[1:], strict=False))
        start, end = next((p for p in phases if self.last_epoch <= p[1][0]), phases[-1])
        progress = (self.last_epoch - start[0]) / (end[0] - start[0]) if end[0] != start[0] else 1
        share = _cosine_share(progress) if self.anneal_strategy == "cos" else 1 - progress
        first, last = group[start[column]], group[end[column]]
        return float(last + (first - last) * share)

    def _next_rate(self, group: Group, base: float) -> float:
        return self._between_turns(group, 1)

    def _set_rates(self) -> None:
        super()._set_rates()
        for group in self.optimizer.param_groups if self.cycle_momentum else ():
            if "betas" in group:
                group["betas"] = (self._between_turns(group, 2), group["betas"][1])
            else:
                group["momentum"] = self._between_turns(group, 2)
