"""The named tuples that operations and modules give."""

from __future__ import annotations

from typing import Any

from typedtensor._native import results
from typedtensor.nn._state import IncompatibleKeys


def _from_fields_or_iterable(cls: Any, *args: Any, **kwargs: Any) -> Any:
    """Code that rebuilds PyTorch's results passes one iterable, as it would to `tuple`."""
    if len(args) == len(cls._fields):
        return tuple.__new__(cls, args)
    named = (kwargs[field] for field in cls._fields[len(args) :])
    return cls._make(args[0] if len(args) == 1 and not kwargs else (*args, *named))


def _keys_repr(self: IncompatibleKeys) -> str:
    if not any(self):
        return "<All keys matched successfully>"
    return f"_IncompatibleKeys(missing_keys={self[0]}, unexpected_keys={self[1]})"


def apply() -> None:
    for kind in vars(results).values():
        if isinstance(kind, type) and issubclass(kind, tuple):
            kind.__new__ = staticmethod(_from_fields_or_iterable)  # type: ignore[method-assign]
    IncompatibleKeys.__repr__ = _keys_repr  # type: ignore[method-assign, assignment]
