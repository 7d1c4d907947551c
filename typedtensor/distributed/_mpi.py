"""The transport for ranks that `mpiexec` started. It needs the `mpi` extra."""

from __future__ import annotations

import atexit
import sys
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import mpi4py.run
import numpy as np
from mpi4py import MPI

from typedtensor.distributed._transport import COLLECTIVE_TAG, timed_out

if TYPE_CHECKING:
    from numpy.typing import NDArray

T = TypeVar("T")
_REDUCTIONS = {
    "sum": MPI.SUM,
    "prod": MPI.PROD,
    "min": MPI.MIN,
    "max": MPI.MAX,
    "band": MPI.BAND,
    "bor": MPI.BOR,
    "bxor": MPI.BXOR,
}
# MPI before version 4 counts elements in 32 bits.
_MOST_AT_ONCE = 2**27
_SPIN_SECONDS = 1e-3
_sends: list[tuple[MPI.Request, int, bytes]] = []  # each with its tag, and the data that it reads
_has_failed = False


def abort_on_exception() -> None:
    """A rank that fails would otherwise wait at exit for the others, which wait for it."""
    report = sys.excepthook

    def hook(*exception: Any) -> None:
        global _has_failed
        _has_failed = True
        mpi4py.run.set_abort_status(1)
        report(*exception)

    sys.excepthook = hook


@atexit.register
def _finish_sends() -> None:
    if _sends and not (_has_failed or MPI.Is_finalized()):
        MPI.Request.Waitall([request for request, _, _ in _sends])


class MpiTransport:
    def __init__(self, comm: Any = MPI.COMM_WORLD, timeout: float | None = None) -> None:
        self.comm, self.timeout = comm, timeout
        self.rank: int = comm.Get_rank()
        self.size: int = comm.Get_size()

    def _until(self, attempt: Callable[[], T | None]) -> T:
        """Waits in Python, where Ctrl-C and the timeout work, and without holding a core."""
        start = time.monotonic()
        while not (outcome := attempt()):
            waited = time.monotonic() - start
            if self.timeout is not None and waited > self.timeout:
                raise timed_out(self.timeout)
            if waited > _SPIN_SECONDS:
                time.sleep(min(waited / 20, 0.01))
        return outcome

    def send(self, data: bytes | memoryview, peer: int, tag: int) -> None:
        _sends[:] = [entry for entry in _sends if not entry[0].Test()]
        copy = bytes(data)
        _sends.append((self.comm.Isend(copy, peer, tag), tag, copy))

    def receive(self, peer: int | None, tag: int) -> tuple[int, memoryview]:
        status, source = MPI.Status(), MPI.ANY_SOURCE if peer is None else peer
        message = self._until(lambda: self.comm.Improbe(source, tag, status))
        data = np.empty(status.Get_count(), np.uint8)
        message.Recv(data)
        return status.Get_source(), data.data

    def flush(self) -> None:
        MPI.Request.Waitall([request for request, tag, _ in _sends if tag == COLLECTIVE_TAG])

    def all_gather(self, value: object) -> list[Any]:
        self._until(self.comm.Ibarrier().Test)
        values: list[Any] = self.comm.allgather(value)
        return values

    def all_reduce(self, array: NDArray[Any], op: str) -> None:
        # MPI's minimum and maximum may drop a NaN.
        may_lose = op in ("min", "max") and array.dtype.kind == "f"
        lost = np.isnan(array) if may_lose else None
        for start in range(0, len(array), _MOST_AT_ONCE):
            piece = array[start : start + _MOST_AT_ONCE]
            self.comm.Allreduce(MPI.IN_PLACE, piece, _REDUCTIONS[op])
        if lost is not None:
            self.all_reduce(lost.view(np.uint8), "max")
            array[lost] = np.nan

    def broadcast(self, data: memoryview, source: int) -> None:
        for start in range(0, len(data), _MOST_AT_ONCE):
            self.comm.Bcast(data[start : start + _MOST_AT_ONCE], source)

    def split(self, ranks: Sequence[int], timeout: float | None) -> MpiTransport | None:
        is_member = self.rank in ranks
        comm = self.comm.Split(0 if is_member else MPI.UNDEFINED, self.rank)
        return MpiTransport(comm, timeout or self.timeout) if is_member else None

    def close(self) -> None:
        """MPI itself lasts until the process exits, since it cannot be started twice."""
