"""A profile's events, their totals, and their table and trace. Times are in microseconds."""

from __future__ import annotations

import gzip
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar


@dataclass(eq=False)
class _Measures:
    key: str
    count: int = 0
    cpu_time_total: float = 0
    self_cpu_time_total: float = 0
    """Without the time of the events inside it."""
    device_time_total: float = 0
    """The time of the calls on a GPU, each of which the profiler waits for."""
    self_device_time_total: float = 0
    cpu_memory_usage: int = 0
    """The bytes of the results that it allocated, and that the events inside it did."""
    self_cpu_memory_usage: int = 0
    device_memory_usage: int = 0
    self_device_memory_usage: int = 0
    flops: int = 0
    input_shapes: list[list[int]] = field(default_factory=list)
    stack: list[str] = field(default_factory=list)

    @property
    def cpu_time(self) -> float:
        return self.cpu_time_total / (self.count or 1)

    @property
    def device_time(self) -> float:
        return self.device_time_total / (self.count or 1)


# Each measure that includes the events inside, with the one that does not.
_INCLUSIVE = {
    name: f"self_{name}"
    for name in ("device_time_total", "cpu_memory_usage", "device_memory_usage")
}
_SUMMED = (
    "count",
    "cpu_time_total",
    "self_cpu_time_total",
    "flops",
    *_INCLUSIVE,
    *_INCLUSIVE.values(),
)


@dataclass(eq=False)
class FunctionEvent(_Measures):
    """One call, graph node or labelled block."""

    start: float = 0
    thread: int = 0
    layer: str | None = None
    cpu_parent: FunctionEvent | None = field(default=None, repr=False)
    cpu_children: list[FunctionEvent] = field(default_factory=list, repr=False)

    @property
    def name(self) -> str:
        return self.key


@dataclass(eq=False)
class FunctionEventAvg(_Measures):
    """The totals of several events."""

    def add(self, other: _Measures) -> None:
        for name in _SUMMED:
            setattr(self, name, getattr(self, name) + getattr(other, name))


def nested(events: Iterable[FunctionEvent]) -> list[FunctionEvent]:
    """Links each event to the one around it, given them in the order in which they ended."""
    ended = list(events)
    roots: list[FunctionEvent] = []
    for event in ended:
        event.self_cpu_time_total = event.cpu_time_total
        while roots and roots[-1].start >= event.start:
            event.cpu_children.append(roots.pop())
        event.cpu_children.reverse()
        for child in event.cpu_children:
            child.cpu_parent = event
            event.self_cpu_time_total -= child.cpu_time_total
        for total, own in _INCLUSIVE.items():
            inside = sum(getattr(child, total) for child in event.cpu_children)
            setattr(event, total, getattr(event, own) + inside)
        roots.append(event)
    return sorted(ended, key=lambda event: (event.start, -event.cpu_time_total))


def _time(microseconds: float) -> str:
    for unit, size in (("s", 1e6), ("ms", 1e3)):
        if microseconds >= size:
            return f"{microseconds / size:.3f}{unit}"
    return f"{microseconds:.3f}us"


def _bytes(count: int) -> str:
    for unit, size in (("GB", 2**30), ("MB", 2**20), ("KB", 2**10)):
        if count >= size:
            return f"{count / size:.2f} {unit}"
    return f"{count} B"


def _cut(text: str, width: int | None) -> str:
    return text if width is None or len(text) <= width else f"{text[: max(width - 3, 0)]}..."


E = TypeVar("E", bound=_Measures)


