"""Makes the calls that PyTorch accepts and our operations refuse.

The core calls `retry` only after an operation has raised, so a call that works pays nothing. Each
rule then gives `NotImplemented`, or the result of another call, which can come back here in turn.
"""

from __future__ import annotations

from typing import Any

from typedtensor import _construct, _native
from typedtensor.compat import subclasses
from typedtensor.compat.adapt import errors
from typedtensor.compat.adapt.retry import indices, operands, signatures
from typedtensor.compat.adapt.retry.call import Call

_RULES = (indices.nested_index, *signatures.RULES, *operands.RULES)


def retry(error: Any, module: str, name: str, args: list[Any], kwargs: Any) -> Any:
    call = Call(error, module, name, args, kwargs)
    if error is None:  # the operation has not run, since a subclass of `Tensor` overrides it
        return subclasses.dispatch(call.function, [*args, *kwargs.values()], *args, **kwargs)
    if not isinstance(error, Exception):
        return error
    for rule in _RULES:
        if (result := rule(call)) is not NotImplemented:
            return result
    return errors.as_in_pytorch(error)


def apply() -> None:
    _native.set_retry(retry)
    _construct.index_tensor = indices.index_tensor
