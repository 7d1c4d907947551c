"""Functions that run around a module's `forward`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self


@dataclass(eq=False)
class Hook:
    """What registering a hook gives. `remove()` takes it off, as does leaving a `with` block."""

    function: Callable[..., Any]
    before: bool
    with_kwargs: bool
    registry: list[Hook]

    def remove(self) -> None:
        if self in self.registry:
            self.registry.remove(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


def call_with_hooks(module: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    hooks: tuple[Hook, ...] = tuple(module._hooks)
    for hook in hooks:
        if hook.before and hook.with_kwargs:
            args, kwargs = hook.function(module, args, kwargs) or (args, kwargs)
        elif hook.before and (changed := hook.function(module, args)) is not None:
            args = changed if isinstance(changed, tuple) else (changed,)
    output = module.forward(*args, **kwargs)
    for hook in hooks:
        if not hook.before:
            given = (args, kwargs) if hook.with_kwargs else (args,)
            changed = hook.function(module, *given, output)
            output = output if changed is None else changed
    return output
