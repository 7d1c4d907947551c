"""Data sets and their loader."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from typedtensor import ShapeError, Tensor
from typedtensor.checker.libraries.models.torch.primitives import (
    any_item,
    collated,
    is_known,
    repeated,
    some_size,
    surely,
    unknown,
    with_first_dim_named,
)


class Dataset:
    def __add__(self, other: Dataset) -> ConcatDataset:
        return ConcatDataset([self, other])


class IterableDataset(Dataset):
    pass


class TensorDataset(Dataset):
    def __init__(self, *tensors: Tensor) -> None:
        for tensor in tensors:
            if tensor.size(0) != tensors[0].size(0):
                raise ShapeError(
                    "TensorDataset(): each tensor needs a row for each item, but sizes"
                    f" {tensors[0].size(0)} and {tensor.size(0)} differ"
                )
        self.tensors = tensors

    def __getitem__(self, index: Any) -> tuple[Tensor, ...]:
        return tuple(tensor[index] for tensor in self.tensors)

    def __len__(self) -> int:
        return self.tensors[0].size(0)


class Subset(Dataset):
    def __init__(self, dataset: Any, indices: Sequence[int]) -> None:
        self.dataset, self.indices = dataset, indices

    def __getitem__(self, index: Any) -> Any:
        return self.dataset[some_size()] if surely(isinstance(index, int)) else unknown()

    def __len__(self) -> int:
        return len(self.indices)


class ConcatDataset(Dataset):
    def __init__(self, datasets: Sequence[Any]) -> None:
        self.datasets = list(datasets)

    def __getitem__(self, index: int) -> Any:
        return any_item([dataset[some_size()] for dataset in self.datasets])

    def __len__(self) -> int:
        return sum(len(dataset) for dataset in self.datasets)


class StackDataset(Dataset):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.datasets: Any = args or kwargs

    def __getitem__(self, index: Any) -> Any:
        if isinstance(self.datasets, dict):
            return {key: dataset[index] for key, dataset in self.datasets.items()}
        return tuple(dataset[index] for dataset in self.datasets)

    def __len__(self) -> int:
        return some_size()


def random_split(dataset: Any, lengths: Sequence[Any], generator: Any = None) -> list[Subset]:
    # Lengths that add up to 1 are fractions.
    counts = [n if surely(isinstance(n, int) and n > 1) else some_size() for n in lengths]
    return [Subset(dataset, repeated(some_size(), count)) for count in counts]


def _named(batch: Any, name: str | None) -> Any:
    if surely(name is None):
        return batch
    return with_first_dim_named(batch, name)


def default_collate(batch: Sequence[Any], *, batch_name: str | None = None) -> Any:
    return _named(collated(any_item(batch), len(batch)), batch_name)


class DataLoader:
    def __init__(
        self,
        dataset: Any,
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Any = None,
        batch_sampler: Any = None,
        num_workers: int = 0,
        collate_fn: Callable[[Any], Any] | None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        *args: Any,
        batch_name: str | None = None,
        **kwargs: Any,
    ) -> None:
        self.dataset, self.num_workers, self.drop_last = dataset, num_workers, drop_last
        self.batch_size = batch_size if batch_sampler is None else None
        self.sampler = unknown() if sampler is None else sampler
        self.batch_sampler, self.collate_fn = unknown(), unknown()
        self._is_batched = batch_sampler is not None or batch_size is not None
        self._takes_each_item = sampler is None and batch_sampler is None
        self._collate, self.batch_name = collate_fn, batch_name

    def __len__(self) -> int:
        count, size = self._count(), self._size()
        return count // size if self.drop_last else (count + size - 1) // size

    def __iter__(self) -> Iterator[Any]:
        count, size = self._count(), self._size()
        if surely(not self._is_batched) or surely(hasattr(self.dataset, "__getitems__")):
            return iter(repeated(unknown()))
        if surely(self.drop_last) or surely(count % size == 0):
            return iter(repeated(self._batch(size)))
        if surely(count <= size):
            return iter([self._batch(count)])
        # The last batch may be shorter.
        first = [self._batch(size)] if surely(count > size) else []
        return iter(first + repeated(self._batch(some_size())))

    def _size(self) -> int:
        size: Any = self.batch_size
        return size if surely(isinstance(size, int)) else some_size()

    def _count(self) -> int:
        is_sized = surely(self._takes_each_item) and surely(hasattr(self.dataset, "__len__"))
        is_stream = surely(isinstance(self.dataset, IterableDataset))
        return len(self.dataset) if is_sized and not is_stream else some_size()

    def _batch(self, size: int) -> Any:
        return _named(self._joined(size), self.batch_name)

    def _joined(self, size: int) -> Any:
        if surely(isinstance(self.dataset, IterableDataset)):
            item = any_item(self.dataset)
        else:
            item = self.dataset[some_size()] if is_known(self.dataset) else unknown()
        if surely(self._collate is None):
            return collated(item, size)
        return unknown() if self._collate is None else self._collate(repeated(item, size))
