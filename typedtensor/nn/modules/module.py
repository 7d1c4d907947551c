"""The base class of all layers, and hooks for all of them. These run before a layer's own."""

from collections.abc import Callable
from typing import Any

from typedtensor.nn._hooks import EVERY_MODULE, Hook
from typedtensor.nn._module import Module as Module


class _GlobalHook(Hook):
    def __init__(self, register: Callable[..., Hook], *args: Any, **kwargs: Any) -> None:
        self._holder = Module()
        self.id = register(self._holder, *args, **kwargs).id
        EVERY_MODULE.append(self._holder)

    def remove(self) -> None:
        if self._holder in EVERY_MODULE:
            EVERY_MODULE.remove(self._holder)


def register_module_forward_pre_hook(hook: Callable[..., Any]) -> Hook:
    """`Module.register_forward_pre_hook`, for every module."""
    return _GlobalHook(Module.register_forward_pre_hook, hook)


def register_module_forward_hook(
    hook: Callable[..., Any], *, with_kwargs: bool = False, always_call: bool = False
) -> Hook:
    """`Module.register_forward_hook`, for every module."""
    return _GlobalHook(
        Module.register_forward_hook, hook, with_kwargs=with_kwargs, always_call=always_call
    )


def register_module_full_backward_pre_hook(hook: Callable[..., Any]) -> Hook:
    """`Module.register_full_backward_pre_hook`, for every module."""
    return _GlobalHook(Module.register_full_backward_pre_hook, hook)


def register_module_full_backward_hook(hook: Callable[..., Any]) -> Hook:
    """`Module.register_full_backward_hook`, for every module."""
    return _GlobalHook(Module.register_full_backward_hook, hook)
