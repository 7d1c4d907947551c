"""One step of each recurrent layer, with PyTorch's equations and the names of its parameters."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import typedtensor as tt
from typedtensor import Float, ShapeError, Tensor
from typedtensor.nn import functional as F
from typedtensor.nn import init
from typedtensor.nn._module import Module
from typedtensor.nn._parameter import Parameter
from typedtensor.nn._state import shape_text

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike, DTypeLike

# The hidden vector, and for an LSTM the cell as well.
State: TypeAlias = Sequence[Tensor]


# Each of these gives the next state, from the gates' shares of the input and of the hidden vector.
def elman_step(incoming: Tensor, recurrent: Tensor, nonlinearity: str) -> State:
    if nonlinearity == "tanh":
        return (tt.fused.add_tanh(incoming, recurrent),)
    return (F.relu(incoming + recurrent),)


def gru_step(incoming: Tensor, recurrent: Tensor, state: State) -> State:
    sizes = [2 * state[0].size(-1), state[0].size(-1)]
    (gates, new), (past_gates, past) = incoming.split(sizes, -1), recurrent.split(sizes, -1)
    reset, keep = (gates + past_gates).sigmoid().chunk(2, -1)
    new, hidden = tt.fused.add_tanh(new, reset * past), state[0]
    if keep.dtype is not hidden.dtype:  # under autocast, where `lerp` does not promote
        new, keep = new.to(hidden.dtype), keep.to(hidden.dtype)
    return (new.lerp(hidden, keep),)


def lstm_step(incoming: Tensor, recurrent: Tensor, state: State) -> State:
    write, keep, new, read = (incoming + recurrent).chunk(4, -1)
    if keep.dtype is state[1].dtype:
        cell = tt.fused.mul_mul_add(keep.sigmoid(), state[1], write.sigmoid(), new.tanh())
    else:  # under autocast the cell is wider than the gates, and the fused form does not promote
        cell = keep.sigmoid() * state[1] + write.sigmoid() * new.tanh()
    return read.sigmoid() * cell.tanh(), cell


def checked_nonlinearity(layer: Module, nonlinearity: str) -> str:
    if nonlinearity not in ("tanh", "relu"):
        raise ValueError(
            f"{type(layer).__name__}(): 'nonlinearity' must be 'tanh' or 'relu',"
            f" not {nonlinearity!r}"
        )
    return nonlinearity


def reset_recurrent(layer: Module, hidden_size: int) -> None:
    bound = 1 / math.sqrt(hidden_size) if hidden_size else 0
    for parameter in layer.parameters():
        init.uniform_(parameter, -bound, bound)


class _Cell(Module):
    bias_ih: Parameter | Any
    bias_hh: Parameter | Any
    _shown = ("input_size", "hidden_size")

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        gates: int,
        bias: bool,
        device: DeviceLike | None,
        dtype: DTypeLike | None,
    ) -> None:
        super().__init__()
        self.input_size = input_size
        self.hidden_size = hidden_size
        self.bias = bias
        rows = gates * hidden_size
        self.weight_ih = Parameter(tt.empty(rows, input_size, device=device, dtype=dtype))
        self.weight_hh = Parameter(tt.empty(rows, hidden_size, device=device, dtype=dtype))
        if bias:
            self.bias_ih = Parameter(tt.empty(rows, device=device, dtype=dtype))
            self.bias_hh = Parameter(tt.empty(rows, device=device, dtype=dtype))
        else:
            self.register_parameter("bias_ih", None)
            self.register_parameter("bias_hh", None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        reset_recurrent(self, self.hidden_size)

    def _start(self, input: Tensor, given: Tensor | None) -> Tensor:
        shape = (*input.shape[:-1], self.hidden_size)
        if given is not None and given.shape != shape:
            raise ShapeError(
                f"{type(self).__name__}: the state has shape {shape_text(given)}, expected {shape}"
            )
        return input.new_zeros(shape) if given is None else given

    def _shares(self, input: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
        incoming = F.linear(input, self.weight_ih, self.bias_ih)
        return incoming, F.linear(hidden, self.weight_hh, self.bias_hh)


class RNNCell(_Cell):
    """One step of `RNN`: the next hidden vector, from the input and the last one, or zeros.

    >>> tt.nn.RNNCell(4, 8)(tt.zeros(3, 4)).shape
    (3, 8)
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        nonlinearity: str = "tanh",
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__(input_size, hidden_size, 1, bias, device, dtype)
        self.nonlinearity = checked_nonlinearity(self, nonlinearity)

    @tt.checked
    def forward(
        self, input: Float[Tensor, "*batch {self.input_size}"], hx: Tensor | None = None
    ) -> Float[Tensor, "*batch {self.hidden_size}"]:
        return elman_step(*self._shares(input, self._start(input, hx)), self.nonlinearity)[0]


class GRUCell(_Cell):
    """One step of `GRU`.

    >>> tt.nn.GRUCell(4, 8)(tt.zeros(3, 4)).shape
    (3, 8)
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__(input_size, hidden_size, 3, bias, device, dtype)

    @tt.checked
    def forward(
        self, input: Float[Tensor, "*batch {self.input_size}"], hx: Tensor | None = None
    ) -> Float[Tensor, "*batch {self.hidden_size}"]:
        hidden = self._start(input, hx)
        return gru_step(*self._shares(input, hidden), (hidden,))[0]


class LSTMCell(_Cell):
    """One step of `LSTM`, whose state is the pair of hidden vector and cell.

    >>> [part.shape for part in tt.nn.LSTMCell(4, 8)(tt.zeros(3, 4))]
    [(3, 8), (3, 8)]
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__(input_size, hidden_size, 4, bias, device, dtype)

    @tt.checked
    def forward(
        self, input: Float[Tensor, "*batch {self.input_size}"], hx: Sequence[Tensor] | None = None
    ) -> tuple[
        Float[Tensor, "*batch {self.hidden_size}"], Float[Tensor, "*batch {self.hidden_size}"]
    ]:
        if hx is not None and len(hx) != 2:
            raise TypeError("LSTMCell: 'hx' must be a pair of the hidden vector and the cell")
        state = [self._start(input, None if hx is None else hx[part]) for part in range(2)]
        hidden, cell = lstm_step(*self._shares(input, state[0]), state)
        return hidden, cell
