"""Moves many tensors in a few large messages, since each message has a fixed cost."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from typedtensor import _properties
from typedtensor._bytes import bytes_of
from typedtensor._native import Tensor, functions
from typedtensor.distributed._agreement import agree
from typedtensor.distributed._collectives import reduce_vector
from typedtensor.distributed._groups import resolve
from typedtensor.distributed._packing import packed, require_elements, working_dtype
from typedtensor.distributed._transport import Transport

DEFAULT_BUCKET_BYTES = 25 * 2**20


def _buckets(tensors: Iterable[Tensor], most_bytes: float) -> Iterator[list[Tensor]]:
    """Lists of one dtype. A tensor that is larger than a bucket is in one of its own."""
    filling: dict[object, tuple[list[Tensor], int]] = {}
    for tensor in tensors:
        require_elements(tensor)
        size = tensor.numel() * tensor.element_size()
        bucket, filled = filling.get(tensor.dtype, ([], 0))
        if bucket and filled + size > most_bytes:
            yield bucket
            bucket, filled = [], 0
        bucket.append(tensor)
        filling[tensor.dtype] = bucket, filled + size
    yield from (bucket for bucket, _ in filling.values())


def _vector_for(bucket: Sequence[Tensor], dtype: _properties.dtype) -> tuple[Tensor, list[Tensor]]:
    """A new vector on the CPU, and a view of it in each tensor's shape."""
    sizes = [tensor.numel() for tensor in bucket]
    flat = functions.empty(sum(sizes), dtype=dtype, device="cpu")
    pieces = zip(flat.split(sizes), bucket, strict=True)
    return flat, [piece.view(tensor.shape, names=tensor.names) for piece, tensor in pieces]


def average_in_buckets(
    transport: Transport, call: str, parameters: Sequence[Tensor], most_bytes: float, as_views: bool
) -> None:
    """With `as_views`, a gradient on the CPU becomes a view of its bucket, which saves a copy."""
    present = agree(transport, call, parameters, [each.grad is not None for each in parameters])
    used = [each for each, *flags in zip(parameters, *present, strict=True) if any(flags)]
    for bucket in _buckets(used, most_bytes):
        flat, views = _vector_for(bucket, working_dtype(bucket[0].dtype))
        for parameter, view in zip(bucket, views, strict=True):
            if (grad := parameter.grad) is None:
                view.zero_()
            else:
                view.copy_((grad.to_dense() if grad.is_sparse else grad).detach())
        reduce_vector(transport, flat, "mean")
        for parameter, view in zip(bucket, views, strict=True):
            if as_views or parameter.grad is None or parameter.grad.is_sparse:
                parameter.grad = view.to(parameter.device, parameter.dtype).detach()
            else:
                parameter.grad.detach().copy_(view)


def average_gradients(parameters: Iterable[Tensor], group: object = None) -> None:
    """Gives each parameter the mean of the ranks' gradients; a rank that has none counts zeros."""
    if transport := resolve(group)._transport:
        call = "average_gradients()"
        average_in_buckets(transport, call, list(parameters), DEFAULT_BUCKET_BYTES, False)


def copy_from_first_rank(
    transport: Transport, call: str, tensors: Sequence[Tensor], most_bytes: float
) -> None:
    """It writes only to the tensors that differ, since a graph may have saved the others."""
    agree(transport, call, tensors)
    for bucket in _buckets(tensors, most_bytes):
        flat, views = _vector_for(bucket, bucket[0].dtype)
        if transport.rank == 0:
            for tensor, view in zip(bucket, views, strict=True):
                view.copy_(tensor.detach())
        transport.broadcast(bytes_of(flat), 0)
        if transport.rank != 0:
            for tensor, view in zip(bucket, views, strict=True):
                if bytes(packed(tensor)) != bytes(bytes_of(view)):
                    tensor.detach().copy_(view)
