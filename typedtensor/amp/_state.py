"""This thread's autocast settings, and the dispatch mode that carries them out."""

from __future__ import annotations

import contextlib
import functools
import threading
from collections.abc import Iterator
from typing import NamedTuple

from typedtensor import _native
from typedtensor._casts.autocast import decide
from typedtensor._properties import bfloat16, dtype, float16


class Settings(NamedTuple):
    """The dicts are never changed."""

    enabled: frozenset[str] = frozenset()  # the kinds of device
    dtypes: dict[str, dtype] = {"cpu": bfloat16}  # noqa: RUF012
    caches_weights: bool = True
    # Autocast mixes dtypes, so it turns promotion on. This is the thread's own setting from before.
    outer_promotion: bool | None = None

    def dtype_on(self, device_type: str) -> dtype:
        return self.dtypes.get(device_type, float16)


class _Thread(threading.local):
    def __init__(self) -> None:
        self.settings = Settings()
        self.mode: _native.DispatchMode | None = None
        # Each has a cache of cast weights, which lasts until the outermost block ends.
        self.modes: dict[object, _native.DispatchMode] = {}
        self.outer: list[Snapshot] = []


class Snapshot(NamedTuple):
    settings: Settings
    promotion: bool | None


thread = _Thread()


@functools.cache
def _policy(dtypes: tuple[tuple[str, dtype], ...]) -> _native.CastPolicy:
    return _native.cast_policy(functools.partial(decide, dict(dtypes)))


def snapshot() -> Snapshot:
    promotion = _native.swap_thread_promotion(None)
    _native.swap_thread_promotion(promotion)
    return Snapshot(thread.settings, promotion)


def restore(saved: Snapshot) -> None:
    settings = thread.settings = saved.settings
    _native.swap_thread_promotion(saved.promotion)
    if thread.mode:
        thread.mode.remove()
        thread.mode = None
    if settings.enabled:
        dtypes = tuple((kind, settings.dtype_on(kind)) for kind in sorted(settings.enabled))
        key = dtypes, settings.caches_weights
        if key not in thread.modes:
            thread.modes[key] = _policy(dtypes).autocast_mode(settings.caches_weights)
        thread.mode = thread.modes[key]
        thread.mode.push()


def changed(device_type: str, enabled: bool, lower: dtype, caches_weights: bool) -> Snapshot:
    """The present state, with other settings for one kind of device."""
    before, promotion = snapshot()
    kinds = before.enabled | {device_type} if enabled else before.enabled - {device_type}
    outer = before.outer_promotion if before.enabled else promotion
    settings = Settings(kinds, {**before.dtypes, device_type: lower}, caches_weights, outer)
    return Snapshot(settings, True if kinds else outer)


def enter(state: Snapshot) -> None:
    thread.outer.append(snapshot())
    restore(state)


def leave() -> None:
    outer = thread.outer.pop()
    if not thread.outer:
        thread.modes.clear()
    restore(outer)


@contextlib.contextmanager
def within(state: Snapshot) -> Iterator[None]:
    enter(state)
    try:
        yield
    finally:
        leave()
