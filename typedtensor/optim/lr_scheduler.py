"""Schedules of the learning rate. Call `step()` after the optimiser's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from typedtensor.optim._adaptive import ChainedScheduler, ReduceLROnPlateau, SequentialLR
from typedtensor.optim._cycles import CosineAnnealingWarmRestarts, CyclicLR, OneCycleLR
from typedtensor.optim._optimizer import Group, Optimizer
from typedtensor.optim._scheduler import LRScheduler, cosine_share, per_group, require_count

__all__ = [
    "ChainedScheduler",
    "ConstantLR",
    "CosineAnnealingLR",
    "CosineAnnealingWarmRestarts",
    "CyclicLR",
    "ExponentialLR",
    "LRScheduler",
    "LambdaLR",
    "LinearLR",
    "MultiStepLR",
    "MultiplicativeLR",
    "OneCycleLR",
    "PolynomialLR",
    "ReduceLROnPlateau",
    "SequentialLR",
    "StepLR",
]

_LRScheduler = LRScheduler  # its older name, which many subclasses use


class _Factored(LRScheduler):
    """A schedule whose rate, if nothing else changes it, is the initial one times a factor."""

    def _factor(self) -> float:
        raise NotImplementedError

    def _get_closed_form_lr(self) -> list[float]:
        return [base * self._factor() for base in self.base_lrs]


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
        self.lr_lambdas: list[Callable[[int], float]] = per_group(optimizer, "lr_lambda", lr_lambda)
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        pairs = zip(self.base_lrs, self.lr_lambdas, strict=True)
        return [base * factor(self.last_epoch) for base, factor in pairs]


class MultiplicativeLR(LambdaLR):
    """Multiplies the rate by `lr_lambda(steps)` at every step."""

    def get_lr(self) -> list[float]:
        if self._is_initial:
            return self._rates()
        pairs = zip(self._rates(), self.lr_lambdas, strict=True)
        return [rate * factor(self.last_epoch) for rate, factor in pairs]


class StepLR(_Factored):
    """Multiplies the rate by `gamma` every `step_size` steps.

    >>> schedule = tt.optim.lr_scheduler.StepLR(tt.optim.SGD([tt.zeros(1)], 1.0), 1, 0.5)
    >>> schedule.step()
    >>> schedule.get_last_lr()
    [0.5]
    """

    def __init__(
        self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        self.step_size, self.gamma = require_count("step_size", step_size), gamma
        super().__init__(optimizer, last_epoch)

    def _next_rate(self, group: Group, base: float) -> float:
        due = self.last_epoch > 0 and self.last_epoch % self.step_size == 0
        return float(group["lr"] * self.gamma**due)

    def _factor(self) -> float:
        return self.gamma ** (self.last_epoch // self.step_size)


class ExponentialLR(_Factored):
    """Multiplies the rate by `gamma` at every step.

    >>> schedule = tt.optim.lr_scheduler.ExponentialLR(tt.optim.SGD([tt.zeros(1)], 1.0), 0.5)
    >>> schedule.step()
    >>> schedule.get_last_lr()
    [0.5]
    """

    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def _next_rate(self, group: Group, base: float) -> float:
        return float(group["lr"] * (1 if self._is_initial else self.gamma))

    def _factor(self) -> float:
        return self.gamma**self.last_epoch


class MultiStepLR(_Factored):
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
        self.milestones, self.gamma = Counter(milestones), gamma
        super().__init__(optimizer, last_epoch)

    def _next_rate(self, group: Group, base: float) -> float:
        # A checkpoint may hold the milestones as a dict or a list.
        return float(group["lr"] * self.gamma ** Counter(self.milestones)[self.last_epoch])

    def _factor(self) -> float:
        passed = [at for at in Counter(self.milestones).elements() if at <= self.last_epoch]
        return self.gamma ** len(passed)


class LinearLR(_Factored):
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

    def _factor(self) -> float:
        done = min(self.last_epoch / self.total_iters, 1)
        return self.start_factor + (self.end_factor - self.start_factor) * done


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
        self.T_max, self.eta_min = require_count("T_max", T_max), eta_min
        super().__init__(optimizer, last_epoch)

    def _next_rate(self, group: Group, base: float) -> float:
        rate: float = group["lr"]
        share = cosine_share(self.last_epoch / self.T_max)
        if self._is_initial or self.last_epoch == 0:
            return rate
        # Each rate follows from the last, so that other schedules can act on it too.
        if (self.last_epoch - 1) % (2 * self.T_max) == self.T_max:
            return rate + (base - self.eta_min) * share
        before = cosine_share((self.last_epoch - 1) / self.T_max)
        return self.eta_min + (rate - self.eta_min) * share / before

    def _get_closed_form_lr(self) -> list[float]:
        share = cosine_share(self.last_epoch / self.T_max)
        return [self.eta_min + (base - self.eta_min) * share for base in self.base_lrs]


class ConstantLR(_Factored):
    """Scales the rate by `factor` for the first `total_iters` steps."""

    def __init__(
        self,
        optimizer: Optimizer,
        factor: float = 1 / 3,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        if not 0 <= factor <= 1:
            raise ValueError(f"'factor' must be between 0 and 1, not {factor}")
        self.factor, self.total_iters = factor, total_iters
        super().__init__(optimizer, last_epoch)

    def _factor(self) -> float:
        return self.factor if self.last_epoch < self.total_iters else 1

    def _next_rate(self, group: Group, base: float) -> float:
        rate: float = group["lr"]
        if self.last_epoch == 0:
            return rate * self.factor
        if self.last_epoch != self.total_iters:
            return rate
        return rate / self.factor if self.factor else base


class PolynomialLR(_Factored):
    """Lowers the rate to zero, as `(1 - steps / total_iters) ** power`."""

    def __init__(
        self, optimizer: Optimizer, total_iters: int = 5, power: float = 1.0, last_epoch: int = -1
    ) -> None:
        self.total_iters, self.power = total_iters, power
        super().__init__(optimizer, last_epoch)

    def _factor(self) -> float:
        return float(max(1 - self.last_epoch / self.total_iters, 0) ** self.power)

    def _next_rate(self, group: Group, base: float) -> float:
        left = self.total_iters - self.last_epoch
        stays = self._is_initial or left < 0
        return float(group["lr"] * (1 if stays else (left / (left + 1)) ** self.power))
