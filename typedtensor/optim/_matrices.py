"""Optimisers that treat a parameter as a matrix."""

from __future__ import annotations

import math

import typedtensor as tt
from typedtensor import DTypeError, ShapeError, Tensor
from typedtensor.optim._optimizer import Group, Optimizer, Params, average, settings_in, widened


def _require_real(optimizer: Optimizer, group: Group) -> None:
    if any(parameter.is_complex() for parameter in group["params"]):
        raise DTypeError(f"{type(optimizer).__name__}(): the parameters must be real")


def _shrink_and_step_(parameter: Tensor, update: Tensor, size: float, group: Group) -> None:
    weight = widened(parameter)
    if group["weight_decay"]:
        weight.mul_(1 - group["lr"] * group["weight_decay"])
    weight.sub_(update.to(weight.dtype), alpha=size)
    if weight is not parameter:
        parameter.copy_(weight)


def _root_mean_square(tensor: Tensor) -> float:
    return float(tensor.norm()) / math.sqrt(tensor.numel())


@tt.fuse
def _over_root(grad: Tensor, variance: Tensor, factor: Tensor | float, least: float) -> Tensor:
    return grad * (variance * factor).clamp(min=least).rsqrt()


class Adafactor(Optimizer):
    """Keeps a mean square for each row and each column, where Adam keeps one for each weight."""

    _not_negative = ("lr", "weight_decay")
    _state_keys = ("step",)

    def __init__(
        self,
        params: Params,
        lr: float = 1e-2,
        beta2_decay: float = -0.8,
        eps: tuple[float | None, float] = (None, 1e-3),
        d: float = 1.0,
        weight_decay: float = 0.0,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
    ) -> None:
        super().__init__(params, settings_in(locals()))

    def _check_settings(self, group: Group) -> None:
        super()._check_settings(group)
        _require_real(self, group)
        self._require(group["beta2_decay"] <= 0, group, "beta2_decay", "be at most 0")
        self._require(group["d"] >= 1, group, "d", "be at least 1")
        self._require(all((eps or 0) >= 0 for eps in group["eps"]), group, "eps", "be at least 0")

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        state, grad, (floor, least_scale) = self.state[parameter], widened(grad), group["eps"]
        step = state["step"] = int(state.get("step", 0)) + 1
        if not grad.numel():
            return
        floor = tt.finfo(grad.dtype).eps if floor is None else floor

        def averaged(key: str, square: Tensor) -> Tensor:
            state[key] = average(state, key, square).to(square.dtype)
            return state[key].lerp_(square, step ** group["beta2_decay"])  # type: ignore[no-any-return]

        square = grad.square()
        if grad.ndim > 1:
            rows = averaged("row_var", square.mean(-1, True))
            columns = averaged("col_var", square.mean(-2, True))
            update = _over_root(
                grad, columns, rows / rows.mean(-2, True).clamp(min=floor), floor**2
            )
        else:
            update = _over_root(grad, averaged("variance", square), 1.0, floor**2)
        size = max(least_scale, _root_mean_square(widened(parameter)))
        size *= min(float(group["lr"]), step**-0.5) / max(1, _root_mean_square(update) / group["d"])
        _shrink_and_step_(parameter, update, -size if group["maximize"] else size, group)


def _orthogonalised(matrix: Tensor, group: Group) -> Tensor:
    """Brings the singular values near 1 by a Newton-Schulz iteration, for which 16 bits suffice."""
    is_tall, (a, b, c) = matrix.size(0) > matrix.size(1), group["ns_coefficients"]
    x = (matrix.T if is_tall else matrix).rename(None).bfloat16()
    x = x / x.norm().clamp(min=group["eps"])
    for _ in range(group["ns_steps"]):
        gram = x @ x.T
        x = x.addmm(gram.addmm(gram, gram, beta=b, alpha=c), x, beta=a)
    return x.T if is_tall else x


class Muon(Optimizer):
    """Steps along the orthogonal matrix nearest to the momentum. Each parameter has 2 dims."""

    _not_negative = ("lr", "weight_decay", "momentum", "ns_steps")
    _state_keys = _averages = ("momentum_buffer",)

    def __init__(
        self,
        params: Params,
        lr: float = 1e-3,
        weight_decay: float = 0.1,
        momentum: float = 0.95,
        nesterov: bool = True,
        ns_coefficients: tuple[float, float, float] = (3.4445, -4.775, 2.0315),
        eps: float = 1e-7,
        ns_steps: int = 5,
        adjust_lr_fn: str | None = None,
    ) -> None:
        super().__init__(params, settings_in(locals()))

    def _check_settings(self, group: Group) -> None:
        super()._check_settings(group)
        _require_real(self, group)
        rules = (None, "original", "match_rms_adamw")
        self._require(group["adjust_lr_fn"] in rules, group, "adjust_lr_fn", f"be one of {rules}")
        for parameter in group["params"]:
            if parameter.ndim != 2:
                raise ShapeError(
                    f"Muon(): optimises matrices, but a parameter has shape {parameter.shape};"
                    " give that one to another optimiser"
                )

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        grad, momentum, (rows, columns) = widened(grad), group["momentum"], parameter.shape
        mean = average(self.state[parameter], "momentum_buffer", parameter).lerp_(
            grad, 1 - momentum
        )
        update = _orthogonalised(grad.lerp(mean, momentum) if group["nesterov"] else mean, group)
        if group["adjust_lr_fn"] == "match_rms_adamw":
            scale = 0.2 * math.sqrt(max(rows, columns))
        else:
            scale = math.sqrt(max(1, rows / (columns or 1)))
        _shrink_and_step_(parameter, update, float(group["lr"]) * scale, group)
