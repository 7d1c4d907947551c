"""Loss scaling, which keeps small float16 gradients from rounding to zero."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import typedtensor as tt
from typedtensor import Tensor

if TYPE_CHECKING:
    from typedtensor.optim import Optimizer

T = TypeVar("T")

_LARGEST_SCALE = tt.finfo(tt.float32).max


def _are_finite(grads: list[Tensor]) -> bool:
    """It waits for each device once."""
    largest: dict[object, list[Tensor]] = {}
    for grad in grads:
        elements = grad.values() if grad.is_sparse else grad
        if elements.numel():
            size = tt.linalg.vector_norm(elements, math.inf)
            largest.setdefault((size.device, size.dtype), []).append(size)
    return all(tt.stack(sizes).isfinite().all() for sizes in largest.values())


class GradScaler:
    """Multiplies the loss by a large factor, and divides the gradients by it before the step.

    A step whose gradients overflowed is skipped, and the factor shrinks by `backoff_factor`. After
    `growth_interval` steps in a row with no overflow, it grows by `growth_factor`.

    >>> weight = tt.ones(1, requires_grad=True)
    >>> optimizer, scaler = tt.optim.SGD([weight], lr=0.5), tt.amp.GradScaler("cpu")
    >>> scaler.scale(weight.sum()).backward()
    >>> scaler.step(optimizer)
    >>> scaler.update()
    >>> weight.tolist()
    [0.5]
    """

    def __init__(
        self,
        device: str = "cuda",
        init_scale: float = 2.0**16,
        growth_factor: float = 2.0,
        backoff_factor: float = 0.5,
        growth_interval: int = 2000,
        enabled: bool = True,
    ) -> None:
        if enabled and str(device).startswith("cuda") and not tt.cuda.is_available():
            warnings.warn("GradScaler stays off, since 'cuda' is not available", stacklevel=2)
            enabled = False
        if enabled and not (growth_factor > 1 and 0 < backoff_factor < 1 and init_scale > 0):
            raise ValueError(
                "GradScaler(): needs init_scale > 0, growth_factor > 1 and 0 < backoff_factor < 1"
            )
        self._enabled = bool(enabled)
        self._scale = float(init_scale)
        self._growth_factor, self._backoff_factor = growth_factor, backoff_factor
        self._growth_interval, self._growth_tracker = growth_interval, 0
        # Since the last update, by the id of each optimiser.
        self._finite: dict[int, bool] = {}
        self._stepped: set[int] = set()

    def scale(self, outputs: T) -> T:
        """A tensor, or each of a sequence of them, times the scale."""
        if not self._enabled:
            return outputs
        if isinstance(outputs, Tensor):
            # A 16-bit loss would overflow.
            is_narrow = outputs.ndim == 0 and outputs.element_size() == 2
            return cast(T, (outputs.float() if is_narrow else outputs) * self._scale)
        if not isinstance(outputs, Iterable) or isinstance(outputs, str):
            raise TypeError(f"scale(): takes tensors, not {type(outputs).__name__}")
        scaled = map(self.scale, outputs)
        return cast(T, type(outputs)(scaled) if isinstance(outputs, list | tuple) else scaled)

    def unscale_(self, optimizer: Optimizer) -> None:
        """Divides the gradients by the scale now, so that you can clip them before `step`."""
        if not self._enabled:
            return
        if id(optimizer) in self._finite:
            raise RuntimeError("unscale_(): these gradients were unscaled since the last update()")
        parameters = (each for group in optimizer.param_groups for each in group["params"])
        grads = [each.grad for each in parameters if each.grad is not None]
        if any(grad.dtype is tt.float16 for grad in grads):
            raise ValueError(
                "unscale_(): float16 gradients would underflow; keep the parameters in float32"
            )
        inverse = 1 / self._scale if self._scale else math.inf
        with tt.no_grad():
            for grad in grads:
                grad.mul_(inverse)
            self._finite[id(optimizer)] = _are_finite(grads)

    def step(self, optimizer: Optimizer, *args: Any, **kwargs: Any) -> Any:
        """Unscales the gradients and, if all are finite, calls `optimizer.step`."""
        if not self._enabled:
            return optimizer.step(*args, **kwargs)
        if args or "closure" in kwargs:
            raise RuntimeError("step(): a closure would compute gradients that are not unscaled")
        if id(optimizer) in self._stepped:
            raise RuntimeError("step(): this optimiser has stepped since the last update()")
        if id(optimizer) not in self._finite:
            self.unscale_(optimizer)
        self._stepped.add(id(optimizer))
        return optimizer.step(**kwargs) if self._finite[id(optimizer)] else None

    def update(self, new_scale: float | Tensor | None = None) -> None:
        """Adjusts the scale, or sets it. Call it once, after every optimiser's `step`."""
        if not self._enabled:
            return
        if new_scale is not None:
            self._scale = float(new_scale)
        elif not self._finite:
            raise RuntimeError("update(): call step() or unscale_() first")
        elif not all(self._finite.values()):
            self._scale, self._growth_tracker = self._scale * self._backoff_factor, 0
        else:
            self._growth_tracker += 1
            if self._growth_tracker >= self._growth_interval:
                self._growth_tracker = 0
                if self._scale * self._growth_factor <= _LARGEST_SCALE:
                    self._scale *= self._growth_factor
        self._finite, self._stepped = {}, set()

    def is_enabled(self) -> bool:
        return self._enabled

    def get_scale(self) -> float:
        return self._scale if self._enabled else 1.0

    def get_growth_factor(self) -> float:
        return self._growth_factor

    def set_growth_factor(self, new_factor: float) -> None:
        self._growth_factor = new_factor

    def get_backoff_factor(self) -> float:
        return self._backoff_factor

    def set_backoff_factor(self, new_factor: float) -> None:
        self._backoff_factor = new_factor

    def get_growth_interval(self) -> int:
        return self._growth_interval

    def set_growth_interval(self, new_interval: int) -> None:
        self._growth_interval = new_interval

    def state_dict(self) -> dict[str, Any]:
        """With PyTorch's keys. It is empty if the scaler is off."""
        if not self._enabled:
            return {}
        return {key: getattr(self, f"_{key.lstrip('_')}") for key in _SAVED}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        if not self._enabled:
            return
        if missing := [key for key in _SAVED if key not in state_dict]:
            raise RuntimeError(f"load_state_dict(): {missing} are missing; was that scaler off?")
        for key in _SAVED:
            setattr(self, f"_{key.lstrip('_')}", state_dict[key])


_SAVED = ("scale", "growth_factor", "backoff_factor", "growth_interval", "_growth_tracker")
