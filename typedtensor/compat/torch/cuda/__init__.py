"""More of `torch.cuda`. There is one stream, one generator, and "cuda" is always the first GPU."""

from __future__ import annotations

import time
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import typedtensor as tt
from typedtensor.compat import legacy
from typedtensor.compat.eager import Scope, ignored, never
from typedtensor.compat.unsupported import refuse

globals().update(legacy.tensor_classes("torch.cuda"))

OutOfMemoryError = MemoryError
is_current_stream_capturing = never
is_initialized = tt.cuda.is_available
init = ipc_collect = set_stream = ignored
stream = StreamContext = Scope
default_generators = (tt.default_generator,) * tt.cuda.device_count()
nvtx = SimpleNamespace(range=Scope, range_push=ignored, range_pop=ignored, mark=ignored)


def _with_gpu(function: Callable[..., Any], otherwise: Any = None) -> Callable[..., Any]:
    """Programs call these whether or not there is a GPU."""
    return lambda *args, **kwargs: function(*args, **kwargs) if is_initialized() else otherwise


empty_cache = _with_gpu(tt.cuda.empty_cache)
manual_seed = manual_seed_all = _with_gpu(tt.manual_seed)
seed = seed_all = _with_gpu(tt.seed)
memory_allocated = _with_gpu(tt.cuda.memory_allocated, 0)
max_memory_allocated = _with_gpu(tt.cuda.max_memory_allocated, 0)
memory_reserved = _with_gpu(tt.cuda.memory_reserved, 0)
reset_peak_memory_stats = reset_max_memory_allocated = _with_gpu(tt.cuda.reset_peak_memory_stats)
initial_seed = tt.initial_seed


def max_memory_reserved(device: Any = None) -> int:
    """The pool shrinks only in `empty_cache`, and never held less than the tensors did."""
    return int(max(memory_reserved(device), max_memory_allocated(device)))


def get_rng_state(device: Any = "cuda") -> tt.Tensor:
    return tt.get_rng_state()


def set_rng_state(new_state: tt.Tensor, device: Any = "cuda") -> None:
    tt.set_rng_state(new_state)


def get_rng_state_all() -> list[tt.Tensor]:
    return [tt.get_rng_state() for _ in default_generators]


def set_rng_state_all(new_states: list[tt.Tensor]) -> None:
    for state in new_states:
        tt.set_rng_state(state)


def set_device(device: Any) -> None:
    """None and a negative index choose nothing."""
    if device is None or (isinstance(device, int) and device < 0):
        return
    if tt.device(device) != tt.device("cuda"):
        refuse(f"making {tt.device(device)} the current device (set CUDA_VISIBLE_DEVICES instead)")
    tt.cuda.synchronize()  # raises if there is no GPU


class device(Scope):
    def __init__(self, device: Any) -> None:
        set_device(device)


def get_device_properties(device: Any = None) -> SimpleNamespace:
    major, minor = tt.cuda.get_device_capability(device)
    name, (_, total) = tt.cuda.get_device_name(device), tt.cuda.mem_get_info(device)
    return SimpleNamespace(name=name, major=major, minor=minor, total_memory=total)


class Event:
    """Recording one waits for the GPU, so it has always happened."""

    def __init__(self, enable_timing: bool = False, **options: bool) -> None:
        self._time: float | None = None

    def record(self, stream: object = None) -> None:
        tt.cuda.synchronize()
        self._time = time.perf_counter()

    def elapsed_time(self, end_event: Event) -> float:
        """In milliseconds."""
        if self._time is None or end_event._time is None:
            raise RuntimeError("elapsed_time(): both events must have been recorded")
        return (end_event._time - self._time) * 1000

    def query(self) -> bool:
        return True

    synchronize = wait = ignored


class Stream(Scope):
    """Work runs in the order in which it was queued, so no stream has to wait for another."""

    wait_event = wait_stream = ignored

    def synchronize(self) -> None:
        tt.cuda.synchronize()

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record()
        return event


current_stream = default_stream = Stream
