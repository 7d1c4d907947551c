"""Batches of sequences of different lengths, padded to one length or packed without padding."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import typedtensor as tt
from typedtensor import ShapeError, Tensor

__all__ = [
    "PackedSequence",
    "invert_permutation",
    "pack_padded_sequence",
    "pack_sequence",
    "pad_packed_sequence",
    "pad_sequence",
    "unpack_sequence",
    "unpad_sequence",
]


class _PackedFields(NamedTuple):
    data: Tensor
    batch_sizes: Tensor
    sorted_indices: Tensor | None
    unsorted_indices: Tensor | None


class PackedSequence(_PackedFields):
    """The first step of every sequence, then the second, and so on, with the longest one first.

    `batch_sizes` counts the sequences at each step, and stays on the CPU. `sorted_indices` gives
    each one's place in the original batch.
    """

    __slots__ = ()

    def __new__(
        cls,
        data: Tensor,
        batch_sizes: Tensor,
        sorted_indices: Tensor | None = None,
        unsorted_indices: Tensor | None = None,
    ) -> Self:
        if unsorted_indices is None:
            unsorted_indices = invert_permutation(sorted_indices)
        return super().__new__(cls, data, batch_sizes, sorted_indices, unsorted_indices)

    def to(self, *args: Any, **kwargs: Any) -> Self:
        """As `Tensor.to`. The indices follow the data to its device."""
        data = self.data.to(*args, **kwargs)
        orders = (None if order is None else order.to(data.device) for order in self[2:])
        return self if data is self.data else type(self)(data, self.batch_sizes, *orders)

    def cpu(self) -> Self:
        return self.to("cpu")

    def cuda(self) -> Self:
        return self.to("cuda")

    def half(self) -> Self:
        return self.to(tt.float16)

    def float(self) -> Self:
        return self.to(tt.float32)

    def double(self) -> Self:
        return self.to(tt.float64)

    def long(self) -> Self:
        return self.to(tt.int64)

    @property
    def is_cuda(self) -> bool:
        return self.data.is_cuda


def invert_permutation(permutation: Tensor | None) -> Tensor | None:
    """The permutation that undoes this one."""
    return None if permutation is None else permutation.argsort()


def _counts(function: str, lengths: Tensor | Iterable[int]) -> list[int]:
    if not isinstance(lengths, Tensor):
        return [operator.index(length) for length in lengths]
    if lengths.ndim != 1:
        raise ShapeError(f"{function}(): 'lengths' must have 1 dim, but has shape {lengths.shape}")
    counts: list[int] = lengths.long().tolist()
    return counts


def _padding(like: Tensor, steps: int, value: float) -> Tensor:
    if not (like.is_floating_point() or like.is_complex()):
        value = bool(value) if like.dtype is tt.bool else int(value)
    return like.new_full((), value).expand(steps, *like.shape[1:])


def pad_sequence(
    sequences: Tensor | Iterable[Tensor],
    batch_first: bool = False,
    padding_value: float = 0.0,
    padding_side: str = "right",
) -> Tensor:
    """Stacks tensors of shape (steps, ...) into (most steps, batch, ...), or with the batch first.

    >>> tt.nn.utils.rnn.pad_sequence([tt.tensor([1, 2]), tt.tensor([3])], batch_first=True).tolist()
    [[1, 2], [3, 0]]
    """
    if padding_side not in ("left", "right"):
        raise ValueError(f"pad_sequence(): the side is 'left' or 'right', not {padding_side!r}")
    items = list(sequences)
    if not items:
        raise ValueError("pad_sequence(): there are no sequences")
    first, longest = items[0], max(map(len, items))
    filler = _padding(first, longest, padding_value)
    pieces: list[Tensor] = []
    for item in items:
        if item.shape[1:] != first.shape[1:]:
            raise ShapeError(
                f"pad_sequence(): shapes {first.shape} and {item.shape} differ after the first dim"
            )
        # As in PyTorch, the first sequence decides the dtype. An empty list makes a float tensor.
        pair = item.to(first.dtype), filler[len(item) :]
        pieces += pair if padding_side == "right" else pair[::-1]
    padded = tt.cat(pieces).unflatten(0, (len(items), longest))
    return padded if batch_first else padded.transpose(0, 1).contiguous()


def unpad_sequence(
    padded_sequences: Tensor, lengths: Tensor | Sequence[int], batch_first: bool = False
) -> list[Tensor]:
    """Undoes `pad_sequence`."""
    rows = padded_sequences.unbind(0 if batch_first else 1)
    counts = _counts("unpad_sequence", lengths)
    if len(counts) != len(rows):
        raise ShapeError(f"unpad_sequence(): {len(counts)} lengths for {len(rows)} sequences")
    return [row[:count].clone() for row, count in zip(rows, counts, strict=True)]


def _padded_rows(
    batch_sizes: Tensor, order: Tensor | None, leading: Sequence[int], batch_first: bool
) -> Tensor:
    """Where each packed row lies, once the padded batch's two `leading` dims are flattened."""
    ranks = tt.arange(int(batch_sizes[0]), device="cpu")
    step, rank = (ranks < batch_sizes[:, None]).nonzero().unbind(1)
    member = rank if order is None else order.cpu()[rank]
    return member * leading[1] + step if batch_first else step * leading[1] + member


