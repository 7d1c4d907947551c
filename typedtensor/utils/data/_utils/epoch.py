"""The iterators of a loader: one pass over its data, with or without workers."""

from __future__ import annotations

import itertools
import multiprocessing
from collections import deque
from collections.abc import Iterator
from typing import Any, Self, TypeVar

from typedtensor import cuda
from typedtensor._nested import map_leaves
from typedtensor._processes import Failure
from typedtensor.utils.data._utils.fetch import END, Fetcher
from typedtensor.utils.data._utils.pool import Pool, Worker
from typedtensor.utils.data._utils.worker import Exhausted
from typedtensor.utils.data.dataset import IterableDataset
from typedtensor.utils.data.sampler import draw_seed

Batch_co = TypeVar("Batch_co", covariant=True)


def _pinned(leaf: Any) -> Any:
    return leaf.pin_memory() if hasattr(leaf, "pin_memory") else leaf


class Epoch(Iterator[Batch_co]):
    """After an exception from the dataset, it goes on with the next batch."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader
        is_batched = loader.batch_sampler is not None
        self._fetcher = Fetcher(
            loader.dataset,
            loader.collate_fn,
            is_batched,
            loader.batch_size,
            loader.drop_last,
            loader.batch_name,
        )
        # It is drawn even with no workers, so that their number does not change the order.
        self._seed = draw_seed(loader.generator)
        self._indices: Iterator[Any] = (
            itertools.repeat(None)
            if isinstance(loader.dataset, IterableDataset)
            else iter(loader.batch_sampler if is_batched else loader.sampler)
        )
        # Pinned memory only speeds up copies to a GPU, and needs its driver.
        self._pins = loader.pin_memory and cuda.is_available()

    def __iter__(self) -> Self:
        return self

    def __len__(self) -> int:
        return len(self._loader)


class LocalEpoch(Epoch[Any]):
    def __init__(self, loader: Any) -> None:
        super().__init__(loader)
        self._fetch = self._fetcher.start()

    def __next__(self) -> Any:
        batch = self._fetch(next(self._indices))
        if batch is END:
            raise StopIteration
        return map_leaves(_pinned, batch) if self._pins else batch


class WorkerEpoch(Epoch[Any]):
    """Each worker is asked for another batch as soon as one is taken from it."""

    _pool: Pool | None = None

    def __init__(self, loader: Any) -> None:
        super().__init__(loader)
        self._awaited: deque[Worker] = deque()  # one entry for each request, the oldest first
        self._error: Exception | None = None
        pool, loader._idle_pool = loader._idle_pool, None
        self._pool = pool = pool or Pool(
            loader.multiprocessing_context or multiprocessing.get_context(),
            self._fetcher,
            loader.worker_init_fn,
            loader.num_workers,
            loader.prefetch_factor or 2,
            self._seed,
        )
        pool.begin_epoch(loader.timeout)
        for worker in pool.workers * pool.workers[0].slots:
            self._ask(pool, worker)

    def _ask(self, pool: Pool, worker: Worker) -> None:
        try:
            if (indices := next(self._indices, END)) is not END:
                worker.ask((pool.epoch, indices))
                self._awaited.append(worker)
        except Exception as error:
            # The sampler's error comes after the batches that it has already chosen.
            self._error, self._indices = error, iter(())

    def _next_reply(self) -> Any:
        awaited, loader = self._awaited, self._loader
        while (pool := self._pool) and awaited:
            if not pool.close.alive:
                raise RuntimeError("DataLoader: this iterator's workers have stopped; make another")
            worker = pool.wait([awaited[0]] if loader.in_order else awaited, loader.timeout)
            awaited.remove(worker)
            reply = None
            try:
                reply = worker.reply()
            finally:
                if reply is not Exhausted:
                    self._ask(pool, worker)
            if isinstance(reply, Failure) and reply.is_fatal:
                pool.close()
            if reply is not Exhausted:
                return reply
        self._release()
        error, self._error = self._error, None
        raise error or StopIteration

    def __next__(self) -> Any:
        reply = self._next_reply()
        if isinstance(reply, Failure):
            # The traceback keeps this frame, which must not keep the workers running.
            del self
            raise reply.error()
        return map_leaves(_pinned, reply) if self._pins else reply

    def _release(self) -> None:
        pool, self._pool = self._pool, None
        if pool is None or not pool.close.alive:
            return
        if self._loader.persistent_workers and self._loader._idle_pool is None:
            self._loader._idle_pool = pool
        else:
            pool.close()

    def __del__(self) -> None:
        self._release()
