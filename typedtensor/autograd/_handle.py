"""The handle of a hook on a tensor, a graph node or a module."""

from __future__ import annotations

import itertools
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any, Self, TypeAlias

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
