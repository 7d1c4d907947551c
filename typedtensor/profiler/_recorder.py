"""Collects the events of one thread."""

from __future__ import annotations

import contextlib
import math
import os
import sys
import threading
import traceback
from collections.abc import Iterable
from time import perf_counter_ns
from typing import Any, NamedTuple, Self

import typedtensor as tt
from typedtensor import Tensor, _native
from typedtensor.autograd._observer import Observer
from typedtensor.autograd.graph import node_name
from typedtensor.nn._layer_path import running_layer
from typedtensor.profiler._events import FunctionEvent, nested

_PACKAGE = os.path.dirname(tt.__file__) + os.sep
# For each product, which of its tensor arguments has the summed dim as its last.
_LEFT_FACTOR = {"matmul": 0, "mm": 0, "bmm": 0, "linear": 0, "addmm": 1, "baddbmm": 1}


class Details(NamedTuple):
    """What to record besides names and times."""

    waits_for_gpu: bool = False
    shapes: bool = False
    memory: bool = False
    stack: bool = False
    flops: bool = False
    layers: bool = False


def _flops(name: str, inputs: list[Tensor], results: list[Tensor]) -> int:
    """A multiplication and an addition for each term of a product or a convolution."""
    if name in _LEFT_FACTOR and results:
        return 2 * results[0].numel() * inputs[_LEFT_FACTOR[name]].size(-1)
    if name in ("conv1d", "conv2d", "conv3d") and results:
        return 2 * results[0].numel() * math.prod(inputs[1].shape[1:])
    return 0


def _user_frames() -> list[str]:
    return [
        f"{frame.f_code.co_filename}({line}): {frame.f_code.co_name}"
        for frame, line in traceback.walk_stack(sys._getframe())
        if not frame.f_code.co_filename.startswith(_PACKAGE)
    ]


class Recorder(Observer):
    def __init__(self, details: Details) -> None:
        self._details, self._is_plain = details, not any(details)
        self._mode: _native.DispatchMode | None = None
        self._thread = threading.get_native_id()
        # The name, the start, the end and further fields of each event.
        self._spans: list[tuple[str, int, int, dict[str, Any] | None]] = []

    def start(self) -> None:
        self._mode = _native.observing_mode(self, True, False)
        self._mode.push()
        _active.recorders.append(self)

    def stop(self) -> list[FunctionEvent]:
        if self._mode is None or self not in _active.recorders:
            raise RuntimeError("a profile must stop in the thread in which it started")
        self._mode.remove()
        self._mode = None
        _active.recorders.remove(self)
        return nested(
            FunctionEvent(
                name, 1, (end - start) / 1e3, start=start / 1e3, thread=self._thread, **fields or {}
            )
            for name, start, end, fields in self._spans
        )

    def begin(self) -> int:
        if self._details.waits_for_gpu:
            tt.cuda.synchronize()
        return perf_counter_ns()

    def called(self, token: int, name: str, inputs: list[Tensor], results: list[Tensor]) -> None:
        if self._is_plain:
            return self._spans.append((name, token, perf_counter_ns(), None))
        end = self.begin()
        self._spans.append((name, token, end, self._fields(name, end - token, inputs, results)))

    def differentiated(
        self, token: int, node: _native.Node, gradients: list[Tensor | None]
    ) -> None:
        self.called(token, node_name(node), [], [each for each in gradients if each is not None])

    def _fields(
        self, name: str, nanoseconds: int, inputs: list[Tensor], results: list[Tensor]
    ) -> dict[str, Any]:
        details = self._details
        fields: dict[str, Any] = {}
        if details.waits_for_gpu and any(tensor.is_cuda for tensor in (*inputs, *results)):
            fields["self_device_time_total"] = nanoseconds / 1e3
        if details.shapes:
            fields["input_shapes"] = [list(tensor.shape) for tensor in inputs]
        if details.memory:
            given = set(map(_native.storage_id, inputs))
            new = [tensor for tensor in results if _native.storage_id(tensor) not in given]
            fields["self_cpu_memory_usage"] = _bytes_of(each for each in new if each.is_cpu)
            fields["self_device_memory_usage"] = _bytes_of(each for each in new if each.is_cuda)
        if details.stack:
            fields["stack"] = _user_frames()
        if details.flops:
            fields["flops"] = _flops(name, inputs, results)
        if details.layers and (found := running_layer(sys._getframe(), tt.nn.Module)):
            fields["layer"] = found[0]
        return fields


def _bytes_of(tensors: Iterable[Tensor]) -> int:
    return sum(each.numel() * each.element_size() for each in tensors if not each.is_sparse)


class _Active(threading.local):
    def __init__(self) -> None:
        self.recorders: list[Recorder] = []


_active = _Active()


class record_function(contextlib.ContextDecorator):
    """Gives a block or a function its own row in any running profile.

    >>> with tt.profiler.profile() as profile, tt.profiler.record_function("double"):
    ...     _ = tt.ones(2) * 2
    >>> [event.name for event in profile.events()]
    ['double', 'ones', 'mul']
    """

    def __init__(self, name: str, args: str | None = None) -> None:
        self.name, self.args = name, args
        self._begun: list[list[tuple[Recorder, int]]] = []

    def _recreate_cm(self) -> Self:
        """Each call of a decorated function gets its own, since threads may share the function."""
        return type(self)(self.name, self.args)

    def __enter__(self) -> Self:
        self._begun.append([(recorder, recorder.begin()) for recorder in _active.recorders])
        return self

    def __exit__(self, *exception: object) -> None:
        for recorder, token in self._begun.pop():
            recorder.called(token, self.name, [], [])
