"""typedtensor's own operations on mixed dtypes, under promotion or autocast."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from typedtensor._static import Unknown
from typedtensor.checker import diagnostics
from typedtensor.checker.diagnostics import Mistake
from typedtensor.checker.interpreter import reporting
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import operations
from typedtensor.checker.libraries.torch import (
    dispatch,
    dtypes,
    families,
    operands,
    promotion,
    spellings,
)
from typedtensor.checker.values.kinds import Array, Call, Value

if TYPE_CHECKING:
    from typedtensor.checker.libraries.tensors import TensorLibrary

_UNDER_PROMOTION = "there is no implicit promotion", "this operation does not promote"


def _cast_and_applied(m: Machine, library: TensorLibrary, name: str, call: Call) -> Value:
    op, in_place = dispatch.family_name(name, call)
    keywords = dict(call.keywords)
    out = keywords.pop("out", None)
    call = call._replace(keywords=keywords)
    if not all(x.type.dtype & promotion.PLAIN for x in operands.tensors_in(call)):
        return operations.apply(m, library, name, call)
    if op in families.ELEMENTWISE or op in families.FILLING:
        call = dispatch.on_one_device(m, op, call, operands.tensors_in(call))
    if op in ("where", "getitem", "setitem") and len(call.args) > 1:
        place = int(op != "where")
        mask = operands.changed(m, call.args[place], functools.partial(spellings.as_mask, m))
        call = operands.with_argument(call, place, "", mask)
    if m.modes.get("autocast") and not in_place and out is None:
        call = dtypes.autocast(m, op, name, call)
    result = operations.apply(m, library, name, dtypes.promoted(m, op, call, in_place))
    return result if out is None else out


def promoted(m: Machine, library: TensorLibrary, name: str, call: Call) -> Value:
    """An operation's result while promotion is on."""
    try:
        return _cast_and_applied(m, library, name, call)
    except Mistake as mistake:
        op, in_place = dispatch.family_name(name, call)
        if (
            mistake.code != diagnostics.DTYPE
            or op in families.STRICT
            or (in_place and op in families.ELEMENTWISE)
        ):
            reworded = mistake.message.replace(*_UNDER_PROMOTION)
            raise Mistake(mistake.code, reworded) from None
    return Unknown(reason=f"no rule takes these dtypes in {name}()")


def refused(m: Machine, library: TensorLibrary, name: str, call: Call, mistake: Mistake) -> Value:
    """Raises a strict rule's `mistake`, unless promotion would take the call.

    Such a call is reported under a code of its own. Checking goes on with the promoted dtype, which
    is right for a user who ignores that code.
    """
    try:
        result = _cast_and_applied(m, library, name, call)
    except Mistake:
        raise mistake from None
    if not isinstance(result, (Array, tuple)):
        raise mistake
    reporting.refuse(m, Mistake(diagnostics.PROMOTION, mistake.message), call)
    return result
