"""Runs a recurrent layer over a packed batch, as plain sweeps over spans of one batch size."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.nn import functional as F
from typedtensor.nn.utils.rnn import PackedSequence

Forward = TypeVar("Forward", bound=Callable[..., Any])


def takes_packed(states: int) -> Callable[[Forward], Forward]:
    """Lets the `forward` of a layer with so many kinds of state take a `PackedSequence` too."""

    def decorate(forward: Forward) -> Forward:
        @functools.wraps(forward)
        def either(self: Any, input: Any, hx: Any = None) -> Any:
            if not isinstance(input, PackedSequence):
                return forward(self, input, hx)
            given = [hx] if states == 1 and hx is not None else hx
            output, finals = _run(self, input, given, states)
            return output, finals[0] if states == 1 else tuple(finals)

        return cast(Forward, either)

    return decorate


def _run(
    layers: Any, input: PackedSequence, given: Sequence[Tensor] | None, count: int
) -> tuple[PackedSequence, list[Tensor]]:
    """The outputs, and the `count` kinds of state after each sequence's own last step."""
    data, batch_sizes, order, places = input
    # The steps and the batch size of each span.
    spans = [(len(list(span)), size) for size, span in itertools.groupby(batch_sizes.tolist())]
    wanted = (sum(steps * size for steps, size in spans), layers.input_size)
    if data.shape != wanted:
        raise ShapeError(
            f"{type(layers).__name__}: the packed data has shape {data.shape}, expected {wanted}"
        )
    first = layers._first_states(data[None, : spans[0][1]], given, count)
    starts = zip(*(_reordered(state, order).unbind() for state in first), strict=True)
    ends = []
    for layer in range(layers.num_layers):
        inputs = F.dropout(data, layers.dropout, layers.training) if layer else data.rename(None)
        pieces = inputs.split([steps * size for steps, size in spans])
        blocks = [piece.unflatten(0, span) for piece, span in zip(pieces, spans, strict=True)]
        sweeps = [
            _sweep(layers, blocks, next(starts), suffix) for suffix in layers._suffixes(layer)
        ]
        data = tt.cat([outputs for outputs, _ in sweeps], -1)
        ends += [end for _, end in sweeps]
    finals = [_reordered(tt.stack(parts), places) for parts in zip(*ends, strict=True)]
    return input._replace(data=data), finals


def _reordered(state: Tensor, order: Tensor | None) -> Tensor:
    return state if order is None else state.index_select(1, order)


def _sweep(
    layers: Any, blocks: list[Tensor], state: Sequence[Tensor], suffix: str
) -> tuple[Tensor, Sequence[Tensor]]:
    """One direction. A sequence that a span does not reach keeps its state through it."""
    order = slice(None, None, -1 if suffix.endswith("reverse") else 1)
    outputs = []
    for block in blocks[order]:
        size = block.size(1)
        output, moved = layers._sweep(block, tuple(part[:size] for part in state), suffix)
        pairs = zip(moved, state, strict=True)
        state = [tt.cat([new, old[size:].to(new.dtype)]) for new, old in pairs]
        outputs.append(output.flatten(0, 1))
    return tt.cat(outputs[order]), state
