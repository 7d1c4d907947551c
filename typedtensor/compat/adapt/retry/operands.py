"""Shapes, dtypes, devices and layouts that our rules refuse."""

from __future__ import annotations

import numbers
import warnings
from typing import Any

import typedtensor as tt
from typedtensor import DeviceError, DTypeError, ShapeError, Tensor
from typedtensor.compat.adapt.retry.call import Call
from typedtensor.compat.spellings.functions import can_cast
from typedtensor.nn import functional as F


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
    if call.name == "nan_to_num" and "out of range" in str(call.error):
        tensor, *rest = call.args
        if tensor.dtype is not tt.float64:
            return call.again(tensor.double(), *rest, **call.kwargs).to(tensor.dtype)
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
        cast = value if repr(cast) == repr(value) else cast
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
