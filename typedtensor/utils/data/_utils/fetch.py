"""Reads one batch from a dataset, in the main process or in a worker."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from typedtensor._native import Tensor
from typedtensor.utils.data._utils import collate
from typedtensor.utils.data.dataset import IterableDataset, Subset, TensorDataset, samples_at
from typedtensor.utils.data.sampler import batched

END = object()
"""What a stream gives in place of a batch once it has run out."""


def _reads_as(dataset: object, base: type) -> bool:
    """Whether it is a `base` whose class has not changed how samples are read."""
    kind = type(dataset)
    return kind is base or (
        isinstance(dataset, base)
        and all(
            getattr(kind, method, None) is getattr(base, method, None)
            for method in ("__getitem__", "__getitems__")
        )
    )


def _holds_rows(dataset: Any) -> bool:
    """Whether its samples are rows of dense tensors, which one call can gather for a batch."""
    while _reads_as(dataset, Subset):
        dataset = dataset.dataset
    tensors = dataset.tensors if _reads_as(dataset, TensorDataset) else (dataset,)
    return all(
        _reads_as(tensor, Tensor) and not (tensor.is_sparse or tensor.is_quantized)
        for tensor in tensors
    )


def _rows_of(tensor: Tensor, index: Tensor) -> Tensor:
    rows = tensor.index_select(0, index if tensor.is_cpu else index.to(tensor.device))
    # Stacking the samples would not give the new dim a name.
    return rows.rename(None, *rows.names[1:]) if rows.has_names() else rows


def _gathered(dataset: Any, indices: Any) -> Any:
    """The batch that stacking would give, or None if the indices are not plain row numbers."""
    while isinstance(dataset, Subset):
        dataset, chosen = dataset.dataset, dataset.indices
        indices = [chosen[i] for i in indices]
    try:
        if getattr(indices[0], "ndim", 0):
            return None
        index = collate.int_vector(indices)
        if isinstance(dataset, Tensor):
            return _rows_of(dataset, index)
        return [_rows_of(tensor, index) for tensor in dataset.tensors]
    except (TypeError, IndexError, OverflowError):
        return None


@dataclass
class Fetcher:
    """All that a worker needs of its loader."""

    dataset: Any
    collate_fn: Callable[[Any], Any]
    is_batched: bool
    batch_size: int | None
    drop_last: bool
    batch_name: str | None

    def start(self) -> Callable[[Any], Any]:
        """Begins an epoch, and gives the function from a batch's indices to the batch."""
        fetch = self._streaming() if isinstance(self.dataset, IterableDataset) else self._indexing()
        if (name := self.batch_name) is None:
            return fetch
        return lambda indices: collate.with_batch_name(fetch(indices), name)

    def _streaming(self) -> Callable[[Any], Any]:
        samples: Iterator[Any] = iter(self.dataset)
        size, is_over = self.batch_size, False

        def fetch(_: object) -> Any:
            nonlocal is_over
            if is_over:
                return END
            # Grouping afresh for each batch lets the stream go on after an exception.
            group = next(batched(samples, size or 1, self.drop_last), [])
            is_over = len(group) < (size or 1)
            return self.collate_fn(group if size else group[0]) if group else END

        return fetch

    def _indexing(self) -> Callable[[Any], Any]:
        dataset, join = self.dataset, self.collate_fn
        if not self.is_batched:
            return lambda index: join(dataset[index])
        rules = collate.default_collate_fn_map
        stacks = rules.get(Tensor) is collate.collate_tensor_fn and tuple not in rules
        if join is collate.default_collate and stacks and _holds_rows(dataset):

            def gather(indices: Any) -> Any:
                batch = _gathered(dataset, indices)
                return join(samples_at(dataset, indices)) if batch is None else batch

            return gather
        return lambda indices: join(samples_at(dataset, indices))
