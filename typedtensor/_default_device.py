"""Where constructors put their results when they are not given a device."""

from __future__ import annotations

from typing import TYPE_CHECKING

from typedtensor import _native, _properties

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike


def get_default_device() -> _properties.device:
    """The device of `set_default_device`, or of the innermost `with tt.device(...)`.

    >>> tt.get_default_device()
    device('cpu')
    """
    return _properties.DEVICES[_native.default_device()]


def set_default_device(device: DeviceLike | None) -> None:
    """Sets it for this thread. None is the CPU.

    >>> tt.set_default_device("meta")
    >>> tt.zeros(1).device
    device('meta')
    >>> tt.set_default_device(None)
    """
    _native.set_default_device(_properties.device_number("cpu" if device is None else device))
