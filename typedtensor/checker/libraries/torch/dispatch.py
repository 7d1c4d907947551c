"""Runs a native rule as PyTorch would: with its promotion, and with only its errors."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from typedtensor._static import ArrayType, Choice, Unknown
from typedtensor.checker import diagnostics
from typedtensor.checker.diagnostics import Mistake
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import defaults, operations
from typedtensor.checker.libraries.torch import (
    dtypes,
    families,
    operands,
    promotion,
    spellings,
)
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import Array, Call, Value, is_tuple, number_kind
from typedtensor.checker.values.properties import ANY_VALUE, CPU, DTYPE, META, WITHOUT_GRADIENT

if TYPE_CHECKING:
    from typedtensor.checker.libraries.tensors import TensorLibrary

_ROLES = {diagnostics.DTYPE: "dtype", diagnostics.DEVICE: "device", diagnostics.LAYOUT: "layout"}
# PyTorch only warns of the ranks that ours refuse.
_RUNS_AS = {f"nn.functional.dropout{rank}d": "nn.functional.dropout" for rank in "23"}
_REWORDED = {"tt.": "torch.", "there is no implicit promotion; ": ""}


def apply(m: Machine, library: TensorLibrary, name: str, call: Call) -> Value:
    given = call = spellings.respelt(m, library, _plain(name)[0], name, call)
    op, in_place = family_name(name, call)
    tensors = operands.tensors_in(call)
    call = on_one_device(m, op, call, tensors)
    if m.modes.get("autocast") and not in_place:
        call = dtypes.autocast(m, op, name, call)
    call = dtypes.promoted(m, op, call, in_place)
    result = _inferred(m, library, op, _RUNS_AS.get(name, name), call)
    if isinstance(result, Array) and not tensors:
        return defaults.applied(m, result, call)
    if isinstance(result, Unknown) and any(not tensor.type.shape for tensor in tensors):
        plainer = spellings.with_numbers(m, op, given)
        if len(operands.tensors_in(plainer)) < len(tensors) and op not in families.ELEMENTWISE:
            return apply(m, library, name, plainer)
    if tensors and _gradient_is_open(m, op, in_place, tensors):
        _retyped(result, _may_have_gradient)
    return _with_more_dtypes(op, result, call) if tensors else result


def family_name(name: str, call: Call) -> tuple[str, bool]:
    """The name that `families` knows an operation by, and whether this form is in place."""
    op, in_place = _plain(name)
    is_pair = op in ("max", "min") and isinstance(call.argument(1, "other"), Array)
    return f"{op}imum" if is_pair else op, in_place


@functools.cache
def _plain(name: str) -> tuple[str, bool]:
    last = name.rpartition(".")[2]
    word = last.strip("_")
    if not last.startswith("__"):
        return families.ALIASES.get(word, word), last.endswith("_")
    if word in families.OPERATORS:
        return families.OPERATORS[word], word == "setitem"
    return families.OPERATORS[word[1:]], word[0] == "i"


def on_one_device(m: Machine, op: str, call: Call, tensors: list[Array]) -> Call:
    """A 0-d tensor on the CPU goes with tensors on any device."""
    is_mixed = len(tensors) > 1 and len({tensor.type.device for tensor in tensors}) > 1
    if not is_mixed or (op in families.COPYING and op != "setitem"):
        return call

    def is_free(array: Array) -> bool:
        if op == "setitem":
            return array is not tensors[0]
        return bool(array.type.device & CPU) and promotion.may_be_zero_dim(array)

    device = ANY_VALUE
    if all(map(is_free, tensors)):
        device = functools.reduce(properties.either, (tensor.type.device for tensor in tensors))
    return operands.with_tensors(
        m,
        call,
        lambda x: operands.seen_as(m, x, x.type._replace(device=device)) if is_free(x) else x,
    )


def _inferred(m: Machine, library: TensorLibrary, op: str, name: str, call: Call) -> Value:
    """Where only we refuse a dtype, a device or a layout, the rule runs again without it."""
    dropped: list[str] = []
    while True:
        try:
            result = operations.apply(m, library, name, call)
            break
        except Mistake as mistake:
            role = _ROLES.get(mistake.code)
            if role in dropped or (mistake.code == diagnostics.SHAPE and _is_lenient(op, call)):
                return Unknown(reason=f"no rule takes this call of {name}()")
            if role is None or _is_real(op, role, call):
                raise Mistake(mistake.code, _reworded(mistake.message, call)) from None
            dropped.append(role)
            call = operands.with_leaves(m, call, functools.partial(_without, m, role))
    if not dropped:
        return result

    def forgotten(found: ArrayType) -> ArrayType:
        kept = ("dtype",) if found.dtype in (DTYPE["bool"], DTYPE["int64"]) else ()
        return _replaced(found, [role for role in dropped if role not in kept])

    return _retyped(result, forgotten)


def _is_lenient(op: str, call: Call) -> bool:
    return op in families.LENIENT or (op in families.LENIENT_IF_EMPTY and _has_empty(call))


def _has_empty(call: Call) -> bool:
    return any(dim.size == 0 for tensor in operands.tensors_in(call) for dim in tensor.type.shape)


def _is_real(op: str, role: str, call: Call) -> bool:
    tensors = operands.tensors_in(call)
    if role == "device":
        # PyTorch checks few of the operations that mix meta tensors with others.
        return len(tensors) > 1 and not any(tensor.type.device == META for tensor in tensors)
    asked = call.keywords.get("dtype")
    given = [x.type.dtype for x in tensors] + ([asked.bits] if isinstance(asked, Choice) else [])
    return (
        role == "dtype"
        and op in families.STRICT
        and all(bits & promotion.PLAIN for bits in given)
        and not _has_empty(call)
    )


def _without(m: Machine, role: str, value: Value) -> Value:
    if isinstance(value, Array):
        return operands.seen_as(m, value, _replaced(value.type, [role]))
    if isinstance(value, Choice) and value.role == role:
        return Choice(role)
    return Unknown(float) if role == "dtype" and number_kind(value) is float else value


def _replaced(declared: ArrayType, roles: list[str]) -> ArrayType:
    pairs = zip(properties.ROLES, declared[:4], strict=True)
    gradient, layout, device, dtype = (ANY_VALUE if role in roles else bits for role, bits in pairs)
    return ArrayType(gradient, layout, device, dtype, declared.shape)


def _retyped(result: Value, change: Callable[[ArrayType], ArrayType]) -> Value:
    """The arrays are new, so nothing else sees the change."""
    for array in result if is_tuple(result) else (result,):
        if isinstance(array, Array):
            array.type = change(array.type)
    return result


def _gradient_is_open(m: Machine, op: str, in_place: bool, tensors: list[Array]) -> bool:
    if op in families.VIEWS and m.modes["gradient"] is not True and not in_place:
        return tensors[0].type.gradient != WITHOUT_GRADIENT
    differs = op in families.OTHER_GRADIENTS or (in_place and op in families.COMPARISONS)
    return differs and any(tensor.type.gradient != WITHOUT_GRADIENT for tensor in tensors)


def _may_have_gradient(found: ArrayType) -> ArrayType:
    return found._replace(gradient=ANY_VALUE) if found.dtype & properties.INEXACT else found


def _with_more_dtypes(op: str, result: Value, call: Call) -> Value:
    """A rule drops the dtypes that we refuse from those that its input may have."""
    first = call.args[0] if call.args else None
    if not isinstance(first, Array) or properties.sole_index(first.type.dtype) is not None:
        return result
    # PyTorch checks the dtypes of few empty tensors.
    if op not in families.MORE_DTYPES and not _has_empty(call):
        return result
    own = first.type.dtype

    def widened(found: ArrayType) -> ArrayType:
        is_fixed = properties.sole_index(found.dtype) is not None
        return found if is_fixed else found._replace(dtype=properties.either(found.dtype, own))

    return _retyped(result, widened)


def _reworded(message: str, call: Call) -> str:
    weight = call.argument(1, "weight")
    if "dtypes differ" in message and isinstance(weight, Array) and weight.role == "parameter":
        wanted = properties.sole_index(weight.type.dtype)
        if (
            wanted is not None
            and getattr(call.argument(0), "type", weight.type).dtype != weight.type.dtype
        ):
            advice = f"cast the input with .to(torch.{properties.DTYPE_NAMES[wanted]})"
            return f"{message.splitlines()[0]}; {advice}"
    for ours, theirs in _REWORDED.items():
        message = message.replace(ours, theirs)
    return message
