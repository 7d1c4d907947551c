"""What optimisers that were modelled on PyTorch's own borrow from it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any

import typedtensor as tt

ParamsT = Iterable[Any]
StateDict = dict[str, Any]
required = object()  # the default of an option that has none


def _use_grad_for_differentiable(step: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(step)
    def stepping(self: Any, *args: Any, **kwargs: Any) -> Any:
        with tt.set_grad_enabled(self.defaults["differentiable"]):
            return step(self, *args, **kwargs)

    return stepping


def _default_to_fused_or_foreach(*args: Any, **kwargs: Any) -> tuple[bool, bool]:
    """Lists of tensors are no faster here than a loop."""
    return False, False


def _get_value(x: Any) -> Any:
    return x.item() if tt.is_tensor(x) else x
