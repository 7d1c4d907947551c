"""The rules of `retry.py`. Each gives a refused call's result, or `NotImplemented`."""

from __future__ import annotations

import contextlib
import importlib
import numbers
import string
import sys
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import typedtensor as tt
from typedtensor import DeviceError, DTypeError, ShapeError, Tensor, _construct
from typedtensor.compat.spellings.functions import can_cast
from typedtensor.compat.unsupported import Placeholder, refuse
from typedtensor.nn import functional as F


class Call(NamedTuple):
    """A method's tensor is its first argument, and its module is "Tensor"."""

    error: Exception
    module: str
    name: str
    args: list[Any]
    kwargs: dict[str, Any]

    @property
    def misfits_signature(self) -> bool:
        return type(self.error) is TypeError

    @property
    def function(self) -> Any:
        home = f"typedtensor._native.functions_{self.module.replace('.', '_')}".rstrip("_")
        return getattr(
            Tensor if self.module == "Tensor" else importlib.import_module(home), self.name
        )

    def again(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def mapped(self, change: Callable[[Any], Any], start: int = 0) -> Any:
        """The result with each argument from `start` changed, if that changes any."""
        changed = False

        def visit(value: Any) -> Any:
            nonlocal changed
            if type(value) in (list, tuple):
                return type(value)(map(visit, value))
            new = change(value)
            changed |= new is not value
            return new

        args = [*self.args[:start], *map(visit, self.args[start:])]
        kwargs = {name: visit(value) for name, value in self.kwargs.items()}
        return self.again(*args, **kwargs) if changed else NotImplemented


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
    if not call.misfits_signature or " must be " not in str(call.error):
        return NotImplemented
    for place, given in (*enumerate(call.args), *call.kwargs.items()):
        number = _number(given)
        if isinstance(given, list | tuple) and any(_number(item) is not item for item in given):
            number = list(map(_number, given))
        elif type(given) is int and "must be a bool" in str(call.error):
            number = bool(given)
        if number is not given and not (place == 0 and call.module == "Tensor"):
            args = [number if i == place else arg for i, arg in enumerate(call.args)]
            kwargs = {name: number if name == place else arg for name, arg in call.kwargs.items()}
            try:
                return call.again(*args, **kwargs)
            except TypeError as error:
                if type(error) is not TypeError:
                    raise
    return NotImplemented


def _number(value: Any) -> Any:
    if not isinstance(value, Tensor) or value.numel() != 1 or value.is_meta:
        return value
    return value if value.requires_grad else value.item()


class _NestedIndex(Exception):
    """Whether PyTorch reads a nested list as a tensor or as a tuple depends on its place."""


_strict_index_tensor = _construct.index_tensor


def _is_nested(key: object) -> bool:
    kinds = (list, tuple, range, slice, Tensor, getattr(sys.modules.get("numpy"), "ndarray", ()))
    return isinstance(key, list) and any(
        item is None or item is ... or isinstance(item, kinds) for item in key[:32]
    )


def index_tensor(index: object) -> Tensor:
    if _is_nested(index):
        raise _NestedIndex
    return _strict_index_tensor(index)


def nested_index(call: Call) -> Any:
    if not isinstance(call.error, _NestedIndex):
        return NotImplemented
    tensor, key, *value = call.args
    if isinstance(key, list):
        key = tuple(key) if len(key) < 32 else _strict_index_tensor(key)
    else:
        key = tuple(_strict_index_tensor(part) if _is_nested(part) else part for part in key)
    return call.again(tensor, key, *value)


def destination(call: Call) -> Any:
    """`out=` takes the shape of the result, and casts it."""
    out = call.kwargs.get("out")
    if out is None or not isinstance(call.error, TypeError):
        return NotImplemented
    result = call.again(*call.args, **{k: v for k, v in call.kwargs.items() if k != "out"})
    pairs: Any = [(out, result)] if isinstance(out, Tensor) else list(zip(out, result, strict=True))
    if not all(isinstance(to, Tensor) and can_cast(part.dtype, to.dtype) for to, part in pairs):
        return NotImplemented
    for target, part in pairs:
        target.resize_(part.shape).copy_(part)
    return out


# By operation, the position and the name of the number that it stores.
_STORED = {
    "__setitem__": (2, "value"),
    "fill": (1, "value"),
    "full": (1, "fill_value"),
    "full_like": (1, "fill_value"),
    "index_fill": (3, "value"),
    "masked_fill": (2, "value"),
    "new_full": (2, "fill_value"),
    "pad": (3, "value"),
    "scatter": (3, "value"),
    "threshold": (2, "value"),
}


def stored_numbers(call: Call) -> Any:
    """A number that is stored as an element is cast, as a tensor would be."""
    if call.name == "copy_" and isinstance(call.args[-1], numbers.Number) and len(call.args) == 2:
        return call.args[0].fill_(call.args[1])
    name = call.name if call.name.startswith("__") else call.name.rstrip("_")
    if name not in _STORED or not isinstance(call.error, DTypeError):
        return NotImplemented
    place, keyword = _STORED[name]
    value = call.args[place] if place < len(call.args) else call.kwargs.get(keyword)
    dtype = call.kwargs.get("dtype") or getattr(call.args[0], "dtype", None)
    if isinstance(value, Tensor):
        cast = value.to(dtype)
    elif isinstance(value, numbers.Real) and dtype is not None:
        exact = tt.int64 if isinstance(value, numbers.Integral) else tt.float64
        cast = tt.tensor(value, dtype=exact, device="cpu").to(dtype).item()
        cast = value if cast == value and type(cast) is type(value) else cast
    else:
        return NotImplemented
    if cast is value:
        return NotImplemented
    if place < len(call.args):
        return call.again(*call.args[:place], cast, *call.args[place + 1 :], **call.kwargs)
    return call.again(*call.args, **call.kwargs | {keyword: cast})


def unaligned_view(call: Call) -> Any:
    """A file that is mapped into memory may have its elements at any address."""
    if call.name == "view" and "is not aligned" in str(call.error):
        tensor, *rest = call.args
        if tensor.storage_offset():
            return call.again(tensor.clone(), *rest, **call.kwargs)
    return NotImplemented


def expanded_destination(call: Call) -> Any:
    """One value may be written to elements that share memory, so it is written to one of each."""
    if call.name not in ("fill_", "masked_fill_", "zero_") or "is expanded" not in str(call.error):
        return NotImplemented
    tensor, *rest = call.args
    shared = [dim for dim, size in enumerate(tensor.shape) if size > 1 and tensor.stride(dim) == 0]
    if not shared or (call.name == "masked_fill_" and not rest):
        return NotImplemented
    if call.name == "masked_fill_":
        rest[0] = rest[0].expand(tensor.shape).any(shared, keepdim=True)
    distinct = tensor[tuple(slice(1 if dim in shared else None) for dim in range(tensor.ndim))]
    call.again(distinct, *rest, **call.kwargs)
    return tensor


def counting_bools(call: Call) -> Any:
    if call.name != "einsum" or "cannot sum bools" not in str(call.error):
        return NotImplemented
    return call.mapped(lambda operand: operand.long() if isinstance(operand, Tensor) else operand)


def integer_range(call: Call) -> Any:
    """An integer range drops the fractions of its bounds."""
    if call.name != "arange" or not isinstance(call.error, DTypeError):
        return NotImplemented
    return call.mapped(lambda bound: int(bound) if isinstance(bound, float) else bound)


def host_operands(call: Call) -> Any:
    """A 0-d tensor on the CPU mixes with any device, and so does an index or an assigned value."""
    if not isinstance(call.error, DeviceError):
        return NotImplemented
    given = (*call.args, *call.kwargs.values())
    place = next((x.device for x in given if isinstance(x, Tensor) and not x.is_cpu), None)
    is_subscript = call.name in ("__getitem__", "__setitem__")

    def moved(value: Any) -> Any:
        may_move = isinstance(value, Tensor) and value.is_cpu and (is_subscript or value.ndim == 0)
        return value.to(place) if may_move else value

    return call.mapped(moved, start=call.name.endswith("_")) if place else NotImplemented


def broadcast_losses(call: Call) -> Any:
    """PyTorch broadcasts a target of another shape, with at most a warning."""
    losses = ("huber_loss", "kl_div", "l1_loss", "mse_loss", "smooth_l1_loss")
    if call.name not in losses or not isinstance(call.error, ShapeError):
        return NotImplemented
    options = dict(call.kwargs)
    pair = [*call.args, *(options.pop(name) for name in ("input", "target") if name in options)][:2]
    if pair[0].shape == pair[1].shape:
        return NotImplemented
    message = f"{call.name}(): broadcasting {pair[0].shape} with a target of {pair[1].shape}"
    both = tt.broadcast_tensors(*pair)
    warnings.warn(f"{message} is probably a mistake", stacklevel=3)
    result = call.again(*both, *call.args[2:], **options)
    if options.get("reduction") == "batchmean" and pair[0].ndim:
        return result * (len(both[0]) / len(pair[0]))
    return result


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


def dropout_of_any_rank(call: Call) -> Any:
    """PyTorch only warns, and drops whole channels, which it takes to be dim 1."""
    if call.name not in ("dropout2d", "dropout3d") or not isinstance(call.error, ShapeError):
        return NotImplemented
    if not call.args or call.args[0].ndim < 2:
        return NotImplemented
    x = call.args[0]
    batch = x[None] if call.name == "dropout3d" else x
    options = dict(zip(("p", "training", "inplace"), call.args[1:], strict=False)) | call.kwargs
    in_place = options.pop("inplace", False)
    kept = F.dropout(x.new_ones(*batch.shape[:2], *[1] * (batch.ndim - 2)), **options)
    kept = kept[0] if call.name == "dropout3d" else kept
    return x.mul_(kept) if in_place else x * kept


RULES = (
    unsupported_arguments,
    nested_index,
    einsum_sublists,
    keywords,
    softmax_with_stack_level,
    factors_first,
    arrays,
    tensors_as_numbers,
    stored_numbers,
    unaligned_view,
    expanded_destination,
    counting_bools,
    integer_range,
    host_operands,
    broadcast_losses,
    dropout_of_any_rank,
    destination,
)
