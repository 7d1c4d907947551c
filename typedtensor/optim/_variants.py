"""More optimisers that treat each weight by itself, built on the fused steps and on `fuse`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import ClassVar

import typedtensor as tt
from typedtensor import Tensor, fused
from typedtensor.optim._optimizer import (
    Group,
    Optimizer,
    Params,
    State,
    as_real,
    average,
    settings_in,
    widened,
)


class _Elementwise(Optimizer):
    """Hands `_move` real tensors of at least 32 bits, and counts the steps."""

    def _start(self, key: str, group: Group) -> float:
        """The first value of one of the `_averages`."""
        return 0.0

    def _move(
        self, weight: Tensor, grad: Tensor, group: Group, state: State, *averages: Tensor
    ) -> Sequence[Tensor] | None:
        """Changes the weight in place. It does the same to the averages, or gives new ones."""
        raise NotImplementedError

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        state, weight = self.state[parameter], widened(parameter)
        for key in self._averages:
            if key not in state:
                as_real(average(state, key, parameter)).fill_(self._start(key, group))
        state["step"] = int(state.get("step", 0)) + 1
        grad = widened(grad)
        averages = [as_real(state[key]) for key in self._averages]
        moved = self._move(as_real(weight), as_real(grad), group, state, *averages)
        for key, new in zip(self._averages, moved or (), strict=False):
            state[key] = tt.view_as_complex(new) if weight.is_complex() else new
        if weight is not parameter:
            parameter.copy_(weight)


def _descent(weight: Tensor, grad: Tensor, group: Group) -> Tensor:
    """The gradient to descend, with weight decay. Decoupled decay shrinks the weight instead."""
    grad, decay = -grad if group["maximize"] else grad, group.get("weight_decay", 0)
    if decay and group.get("decoupled_weight_decay"):
        weight.mul_(1 - group["lr"] * decay)
    elif decay:
        grad = grad.add(weight, alpha=decay)
    return grad


def _step_over_root_(weight: Tensor, grad: Tensor, square: Tensor, lr: float, eps: float) -> None:
    """`weight -= lr * grad / (sqrt(square) + eps)`: an RMSprop step whose average stands still."""
    fused.rmsprop_update_(weight, grad, square, None, None, lr, 1.0, eps)


class Adagrad(_Elementwise):
    """Steps by the gradient over the root of the sum of all its squares so far."""

    _not_negative = ("lr", "lr_decay", "weight_decay", "initial_accumulator_value", "eps")
    _averages = ("sum",)
    _state_keys = ("step", *_averages)

    def __init__(
        self,
        params: Params,
        lr: float = 1e-2,
        lr_decay: float = 0,
        weight_decay: float = 0,
        initial_accumulator_value: float = 0,
        eps: float = 1e-10,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        super().__init__(params, settings_in(locals()))

    def _start(self, key: str, group: Group) -> float:
        return float(group["initial_accumulator_value"])

    def _move(
        self, weight: Tensor, grad: Tensor, group: Group, state: State, *averages: Tensor
    ) -> None:
        grad, lr = _descent(weight, grad, group), group["lr"]
        lr = lr / (1 + (state["step"] - 1) * group["lr_decay"])
        _step_over_root_(weight, grad, averages[0].addcmul_(grad, grad), lr, group["eps"])


@tt.fuse
def _adadelta(grad: Tensor, square: Tensor, moves: Tensor, rho: float, eps: float) -> list[Tensor]:
    square = square * rho + grad * grad * (1 - rho)
    move = ((moves + eps) / (square + eps)).sqrt() * grad
    return [move, square, moves * rho + move * move * (1 - rho)]


class Adadelta(_Elementwise):
    """Scales the gradient by the size of recent steps over the size of recent gradients."""

    _not_negative = ("lr", "rho", "eps", "weight_decay")
    _averages = ("square_avg", "acc_delta")
    _state_keys = ("step", *_averages)

    def __init__(
        self,
        params: Params,
        lr: float = 1.0,
        rho: float = 0.9,
        eps: float = 1e-6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        capturable: bool = False,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(params, settings_in(locals()))

    def _check_settings(self, group: Group) -> None:
        super()._check_settings(group)
        self._require(group["rho"] <= 1, group, "rho", "be at most 1")

    def _move(
        self, weight: Tensor, grad: Tensor, group: Group, state: State, *averages: Tensor
    ) -> Sequence[Tensor]:
        grad, (square, moves) = _descent(weight, grad, group), averages
        move, *moved = _adadelta(grad, square, moves, group["rho"], group["eps"])
        weight.sub_(move, alpha=float(group["lr"]))
        return moved


@tt.fuse
def _fading_peak(peak: Tensor, grad: Tensor, beta: float, eps: float) -> Tensor:
    return (peak * beta).maximum(grad.abs() + eps)


class Adamax(_Elementwise):
    """Adam, with a fading maximum of the gradient's size in place of its root mean square."""

    _not_negative = ("lr", "eps", "weight_decay")
    _averages = ("exp_avg", "exp_inf")
    _state_keys = ("step", *_averages)

    def __init__(
        self,
        params: Params,
        lr: float = 2e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        super().__init__(params, settings_in(locals()))

    def _move(
        self, weight: Tensor, grad: Tensor, group: Group, state: State, *averages: Tensor
    ) -> Sequence[Tensor]:
        grad, (mean, peak), (beta1, beta2) = _descent(weight, grad, group), averages, group["betas"]
        peak = _fading_peak(peak, grad, beta2, group["eps"])
        lr = float(group["lr"]) / (1 - beta1 ** state["step"])
        weight.addcdiv_(mean.lerp_(grad, 1 - beta1), peak, value=-lr)
        return mean, peak


class _AdamLike(_Elementwise):
    _not_negative: ClassVar[tuple[str, ...]] = ("lr", "eps", "weight_decay")
    _averages = ("exp_avg", "exp_avg_sq")
    _state_keys: ClassVar[tuple[str, ...]] = ("step", *_averages)
    _mean_of_square = (("exp_avg_sq", "exp_avg"),)


class NAdam(_AdamLike):
    """Adam with Nesterov's momentum, which rises over time by `momentum_decay`."""

    _not_negative = (*_AdamLike._not_negative, "momentum_decay")
    _state_keys = (*_AdamLike._state_keys, "mu_product")

    def __init__(
        self,
        params: Params,
        lr: float = 2e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum_decay: float = 4e-3,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(params, settings_in(locals()))

    def _move(
        self, weight: Tensor, grad: Tensor, group: Group, state: State, *averages: Tensor
    ) -> None:
        grad, (mean, square), step = _descent(weight, grad, group), averages, state["step"]
        lr, (beta1, beta2), eps = group["lr"], group["betas"], group["eps"]
        now, later = (
            beta1 * (1 - 0.96 ** (t * group["momentum_decay"]) / 2) for t in (step, step + 1)
        )
        product = state["mu_product"] = float(state.get("mu_product", 1)) * now
        # One part of the step follows the mean, less Adam's own correction, and one the gradient.
        by_mean = lr * later / (1 - product * later) * (1 - beta1**step)
        fused.adam_update_(weight, grad, mean, square, None, step, by_mean, beta1, beta2, eps)
        root = math.sqrt(1 - beta2**step)
        _step_over_root_(weight, grad, square, lr * (1 - now) / (1 - product) * root, eps * root)


class RAdam(_AdamLike):
    """Adam, with smaller steps while its estimate of the variance is still uncertain."""

    def __init__(
        self,
        params: Params,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(params, settings_in(locals()))

    def _move(
        self, weight: Tensor, grad: Tensor, group: Group, state: State, *averages: Tensor
    ) -> None:
        grad, (mean, square), step = _descent(weight, grad, group), averages, state["step"]
        lr, (beta1, beta2) = float(group["lr"]), group["betas"]
        # The number of gradients that the mean square spans: in the limit, and now.
        most, seen = 2 / (1 - beta2) - 1, 1 - beta2**step
        span = most - 2 * step * beta2**step / seen
        if span > 5:
            lr *= math.sqrt((span - 4) * (span - 2) * most / ((most - 4) * (most - 2) * span))
            eps = group["eps"] / math.sqrt(seen)
            fused.adam_update_(weight, grad, mean, square, None, step, lr, beta1, beta2, eps)
        else:
            square.mul_(beta2).addcmul_(grad, grad, value=1 - beta2)
            weight.sub_(mean.lerp_(grad, 1 - beta1), alpha=lr / (1 - beta1**step))


class SparseAdam(Optimizer):
    """Adam for embeddings, which leaves alone the rows whose gradient is all zero."""

    _not_negative = ("lr", "eps")
    _averages = _AdamLike._averages
    _state_keys = _AdamLike._state_keys

    def __init__(
        self,
        params: Params,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        maximize: bool = False,
    ) -> None:
        super().__init__(params, settings_in(locals()))

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        state, (beta1, beta2) = self.state[parameter], group["betas"]
        step = state["step"] = int(state.get("step", 0)) + 1
        is_used = grad.flatten(1).any(1) if grad.ndim > 1 else grad != 0
        rows = is_used.nonzero()[:, 0] if grad.ndim else is_used
        grad = grad[rows]
        wholes = [parameter, *(average(state, key, parameter) for key in self._averages)]
        weight, mean, square = parts = [whole[rows] for whole in wholes]
        eps = group["eps"] / math.sqrt(1 - beta2**step)
        settings = step, group["lr"], beta1, beta2, eps
        fused.adam_update_(weight, grad, mean, square, None, *settings, maximize=group["maximize"])
        for whole, part in zip(wholes, parts, strict=True):
            whole[rows] = part


class ASGD(_Elementwise):
    """Gradient descent whose state `"ax"` is the mean of the weights since step `t0`."""

    _not_negative = ("lr", "weight_decay")
    _averages = ("ax",)
    _state_keys = ("step", "eta", "mu", "ax")

    def __init__(
        self,
        params: Params,
        lr: float = 1e-2,
        lambd: float = 1e-4,
        alpha: float = 0.75,
        t0: float = 1e6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        super().__init__(params, settings_in(locals()))

    def _move(
        self, weight: Tensor, grad: Tensor, group: Group, state: State, *averages: Tensor
    ) -> None:
        lr, step, decay = float(group["lr"]), state["step"], group["weight_decay"] + group["lambd"]
        eta = float(state.get("eta", lr))
        fused.sgd_update_(weight, grad, None, eta, weight_decay=decay, maximize=group["maximize"])
        averages[0].lerp_(weight, float(state.get("mu", 1)))
        state["eta"] = lr / (1 + group["lambd"] * lr * step) ** group["alpha"]
        state["mu"] = 1 / max(1, step - group["t0"])


@tt.fuse
def _rprop(grad: Tensor, before: Tensor, sizes: Tensor, group: Group) -> list[Tensor]:
    agreement, (shrink, grow), (least, most) = grad * before, group["etas"], group["step_sizes"]
    has_flipped = agreement < 0
    sizes = (sizes * shrink).where(has_flipped, (sizes * grow).where(agreement > 0, sizes))
    grad, sizes = tt.where(has_flipped, 0.0, grad), sizes.clamp(least, most)
    return [grad.sign() * sizes, grad, sizes]


class Rprop(_Elementwise):
    """Steps by the gradient's sign. A weight's step grows until that sign flips, then shrinks."""

    _not_negative = ("lr",)
    _averages = ("prev", "step_size")
    _state_keys = ("step", *_averages)

    def __init__(
        self,
        params: Params,
        lr: float = 1e-2,
        etas: tuple[float, float] = (0.5, 1.2),
        step_sizes: tuple[float, float] = (1e-6, 50),
        *,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(params, settings_in(locals()))

    def _check_settings(self, group: Group) -> None:
        super()._check_settings(group)
        shrink, grow = group["etas"]
        self._require(0 < shrink < 1 < grow, group, "etas", "be a factor below 1 and one above")

    def _start(self, key: str, group: Group) -> float:
        return float(group["lr"]) if key == "step_size" else 0.0

    def _move(
        self, weight: Tensor, grad: Tensor, group: Group, state: State, *averages: Tensor
    ) -> Sequence[Tensor]:
        move, *moved = _rprop(_descent(weight, grad, group), averages[0], averages[1], group)
        weight.sub_(move)
        return moved