def pack_padded_sequence(
    input: Tensor,
    lengths: Tensor | Sequence[int],
    batch_first: bool = False,
    enforce_sorted: bool = True,
) -> PackedSequence:
    """Drops the padding of (steps, batch, ...). With `enforce_sorted`, the longest must be first.

    >>> packed = tt.nn.utils.rnn.pack_padded_sequence(tt.tensor([[1, 3], [2, 0]]), [2, 1])
    >>> packed.data.tolist(), packed.batch_sizes.tolist()
    ([1, 3, 2], [2, 1])
    """
    counts = _counts("pack_padded_sequence", lengths)
    steps = input.transpose(0, 1) if batch_first else input
    if not 0 < len(counts) <= steps.size(1) or max(counts) > len(steps):
        raise ShapeError(
            f"pack_padded_sequence(): the lengths {counts} do not fit {steps.size(1)} sequences"
            f" of {len(steps)} steps"
        )
    if min(counts) < 1:
        raise ValueError(f"pack_padded_sequence(): a length must be at least 1, not {min(counts)}")
    if enforce_sorted and counts != sorted(counts, reverse=True):
        raise ValueError(
            "pack_padded_sequence(): the lengths must not increase; pass enforce_sorted=False"
        )
    ordered, order = tt.tensor(counts, device="cpu").sort(descending=True)
    batch_sizes = (tt.arange(max(counts), device="cpu")[:, None] < ordered).sum(1)
    rows = _padded_rows(batch_sizes, order, input.shape, batch_first).to(input.device)
    data = input.rename(None).flatten(0, 1).index_select(0, rows)
    return PackedSequence(data, batch_sizes, None if enforce_sorted else order.to(input.device))


def pad_packed_sequence(
    sequence: PackedSequence,
    batch_first: bool = False,
    padding_value: float = 0.0,
    total_length: int | None = None,
) -> tuple[Tensor, Tensor]:
    """Undoes `pack_padded_sequence`, and gives the lengths too."""
    data, batch_sizes, order, places = sequence
    if total_length is not None and total_length < len(batch_sizes):
        raise ValueError(
            f"pad_packed_sequence(): 'total_length' is {total_length}, but the longest sequence"
            f" has {len(batch_sizes)} steps"
        )
    steps, batch = total_length or len(batch_sizes), int(batch_sizes[0])
    leading = (batch, steps) if batch_first else (steps, batch)
    rows = _padded_rows(batch_sizes, order, leading, batch_first).to(data.device)
    padded = _padding(data, steps * batch, padding_value).clone().index_copy_(0, rows, data)
    lengths = (tt.arange(batch, device="cpu")[:, None] < batch_sizes).sum(1)
    return padded.unflatten(0, leading), lengths if places is None else lengths[places.cpu()]


def pack_sequence(sequences: Sequence[Tensor], enforce_sorted: bool = True) -> PackedSequence:
    """Packs tensors of shape (steps, ...)."""
    lengths = [len(sequence) for sequence in sequences]
    return pack_padded_sequence(pad_sequence(sequences, True), lengths, True, enforce_sorted)


def unpack_sequence(packed_sequences: PackedSequence) -> list[Tensor]:
    """Undoes `pack_sequence`."""
    return unpad_sequence(*pad_packed_sequence(packed_sequences, True), True)
