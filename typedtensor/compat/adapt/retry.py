"""Makes the calls that PyTorch accepts and our operations refuse.

The core calls `retry` only after an operation has raised, so a call that works pays nothing. Each
rule in `rewrites.py` may then give the result by another call, which can come back here in turn.
"""

from __future__ import annotations

from typing import Any

from typedtensor import _construct, _native
from typedtensor.compat import subclasses
from typedtensor.compat.adapt import errors, rewrites


def retry(error: Any, module: str, name: str, args: list[Any], kwargs: Any) -> Any:
    call = rewrites.Call(error, module, name, args, kwargs)
    if error is None:  # the operation has not run, since a subclass of `Tensor` overrides it
        return subclasses.dispatch(call.function, [*args, *kwargs.values()], *args, **kwargs)
    if not isinstance(error, Exception):
        return error
    for rule in rewrites.RULES:
        if (result := rule(call)) is not NotImplemented:
            return result
    return errors.as_in_pytorch(error)


def apply() -> None:
    _native.set_retry(retry)
    _construct.index_tensor = rewrites.index_tensor
