"""Tensors from one rank to another."""

from __future__ import annotations

import pickle
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from typedtensor._errors import DTypeError, ShapeError
from typedtensor._native import Tensor
from typedtensor.distributed._groups import resolve
from typedtensor.distributed._packing import packed, unpack_into
from typedtensor.distributed._transport import COLLECTIVE_TAG, Work

# The receives that have not been waited for, by group, sender and tag.
_posted: dict[tuple[object, int | None, int], deque[Work]] = defaultdict(deque)


def _require_tag(call: str, tag: int) -> None:
    if tag not in range(COLLECTIVE_TAG):
        raise ValueError(f"{call}(): 'tag' must be from 0 to {COLLECTIVE_TAG - 1}, not {tag}")


def send(tensor: Tensor, dst: int, group: object = None, tag: int = 0) -> None:
    """Sends a copy of the tensor, without waiting for `dst` to receive it."""
    _require_tag("send", tag)
    members = resolve(group)
    if transport := members._transport:
        target, data = members._index_of(dst, "send()"), packed(tensor)
        transport.send(pickle.dumps((tensor.dtype.__name__, tuple(tensor.shape))), target, tag)
        transport.send(data, target, tag)


def _receive(tensor: Tensor, src: int | None, group: object, tag: int) -> int:
    members = resolve(group)
    if not (transport := members._transport):
        return -1
    source = None if src is None else members._index_of(src, "recv()")
    source, facts = transport.receive(source, tag)
    (dtype, shape), data = pickle.loads(facts), transport.receive(source, tag)[1]
    sender = members._ranks[source]
    if dtype != tensor.dtype.__name__:
        raise DTypeError(f"recv(): rank {sender} sent {dtype}, not {tensor.dtype.__name__}")
    if len(data) != tensor.numel() * tensor.element_size():
        raise ShapeError(f"recv(): rank {sender} sent shape {shape}, not {tensor.shape}")
    unpack_into(tensor, data)
    return sender


def recv(tensor: Tensor, src: int | None = None, group: object = None, tag: int = 0) -> int:
    """Fills the tensor from rank `src`, or from any rank, and returns the sender."""
    _require_tag("recv", tag)
    if posted := _posted.get((resolve(group), src, tag)):
        posted[-1].wait()
    return _receive(tensor, src, group, tag)


def isend(tensor: Tensor, dst: int, group: object = None, tag: int = 0) -> Work:
    """The same as `send`, which does not wait either."""
    send(tensor, dst, group, tag)
    return Work()


def irecv(tensor: Tensor, src: int | None = None, group: object = None, tag: int = 0) -> Work:
    """`recv`, which happens when the result is waited for."""
    _require_tag("irecv", tag)
    posted = _posted[resolve(group), src, tag]

    def finish() -> None:
        # Messages match receives in the order of the calls, whichever is waited for first.
        while posted[0] is not work:
            posted[0].wait()
        posted.popleft()
        _receive(tensor, src, group, tag)

    posted.append(work := Work(finish))
    return work


@dataclass
class P2POp:
    """A call of `isend` or `irecv`, for `batch_isend_irecv`."""

    op: Callable[..., Work]
    tensor: Tensor
    peer: int
    group: object = None
    tag: int = 0


def batch_isend_irecv(p2p_op_list: Iterable[P2POp]) -> list[Work]:
    """Makes each call in turn."""
    return [each.op(each.tensor, each.peer, each.group, each.tag) for each in p2p_op_list]
