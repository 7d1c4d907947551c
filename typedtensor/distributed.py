"""Collectives over MPI, for programs started by `mpiexec`. It needs the `mpi` extra.

Every rank must make the same call. The ranks first compare their calls and their tensors' types, so
that a disagreement raises on all of them instead of hanging some.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeVar

from mpi4py import MPI

import typedtensor as tt
from typedtensor import Tensor
from typedtensor._printing import shape_text

__all__ = ["all_reduce", "average_gradients", "broadcast", "get_rank", "get_world_size"]

T = TypeVar("T", bound=Tensor)
Reduction = Literal["sum", "mean", "prod", "min", "max"]

_REDUCTIONS = {"sum": MPI.SUM, "mean": MPI.SUM, "prod": MPI.PROD, "min": MPI.MIN, "max": MPI.MAX}
# MPI before version 4 counts elements in 32 bits.
_MOST_AT_ONCE = 2**27
# What must agree, and the error when it does not.
_FACTS: dict[str, tuple[type[Exception], Callable[[Tensor], object]]] = {
    "shape": (tt.ShapeError, shape_text),
    "dtype": (tt.DTypeError, lambda tensor: tensor.dtype.__name__),
    "device": (tt.DeviceError, lambda tensor: tensor.device.type),
    "layout": (tt.LayoutError, lambda tensor: tensor.layout.__name__),
}


def get_rank(comm: MPI.Comm = MPI.COMM_WORLD) -> int:
    """This process's number, from 0."""
    return comm.Get_rank()


def get_world_size(comm: MPI.Comm = MPI.COMM_WORLD) -> int:
    """How many processes there are."""
    return comm.Get_size()


def _agree(comm: MPI.Comm, call: str, tensors: Sequence[object]) -> None:
    def facts(tensor: object) -> dict[str, object] | str:
        if not isinstance(tensor, Tensor):
            return type(tensor).__name__
        return {fact: read(tensor) for fact, (_, read) in _FACTS.items()}

    everyone: list[Any] = comm.allgather((call, list(map(facts, tensors))))
    first_call, first_types = everyone[0]
    for rank, (their_call, types) in enumerate(everyone):
        if (their_call, len(types)) != (first_call, len(first_types)):
            raise ValueError(
                f"rank 0 called {first_call} with {len(first_types)} tensors, "
                f"but rank {rank} called {their_call} with {len(types)}"
            )
        for i, (theirs, first) in enumerate(zip(types, first_types, strict=True)):
            if isinstance(theirs, str):
                raise TypeError(f"{call}: rank {rank} passed {theirs}, not a tensor")
            for fact, (error, _) in _FACTS.items():
                if theirs[fact] != first[fact]:
                    raise error(
                        f"{call}: tensor {i} has {fact} {first[fact]} on rank 0, "
                        f"but {theirs[fact]} on rank {rank}"
                    )


def _in_pieces(flat: Tensor, communicate: Callable[[Any], None]) -> None:
    for start in range(0, len(flat), _MOST_AT_ONCE):
        communicate(flat[start : start + _MOST_AT_ONCE].numpy())


def _reduce(tensor: Tensor, op: Reduction, comm: MPI.Comm) -> None:
    halved = tensor.dtype in (tt.float16, tt.bfloat16)
    flat = tensor.detach().to("cpu", tt.float32 if halved else None, copy=True).view(-1)
    # MPI's minimum and maximum may drop a NaN.
    lost = flat.isnan().byte() if op in ("min", "max") and flat.is_floating_point() else None
    _in_pieces(flat, lambda piece: comm.Allreduce(MPI.IN_PLACE, piece, _REDUCTIONS[op]))
    if lost is not None:
        _in_pieces(lost, lambda piece: comm.Allreduce(MPI.IN_PLACE, piece, MPI.MAX))
        flat.masked_fill_(lost.bool(), tt.nan)
    if op == "mean":
        flat /= comm.Get_size()
    tensor.detach().copy_(flat.view(tensor.shape))


def all_reduce(tensor: T, op: Reduction = "sum", comm: MPI.Comm = MPI.COMM_WORLD) -> T:
    """Combines the ranks' tensors in place, and returns the tensor. It records no gradient."""
    _agree(comm, f"all_reduce(op={op!r})", [tensor])
    if op not in _REDUCTIONS:
        raise ValueError(f"all_reduce(): 'op' must be one of {', '.join(_REDUCTIONS)}, not {op!r}")
    inexact = tensor.is_floating_point() or tensor.is_complex()
    if (
        tensor.dtype is tt.bool
        or (op == "mean" and not inexact)
        or (op in ("min", "max") and tensor.is_complex())
    ):
        raise tt.DTypeError(f"all_reduce(): cannot take the {op} of {tensor.dtype.__name__}")
    _reduce(tensor, op, comm)
    return tensor


def broadcast(tensor: T, src: int = 0, comm: MPI.Comm = MPI.COMM_WORLD) -> T:
    """Overwrites every rank's tensor with that of rank `src`, and returns it."""
    _agree(comm, f"broadcast(src={src!r})", [tensor])
    if src not in range(comm.Get_size()):
        raise ValueError(f"broadcast(): there is no rank {src} among {comm.Get_size()}")
    packed = tensor.detach().to("cpu", copy=True)
    _in_pieces(packed.view(-1).view(tt.uint8), lambda piece: comm.Bcast(piece, src))
    tensor.detach().copy_(packed)
    return tensor


def average_gradients(parameters: Iterable[Tensor], comm: MPI.Comm = MPI.COMM_WORLD) -> None:
    """Gives each parameter the mean of the ranks' gradients; a rank that has none counts zeros."""
    listed = list(parameters)
    _agree(comm, "average_gradients()", listed)
    present = comm.allgather([parameter.grad is not None for parameter in listed])
    for parameter, anywhere in zip(listed, map(any, zip(*present, strict=True)), strict=True):
        if anywhere:
            if parameter.grad is None:
                parameter.grad = tt.zeros_like(parameter)
            _reduce(parameter.grad, "mean", comm)
