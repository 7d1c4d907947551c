"""The base class of schedulers: stepping, saving and resuming."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any, ClassVar, TypeVar

from typedtensor.optim._optimizer import Group, Optimizer
from typedtensor.optim._schedule_state import load_attributes, saved_attributes

T = TypeVar("T")

_COUNTERS = ("_step_count", "_is_initial", "_get_lr_called_within_step")


def per_group(optimizer: Optimizer, name: str, value: T | Sequence[T]) -> list[T]:
    count = len(optimizer.param_groups)
    values = list(value) if isinstance(value, Sequence) else [value] * count
    if len(values) != count:
        raise ValueError(f"{name!r} has {len(values)} values, but there are {count} groups")
    return values


def require_count(name: str, value: int) -> int:
    if not value >= 1:
        raise ValueError(f"{name!r} must be at least 1, not {value}")
    return value


def cosine_share(progress: float) -> float:
    """Falls from 1 to 0."""
    return (1 + math.cos(math.pi * progress)) / 2


def require_choice(name: str, value: str, *choices: str) -> str:
    if value not in choices:
        raise ValueError(f"{name!r} must be {' or '.join(map(repr, choices))}, not {value!r}")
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
    _get_lr_called_within_step = False
    _step_count = 0
    _group_keys: ClassVar[tuple[str, ...]] = ("lr", "initial_lr")  # the settings that it writes

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        if last_epoch != -1 and any("initial_lr" not in group for group in optimizer.param_groups):
            raise KeyError("to resume at 'last_epoch', first load the optimiser's state")
        self.optimizer = optimizer
        self.base_lrs: list[float] = [
            g.setdefault("initial_lr", float(g["lr"])) for g in optimizer.param_groups
        ]
        self.last_epoch = last_epoch
        self._initial_step()

    def _initial_step(self) -> None:
        self._step_count, self._is_initial = 0, True
        self.step()
        self._is_initial = False

    def _rewind(self) -> None:
        """Takes back the constructor's step."""
        self.last_epoch -= 1

    def get_lr(self) -> list[float]:
        """The rates to use now."""
        groups = zip(self.optimizer.param_groups, self._bases(), strict=True)
        return [self._next_rate(group, base) for group, base in groups]

    def _bases(self) -> list[float]:
        """A group that was added later starts from its own rate."""
        added = self.optimizer.param_groups[len(self.base_lrs) :]
        return [*self.base_lrs, *(g.setdefault("initial_lr", float(g["lr"])) for g in added)]

    def _next_rate(self, group: Group, base: float) -> float:
        raise NotImplementedError(f"{type(self).__name__} defines no get_lr()")

    def step(self, epoch: int | None = None) -> None:
        """Moves on by one step, or jumps to `epoch`, and sets each group's rate."""
        self._update_lr(epoch)

    def _update_lr(self, epoch: int | None = None) -> None:
        self._step_count += 1
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        # `get_lr` may work from the last rate, which says nothing after a jump.
        rates = self.get_lr if epoch is None else getattr(self, "_get_closed_form_lr", self.get_lr)
        self._get_lr_called_within_step = True
        try:
            self._last_lr = list(rates())
        finally:
            self._get_lr_called_within_step = False
        self._set_rates()
        self._note_rates()

    def _rates(self) -> list[float]:
        return [group["lr"] for group in self.optimizer.param_groups]

    def _note_rates(self) -> None:
        self._last_lr = self._rates()
        if not self._is_initial:
            vars(self.optimizer).pop("_loaded_rates", None)

    def _set_rates(self) -> None:
        for group, rate in zip(self.optimizer.param_groups, self._last_lr, strict=False):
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
        # PyTorch's checkpoints lack the first, and older ones the others.
        optional = {"_group_settings", "lr_lambdas", "use_beta1", "default_min_lr", *_COUNTERS}
        if missing := sorted(self.state_dict().keys() - state_dict.keys() - optional):
            raise ValueError(f"load_state_dict(): a {type(self).__name__} also needs {missing}")
        state = dict(state_dict)
        groups = state.pop("_group_settings", None)
        if groups is None:
            # The rates that the optimiser has just loaded are newer than any one schedule's.
            rates = getattr(self.optimizer, "_loaded_rates", state.get("_last_lr", self._rates()))
            groups = [{"lr": rate} for rate in rates]
        per_group(self.optimizer, "lr", groups)
        load_attributes(self, state)
        if (
            "_group_settings" not in state_dict
            and state.get("last_epoch", -1) >= 0
            and "_last_lr" in state
        ):
            self._set_rates()
        for group, settings in zip(self.optimizer.param_groups, groups, strict=True):
            group.update(deepcopy(settings))
