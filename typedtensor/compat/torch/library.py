"""Custom operations that are written in Python. `torch.ops` finds them by name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import typedtensor as tt
from typedtensor.compat.eager import unchanged

OPERATIONS: dict[str, CustomOpDef] = {}


class CustomOpDef:
    """The function itself, which autograd differentiates unless it is given a backward."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._call = self._function = function
        self.default = self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call(*args, **kwargs)

    def register_autograd(self, backward: Any, /, *, setup_context: Any = None) -> None:
        members = {
            "forward": self._function,
            "backward": backward,
            "setup_context": setup_context or (lambda ctx, inputs, output: None),
        }
        static = {name: staticmethod(member) for name, member in members.items()}
        function: Any = type(self._function.__name__, (tt.autograd.Function,), static)
        self._call = function.apply

    # Fakes give a compiler the shapes of results, and `vmap` here is a loop.
    register_fake = register_vmap = staticmethod(unchanged)


def custom_op(name: str, fn: Any = None, /, **options: Any) -> Any:
    """The options describe the function to a compiler."""

    def define(function: Callable[..., Any]) -> CustomOpDef:
        OPERATIONS[name] = CustomOpDef(function)
        return OPERATIONS[name]

    return define if fn is None else define(fn)


def register_autograd(
    op: Any, backward: Any, /, *, setup_context: Any = None, lib: Any = None
) -> None:
    operation = OPERATIONS.get(op) if isinstance(op, str) else op
    # An operation of a compiled extension is refused when it is called.
    if isinstance(operation, CustomOpDef):
        operation.register_autograd(backward, setup_context=setup_context)


def register_fake(op: Any, func: Any = None, /, **options: Any) -> Any:
    return unchanged(func)


impl_abstract = register_vmap = register_fake
