"""SGD, Adam, AdamW and RMSprop, with PyTorch's updates and the keys of its state."""

from __future__ import annotations

from typing import Any

from typedtensor import Tensor, fused
from typedtensor.optim._optimizer import Group, Optimizer, Params, average, settings_in


class SGD(Optimizer):
    """Gradient descent, with momentum if asked.

    >>> w = tt.zeros(1, requires_grad=True)
    >>> (3 * w).backward()
    >>> tt.optim.SGD([w], lr=0.5).step()
    >>> w.tolist()
    [-1.5]
    """

    _not_negative = ("lr", "momentum", "weight_decay")
    _state_keys = _averages = ("momentum_buffer",)

    def __init__(
        self,
        params: Params,
        lr: float = 1e-3,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        super().__init__(params, settings_in(locals()))

    def _check_settings(self, group: Group) -> None:
        super()._check_settings(group)
        if group["nesterov"] and (group["momentum"] <= 0 or group["dampening"] != 0):
            raise ValueError("SGD(): Nesterov's method needs a momentum, and no dampening")

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        buffer, dampening = None, 0
        if group["momentum"] != 0:
            state = self.state[parameter]
            # The buffer starts as the whole first gradient.
            dampening = 0 if state.get("momentum_buffer") is None else group["dampening"]
            buffer = average(state, "momentum_buffer", parameter)
        fused.sgd_update_(
            parameter,
            grad,
            buffer,
            group["lr"],
            group["momentum"],
            dampening,
            group["weight_decay"],
            group["nesterov"],
            group["maximize"],
        )


class Adam(Optimizer):
    """Steps by the gradient's running mean over the root of its running mean square.

    >>> w = tt.zeros(1, requires_grad=True)
    >>> (3 * w).backward()
    >>> tt.optim.Adam([w], lr=0.5).step()
    >>> round(w.item(), 4)
    -0.5
    """

    _not_negative = ("lr", "eps", "weight_decay")
    _state_keys = ("step", "exp_avg", "exp_avg_sq")
    _averages = ("exp_avg", "exp_avg_sq", "max_exp_avg_sq")
    _mean_of_square = (("exp_avg_sq", "exp_avg"),)

    def __init__(
        self,
        params: Params,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        super().__init__(params, settings_in(locals()))

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        state = self.state[parameter]
        step = int(state.setdefault("step", 0)) + 1
        beta1, beta2 = group["betas"]
        fused.adam_update_(
            parameter,
            grad,
            average(state, "exp_avg", parameter),
            average(state, "exp_avg_sq", parameter),
            average(state, "max_exp_avg_sq", parameter) if group["amsgrad"] else None,
            step,
            group["lr"],
            beta1,
            beta2,
            group["eps"],
            group["weight_decay"],
            group["decoupled_weight_decay"],
            group["maximize"],
        )
        state["step"] = step


class AdamW(Adam):
    """Adam, whose weight decay shrinks the weights directly and stays out of the averages.

    >>> w = tt.ones(1, requires_grad=True)
    >>> (0 * w).backward()
    >>> tt.optim.AdamW([w], lr=0.5, weight_decay=0.5).step()
    >>> w.tolist()
    [0.75]
    """

    def __init__(
        self,
        params: Params,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 1e-2,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        super().__init__(
            params,
            lr,
            betas,
            eps,
            weight_decay,
            amsgrad,
            maximize=maximize,
            foreach=foreach,
            capturable=capturable,
            differentiable=differentiable,
            fused=fused,
            decoupled_weight_decay=True,
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        # The state may be an Adam's.
        for group in self.param_groups:
            group["decoupled_weight_decay"] = True


class RMSprop(Optimizer):
    """Steps by the gradient over the root of its running mean square, or variance if `centered`.

    >>> w = tt.zeros(1, requires_grad=True)
    >>> (3 * w).backward()
    >>> tt.optim.RMSprop([w], lr=0.5, alpha=0.75).step()
    >>> w.tolist()
    [-1.0]
    """

    _not_negative = ("lr", "alpha", "eps", "weight_decay", "momentum")
    _state_keys = ("step", "square_avg")
    _averages = ("square_avg", "grad_avg", "momentum_buffer")
    _mean_of_square = (("square_avg", "grad_avg"),)

    def __init__(
        self,
        params: Params,
        lr: float = 1e-2,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(params, settings_in(locals()))

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        state = self.state[parameter]
        step = int(state.setdefault("step", 0)) + 1
        fused.rmsprop_update_(
            parameter,
            grad,
            average(state, "square_avg", parameter),
            average(state, "grad_avg", parameter) if group["centered"] else None,
            average(state, "momentum_buffer", parameter) if group["momentum"] > 0 else None,
            group["lr"],
            group["alpha"],
            group["eps"],
            group["weight_decay"],
            group["momentum"],
            group["maximize"],
        )
        state["step"] = step
