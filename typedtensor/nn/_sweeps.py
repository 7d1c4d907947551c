"""One direction of a recurrent layer over a sequence: step by step, or in one fused CPU kernel."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

import typedtensor as tt
from typedtensor import Tensor, _native
from typedtensor.autograd import Function
from typedtensor.nn import functional as F
from typedtensor.nn._cells import State, gru_step, lstm_step

# The next state, from the gates' shares of the input and of the hidden vector, and the last state.
Step = Callable[[Tensor, Tensor, State], State]


def sweep_by_steps(
    step: Step,
    incoming: Tensor,
    state: State,
    weight: Tensor,
    bias: Tensor | None,
    reverse: bool,
    projection: Tensor | None = None,
) -> tuple[Tensor, State]:
    """The hidden vectors and the last state. `incoming` is the input's share of every step."""
    order = slice(None, None, -1 if reverse else 1)
    outputs = []
    for share in incoming.unbind()[order]:
        state = step(share, F.linear(state[0], weight, bias), state)
        if projection is not None:
            state = F.linear(state[0], projection), state[1]
        outputs.append(state[0])
    return tt.stack(outputs[order]), state


def can_fuse(incoming: Tensor, *others: Tensor | None) -> bool:
    """Whether the kernel takes these tensors. The steps handle all others, or say what is wrong."""
    if TYPE_CHECKING:
        return False  # The static checker cannot see into the kernel, and the steps have its types.
    kind = incoming.dtype, incoming.device, incoming.layout
    return incoming.is_cpu and all(
        other is None or (other.dtype, other.device, other.layout) == kind for other in others
    )


def fused_sweep(
    incoming: Tensor, state: State, weight: Tensor, bias: Tensor | None, reverse: bool
) -> tuple[Tensor, State]:
    """`sweep_by_steps` for a GRU, or for an LSTM if the state has a cell."""
    if incoming.ndim == 2:
        batched = [part[None] for part in state]
        outputs, state = fused_sweep(incoming[:, None], batched, weight, bias, reverse)
        return outputs[:, 0], [part[0] for part in state]
    if incoming.element_size() == 2:
        wide = [part.float() for part in state]
        wide_bias = None if bias is None else bias.float()
        outputs, state = fused_sweep(incoming.float(), wide, weight.float(), wide_bias, reverse)
        return outputs.to(incoming.dtype), [part.to(incoming.dtype) for part in state]
    cell = state[1] if len(state) == 2 else None
    inputs = incoming, state[0], cell, weight, bias
    if tt.is_grad_enabled() and any(each is not None and each.requires_grad for each in inputs):
        outputs, last = _FusedSweep.apply(*inputs, reverse)
    else:
        outputs, last, _ = _native.recurrent_sweep(*inputs, reverse, False)
    return outputs, (last,) if cell is None else (outputs[0 if reverse else -1], last)


class _FusedSweep(Function):
    """Its inputs are `incoming, hidden, cell, weight, bias, reverse`."""

    @staticmethod
    def forward(ctx: Any, *arguments: Any) -> tuple[Tensor, Tensor]:
        incoming, hidden, cell, weight, bias, ctx.reverse = arguments
        outputs, last, kept = _native.recurrent_sweep(
            incoming, hidden, cell, weight, bias, ctx.reverse, True
        )
        ctx.save_for_backward(incoming, hidden, cell, weight, bias, kept)
        return outputs, last

    @staticmethod
    def backward(ctx: Any, of_outputs: Tensor, of_last: Tensor) -> tuple[Tensor | None, ...]:
        if tt.is_grad_enabled():
            return _differentiable_gradients(ctx, of_outputs, of_last)
        _, _, cell, weight, _, kept = ctx.saved_tensors
        of_gates, of_hidden, of_state = _native.recurrent_sweep_backward(
            of_outputs, of_last, kept, weight, ctx.reverse
        )
        gates, size = weight.shape
        of_recurrent = of_gates[..., :gates].flatten(0, 1)
        wants_weight, wants_bias = ctx.needs_input_grad[3:5]
        of_weight = of_recurrent.T @ kept[..., -size:].flatten(0, 1) if wants_weight else None
        of_bias = of_recurrent.sum(0) if wants_bias else None
        if cell is not None:
            return of_gates, of_hidden, of_state, of_weight, of_bias, None
        of_incoming = tt.cat([of_gates[..., : 2 * size], of_gates[..., 3 * size :]], -1)
        return of_incoming, of_hidden + of_state, None, of_weight, of_bias, None


def _differentiable_gradients(ctx: Any, *grads: Tensor) -> tuple[Tensor | None, ...]:
    """Takes the steps again, with operations whose gradients have gradients."""
    # Each input gets a node of its own, in case two are one tensor or one is made from another.
    inputs = [None if each is None else each.view_as(each) for each in ctx.saved_tensors[:5]]
    incoming, hidden, cell, weight, bias = cast("list[Any]", inputs)
    step, state = (gru_step, [hidden]) if cell is None else (lstm_step, [hidden, cell])
    outputs, last = sweep_by_steps(step, incoming, state, weight, bias, ctx.reverse)
    pairs = zip(inputs, ctx.needs_input_grad, strict=False)
    wanted = [each for each, needed in pairs if needed and each is not None]
    found = iter(tt.autograd.grad([outputs, last[-1]], wanted, grads, create_graph=True))
    return tuple(next(found) if needed else None for needed in ctx.needs_input_grad)
