"""`_foreach_add_` and its kin, with which optimisers apply a method to lists of tensors."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import Any

from typedtensor import Tensor


def foreach_function(name: str) -> Callable[..., Any]:
    method = name.removeprefix("_foreach_")
    # These two also take numbers, and have in-place forms.
    method = method.replace("maximum", "clamp_min").replace("minimum", "clamp_max")
    call: Any = pow if method == "pow" else getattr(Tensor, method)

    def foreach(*args: Any, **kwargs: Any) -> Any:
        count = next(len(arg) for arg in args if isinstance(arg, Sequence))
        lists = (arg if isinstance(arg, Sequence) else itertools.repeat(arg, count) for arg in args)
        results = []
        for row in zip(*lists, strict=True):
            if method.startswith("addc") and len(row) == 4:
                results.append(call(*row[:3], value=row[3]))
            else:
                results.append(call(*row, **kwargs))
        return args[0] if method.endswith("_") else tuple(results)

    return foreach