class EventList(list[E], Generic[E]):
    @property
    def self_cpu_time_total(self) -> float:
        return sum(event.self_cpu_time_total for event in self)

    def key_averages(
        self, group_by_input_shape: bool = False, group_by_stack_n: int = 0
    ) -> EventList[FunctionEventAvg]:
        """The totals for each name, and if asked for each set of shapes or of innermost frames."""
        groups: dict[str, FunctionEventAvg] = {}
        for event in self:
            shapes = event.input_shapes if group_by_input_shape else []
            stack = event.stack[:group_by_stack_n]
            name = "ProfilerStep*" if event.key.startswith("ProfilerStep#") else event.key
            key = f"{name}{shapes}{stack}"
            if key not in groups:
                groups[key] = FunctionEventAvg(name, input_shapes=shapes, stack=stack)
            groups[key].add(event)
        return EventList(groups.values())

    def total_average(self) -> FunctionEventAvg:
        total = FunctionEventAvg("Total")
        for event in self:
            total.add(event)
        return total

    def table(
        self,
        sort_by: str | None = None,
        row_limit: int = 100,
        max_src_column_width: int | None = 75,
        max_name_column_width: int | None = 55,
        max_shapes_column_width: int | None = 80,
        header: str | None = None,
        top_level_events_only: bool = False,
    ) -> str:
        """One row for each event, largest first by `sort_by`. A `row_limit` of -1 shows all."""
        rows = [e for e in self if not (top_level_events_only and getattr(e, "cpu_parent", None))]
        if sort_by is not None:
            measure = sort_by.replace("cuda", "device")
            if measure not in (*_SUMMED, "cpu_time", "device_time"):
                raise ValueError(f"table(): 'sort_by' must be one of {_SUMMED}, not {sort_by!r}")
            rows.sort(key=lambda event: getattr(event, measure), reverse=True)
        rows = rows if row_limit < 0 else rows[:row_limit]
        whole = self.self_cpu_time_total or 1
        columns = {
            "Name": [_cut(e.key, max_name_column_width) for e in rows],
            "Self CPU %": [f"{e.self_cpu_time_total / whole:.2%}" for e in rows],
            "Self CPU": [_time(e.self_cpu_time_total) for e in rows],
            "CPU total %": [f"{e.cpu_time_total / whole:.2%}" for e in rows],
            "CPU total": [_time(e.cpu_time_total) for e in rows],
            "CPU time avg": [_time(e.cpu_time) for e in rows],
        }
        for title, name, show in (
            ("Self CUDA", "self_device_time_total", _time),
            ("CUDA total", "device_time_total", _time),
            ("CPU Mem", "cpu_memory_usage", _bytes),
            ("Self CPU Mem", "self_cpu_memory_usage", _bytes),
            ("CUDA Mem", "device_memory_usage", _bytes),
            ("Self CUDA Mem", "self_device_memory_usage", _bytes),
            ("FLOPs", "flops", "{:,}".format),
            ("# of Calls", "count", str),
            (
                "Input Shapes",
                "input_shapes",
                lambda shapes: _cut(str(shapes), max_shapes_column_width),
            ),
            (
                "Source Location",
                "stack",
                lambda stack: _cut(" < ".join(stack), max_src_column_width),
            ),
        ):
            if any(getattr(event, name) for event in self):
                columns[title] = [show(getattr(event, name)) for event in rows]
        widths = [max(map(len, (title, *cells))) for title, cells in columns.items()]
        rule = "  ".join("-" * width for width in widths)
        titles, *lines = (
            "  ".join(map(str.rjust, cells, widths))
            for cells in (columns, *zip(*columns.values(), strict=True))
        )
        total = f"Self CPU time total: {_time(self.self_cpu_time_total)}"
        return "\n".join((*filter(None, [header]), rule, titles, rule, *lines, rule, total, ""))

    def export_chrome_trace(self, path: str | os.PathLike[str]) -> None:
        """Writes JSON for Perfetto or chrome://tracing, compressed if the name ends in `.gz`."""
        spans = [
            {
                "name": event.key,
                "cat": "cpu_op",
                "ph": "X",
                "ts": event.start,
                "dur": event.cpu_time_total,
                "pid": os.getpid(),
                "tid": event.thread,
                "args": {
                    title: value
                    for title, value in (
                        ("Input Dims", event.input_shapes),
                        ("Layer", event.layer),
                        ("Call stack", event.stack),
                    )
                    if value
                },
            }
            for event in self
            if isinstance(event, FunctionEvent)
        ]
        opened = gzip.open if os.fspath(path).endswith(".gz") else open
        with opened(path, "wt", encoding="utf-8") as file:
            json.dump({"traceEvents": spans, "displayTimeUnit": "ms"}, file)
