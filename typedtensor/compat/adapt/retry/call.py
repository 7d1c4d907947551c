"""A call of an operation that has raised."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any, NamedTuple

from typedtensor import Tensor


class Call(NamedTuple):
    """A method's tensor is its first argument, and its module is "Tensor"."""

    error: Exception
    module: str
    name: str
    args: list[Any]
    kwargs: dict[str, Any]

    @property
    def misfits_signature(self) -> bool:
        return type(self.error) is TypeError

    @property
    def function(self) -> Any:
        home = f"typedtensor._native.functions_{self.module.replace('.', '_')}".rstrip("_")
        return getattr(
            Tensor if self.module == "Tensor" else importlib.import_module(home), self.name
        )

    def again(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def mapped(self, change: Callable[[Any], Any], start: int = 0) -> Any:
        """The result with each argument from `start` changed, if that changes any."""
        changed = False

        def visit(value: Any) -> Any:
            nonlocal changed
            if type(value) in (list, tuple):
                return type(value)(map(visit, value))
            new = change(value)
            changed |= new is not value
            return new

        args = [*self.args[:start], *map(visit, self.args[start:])]
        kwargs = {name: visit(value) for name, value in self.kwargs.items()}
        return self.again(*args, **kwargs) if changed else NotImplemented
