"""Limited-memory BFGS."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.optim._line_search import Point, strong_wolfe
from typedtensor.optim._optimizer import (
    Group,
    Loss,
    Optimizer,
    Params,
    State,
    as_real,
    settings_in,
    widened,
)


class LBFGS(Optimizer):
    """A quasi-Newton method. A step is up to `max_iter` iterations, which each call the closure.

    >>> w = tt.zeros(1, requires_grad=True)
    >>> optimizer = tt.optim.LBFGS([w], line_search_fn="strong_wolfe")
    >>> def closure():
    ...     optimizer.zero_grad()
    ...     (loss := (w - 3).square().sum()).backward()
    ...     return loss
    >>> optimizer.step(closure).item(), round(w.item(), 4)
    (9.0, 3.0)
    """

    _not_negative = ("lr",)

    def __init__(
        self,
        params: Params,
        lr: float = 1,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-7,
        tolerance_change: float = 1e-9,
        history_size: int = 100,
        line_search_fn: str | None = None,
    ) -> None:
        max_eval = max_iter * 5 // 4 if max_eval is None else max_eval
        super().__init__(params, settings_in(locals()))

    def _check_settings(self, group: Group) -> None:
        super()._check_settings(group)
        is_known = group["line_search_fn"] in (None, "strong_wolfe")
        self._require(is_known, group, "line_search_fn", "be 'strong_wolfe' or None")
        self._require(group["history_size"] >= 1, group, "history_size", "be at least 1")

    def add_param_group(self, param_group: Any) -> None:
        if self.param_groups:
            raise ValueError("LBFGS(): takes only one group of parameters")
        super().add_param_group(param_group)

    def _gradient(self) -> Tensor:
        grads = (tt.zeros_like(p) if p.grad is None else p.grad for p in self._parameters())
        parts = [widened(as_real(grad)).rename(None).reshape(-1) for grad in grads]
        is_double = any(part.dtype is tt.float64 for part in parts)
        return tt.cat([part.double() for part in parts] if is_double else parts)

    def _place(self, origins: list[Tensor], step: float, direction: Tensor) -> None:
        pieces = direction.split([origin.numel() for origin in origins])
        for parameter, origin, piece in zip(self._parameters(), origins, pieces, strict=True):
            as_real(parameter).copy_(origin.add(piece.view(origin.shape).to(origin), alpha=step))

    def step(self, closure: Callable[[], Loss]) -> Loss:  # type: ignore[override]
        """`closure` clears the gradients, computes them and gives the loss. Returns the first."""
        group, state = self.param_groups[0], self.state[self._parameters()[0]]
        state["func_evals"] = state.get("func_evals", 0)
        state["n_iter"] = state.get("n_iter", 0)
        limit = state["func_evals"] + group["max_eval"]

        def measure() -> Any:
            state["func_evals"] += 1
            with tt.enable_grad():
                return closure()

        with tt.no_grad():
            first: Loss = measure()
            self._iterate(group, state, measure, float(first), limit)  # type: ignore[arg-type]
        return first

    def _iterate(
        self, group: Group, state: State, measure: Callable[[], Any], loss: float, limit: int
    ) -> None:
        def evaluate(step: float) -> Point:
            self._place(origins, step, direction)
            loss, grad = float(measure()), self._gradient()
            return Point(step, loss, grad, float(grad.dot(direction)))

        grad, least = self._gradient(), group["tolerance_change"]
        for left in reversed(range(group["max_iter"])):
            if grad.abs().max() <= group["tolerance_grad"]:
                return
            direction, step = _direction(state, grad, group["history_size"]), float(group["lr"])
            if state["n_iter"] == 0:
                step *= min(1, 1 / float(grad.abs().sum()))
            state.update(d=direction, t=step, prev_flat_grad=grad, prev_loss=loss)
            state["n_iter"] += 1
            start = Point(0, loss, grad, float(grad.dot(direction)))
            if start.slope > -least:
                return
            origins = [widened(as_real(parameter)).clone() for parameter in self._parameters()]
            reach = float(direction.abs().max())
            if group["line_search_fn"]:
                end = strong_wolfe(evaluate, start, step, reach, limit - state["func_evals"])
                self._place(origins, end.step, direction)
            elif left:
                end = evaluate(step)
            else:
                return self._place(origins, step, direction)
            state["t"] = end.step
            has_stalled = end.step * reach <= least or abs(end.loss - loss) < least
            if has_stalled or state["func_evals"] >= limit:
                return
            loss, grad = end.loss, end.grad


def _direction(state: State, grad: Tensor, history_size: int) -> Tensor:
    """Adds the last move to the history, and applies the inverse Hessian that it implies."""
    if state["n_iter"] == 0:
        state.update(old_dirs=[], old_stps=[], ro=[], H_diag=1)
        return -grad
    change, move = grad - state["prev_flat_grad"].to(grad), state["d"].to(grad) * float(state["t"])
    if (curvature := float(change.dot(move))) > 1e-10:
        for key, item in (("old_dirs", change), ("old_stps", move), ("ro", 1 / curvature)):
            state[key] = [*state[key], item][-history_size:]
        state["H_diag"] = curvature / float(change.dot(change))
    entries = zip(state["old_dirs"], state["old_stps"], state["ro"], strict=True)
    history = [(change.to(grad), move.to(grad), float(weight)) for change, move, weight in entries]
    direction, shares = -grad, []
    for change, move, weight in reversed(history):
        shares.append(weight * float(move.dot(direction)))
        direction.sub_(change, alpha=shares[-1])
    direction.mul_(float(state["H_diag"]))
    for change, move, weight in history:
        direction.add_(move, alpha=shares.pop() - weight * float(change.dot(direction)))
    return direction
