"""`finfo` and `iinfo`, which libraries also ask about dtypes that no tensor here can have."""

from __future__ import annotations

from typing import Any

import typedtensor as tt
from typedtensor.compat.unsupported import Placeholder

__all__ = ["finfo", "iinfo"]


def _describe(limits: Any, lacking: Placeholder, fields: tuple[str, ...], number: type) -> None:
    import ml_dtypes

    name = lacking._unsupported.removeprefix("torch.")
    found = getattr(ml_dtypes, type(limits).__name__)(name)
    vars(limits).update({field: number(getattr(found, field)) for field in fields})
    vars(limits).update(bits=found.bits, dtype=name)


class finfo(tt.finfo):
    def __init__(self, type: Any = None) -> None:
        if isinstance(type, Placeholder):
            _describe(
                self, type, ("eps", "max", "min", "resolution", "smallest_normal", "tiny"), float
            )
        else:
            super().__init__(tt.float64 if type is float else type or tt.get_default_dtype())


class iinfo(tt.iinfo):
    def __init__(self, type: Any) -> None:
        if isinstance(type, Placeholder):
            _describe(self, type, ("max", "min"), int)
        else:
            super().__init__(tt.int64 if type is int else type)
