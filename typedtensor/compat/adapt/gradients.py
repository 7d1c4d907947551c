"""The writes that PyTorch's autograd does not notice."""

from __future__ import annotations

from typing import Any

from typedtensor import _native
from typedtensor.autograd import Function
from typedtensor.compat.adapt.members import extend

_require_marked = vars(Function)["_require_marked"].__func__


class _Function:
    @classmethod
    def _require_marked(cls, dirty: Any, inputs: Any, versions: Any, results: Any) -> None:
        """`forward` may write to an input without marking it, as through `data`."""
        _require_marked(cls, dirty, [], [], results)


def apply() -> None:
    _native.overlook_untracked_writes()
    extend(Function, _Function)
