"""`DataLoader`."""

from __future__ import annotations

import multiprocessing
from collections.abc import Callable, Iterable, Iterator, Mapping
from multiprocessing.context import BaseContext
from types import GenericAlias
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypedDict, TypeVar, Unpack, overload

import numpy as np

from typedtensor._native import Tensor
from typedtensor._random import Generator
from typedtensor.utils.data._utils.collate import default_collate as default_collate
from typedtensor.utils.data._utils.collate import default_convert as default_convert
from typedtensor.utils.data._utils.epoch import Epoch, LocalEpoch, WorkerEpoch
from typedtensor.utils.data._utils.pool import Pool
from typedtensor.utils.data._utils.worker import get_worker_info as get_worker_info
from typedtensor.utils.data.dataset import Dataset as Dataset
from typedtensor.utils.data.dataset import Indexable
from typedtensor.utils.data.dataset import IterableDataset as IterableDataset
from typedtensor.utils.data.sampler import BatchSampler as BatchSampler
from typedtensor.utils.data.sampler import RandomSampler as RandomSampler
from typedtensor.utils.data.sampler import Sampler as Sampler
from typedtensor.utils.data.sampler import SequentialSampler as SequentialSampler
from typedtensor.utils.data.sampler import require_count

if TYPE_CHECKING:
    import typing_extensions

    Batch_co = typing_extensions.TypeVar("Batch_co", covariant=True, default=Any)
else:
    Batch_co = TypeVar("Batch_co", covariant=True)


class _Named(Protocol):
    def _asdict(self) -> dict[str, Any]: ...


class _NamedTensors(_Named, Protocol):
    def __iter__(self) -> Iterator[Tensor]: ...


_Stackable = Tensor | float | np.ndarray[Any, Any] | np.number[Any] | np.bool_
Sample_co = TypeVar("Sample_co", covariant=True)
_Sample = TypeVar("_Sample")
_Batch = TypeVar("_Batch")
_Single = TypeVar("_Single", bound=_Stackable)
_Tuple = TypeVar("_Tuple", bound=tuple[_Stackable, ...])
_Dict = TypeVar("_Dict", bound=Mapping[str, _Stackable])
_TensorRecord = TypeVar("_TensorRecord", bound=_NamedTensors)
_Record = TypeVar("_Record", bound=_Named)


class _LaterOptions(TypedDict, total=False):
    """The keywords after `collate_fn`, none of which changes the type of a batch."""

    pin_memory: bool
    drop_last: bool
    timeout: float
    worker_init_fn: Callable[[int], object] | None
    multiprocessing_context: BaseContext | str | None
    generator: Generator | None
    prefetch_factor: int | None
    persistent_workers: bool
    pin_memory_device: str
    in_order: bool
    batch_name: str | None


class _Options(_LaterOptions, total=False):
    sampler: Iterable[Any] | None
    batch_sampler: Iterable[Any] | None
    num_workers: int


def _refuse(reason: str, **given: object) -> None:
    if names := [name for name, is_given in given.items() if is_given]:
        raise ValueError(f"DataLoader(): {names[0]!r} {reason}")


