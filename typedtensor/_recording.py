"""Runs functions while the recorder defers their kernels."""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from typedtensor._native import recording_mode, set_recording_mode

P = ParamSpec("P")
R = TypeVar("R")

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
