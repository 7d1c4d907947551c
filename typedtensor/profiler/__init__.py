"""Times each operation, each step of backward and your own labelled blocks."""

from typedtensor.profiler._events import EventList, FunctionEvent, FunctionEventAvg
from typedtensor.profiler._profile import ProfilerActivity, profile, supported_activities
from typedtensor.profiler._recorder import record_function
from typedtensor.profiler._schedule import ProfilerAction, schedule, tensorboard_trace_handler

__all__ = [
    "EventList",
    "FunctionEvent",
    "FunctionEventAvg",
    "ProfilerAction",
    "ProfilerActivity",
    "profile",
    "record_function",
    "schedule",
    "supported_activities",
    "tensorboard_trace_handler",
]