class DataLoader(Generic[Sample_co, Batch_co]):
    """Iterates over a dataset in batches, whose new first dim is named `batch_name`.

    >>> samples = tt.utils.data.TensorDataset(tt.zeros(5, 3))
    >>> [x.shape for (x,) in tt.utils.data.DataLoader(samples, batch_size=2)]
    [(2, 3), (2, 3), (1, 3)]
    """

    # The samplers were made from these, so a change would be ignored.
    _FIXED = ("dataset", "batch_size", "sampler", "batch_sampler", "drop_last")
    # Subclasses written for PyTorch clear it, by its mangled name, to swap a sampler in.
    __initialized = False
    _idle_pool: Pool | None = None

    if not TYPE_CHECKING:
        # The batch's type may be left out, which `Generic` allows only from Python 3.13.
        __class_getitem__ = classmethod(GenericAlias)

    @overload
    def __init__(
        self: DataLoader[_Single, Tensor],
        dataset: Indexable[_Single],
        batch_size: int = 1,
        shuffle: bool | None = None,
        **options: Unpack[_Options],
    ) -> None: ...
    @overload
    def __init__(
        self: DataLoader[_TensorRecord, _TensorRecord],
        dataset: Indexable[_TensorRecord],
        batch_size: int = 1,
        shuffle: bool | None = None,
        **options: Unpack[_Options],
    ) -> None: ...
    @overload
    def __init__(
        self: DataLoader[_Record, Any],
        dataset: Indexable[_Record],
        batch_size: int = 1,
        shuffle: bool | None = None,
        **options: Unpack[_Options],
    ) -> None: ...
    @overload
    def __init__(
        self: DataLoader[_Tuple, list[Tensor]],
        dataset: Indexable[_Tuple],
        batch_size: int = 1,
        shuffle: bool | None = None,
        **options: Unpack[_Options],
    ) -> None: ...
    @overload
    def __init__(
        self: DataLoader[_Dict, dict[str, Tensor]],
        dataset: Indexable[_Dict],
        batch_size: int = 1,
        shuffle: bool | None = None,
        **options: Unpack[_Options],
    ) -> None: ...
    @overload
    def __init__(
        self: DataLoader[_Sample, _Batch],
        dataset: Indexable[_Sample],
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Iterable[Any] | None = None,
        batch_sampler: Iterable[Any] | None = None,
        num_workers: int = 0,
        *,
        collate_fn: Callable[[Any], _Batch],
        **options: Unpack[_LaterOptions],
    ) -> None: ...
    @overload
    def __init__(
        self: DataLoader[_Sample, _Batch],
        dataset: Indexable[_Sample],
        batch_size: int | None,
        shuffle: bool | None,
        sampler: Iterable[Any] | None,
        batch_sampler: Iterable[Any] | None,
        num_workers: int,
        collate_fn: Callable[[Any], _Batch],
        /,
        *later: Any,
        **options: Unpack[_LaterOptions],
    ) -> None: ...
    @overload
    def __init__(
        self: DataLoader[_Sample, Any],
        dataset: Indexable[_Sample],
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Iterable[Any] | None = None,
        batch_sampler: Iterable[Any] | None = None,
        num_workers: int = 0,
        collate_fn: None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Callable[[int], object] | None = None,
        multiprocessing_context: BaseContext | str | None = None,
        generator: Generator | None = None,
        *,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
        pin_memory_device: str = "",
        in_order: bool = True,
        batch_name: str | None = None,
    ) -> None: ...
    def __init__(  # type: ignore[misc]
        self,
        dataset: Any,
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Iterable[Any] | None = None,
        batch_sampler: Iterable[Any] | None = None,
        num_workers: int = 0,
        collate_fn: Callable[[Any], Any] | None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Callable[[int], object] | None = None,
        multiprocessing_context: BaseContext | str | None = None,
        generator: Generator | None = None,
        *,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
        pin_memory_device: str = "",
        in_order: bool = True,
        batch_name: str | None = None,
    ) -> None:
        require_count("DataLoader", "num_workers", num_workers, least=0)
        if not timeout >= 0:
            raise ValueError(f"DataLoader(): 'timeout' must be 0 or more, not {timeout}")
        if prefetch_factor is not None:
            require_count("DataLoader", "prefetch_factor", prefetch_factor)
        if not num_workers:
            _refuse(
                "needs workers, but num_workers is 0",
                timeout=timeout,
                prefetch_factor=prefetch_factor,
                persistent_workers=persistent_workers,
                multiprocessing_context=multiprocessing_context,
            )
        if pin_memory_device.partition(":")[0] not in ("", "cuda"):
            raise ValueError(f"DataLoader(): memory cannot be pinned for {pin_memory_device!r}")
        ordering = {"shuffle": shuffle, "sampler": sampler is not None}
        if isinstance(dataset, IterableDataset):
            reason = "needs indices, which an IterableDataset does not have"
            _refuse(reason, **ordering, batch_sampler=batch_sampler is not None)
        if sampler is not None:
            _refuse("cannot go with 'sampler', which sets the order", shuffle=shuffle)
        if batch_sampler is not None:
            reason = "cannot go with 'batch_sampler', which chooses each batch"
            _refuse(reason, **ordering, batch_size=batch_size != 1, drop_last=drop_last)
            batch_size = None
        elif batch_size is None:
            reason = "needs batches, but batch_size is None"
            _refuse(reason, drop_last=drop_last, batch_name=batch_name)
        else:
            require_count("DataLoader", "batch_size", batch_size)
        if batch_name is not None:
            # This raises now for a name that no dim can have.
            default_collate([0], batch_name=batch_name)

        if sampler is None:
            sampler = (
                RandomSampler(dataset, generator=generator)
                if shuffle
                else SequentialSampler(dataset)
            )
        if batch_size is not None:
            batch_sampler = BatchSampler(sampler, batch_size, bool(drop_last))
        if collate_fn is None:
            collate_fn = default_convert if batch_sampler is None else default_collate
        if isinstance(multiprocessing_context, str):
            multiprocessing_context = multiprocessing.get_context(multiprocessing_context)

        self.dataset: Any = dataset
        self.sampler: Any = sampler
        self.batch_sampler: Any = batch_sampler
        self.batch_size, self.drop_last, self.batch_name = batch_size, drop_last, batch_name
        self.collate_fn, self.generator = collate_fn, generator
        self.pin_memory, self.pin_memory_device = pin_memory, pin_memory_device
        self.num_workers, self.worker_init_fn = num_workers, worker_init_fn
        self.prefetch_factor = prefetch_factor or (2 if num_workers else None)
        self.persistent_workers, self.in_order, self.timeout = persistent_workers, in_order, timeout
        self.multiprocessing_context = multiprocessing_context
        self.__initialized = True

    if not TYPE_CHECKING:

        def __setattr__(self, name, value):
            if self.__initialized and name in self._FIXED:
                raise ValueError(f"DataLoader: {name!r} cannot be changed; make another loader")
            super().__setattr__(name, value)

    def __getstate__(self) -> dict[str, Any]:
        """A copy starts workers of its own."""
        return vars(self) | {"_idle_pool": None}

    def __iter__(self) -> Epoch[Batch_co]:
        return WorkerEpoch(self) if self.num_workers else LocalEpoch(self)

    def __len__(self) -> int:
        """The number of batches. For a stream that workers split, it can be a few too low."""
        return len(self.sampler if self.batch_sampler is None else self.batch_sampler)
