"""Runs functions while the recorder defers their kernels."""

import functools
from collections.abc import Callable, Mapping
from typing import Literal, ParamSpec, TypeVar, get_args

from typedtensor._native import recording_mode, set_recording_mode

P = ParamSpec("P")
R = TypeVar("R")
Backend = Literal["inductor", "eager", "aot_eager"]
Tuning = Literal["default", "reduce-overhead", "max-autotune", "max-autotune-no-cudagraphs"]

OFF, FUSE, COMPILE = range(3)  # as in native/kernels/recorder/recorder.h


def recorded(function: Callable[P, R], mode: int) -> Callable[P, R]:
    """`function` in that mode. Its kernels have run by the time the outermost such call ends."""

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        outer = recording_mode()
        try:
            set_recording_mode(mode)
            return function(*args, **kwargs)
        finally:
            set_recording_mode(outer)

    return call


def call_compiled(function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
    """A `partial` of this can be pickled and copied, as what `recorded` returns cannot."""
    outer = recording_mode()
    try:
        set_recording_mode(COMPILE)
        return function(*args, **kwargs)
    finally:
        set_recording_mode(outer)


def wants_compiling(
    *,
    fullgraph: bool = False,
    dynamic: bool | None = None,
    backend: Backend = "inductor",
    mode: Tuning | None = None,
    options: Mapping[str, object] | None = None,
    disable: bool = False,
) -> bool:
    """Checks the keywords of `torch.compile`. Any `fullgraph` and `dynamic` are satisfied."""
    if backend not in get_args(Backend):
        raise ValueError(
            f"compile(): there is no backend {backend!r}, since nothing is traced; leave it out"
        )
    if mode is not None and mode not in get_args(Tuning):
        raise ValueError(f"compile(): mode must be one of {get_args(Tuning)}, not {mode!r}")
    if options:
        raise ValueError(f"compile(): has no options, but was given {list(options)}")
    return backend == "inductor" and not disable
