"""The main process's side of the workers."""

from __future__ import annotations

import contextlib
import os
import time
import weakref
from collections.abc import Callable, Iterable
from multiprocessing.connection import wait
from typing import Any

from typedtensor._memory_files import MemoryFile
from typedtensor._processes import POLL_SECONDS, how_it_ended, reap
from typedtensor.utils.data._utils.fetch import Fetcher
from typedtensor.utils.data._utils.mailbox import Mailbox, Parcel
from typedtensor.utils.data._utils.worker import READY, STOP, serve

_SECONDS_TO_STOP = 1.0


class Worker:
    """One process, which answers up to `slots` requests in the order that they were made."""

    def __init__(
        self, context: Any, job: object, identity: tuple[int, int, int], slots: int
    ) -> None:
        self.number, self.slots = identity[0], slots
        self.asked = self.answered = 0
        self.mailbox = Mailbox(MemoryFile())
        their_requests, self.requests = context.Pipe(duplex=False)
        self.replies, their_replies = context.Pipe(duplex=False)
        parcel = Parcel(job)
        self.process = context.Process(
            target=serve,
            args=(parcel, identity, self.mailbox, slots, their_requests, their_replies),
            name=f"DataLoader worker {self.number}",
            daemon=True,
        )
        with their_requests, their_replies:
            self.process.start()

    def signal(self, message: bytes) -> None:
        # A worker that has died is reported when its reply is awaited.
        with contextlib.suppress(BrokenPipeError):
            os.write(self.requests.fileno(), message)

    def ask(self, request: object) -> None:
        self.mailbox.put(self.asked % self.slots, request)
        self.asked += 1
        self.signal(READY)

    def reply(self) -> Any:
        """The reply that `Pool.wait` last found."""
        return self.mailbox.get((self.answered - 1) % self.slots)

    def death(self) -> RuntimeError:
        self.process.join(_SECONDS_TO_STOP)
        code = self.process.exitcode
        ending = "closed its pipe" if code is None else how_it_ended(code)
        return RuntimeError(f"DataLoader worker {self.number} (pid {self.process.pid}) {ending}")


def _stop(workers: list[Worker], owner: int) -> None:
    # A forked child has a copy of the pool, but the workers are not its own.
    if os.getpid() != owner:
        return
    try:
        for worker in workers:
            worker.signal(STOP)
    finally:
        reap([worker.process for worker in workers], _SECONDS_TO_STOP)
    for worker in workers:
        for resource in (worker.requests, worker.replies, worker.mailbox.file, worker.process):
            resource.close()
    workers.clear()


class Pool:
    """Workers that stop when it is closed or collected, or when the interpreter exits."""

    def __init__(
        self,
        context: Any,
        fetcher: Fetcher,
        worker_init_fn: Callable[[int], object] | None,
        count: int,
        slots: int,
        seed: int,
    ) -> None:
        self.workers: list[Worker] = []
        self.epoch = 0
        self.close = weakref.finalize(self, _stop, self.workers, os.getpid())
        try:
            for number in range(count):
                identity = (number, count, seed + number)
                self.workers.append(Worker(context, (fetcher, worker_init_fn), identity, slots))
        except BaseException:
            self.close()
            raise

    def wait(self, candidates: Iterable[Worker], timeout: float) -> Worker:
        """The first of them to have a reply. If any worker dies, or time runs out, all stop."""
        try:
            return self._wait({worker.replies: worker for worker in candidates}, timeout)
        except BaseException:
            self.close()
            raise

    def _wait(self, pipes: dict[Any, Worker], timeout: float) -> Worker:
        deadline = time.monotonic() + (timeout or float("inf"))
        while (left := deadline - time.monotonic()) > 0:
            if ready := wait(list(pipes), min(left, POLL_SECONDS)):
                worker = pipes[ready[0]]
                if not os.read(worker.replies.fileno(), 1):
                    raise worker.death()
                worker.answered += 1
                return worker
            for worker in self.workers:
                if not worker.process.is_alive():
                    raise worker.death()
        raise RuntimeError(f"DataLoader timed out after {timeout} seconds")

    def begin_epoch(self, timeout: float) -> None:
        """Discards the batches that an unfinished epoch asked for."""
        while busy := [worker for worker in self.workers if worker.answered < worker.asked]:
            self.wait(busy, timeout)
        self.epoch += 1
