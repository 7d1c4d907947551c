"""Finds the forward call behind a NaN or an error in backward."""

from __future__ import annotations

import sys
import threading
import traceback
from typing import Any

from typedtensor import _native
from typedtensor._native import Tensor
from typedtensor.autograd._hooks import hooks_of
from typedtensor.autograd._observer import Observer
from typedtensor.autograd.graph import node_name

__all__ = [
    "detect_anomaly",
    "is_anomaly_check_nan_enabled",
    "is_anomaly_enabled",
    "set_detect_anomaly",
]


class _Detector(Observer):
    def __init__(self, check_nan: bool) -> None:
        self.check_nan = check_nan
        self.mode = _native.observing_mode(self, False, True)

    def recorded(self, node: _native.Node) -> None:
        # Holding the frames themselves would keep their tensors alive.
        frames = traceback.walk_stack(sys._getframe(1))
        places = [
            (frame.f_code.co_filename, line, frame.f_code.co_name, None) for frame, line in frames
        ]
        hooks_of(node).metadata["traceback_"] = places[::-1]

    def differentiated(
        self, token: Any, node: _native.Node, gradients: list[Tensor | None]
    ) -> None:
        for i, gradient in enumerate(gradients if self.check_nan else ()):
            if gradient is None or gradient.is_meta:
                continue
            if (gradient.values() if gradient.is_sparse else gradient).isnan().any():
                problem = f"Function '{node_name(node)}' returned nan values in its {i}th output."
                raise RuntimeError(f"{problem}\n{_origin(node)}")

    def failed(self, node: _native.Node, error: BaseException) -> None:
        error.add_note(f"The error is in {node_name(node)}.\n{_origin(node)}")


def _origin(node: _native.Node) -> str:
    places = hooks_of(node).metadata.get("traceback_")
    if places is None:
        return "To see which forward call it comes from, detect anomalies in the forward pass too."
    return f"It comes from this forward call:\n{''.join(traceback.format_list(places)).rstrip()}"


class _State(threading.local):
    detector: _Detector | None = None


_state = _State()
_DETECTORS = {check_nan: _Detector(check_nan) for check_nan in (False, True)}


def _switch_to(detector: _Detector | None) -> _Detector | None:
    """Gives the one that was in use."""
    before, _state.detector = _state.detector, detector
    if before:
        before.mode.remove()
    if detector:
        detector.mode.push()
    return before


def is_anomaly_enabled() -> bool:
    """Whether this thread detects anomalies.

    >>> tt.is_anomaly_enabled()
    False
    """
    return _state.detector is not None


def is_anomaly_check_nan_enabled() -> bool:
    """False if this thread detects anomalies with `check_nan=False`.

    >>> with tt.autograd.detect_anomaly(check_nan=False):
    ...     tt.is_anomaly_check_nan_enabled()
    False
    """
    return _state.detector is None or _state.detector.check_nan


class detect_anomaly:
    """Inside it, a NaN gradient raises, and each error in backward shows its forward call.

    >>> x = tt.zeros(1, requires_grad=True)
    >>> with tt.autograd.detect_anomaly():
    ...     (x.sqrt() * 0).backward()
    Traceback (most recent call last):
    RuntimeError: Function 'SqrtBackward0' returned nan values in its 0th output.
    It comes from this forward call:
    ...
    """

    def __init__(self, check_nan: bool = True) -> None:
        self._detector = _DETECTORS[bool(check_nan)]
        self._outer: list[_Detector | None] = []

    def __enter__(self) -> None:
        self._outer.append(_switch_to(self._detector))

    def __exit__(self, *exception: object) -> None:
        _switch_to(self._outer.pop())


class set_detect_anomaly:
    """Switches `detect_anomaly` at once, for this thread. A `with` block switches it back after."""

    def __init__(self, mode: bool, check_nan: bool = True) -> None:
        self._before = _switch_to(_DETECTORS[bool(check_nan)] if mode else None)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        _switch_to(self._before)
