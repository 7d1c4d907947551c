"""Samplers: the order in which a loader reads a dataset."""

from __future__ import annotations

import itertools
import numbers
from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from typedtensor import _properties
from typedtensor._construct import as_tensor
from typedtensor._errors import ShapeError
from typedtensor._native import Tensor, functions
from typedtensor._random import Generator

if TYPE_CHECKING:
    from numpy.typing import NDArray

T_co = TypeVar("T_co", covariant=True)
_DRAWN_AT_ONCE = 4096


def require_count(where: str, name: str, value: object, least: int = 1) -> None:
    """Refuses an argument that is not an int of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise ValueError(f"{where}(): {name!r} must be an int of {least} or more, not {value!r}")


def _require_bool(where: str, name: str, value: object) -> None:
    if not isinstance(value, bool):
        raise TypeError(f"{where}(): {name!r} must be True or False, not {value!r}")


def draw_seed(generator: Generator | None) -> int:
    """A seed for another stream, with room to add a worker's number."""
    return int(functions.randint(2**62, (), generator=generator, device="cpu"))


def shuffled(count: int, generator: Generator | None) -> list[int]:
    """The ints below `count` in a random order."""
    order: list[int] = functions.randperm(count, generator=generator, device="cpu").tolist()
    return order


def batched(items: Iterable[T_co], size: int, drop_last: bool) -> Iterator[list[T_co]]:
    """Lists of `size` items, and then the rest unless `drop_last`."""
    source = iter(items)
    while len(batch := list(itertools.islice(source, size))) == size:
        yield batch
    if batch and not drop_last:
        yield batch


def batch_count(count: int, size: int, drop_last: bool) -> int:
    """How many lists `batched` gives for `count` items."""
    return count // size if drop_last else -(-count // size)


class Sampler(Generic[T_co]):
    """Gives indices into a dataset. A subclass defines `__iter__`, and usually `__len__`."""

    def __init__(self, data_source: object = None) -> None:
        """Subclasses written for older PyTorch pass their dataset, which is not kept."""

    def __iter__(self) -> Iterator[T_co]:
        raise NotImplementedError(f"{type(self).__name__} does not define __iter__")


class SequentialSampler(Sampler[int]):
    """Each index in order."""

    def __init__(self, data_source: Sized) -> None:
        self.data_source = data_source

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self.data_source)))

    def __len__(self) -> int:
        return len(self.data_source)


class RandomSampler(Sampler[int]):
    """Indices in a random order. Without replacement, none repeats until all have been given.

    >>> sorted(tt.utils.data.RandomSampler("abc"))
    [0, 1, 2]
    """

    def __init__(
        self,
        data_source: Sized,
        replacement: bool = False,
        num_samples: int | None = None,
        generator: Generator | None = None,
    ) -> None:
        _require_bool("RandomSampler", "replacement", replacement)
        if num_samples is not None:
            require_count("RandomSampler", "num_samples", num_samples)
        self.data_source, self.replacement = data_source, replacement
        self._num_samples, self.generator = num_samples, generator
        self._population()

    def _population(self) -> int:
        if not (count := len(self.data_source)):
            raise ValueError("RandomSampler(): the dataset is empty, so there is nothing to draw")
        return count

    @property
    def num_samples(self) -> int:
        """How many indices one pass gives."""
        return len(self.data_source) if self._num_samples is None else self._num_samples

    def _draws(self) -> Iterator[list[int]]:
        """A piece at a time, since an endless stream is often asked for as 10**10 samples."""
        count, left = self._population(), self.num_samples
        # With a stream of its own, the order does not depend on how far the loader reads ahead.
        stream = Generator().manual_seed(draw_seed(self.generator))
        while left > 0:
            if self.replacement:
                size = (min(left, _DRAWN_AT_ONCE),)
                piece = functions.randint(count, size, generator=stream, device="cpu").tolist()
            else:
                piece = shuffled(count, stream)
                del piece[left:]
            left -= len(piece)
            yield piece

    def __iter__(self) -> Iterator[int]:
        return itertools.chain.from_iterable(self._draws())

    def __len__(self) -> int:
        return self.num_samples


class SubsetRandomSampler(Sampler[int]):
    """The given indices in a random order."""

    def __init__(
        self, indices: Sequence[int] | Tensor | NDArray[Any], generator: Generator | None = None
    ) -> None:
        self.indices: Any = indices
        self.generator = generator

    def __iter__(self) -> Iterator[int]:
        return map(self.indices.__getitem__, shuffled(len(self.indices), self.generator))

    def __len__(self) -> int:
        return len(self.indices)


class WeightedRandomSampler(Sampler[int]):
    """Draws each index with a chance in proportion to its weight.

    >>> list(tt.utils.data.WeightedRandomSampler([0, 2, 0], 2))
    [1, 1]
    """

    def __init__(
        self,
        weights: Sequence[float] | Tensor | NDArray[Any],
        num_samples: int,
        replacement: bool = True,
        generator: Generator | None = None,
    ) -> None:
        require_count("WeightedRandomSampler", "num_samples", num_samples)
        _require_bool("WeightedRandomSampler", "replacement", replacement)
        self.weights = as_tensor(weights, dtype=_properties.float64)
        if self.weights.ndim != 1:
            raise ShapeError(
                f"WeightedRandomSampler(): 'weights' must have one dim, not {self.weights.shape}"
            )
        self.num_samples, self.replacement, self.generator = num_samples, replacement, generator

    def __iter__(self) -> Iterator[int]:
        drawn = functions.multinomial(
            self.weights, self.num_samples, self.replacement, generator=self.generator
        )
        indices: list[int] = drawn.tolist()
        return iter(indices)

    def __len__(self) -> int:
        return self.num_samples


class BatchSampler(Sampler[list[int]]):
    """Groups another sampler's indices into lists.

    >>> list(tt.utils.data.BatchSampler(range(5), 2, drop_last=False))
    [[0, 1], [2, 3], [4]]
    """

    def __init__(
        self, sampler: Sampler[int] | Iterable[int], batch_size: int, drop_last: bool
    ) -> None:
        require_count("BatchSampler", "batch_size", batch_size)
        _require_bool("BatchSampler", "drop_last", drop_last)
        self.sampler: Any = sampler
        self.batch_size, self.drop_last = batch_size, drop_last

    def __iter__(self) -> Iterator[list[int]]:
        return batched(self.sampler, self.batch_size, self.drop_last)

    def __len__(self) -> int:
        return batch_count(len(self.sampler), self.batch_size, self.drop_last)
