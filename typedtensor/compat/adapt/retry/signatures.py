"""Other ways to spell the arguments of a call."""

from __future__ import annotations

import contextlib
import string
import sys
from contextvars import ContextVar
from typing import Any

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.compat.adapt.retry.call import Call
from typedtensor.compat.unsupported import Placeholder, refuse

# By a keyword that we refused, the names that we may have for it.
_OTHER_NAMES = {
    "a": ("input",),
    "axis": ("dims",),
    "b": ("other",),
    "dim": ("dims", "dimension"),
    "self": ("input",),
    "size": ("shape",),
    "split_size": ("split_size_or_sections",),
    "split_size_or_sections": ("split_size",),
    "tensor": ("input", "other"),
    "x": ("input",),
    "x1": ("input",),
    "x2": ("other",),
}
# By operation, how many tensors it takes and the numbers that once came among them.
_FACTORS = {
    **dict.fromkeys(("add", "sub"), (2, ("alpha",))),
    **dict.fromkeys(("addcdiv", "addcmul"), (3, ("value",))),
    **dict.fromkeys(("addbmm", "addmm", "addmv", "addr", "baddbmm"), (3, ("beta", "alpha"))),
}
# Hints on where or how to lay out the result, which do not change its values.
_HINTS = ("pin_memory", "memory_format", "non_blocking", "_stacklevel")
_answered = ContextVar("answered", default="")


def unsupported_arguments(call: Call) -> Any:
    """Such as a dtype that we lack, which is then what the error names."""
    for given in (*call.args, *call.kwargs.values()):
        if isinstance(given, Placeholder):
            refuse(given._unsupported)
    return NotImplemented


def keywords(call: Call) -> Any:
    if not call.misfits_signature:
        return NotImplemented
    for name, value in call.kwargs.items():
        if f"'{name}'" not in str(call.error).partition("\n")[0]:
            continue
        rest = {other: call.kwargs[other] for other in call.kwargs if other != name}
        unknown = "unexpected keyword" in str(call.error)
        if value is None and not unknown:
            return call.again(*call.args, **rest)
        if unknown and (name in _HINTS or (name == "out" and value is None)):
            result = call.again(*call.args, **rest)
            return result.pin_memory() if name == "pin_memory" and value else result
        for ours in _OTHER_NAMES.get(name, ()) if unknown else ():
            with contextlib.suppress(TypeError):
                return call.again(*call.args, **rest, **{ours: value})
    return NotImplemented


def softmax_with_stack_level(call: Call) -> Any:
    if call.module == "nn.functional" and "softmax" in call.name and len(call.args) in (3, 4):
        dtype = {"dtype": call.args[3]} if len(call.args) == 4 else {}
        return call.again(*call.args[:2], **dtype, **call.kwargs)
    return NotImplemented


def factors_first(call: Call) -> Any:
    """The old order of arguments, as in `p.add_(-lr, grad)` and `addmm(beta, x, alpha, a, b)`."""
    name = call.name.rstrip("_")
    if not call.misfits_signature or name not in _FACTORS:
        return NotImplemented
    count, names = _FACTORS[name]
    args, extra = list(call.args), len(call.args) - count
    if not 0 < extra <= len(names):
        return NotImplemented
    if len(names) == 2 and call.module != "Tensor":
        args[:2] = args[1], args[0]
    factors = dict(zip(names, args[1 : 1 + extra], strict=False))
    return call.again(args[0], *args[1 + extra :], **factors, **call.kwargs)


def arrays(call: Call) -> Any:
    """An operator takes a NumPy array, and sizes may be NumPy's 0-d arrays."""
    array = getattr(sys.modules.get("numpy"), "ndarray", ())
    if not call.misfits_signature:
        return NotImplemented
    is_operator = "cannot mix" in str(call.error) or call.name == "__setitem__"
    rank = max((arg.ndim for arg in call.args if isinstance(arg, Tensor)), default=0)

    def converted(value: Any) -> Any:
        if not isinstance(value, array):
            return value
        if not is_operator:
            return value.tolist() if value.ndim < 2 else value
        # NumPy would compute this, and it promotes a 0-d array as it does any other.
        return tt.as_tensor(value.reshape(1) if rank and not value.ndim else value)

    return call.mapped(converted)


def tensors_as_numbers(call: Call) -> Any:
    """A tensor of one element may stand for a size, a dim or a flag, and an int for a flag."""
    complaint = str(call.error)
    # The same complaint again means that an outer attempt has changed the wrong argument.
    if not call.misfits_signature or " must be " not in complaint or complaint == _answered.get():
        return NotImplemented
    given: dict[Any, Any] = dict(enumerate(call.args)) | call.kwargs
    if call.module == "Tensor":
        del given[0]
    changed = {place: _numbers(value, "be a bool" in complaint) for place, value in given.items()}
    places = [place for place in given if changed[place] is not given[place]]
    token = _answered.set(complaint)
    try:
        # Each alone, and then all, as for the sizes of `view`.
        for chosen in [[place] for place in places] + [places] * (len(places) > 1):
            args = [changed[i] if i in chosen else arg for i, arg in enumerate(call.args)]
            kwargs = {k: changed[k] if k in chosen else arg for k, arg in call.kwargs.items()}
            try:
                return call.again(*args, **kwargs)
            except TypeError as error:
                if type(error) is not TypeError:
                    raise
    finally:
        _answered.reset(token)
    return NotImplemented


def _numbers(value: Any, as_flag: bool) -> Any:
    if isinstance(value, list | tuple) and any(_number(item) is not item for item in value):
        return list(map(_number, value))
    return bool(value) if as_flag and type(value) is int else _number(value)


def _number(value: Any) -> Any:
    if not isinstance(value, Tensor) or value.numel() != 1 or value.is_meta:
        return value
    return value if value.requires_grad else value.item()


def einsum_sublists(call: Call) -> Any:
    if call.name != "einsum" or not call.args or not isinstance(call.args[0], Tensor):
        return NotImplemented
    letters = string.ascii_uppercase + string.ascii_lowercase
    count = len(call.args) // 2
    terms = [
        "".join("..." if dim is ... else letters[dim] for dim in sublist)
        for sublist in (*call.args[1::2], *call.args[2 * count :])
    ]
    equation = "->".join([",".join(terms[:count]), *terms[count:]])
    return tt.einsum(equation, *call.args[: 2 * count : 2])


RULES = (
    unsupported_arguments,
    einsum_sublists,
    keywords,
    softmax_with_stack_level,
    factors_first,
    arrays,
    tensors_as_numbers,
)
