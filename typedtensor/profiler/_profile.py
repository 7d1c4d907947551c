"""The profiler itself."""

from __future__ import annotations

import enum
import os
from collections.abc import Callable, Iterable
from typing import Self

from typedtensor import cuda
from typedtensor.profiler._events import EventList, FunctionEvent, FunctionEventAvg
from typedtensor.profiler._recorder import Details, Recorder
from typedtensor.profiler._schedule import ProfilerAction


class ProfilerActivity(enum.Enum):
    CPU = 0
    XPU = 1
    CUDA = 2


def supported_activities() -> set[ProfilerActivity]:
    """Those that this machine has."""
    return {ProfilerActivity.CPU, *[ProfilerActivity.CUDA] * cuda.is_available()}


class profile:
    """Records this thread's operations, backward steps and `record_function` blocks.

    With a `schedule`, call `step()` after each iteration; `on_trace_ready(profile)` then gets each
    cycle's events, or with `acc_events` all so far. With the CUDA activity it waits for the GPU
    around each call. The other options add to what is recorded of each event.

    >>> with tt.profiler.profile(record_shapes=True) as profile:
    ...     _ = tt.ones(2, 3) @ tt.ones(3, 4)
    >>> profile.events()[-1].name, profile.events()[-1].input_shapes
    ('matmul', [[2, 3], [3, 4]])
    """

    def __init__(
        self,
        *,
        activities: Iterable[ProfilerActivity] | None = None,
        schedule: Callable[[int], ProfilerAction] | None = None,
        on_trace_ready: Callable[[profile], object] | None = None,
        record_shapes: bool = False,
        profile_memory: bool = False,
        with_stack: bool = False,
        with_flops: bool = False,
        with_modules: bool = False,
        acc_events: bool = False,
    ) -> None:
        self.activities = supported_activities() if activities is None else set(activities)
        waits = ProfilerActivity.CUDA in self.activities and cuda.is_available()
        self._details = Details(
            waits, record_shapes, profile_memory, with_stack, with_flops, with_modules
        )
        self._schedule, self._on_trace_ready, self._accumulates = (
            schedule,
            on_trace_ready,
            acc_events,
        )
        self.step_num = 0
        self.current_action = ProfilerAction.NONE
        self._is_running = False
        self._recorder: Recorder | None = None
        self._step_began = 0
        self._events: EventList[FunctionEvent] = EventList()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def start(self) -> None:
        if self._is_running:
            raise RuntimeError("start(): this profile is running already")
        self._is_running = True
        self._begin_step()

    def stop(self) -> None:
        self._end_step()
        self._is_running = False
        self._finish_cycle()

    def step(self) -> None:
        """Ends one iteration, and begins the next."""
        self._end_step()
        if self.current_action is ProfilerAction.RECORD_AND_SAVE:
            self._finish_cycle()
        self.step_num += 1
        if self._is_running:
            self._begin_step()

    def _begin_step(self) -> None:
        action = self._schedule(self.step_num) if self._schedule else ProfilerAction.RECORD
        self.current_action = action
        if action not in (ProfilerAction.RECORD, ProfilerAction.RECORD_AND_SAVE):
            return self._finish_cycle()
        if self._recorder is None:
            self._recorder = Recorder(self._details)
            self._recorder.start()
        self._step_began = self._recorder.begin()

    def _end_step(self) -> None:
        if self._recorder and self._schedule:
            self._recorder.called(self._step_began, f"ProfilerStep#{self.step_num}", [], [])

    def _finish_cycle(self) -> None:
        if self._recorder is None:
            return
        events, self._recorder = self._recorder.stop(), None
        self._events = EventList([*self._events, *events] if self._accumulates else events)
        if self._on_trace_ready:
            self._on_trace_ready(self)

    def events(self) -> EventList[FunctionEvent]:
        """Those of the last cycle that ended, in the order in which they began."""
        if self._recorder and not self._schedule:
            raise RuntimeError("the profile is still running; read it after it has stopped")
        return self._events

    def key_averages(
        self, group_by_input_shape: bool = False, group_by_stack_n: int = 0
    ) -> EventList[FunctionEventAvg]:
        """The totals for each name. Print their `table()`."""
        return self.events().key_averages(group_by_input_shape, group_by_stack_n)

    def export_chrome_trace(self, path: str | os.PathLike[str]) -> None:
        """Writes JSON for Perfetto or chrome://tracing, compressed if the name ends in `.gz`."""
        self.events().export_chrome_trace(path)
