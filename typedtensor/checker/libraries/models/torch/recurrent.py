"""Padded and packed sequences, and the recurrent layers that take them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.checker.libraries.models.torch.primitives import (
    any_item,
    shaped,
    some_size,
    surely,
    unknown,
)
from typedtensor.nn._recurrent import _Recurrent

RNNBase = _Recurrent


class PackedSequence:
    def __init__(
        self,
        data: Tensor,
        batch_sizes: Any = None,
        sorted_indices: Any = None,
        unsorted_indices: Any = None,
    ) -> None:
        self.data, self.batch_sizes = data, batch_sizes
        self.sorted_indices, self.unsorted_indices = sorted_indices, unsorted_indices
        self._batch = some_size()

    def __iter__(self) -> Iterator[Any]:
        return iter((self.data, self.batch_sizes, self.sorted_indices, self.unsorted_indices))

    def __getitem__(self, index: int) -> Any:
        return tuple(self)[index]

    def to(self, *args: Any, **kwargs: Any) -> PackedSequence:
        return _packed(self.data.to(*args, **kwargs), self._batch)


def _packed(data: Tensor, batch: int) -> PackedSequence:
    packed = PackedSequence(
        data, tt.zeros(some_size(), dtype=tt.int64, device="cpu"), unknown(), unknown()
    )
    packed._batch = batch
    return packed


def _padded(item: Tensor, steps: int, batch: int, batch_first: bool) -> Tensor:
    leading = (batch, steps) if batch_first else (steps, batch)
    return shaped(item, *leading, *item.shape[1:])


def pad_sequence(
    sequences: Sequence[Tensor],
    batch_first: bool = False,
    padding_value: float = 0.0,
    padding_side: str = "right",
) -> Tensor:
    return _padded(any_item(sequences), some_size(), len(sequences), batch_first)


def pack_padded_sequence(
    input: Tensor, lengths: Any, batch_first: bool = False, enforce_sorted: bool = True
) -> PackedSequence:
    # There may be fewer lengths than sequences.
    return _packed(shaped(input, some_size(), *input.shape[2:]), len(lengths))


def pack_sequence(sequences: Sequence[Tensor], enforce_sorted: bool = True) -> PackedSequence:
    return pack_padded_sequence(pad_sequence(sequences), sequences)


def pad_packed_sequence(
    sequence: PackedSequence,
    batch_first: bool = False,
    padding_value: float = 0.0,
    total_length: int | None = None,
) -> tuple[Tensor, Tensor]:
    if not surely(isinstance(sequence, PackedSequence)):
        sequence = PackedSequence(unknown())
    steps = some_size() if total_length is None else total_length
    lengths = tt.zeros(sequence._batch, dtype=tt.int64, device="cpu")
    return _padded(sequence.data, steps, sequence._batch, batch_first), lengths


def takes_packed(states: int) -> Any:
    def decorate(forward: Any) -> Any:
        def either(self: Any, input: Any, hx: Any = None) -> Any:
            if not surely(isinstance(input, PackedSequence)):
                return forward(self, input, hx)
            steps = _padded(input.data, 1, input._batch, self.batch_first)
            output, state = forward(self, steps, hx)
            return _packed(shaped(output, input.data.size(0), output.size(-1)), input._batch), state

        return either

    return decorate
