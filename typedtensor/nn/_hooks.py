"""Functions that a module runs around `forward`, and around saving and loading its state."""

from __future__ import annotations

import itertools
import warnings
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeAlias

if TYPE_CHECKING:
    from typedtensor.nn._module import Module

Hooks: TypeAlias = OrderedDict[int, Callable[..., Any]]
Flags: TypeAlias = OrderedDict[int, bool]

_IDS = itertools.count()


class Hook:
    """What registering a hook gives. `remove()` takes it off, as does leaving a `with` block."""

    _tables: Sequence[Hooks | Flags] = ()

    def __init__(
        self,
        hooks: Hooks,
        function: Callable[..., Any],
        prepend: bool = False,
        *flags: Flags | None,
    ) -> None:
        # An unpickled module holds ids that another process gave out.
        self.id = next(number for number in _IDS if number not in hooks)
        hooks[self.id] = function
        hooks.move_to_end(self.id, last=not prepend)
        raised = [flag for flag in flags if flag is not None]
        for flag in raised:
            flag[self.id] = True
        self._tables = [hooks, *raised]

    def remove(self) -> None:
        for table in self._tables:
            table.pop(self.id, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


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
        output = module.forward(*args, **kwargs)
        for key, hook in tuple(module._forward_hooks.items()):
            output = call_after(key, hook)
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
