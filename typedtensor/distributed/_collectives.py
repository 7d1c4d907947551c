"""The collective calls on tensors. None records a gradient.

`src` and `dst` are ranks in the world. With `async_op=True` a call still finishes before it
returns, and gives a `Work` that is complete.
"""

from __future__ import annotations

import enum
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeVar, overload

from typedtensor import _properties
from typedtensor._bytes import bytes_of
from typedtensor._errors import DTypeError, ShapeError
from typedtensor._native import Tensor, functions
from typedtensor.distributed._agreement import agree, facts_of, require_alike
from typedtensor.distributed._groups import resolve
from typedtensor.distributed._packing import packed, require_elements, unpack_into, working_dtype
from typedtensor.distributed._transport import COLLECTIVE_TAG, Transport, Work

T = TypeVar("T", bound=Tensor)


class ReduceOp(enum.StrEnum):
    """How the ranks' values are combined. Each value's string serves too."""

    SUM = "sum"
    AVG = "mean"
    PRODUCT = "prod"
    MIN = "min"
    MAX = "max"
    BAND = "band"
    BOR = "bor"
    BXOR = "bxor"


def _result(async_op: bool, otherwise: object = None) -> Any:
    return Work() if async_op else otherwise


def reduce_vector(transport: Transport, flat: Tensor, op: str) -> None:
    """Combines a vector on the CPU, which nothing else has used, in place."""
    import numpy as np

    array = np.frombuffer(bytes_of(flat), flat.dtype.__name__)
    transport.all_reduce(array, "sum" if op == "mean" else op)
    if op == "mean":
        flat.div_(transport.size)


def _reduced(transport: Transport, call: str, tensor: Tensor, op: str) -> Tensor:
    """The ranks' tensors combined, as a new one on the CPU."""
    if op not in list(ReduceOp):
        raise ValueError(f"{call}: 'op' must be one of {', '.join(ReduceOp)}, not {op!r}")
    require_elements(tensor)
    is_inexact = tensor.is_floating_point() or tensor.is_complex()
    if (
        (op in ("sum", "prod") and tensor.dtype is _properties.bool)
        or (op == "mean" and not is_inexact)
        or (op in ("min", "max") and tensor.is_complex())
        or (op in ("band", "bor", "bxor") and is_inexact)
    ):
        raise DTypeError(f"{call}: cannot take the {op} of {tensor.dtype.__name__}")
    result = functions.empty(tensor.shape, dtype=working_dtype(tensor.dtype), device="cpu")
    reduce_vector(transport, result.copy_(tensor.detach()).view(-1), op)
    return result


@overload
def all_reduce(
    tensor: T, op: str = "sum", group: object = None, async_op: Literal[False] = False
) -> T: ...
@overload
def all_reduce(tensor: T, op: str = "sum", group: object = None, *, async_op: bool) -> Any: ...
def all_reduce(tensor: T, op: str = "sum", group: object = None, async_op: bool = False) -> Any:
    """Combines the ranks' tensors in place, and returns the tensor."""
    if transport := resolve(group)._transport:
        agree(transport, call := f"all_reduce(op={str(op)!r})", [tensor])
        tensor.detach().copy_(_reduced(transport, call, tensor, op))
    return _result(async_op, tensor)


def reduce(
    tensor: Tensor, dst: int, op: str = "sum", group: object = None, async_op: bool = False
) -> Any:
    """Combines the ranks' tensors into that of rank `dst`."""
    members = resolve(group)
    if transport := members._transport:
        agree(transport, call := f"reduce(dst={dst}, op={str(op)!r})", [tensor])
        is_target = members._index_of(dst, call) == transport.rank
        result = _reduced(transport, call, tensor, op)
        if is_target:
            tensor.detach().copy_(result)
    return _result(async_op)


@overload
def broadcast(
    tensor: T, src: int = 0, group: object = None, async_op: Literal[False] = False
) -> T: ...
@overload
def broadcast(tensor: T, src: int = 0, group: object = None, *, async_op: bool) -> Any: ...
def broadcast(tensor: T, src: int = 0, group: object = None, async_op: bool = False) -> Any:
    """Overwrites every rank's tensor with that of rank `src`, and returns it."""
    members = resolve(group)
    if transport := members._transport:
        agree(transport, call := f"broadcast(src={src})", [tensor])
        source = members._index_of(src, call)
        require_elements(tensor)
        copy = functions.empty(tensor.shape, dtype=tensor.dtype, device="cpu")
        if transport.rank == source:
            transport.broadcast(bytes_of(copy.copy_(tensor.detach())), source)
        else:
            transport.broadcast(bytes_of(copy), source)
            tensor.detach().copy_(copy)
    return _result(async_op, tensor)


def barrier(group: object = None, async_op: bool = False, device_ids: object = None) -> Any:
    """Returns once every rank has called it. It needs no device, and so ignores `device_ids`."""
    if transport := resolve(group)._transport:
        agree(transport, "barrier()")
    return _result(async_op)


def _exchange(
    transport: Transport, call: str, outgoing: Mapping[int, Any], incoming: Mapping[int, Any]
) -> None:
    """Sends each tensor of `outgoing` to its rank, and fills each of `incoming` from its rank."""
    plan = [{peer: _loose_facts(x) for peer, x in side.items()} for side in (outgoing, incoming)]
    plans = agree(transport, call, note=plan)
    for rank, (sends, receives) in enumerate(plans):
        if wrong := {*sends, *receives} - set(range(transport.size)):
            raise ValueError(f"{call}: rank {rank} passed {max(wrong) + 1} tensors in a list")
    for sender, (sends, _) in enumerate(plans):
        for receiver, (_, receives) in enumerate(plans):
            if (receiver in sends) != (sender in receives):
                short = sender if sender in receives else receiver
                raise ValueError(f"{call}: rank {short} must pass a tensor for each rank")
            if receiver in sends:
                sides = (sender, sends[receiver]), (receiver, receives[sender])
                require_alike(call, f"the tensor from rank {sender}", *sides)
    for peer, tensor in outgoing.items():
        transport.send(packed(tensor), peer, COLLECTIVE_TAG)
    arrived = [transport.receive(peer, COLLECTIVE_TAG)[1] for peer in incoming]
    transport.flush()
    for tensor, data in zip(incoming.values(), arrived, strict=True):
        unpack_into(tensor, data)


