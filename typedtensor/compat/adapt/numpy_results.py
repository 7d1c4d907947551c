"""NumPy's functions give tensors for tensors, as they do for PyTorch's."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import typedtensor as tt
from typedtensor import Tensor
from typedtensor._neighbours.numpy_functions import array_function, undispatched
from typedtensor.compat.adapt.members import extend


class _Tensor:
    def __array_wrap__(self: Any, array: Any, context: Any = None, scalar: bool = False) -> Tensor:
        return tt.from_numpy(array.astype("uint8") if array.dtype == bool else array)

    def __array_function__(
        self: Any, func: Callable[..., Any], types: Any, args: Any, kwargs: dict[str, Any]
    ) -> Any:
        try:
            return undispatched(func, args, kwargs)
        except TypeError:  # as from `np.mean`, which PyTorch's tensors do not support
            return array_function(self, func, types, args, kwargs)


def apply() -> None:
    extend(Tensor, _Tensor)
