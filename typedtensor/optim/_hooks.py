"""Functions that run around an optimiser's step."""

from __future__ import annotations

import functools
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeVar, cast

from typedtensor.nn._hooks import Hook, Hooks

Step = TypeVar("Step", bound=Callable[..., Any])

_BEFORE_ANY: Hooks = OrderedDict()
_AFTER_ANY: Hooks = OrderedDict()


def register_optimizer_step_pre_hook(hook: Callable[..., Any]) -> Hook:
    """As `Optimizer.register_step_pre_hook`, for every optimiser."""
    return Hook(_BEFORE_ANY, hook)


def register_optimizer_step_post_hook(hook: Callable[..., Any]) -> Hook:
    """As `Optimizer.register_step_post_hook`, for every optimiser."""
    return Hook(_AFTER_ANY, hook)


def with_hooks(step: Step) -> Step:
    @functools.wraps(step)
    def hooked(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        before, after = self._optimizer_step_pre_hooks, self._optimizer_step_post_hooks
        # A step that a subclass reaches through `super()` is inside the hooks already.
        if not (before or after or _BEFORE_ANY or _AFTER_ANY) or type(self).step is not hooked:
            return step(self, *args, **kwargs)
        args = (self, *args)
        for hook in (*_BEFORE_ANY.values(), *before.values()):
            args, kwargs = hook(self, args, kwargs) or (args, kwargs)
        result = step(*args, **kwargs)
        for hook in (*after.values(), *_AFTER_ANY.values()):
            hook(self, args, kwargs)
        return result

    return cast(Step, hooked)
