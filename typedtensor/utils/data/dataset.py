"""Datasets, and the ways to join and split them."""

from __future__ import annotations

import bisect
import itertools
import math
import operator
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, Protocol, TypeVar

from typedtensor._errors import ShapeError
from typedtensor._native import Tensor, functions
from typedtensor._random import Generator

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Indexable(Protocol[T_co]):
    """What can serve as a dataset: a list, a tensor or an array does."""

    def __getitem__(self, index: Any, /) -> T_co: ...


class Dataset(Generic[T_co]):
    """Samples that are read by index. A subclass defines `__getitem__`, and usually `__len__`.

    It may also define `__getitems__`, which takes a batch's indices and gives a list of samples.
    """

    def __getitem__(self, index: Any) -> T_co:
        raise NotImplementedError(f"{type(self).__name__} does not define __getitem__")

    def __add__(self, other: Dataset[T_co]) -> Dataset[T_co]:
        return ConcatDataset([self, other])


class IterableDataset(Dataset[T_co], Iterable[T_co]):
    """A stream of samples. Each worker runs `__iter__`, so split it by `get_worker_info`."""

    def __add__(self, other: Dataset[T_co]) -> Dataset[T_co]:
        return ChainDataset([self, other])


def samples_at(dataset: Any, indices: Any) -> Any:
    """The samples of one batch."""
    if read_all := getattr(dataset, "__getitems__", None):
        return read_all(indices)
    if type(dataset) is list:
        return list(map(dataset.__getitem__, indices))
    return [dataset[index] for index in indices]


class TensorDataset(Dataset[tuple[Tensor, ...]]):
    """Sample `i` is the tuple of each tensor's row `i`.

    >>> tt.utils.data.TensorDataset(tt.zeros(5, 3), tt.arange(5))[2][1].item()
    2
    """

    def __init__(self, *tensors: Tensor) -> None:
        for tensor in tensors:
            if not isinstance(tensor, Tensor):
                raise TypeError(f"TensorDataset(): takes tensors, not {type(tensor).__name__}")
            if tensor.size(0) != tensors[0].size(0):
                raise ShapeError(
                    "TensorDataset(): each tensor needs a row for each item, but sizes"
                    f" {tensors[0].size(0)} and {tensor.size(0)} differ"
                )
        self.tensors = tensors

    def __getitem__(self, index: Any) -> tuple[Tensor, ...]:
        return tuple([tensor[index] for tensor in self.tensors])

    def __len__(self) -> int:
        return self.tensors[0].size(0)


class StackDataset(Dataset[Any]):
    """Datasets of one length side by side: a sample is a tuple, or with keywords a dict.

    >>> tt.utils.data.StackDataset(word=["a", "b"], count=[3, 4])[1]
    {'word': 'b', 'count': 4}
    """

    def __init__(self, *args: Indexable[Any], **kwargs: Indexable[Any]) -> None:
        if bool(args) == bool(kwargs):
            raise ValueError("StackDataset(): takes datasets either by position or by keyword")
        self.datasets: Any = args or kwargs
        lengths = [len(dataset) for dataset in self._columns()]
        if len(set(lengths)) > 1:
            raise ValueError(f"StackDataset(): the datasets' lengths differ: {lengths}")

    def _columns(self) -> list[Any]:
        return list(self.datasets.values() if isinstance(self.datasets, dict) else self.datasets)

    def _sample(self, fields: Iterable[Any]) -> Any:
        if isinstance(self.datasets, dict):
            return dict(zip(self.datasets, fields, strict=True))
        return tuple(fields)

    def __getitem__(self, index: Any) -> Any:
        return self._sample([dataset[index] for dataset in self._columns()])

    def __getitems__(self, indices: Sequence[Any]) -> list[Any]:
        if type(self).__getitem__ is not StackDataset.__getitem__:
            return [self[index] for index in indices]
        columns = [samples_at(dataset, indices) for dataset in self._columns()]
        return [self._sample(fields) for fields in zip(*columns, strict=True)]

    def __len__(self) -> int:
        return len(self._columns()[0])


