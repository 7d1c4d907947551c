"""The mutable state of one run, with a trail of its writes so that a branch can be undone.

To explore a condition that cannot be decided, the interpreter runs one branch, takes a snapshot of
what it wrote, rewinds, runs the other, and joins the snapshots. The cost follows the writes and not
the size of the state, and every name for an object sees a change to it.
"""

from __future__ import annotations

import enum
import itertools
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias


class _Absent(enum.Enum):
    ABSENT = "absent"


ABSENT = _Absent.ABSENT  # the value of a variable, attribute or key that is not set


_VERSIONS = itertools.count(1)


class Holder:
    """Anything that a program can change. All changes go through `Heap.write`."""

    is_local = False  # it holds a function's variables

    def __init__(self, heap: Heap) -> None:
        self.heap, self.born = heap, heap.clock


Table: TypeAlias = dict[Any, Any]
Cell: TypeAlias = tuple[Holder, Table, Any, Any]  # holder, its table, a key, and a value there
Cells: TypeAlias = dict[tuple[int, Any], Cell]


class Mark(NamedTuple):
    position: int  # in the trail
    time: int  # holders born from then on belong to one branch, and are never rewound


class Heap:
    def __init__(self) -> None:
        self.clock = 0
        self.trail: list[Cell] = []
        self.version = 0  # new after a change to anything but a function's own variables

    def write(self, holder: Holder, table: Table, key: object, value: object) -> None:
        if not holder.is_local:
            self.version = next(_VERSIONS)
        # No other path can see a holder that was made since the last fork.
        if holder.born != self.clock or holder.heap is not self:
            self.trail.append((holder, table, key, table.get(key, ABSENT)))
        if value is ABSENT:
            table.pop(key, None)
        else:
            table[key] = value

    def set(self, holder: Holder, field: str, value: object) -> None:
        self.write(holder, vars(holder), field, value)

    def fork(self) -> Mark:
        self.clock += 1
        return Mark(len(self.trail), self.clock)

    def here(self) -> Mark:
        """The start of a function or a loop's body, from which its exits are measured."""
        return Mark(len(self.trail), 2**62)

    def is_newer(self, holder: Holder, time: int) -> bool:
        return holder.heap is self and holder.born >= time

    def changes(self, mark: Mark) -> Cells:
        """The cells written since `mark`, with their present values."""
        return {
            (id(table), key): (holder, table, key, table.get(key, ABSENT))
            for holder, table, key, _ in self.trail[mark.position :]
            if holder.born < mark.time or holder.heap is not self
        }

    def rewind(self, mark: Mark) -> None:
        trail = self.trail
        while len(trail) > mark.position:
            holder, table, key, old = trail.pop()
            if holder.born < mark.time or holder.heap is not self:
                if not holder.is_local:
                    self.version = next(_VERSIONS)
                if old is ABSENT:
                    table.pop(key, None)
                else:
                    table[key] = old
        self.clock += 1

    def keep(self, holders: Iterable[object]) -> None:
        """Makes the changes to these holders outlast the run."""
        kept = set(map(id, holders))
        self.trail = [cell for cell in self.trail if id(cell[0]) not in kept]

    def close(self) -> None:
        """Undoes all changes to what other runs made, so that each run finds those as they were."""
        self.rewind(Mark(0, 0))


# Holds what never changes, such as the classes of libraries.
STATIC = Heap()
