"""What runs in a worker process."""

from __future__ import annotations

import itertools
import os
import random
import signal
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from typedtensor import _native, _random
from typedtensor._processes import Failure, exit_with_parent
from typedtensor.utils.data._utils.fetch import END, Fetcher
from typedtensor.utils.data._utils.mailbox import Mailbox, Parcel

READY, STOP = b"r", b"s"


@dataclass(frozen=True)
class WorkerInfo:
    """A worker's number, how many there are, its seed, and its own copy of the dataset."""

    id: int
    num_workers: int
    seed: int
    dataset: Any


class Exhausted:
    """The reply of a worker whose stream has run out."""


_info: WorkerInfo | None = None


def get_worker_info() -> WorkerInfo | None:
    """Describes the worker that calls it. In the main process it gives None.

    >>> tt.utils.data.get_worker_info() is None
    True
    """
    return _info


def _prepare(parcel: Parcel, number: int, count: int, seed: int) -> Fetcher:
    global _info
    job: tuple[Fetcher, Callable[[int], object] | None] = parcel.open()
    fetcher, worker_init_fn = job
    # The workers already fill the cores.
    _native.set_num_threads(1)
    _random.manual_seed(seed)
    random.seed(seed)
    # NumPy and `random` have the same algorithm, and must not give the same stream.
    np.random.seed(np.random.SeedSequence(seed).generate_state(4))
    _info = WorkerInfo(number, count, seed, fetcher.dataset)
    if worker_init_fn is not None:
        worker_init_fn(number)
    return fetcher


def _answerer(fetcher: Fetcher) -> Callable[[int, Any], Any]:
    """Gives the function from a request, which is an epoch's number and indices, to its reply."""
    current: int | None = None
    fetch: Callable[[Any], Any]

    def answer(epoch: int, indices: Any) -> Any:
        nonlocal current, fetch
        if epoch != current:
            # A stream that fails to start raises once, and then counts as run out.
            current, fetch = epoch, _always(END)
            fetch = fetcher.start()
        batch = fetch(indices)
        return Exhausted if batch is END else batch

    return answer


def _always(reply: object) -> Callable[..., Any]:
    return lambda *request: reply


def _requests(pipe: Connection) -> Iterator[int]:
    while (waiting := os.read(pipe.fileno(), 4096)) and STOP not in waiting:
        yield from waiting


def serve(
    parcel: Parcel,
    identity: tuple[int, int, int],
    mailbox: Mailbox,
    slots: int,
    requests: Connection,
    replies: Connection,
) -> None:
    """Answers each request in turn, with a batch, a `Failure` or `Exhausted`."""
    # Ctrl-C reaches the main process too, which then stops the workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    exit_with_parent()
    place = f"DataLoader worker {identity[0]}"
    answer: Callable[[int, Any], Any]
    try:
        answer = _answerer(_prepare(parcel, *identity))
    except Exception as error:
        answer = _always(Failure(error, place, is_fatal=True))
    for slot, _ in zip(itertools.cycle(range(slots)), _requests(requests)):
        try:
            mailbox.put(slot, answer(*mailbox.get(slot)))
        except Exception as error:
            mailbox.put(slot, Failure(error, place))
        try:
            os.write(replies.fileno(), READY)
        except BrokenPipeError:  # the main process has gone
            return