class ConcatDataset(Dataset[T_co]):
    """One dataset after another.

    >>> tt.utils.data.ConcatDataset([[1, 2], [3]])[-1]
    3
    """

    def __init__(self, datasets: Iterable[Indexable[T_co]]) -> None:
        self.datasets: list[Any] = list(datasets)
        if not self.datasets:
            raise ValueError("ConcatDataset(): takes at least one dataset")
        if any(isinstance(dataset, IterableDataset) for dataset in self.datasets):
            raise TypeError("ConcatDataset(): an IterableDataset has no indices; use ChainDataset")
        self.cumulative_sizes = self.cumsum(self.datasets)

    @staticmethod
    def cumsum(sequence: Iterable[Any]) -> list[int]:
        """The index at which each dataset ends."""
        return list(itertools.accumulate(map(len, sequence)))

    def __getitem__(self, idx: int) -> T_co:
        ends = self.cumulative_sizes
        position = idx + ends[-1] if idx < 0 else idx
        if not 0 <= position < ends[-1]:
            raise IndexError(f"ConcatDataset: index {idx} is out of range for {ends[-1]} samples")
        part = bisect.bisect_right(ends, position)
        sample: T_co = self.datasets[part][position - ends[part - 1] if part else position]
        return sample

    def __len__(self) -> int:
        return self.cumulative_sizes[-1]


class ChainDataset(IterableDataset[T_co]):
    """One stream after another."""

    def __init__(self, datasets: Iterable[Dataset[T_co]]) -> None:
        self.datasets = datasets

    def _streams(self) -> Iterator[Any]:
        for dataset in self.datasets:
            if not isinstance(dataset, IterableDataset):
                raise TypeError(
                    f"ChainDataset: {type(dataset).__name__} is not an IterableDataset;"
                    " use ConcatDataset"
                )
            yield dataset

    def __iter__(self) -> Iterator[T_co]:
        return itertools.chain.from_iterable(self._streams())

    def __len__(self) -> int:
        return sum(map(len, self._streams()))


class Subset(Dataset[T_co]):
    """The samples of a dataset at some indices.

    >>> tt.utils.data.Subset("abcd", [3, 1])[0]
    'd'
    """

    def __init__(self, dataset: Indexable[T_co], indices: Indexable[Any]) -> None:
        self.dataset: Any = dataset
        self.indices: Any = indices

    def __getitem__(self, idx: Any) -> T_co:
        indices = self.indices
        sample: T_co = self.dataset[
            [indices[i] for i in idx] if isinstance(idx, list) else indices[idx]
        ]
        return sample

    def __getitems__(self, indices: Sequence[Any]) -> list[T_co]:
        if type(self).__getitem__ is not Subset.__getitem__:
            return [self[index] for index in indices]
        chosen = self.indices
        samples: list[T_co] = samples_at(self.dataset, [chosen[i] for i in indices])
        return samples

    def __len__(self) -> int:
        return len(self.indices)


def _counts_from_fractions(fractions: Sequence[float], total: int) -> list[int]:
    """Rounds each share down, and deals the rest out from the first."""
    if not all(0 <= fraction <= 1 for fraction in fractions):
        raise ValueError(f"random_split(): fractions must lie from 0 to 1, not {list(fractions)}")
    counts = [math.floor(total * fraction) for fraction in fractions]
    for i in range(total - sum(counts)):
        counts[i % len(counts)] += 1
    if 0 in counts:
        warnings.warn(f"random_split(): split {counts.index(0)} is empty", stacklevel=3)
    return counts


def random_split(
    dataset: Indexable[T], lengths: Sequence[float], generator: Generator | None = None
) -> list[Subset[T]]:
    """Splits a dataset at random, by counts or by fractions that add up to 1.

    >>> [len(part) for part in tt.utils.data.random_split(range(10), [0.75, 0.25])]
    [8, 2]
    """
    total = len(dataset)  # type: ignore[arg-type]
    counts: Sequence[Any] = lengths
    if math.isclose(sum(lengths), 1):
        counts = _counts_from_fractions(lengths, total)
    if sum(counts) != total or any(count < 0 for count in counts):
        raise ValueError(
            f"random_split(): lengths {list(lengths)} are neither counts that add up to the"
            f" dataset's {total} samples nor fractions that add up to 1"
        )
    order = functions.randperm(total, generator=generator, device="cpu").tolist()
    bounds = itertools.accumulate(map(operator.index, counts), initial=0)
    return [Subset(dataset, order[start:end]) for start, end in itertools.pairwise(bounds)]
