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


def call_with_hooks(module: Module, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    output = None
    called = set()

    def call_after(key: int, hook: Callable[..., Any]) -> Any:
        called.add(key)
        given = (args, kwargs) if key in module._forward_hooks_with_kwargs else (args,)
        changed = hook(module, *given, output)
        return output if changed is None else changed

    try:
        for key, hook in tuple(module._forward_pre_hooks.items()):
            if key in module._forward_pre_hooks_with_kwargs:
                args, kwargs = hook(module, args, kwargs) or (args, kwargs)
            elif (changed := hook(module, args)) is not None:
                args = changed if isinstance(changed, tuple) else (changed,)
        watch = None
        if module._backward_hooks or module._backward_pre_hooks:
            watch = BackwardWatch(module, module._backward_pre_hooks, module._backward_hooks)
            args = watch.inputs(args)
        output = module.forward(*args, **kwargs)
        for key, hook in tuple(module._forward_hooks.items()):
            output = call_after(key, hook)
        if watch:
            output = watch.outputs(output)
    except Exception:
        for key, hook in tuple(module._forward_hooks.items()):
            if key in module._forward_hooks_always_called and key not in called:
                try:
                    output = call_after(key, hook)
                except Exception as error:
                    warnings.warn(f"a hook with always_call also failed: {error!r}", stacklevel=3)
        raise
    return output


def call_in_place(hook: Callable[..., Any], *args: Any) -> None:
    """Runs a hook whose result would be lost."""
    if hook(*args) is not None:
        raise RuntimeError(f"{hook!r} must change its argument in place, and return None")
