"""A sampler that gives each rank its share of a dataset."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any, TypeVar

from typedtensor._random import Generator
from typedtensor.utils.data.dataset import Indexable
from typedtensor.utils.data.sampler import Sampler, batch_count, require_count, shuffled

T_co = TypeVar("T_co", covariant=True)


class DistributedSampler(Sampler[T_co]):
    """Every `num_replicas`-th index of an order that all ranks agree on.

    Each rank gets as many as the others: the first indices are repeated, or with `drop_last` the
    last are left out. Call `set_epoch` before each epoch for a new order.

    >>> list(tt.utils.data.DistributedSampler(range(5), num_replicas=2, rank=1, shuffle=False))
    [1, 3, 0]
    """

    def __init__(
        self,
        dataset: Indexable[Any],
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = True,
        seed: int = 0,
        drop_last: bool = False,
    ) -> None:
        if num_replicas is None or rank is None:
            from typedtensor import distributed

            num_replicas = distributed.get_world_size() if num_replicas is None else num_replicas
            rank = distributed.get_rank() if rank is None else rank
        require_count("DistributedSampler", "num_replicas", num_replicas)
        if rank not in range(num_replicas):
            raise ValueError(f"DistributedSampler(): there is no rank {rank} among {num_replicas}")
        self.dataset: Any = dataset
        self.num_replicas, self.rank = num_replicas, rank
        self.shuffle, self.seed, self.drop_last, self.epoch = shuffle, seed, drop_last, 0
        count = len(dataset)  # type: ignore[arg-type]
        self.num_samples = batch_count(count, num_replicas, drop_last)
        self.total_size = self.num_samples * num_replicas

    def set_epoch(self, epoch: int) -> None:
        """Chooses the order, together with `seed`."""
        self.epoch = epoch

    def __iter__(self) -> Iterator[Any]:
        count, stream = len(self.dataset), Generator().manual_seed(self.seed + self.epoch)
        order = shuffled(count, stream) if self.shuffle else range(count)
        padded = itertools.chain.from_iterable(itertools.repeat(order, self.num_replicas))
        return itertools.islice(padded, self.rank, self.total_size, self.num_replicas)

    def __len__(self) -> int:
        return self.num_samples
