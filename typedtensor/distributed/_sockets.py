"""The transport for ranks on one machine that MPI did not start."""

from __future__ import annotations

import contextlib
import functools
import itertools
import pickle
import socket
import struct
import threading
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from typedtensor.distributed._rendezvous import meet
from typedtensor.distributed._transport import COLLECTIVE_TAG, DistError, timed_out

if TYPE_CHECKING:
    from numpy.typing import NDArray

_HEADER = struct.Struct("qqq")  # the group's number, the tag and the length
_REDUCTIONS: dict[str, np.ufunc] = {
    "sum": np.add,
    "prod": np.multiply,
    "min": np.minimum,
    "max": np.maximum,
    "band": np.bitwise_and,
    "bor": np.bitwise_or,
    "bxor": np.bitwise_xor,
}
_SMALL_BYTES = 2**16


def _read(link: socket.socket, count: int) -> memoryview:
    left = data = np.empty(count, np.uint8).data
    while left:
        if not (got := link.recv_into(left, 0, socket.MSG_WAITALL)):
            raise EOFError
        left = left[got:]
    return data


def _gone(peer: int) -> DistError:
    return DistError(f"rank {peer} has exited or left the group, but this call needs it")


class Mesh:
    """A thread for each other rank takes in all that it sends, so no send can deadlock."""

    def __init__(self, job: str, rank: int, size: int, seconds: float) -> None:
        self.rank = rank
        with contextlib.ExitStack() as held:
            self.links = meet(job, rank, size, seconds, held)
            self.held = held.pop_all()
        self.sending = {peer: threading.Lock() for peer in self.links}
        self.changed = threading.Condition()
        self.inbox: dict[tuple[int, int, int], deque[memoryview]] = defaultdict(deque)
        self.gone: set[int] = set()
        self.group_numbers = itertools.count()
        self.readers = [
            threading.Thread(target=self._take_in, args=(peer,), name=f"rank {peer}", daemon=True)
            for peer in self.links
        ]
        for reader in self.readers:
            reader.start()

    def _take_in(self, peer: int) -> None:
        try:
            with contextlib.suppress(EOFError, OSError):
                while True:
                    group, tag, length = _HEADER.unpack(_read(self.links[peer], _HEADER.size))
                    self._deliver((peer, group, tag), _read(self.links[peer], length))
        finally:
            with self.changed:
                self.gone.add(peer)
                self.changed.notify_all()

    def _deliver(self, address: tuple[int, int, int], data: memoryview) -> None:
        with self.changed:
            self.inbox[address].append(data)
            self.changed.notify_all()

    def send(self, data: bytes | memoryview, peer: int, group: int, tag: int) -> None:
        if peer == self.rank:
            return self._deliver((peer, group, tag), memoryview(bytearray(data)))
        header = _HEADER.pack(group, tag, len(data))
        try:
            with self.sending[peer]:
                for part in (header + data,) if len(data) < _SMALL_BYTES else (header, data):
                    self.links[peer].sendall(part)
        except ConnectionError:
            raise _gone(peer) from None

    def receive(
        self, peers: Sequence[int], group: int, tag: int, timeout: float
    ) -> tuple[int, memoryview]:
        def take() -> tuple[int, memoryview] | None:
            for peer in peers:
                if waiting := self.inbox.get((peer, group, tag)):
                    return peer, waiting.popleft()
            if (others := set(peers) - {self.rank}) and others <= self.gone:
                raise _gone(min(others))
            return None

        with self.changed:
            if message := self.changed.wait_for(take, timeout):
                return message
        raise timed_out(timeout)

    def close(self) -> None:
        for link in self.links.values():
            with contextlib.suppress(OSError):
                link.shutdown(socket.SHUT_RDWR)
        for reader in self.readers:
            reader.join()
        self.held.close()


class SocketTransport:
    def __init__(self, mesh: Mesh, members: Sequence[int], number: int, timeout: float) -> None:
        self.mesh, self.members, self.number, self.timeout = mesh, members, number, timeout
        self.rank, self.size = members.index(mesh.rank), len(members)

    def send(self, data: bytes | memoryview, peer: int, tag: int) -> None:
        self.mesh.send(data, self.members[peer], self.number, tag)

    def receive(self, peer: int | None, tag: int) -> tuple[int, memoryview]:
        peers = self.members if peer is None else [self.members[peer]]
        sender, data = self.mesh.receive(peers, self.number, tag, self.timeout)
        return self.members.index(sender), data

    def flush(self) -> None:
        """A send has finished when it returns."""

    def _exchange(self, outgoing: Sequence[Any]) -> list[Any]:
        """Sends each rank its item, and gives what each rank had for this one."""
        for peer, data in enumerate(outgoing):
            if peer != self.rank:
                self.send(memoryview(data).cast("B") if len(data) else b"", peer, COLLECTIVE_TAG)
        return [
            data if peer == self.rank else self.receive(peer, COLLECTIVE_TAG)[1]
            for peer, data in enumerate(outgoing)
        ]

    def all_gather(self, value: object) -> list[Any]:
        return [pickle.loads(data) for data in self._exchange([pickle.dumps(value)] * self.size)]

    def all_reduce(self, array: NDArray[Any], op: str) -> None:
        """Each rank combines one part of a large array. All get the same bits."""

        def exchanged(arrays: Sequence[NDArray[Any]]) -> list[NDArray[Any]]:
            received = self._exchange([each.view(np.uint8) for each in arrays])
            return [np.frombuffer(data, array.dtype) for data in received]

        is_small = array.nbytes < _SMALL_BYTES
        parts = [array] * self.size if is_small else np.array_split(array, self.size)
        with np.errstate(all="ignore"):
            combined = functools.reduce(_REDUCTIONS[op], exchanged(parts))
        if is_small:
            array[:] = combined
        else:
            for part, finished in zip(parts, exchanged([combined] * self.size), strict=True):
                part[:] = finished

    def broadcast(self, data: memoryview, source: int) -> None:
        if self.rank != source:
            data[:] = self.receive(source, COLLECTIVE_TAG)[1]
            return
        for peer in set(range(self.size)) - {source}:
            self.send(data, peer, COLLECTIVE_TAG)

    def split(self, ranks: Sequence[int], timeout: float | None) -> SocketTransport | None:
        number = next(self.mesh.group_numbers) + 1
        if self.rank not in ranks:
            return None
        return SocketTransport(self.mesh, list(ranks), number, timeout or self.timeout)

    def close(self) -> None:
        self.mesh.close()