def _loose_facts(tensor: Any) -> Any:
    """PyTorch programs gather a 0-d tensor into one of shape (1,), and into unnamed ones."""
    if isinstance(tensor, Tensor) and not tensor.is_sparse:
        return facts_of(tensor.detach().rename(None).squeeze())
    return facts_of(tensor)


def _to_all(transport: Transport, tensor: Tensor) -> dict[int, Tensor]:
    return dict.fromkeys(range(transport.size), tensor)


def _by_rank(tensors: Sequence[Tensor] | None) -> dict[int, Tensor]:
    return dict(enumerate(tensors or ()))


def all_gather(
    tensor_list: Sequence[Tensor], tensor: Tensor, group: object = None, async_op: bool = False
) -> Any:
    """Fills each of `tensor_list` with one rank's tensor."""
    if transport := resolve(group)._transport:
        _exchange(transport, "all_gather()", _to_all(transport, tensor), _by_rank(tensor_list))
    return _result(async_op)


def _shares(call: str, whole: Tensor, count: int, sizes: Sequence[int] | None) -> dict[int, Tensor]:
    """Views of a tensor's first dim, one for each rank."""
    if not sizes and (not whole.ndim or len(whole) % count):
        raise ShapeError(f"{call}: shape {whole.shape} does not split evenly among {count} ranks")
    return _by_rank(whole.detach().split(list(sizes or [len(whole) // count] * count)))


def all_gather_into_tensor(
    output_tensor: Tensor, input_tensor: Tensor, group: object = None, async_op: bool = False
) -> Any:
    """Fills `output_tensor` with the ranks' tensors, joined or stacked along its first dim."""
    if transport := resolve(group)._transport:
        agree(transport, call := "all_gather_into_tensor()", [output_tensor, input_tensor])
        shares = _shares(call, output_tensor, transport.size, None)
        _exchange(transport, call, _to_all(transport, input_tensor), shares)
    return _result(async_op)


def gather(
    tensor: Tensor,
    gather_list: Sequence[Tensor] | None = None,
    dst: int = 0,
    group: object = None,
    async_op: bool = False,
) -> Any:
    """Fills each of `gather_list`, on rank `dst`, with one rank's tensor."""
    members = resolve(group)
    if transport := members._transport:
        target = members._index_of(dst, call := f"gather(dst={dst})")
        incoming = _by_rank(gather_list if transport.rank == target else None)
        _exchange(transport, call, {target: tensor}, incoming)
    return _result(async_op)


def scatter(
    tensor: Tensor,
    scatter_list: Sequence[Tensor] | None = None,
    src: int = 0,
    group: object = None,
    async_op: bool = False,
) -> Any:
    """Fills each rank's tensor with its own one of rank `src`'s `scatter_list`."""
    members = resolve(group)
    if transport := members._transport:
        source = members._index_of(src, call := f"scatter(src={src})")
        outgoing = _by_rank(scatter_list if transport.rank == source else None)
        _exchange(transport, call, outgoing, {source: tensor})
    return _result(async_op)


def all_to_all(
    output_tensor_list: Sequence[Tensor],
    input_tensor_list: Sequence[Tensor],
    group: object = None,
    async_op: bool = False,
) -> Any:
    """Sends input `i` to rank `i`, and fills output `i` from rank `i`."""
    if transport := resolve(group)._transport:
        sides = _by_rank(input_tensor_list), _by_rank(output_tensor_list)
        _exchange(transport, "all_to_all()", *sides)
    return _result(async_op)


def all_to_all_single(
    output: Tensor,
    input: Tensor,
    output_split_sizes: Sequence[int] | None = None,
    input_split_sizes: Sequence[int] | None = None,
    group: object = None,
    async_op: bool = False,
) -> Any:
    """`all_to_all`, on pieces of the first dims."""
    if transport := resolve(group)._transport:
        call = "all_to_all_single()"
        outgoing = _shares(call, input, transport.size, input_split_sizes)
        incoming = _shares(call, output, transport.size, output_split_sizes)
        _exchange(transport, call, outgoing, incoming)
    return _result(async_op)


def reduce_scatter_tensor(
    output: Tensor, input: Tensor, op: str = "sum", group: object = None, async_op: bool = False
) -> Any:
    """Combines the ranks' inputs, and gives each rank one piece of the first dim."""
    if transport := resolve(group)._transport:
        agree(transport, call := f"reduce_scatter_tensor(op={str(op)!r})", [output, input])
        given = _shares(call, input, transport.size, None)[transport.rank]
        sides = [(transport.rank, _loose_facts(side)) for side in (given, output)]
        require_alike(call, "a piece of the input, which must match the output,", *sides)
        share = _reduced(transport, call, input, op).view(transport.size, *output.shape)
        output.detach().copy_(share[transport.rank])
    return _result(async_op)


def reduce_scatter(
    output: Tensor,
    input_list: Sequence[Tensor],
    op: str = "sum",
    group: object = None,
    async_op: bool = False,
) -> Any:
    """Combines the ranks' input `i` into the output of rank `i`."""
    return reduce_scatter_tensor(output, functions.stack(input_list), op, group, async_op)
