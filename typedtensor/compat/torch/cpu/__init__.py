"""The CPU, behind the same functions as an accelerator."""

from typedtensor.compat.eager import Scope, ignored

synchronize = set_device = ignored
stream = Scope


def is_available() -> bool:
    return True


def device_count() -> int:
    return 1


def current_device() -> str:
    return "cpu"
