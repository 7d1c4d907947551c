"""Functions that a module runs around `forward`, and around saving and loading its state."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from typedtensor.autograd._handle import Flags as Flags
from typedtensor.autograd._handle import Hook as Hook  # pickles of modules may name it here
from typedtensor.autograd._handle import Hooks as Hooks
from typedtensor.nn._backward_hooks import BackwardWatch

if TYPE_CHECKING:
    from typedtensor.nn._module import Module


# For each hook that is registered on all modules, an empty module that has only that hook.
EVERY_MODULE: list[Module] = []


def call_with_hooks(module: Module, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    owners = *EVERY_MODULE, module
    output = None
    called = set()

    def after() -> list[tuple[Module, int, Callable[..., Any]]]:
        return [(owner, *item) for owner in owners for item in owner._forward_hooks.items()]

    def call_after(owner: Module, key: int, hook: Callable[..., Any]) -> Any:
        called.add((id(owner), key))
        given = (args, kwargs) if key in owner._forward_hooks_with_kwargs else (args,)
        changed = hook(module, *given, output)
        return output if changed is None else changed

    try:
        for owner, key, hook in [
            (o, *item) for o in owners for item in o._forward_pre_hooks.items()
        ]:
            if key in owner._forward_pre_hooks_with_kwargs:
                args, kwargs = hook(module, args, kwargs) or (args, kwargs)
            elif (changed := hook(module, args)) is not None:
                args = changed if isinstance(changed, tuple) else (changed,)
        watch = None
        if module._backward_hooks or module._backward_pre_hooks or EVERY_MODULE:
            pre_hooks = [hook for owner in owners for hook in owner._backward_pre_hooks.values()]
            hooks = [hook for owner in owners for hook in owner._backward_hooks.values()]
            watch = BackwardWatch(module, pre_hooks, hooks)
            args = watch.inputs(args)
        output = module.forward(*args, **kwargs)
        for owner, key, hook in after():
            output = call_after(owner, key, hook)
        if watch:
            output = watch.outputs(output)
    except Exception:
        for owner, key, hook in after():
            if key in owner._forward_hooks_always_called and (id(owner), key) not in called:
                try:
                    output = call_after(owner, key, hook)
                except Exception as error:
                    warnings.warn(f"a hook with always_call also failed: {error!r}", stacklevel=3)
        raise
    return output


def call_in_place(hook: Callable[..., Any], *args: Any) -> None:
    """Runs a hook whose result would be lost."""
    if hook(*args) is not None:
        raise RuntimeError(f"{hook!r} must change its argument in place, and return None")
