"""Recurrent layers, which run a cell over a sequence."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

import typedtensor as tt
from typedtensor import Float, ShapeError, Tensor
from typedtensor.nn import functional as F
from typedtensor.nn._cells import (
    State,
    checked_nonlinearity,
    elman_step,
    gru_step,
    lstm_step,
    reset_recurrent,
)
from typedtensor.nn._module import Module
from typedtensor.nn._parameter import Parameter
from typedtensor.nn._state import shape_text
from typedtensor.nn._sweeps import can_fuse, fused_sweep, sweep_by_steps
from typedtensor.nn.utils._packed import takes_packed

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike, DTypeLike
    from typedtensor.nn._module import P, R, _Forwards
    from typedtensor.nn.utils.rnn import PackedSequence


class _Recurrent(Module):
    bias: bool
    _shown = ("input_size", "hidden_size", "num_layers", "batch_first", "bidirectional")
    _has_kernel = True

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int,
        batch_first: bool,
        dropout: float,
        bidirectional: bool,
        proj_size: int = 0,
    ) -> None:
        super().__init__()
        if min(input_size, hidden_size, num_layers) < 1 or not 0 <= proj_size < hidden_size:
            raise ValueError(
                f"{type(self).__name__}(): the sizes and 'num_layers' must be positive, and any"
                " 'proj_size' below 'hidden_size'"
            )
        if not 0 <= dropout <= 1:
            raise ValueError(
                f"{type(self).__name__}(): 'dropout' must be between 0 and 1, not {dropout}"
            )
        self.input_size = input_size
        self.hidden_size = hidden_size
        self.num_layers = num_layers
        self.batch_first = batch_first
        self.dropout = dropout
        self.bidirectional = bidirectional
        self.proj_size = proj_size
        self.output_size = (2 if bidirectional else 1) * (proj_size if proj_size else hidden_size)

    def _suffixes(self, layer: int) -> list[str]:
        return [f"_l{layer}", f"_l{layer}_reverse"][: 1 + self.bidirectional]

    def reset_parameters(self) -> None:
        reset_recurrent(self, self.hidden_size)

    def flatten_parameters(self) -> None:
        """Does nothing: the weights need no particular layout."""

    @property
    def _all_weights(self) -> list[list[str]]:
        """The names of the weights, for each direction of each layer."""
        kinds = ["weight_ih", "weight_hh"]
        kinds += ["bias_ih", "bias_hh"] if self.bias else []
        kinds += ["weight_hr"] if self.proj_size else []
        suffixes = [suffix for layer in range(self.num_layers) for suffix in self._suffixes(layer)]
        return [[kind + suffix for kind in kinds] for suffix in suffixes]

    @property
    def all_weights(self) -> list[list[Tensor]]:
        """The weights, for each direction of each layer."""
        return [[getattr(self, name) for name in names] for names in self._all_weights]

    @property
    def _flat_weights_names(self) -> list[str]:
        return [name for names in self._all_weights for name in names]

    @property
    def _flat_weights(self) -> Sequence[Tensor | None]:
        """The weights that `forward` uses. Setting them leaves `parameters()` as it is."""
        return tuple(getattr(self, name, None) for name in self._flat_weights_names)

    @_flat_weights.setter
    def _flat_weights(self, weights: Sequence[Tensor | None]) -> None:
        vars(self).update(zip(self._flat_weights_names, weights, strict=True))

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        vars(self).setdefault("bias", hasattr(self, "bias_ih_l0"))  # an older pickle lacks it

    def _advance(self, incoming: Tensor, recurrent: Tensor, state: State) -> State:
        """The next state, from the gates' shares of the input and of the hidden vector."""
        raise NotImplementedError

    def _sweep(self, inputs: Tensor, state: State, suffix: str) -> tuple[Tensor, State]:
        """One direction of one layer."""
        bias_ih, bias, projection = (
            getattr(self, kind + suffix, None) for kind in ("bias_ih", "bias_hh", "weight_hr")
        )
        weight_ih, weight = (getattr(self, kind + suffix) for kind in ("weight_ih", "weight_hh"))
        incoming, reverse = F.linear(inputs, weight_ih, bias_ih), suffix.endswith("reverse")
        may_fuse = self._has_kernel and projection is None
        if may_fuse and incoming.dtype is not weight.dtype and tt.is_autocast_enabled("cpu"):
            # The kernel works in float32, so only its results are rounded.
            wide = [part.float() for part in (incoming, *state)]
            if can_fuse(*wide, weight, bias):
                dtype = tt.promote_types(incoming.dtype, state[0].dtype)
                outputs, last = fused_sweep(wide[0], wide[1:], weight, bias, reverse)
                return outputs.to(dtype), [part.to(dtype) for part in last]
        if may_fuse and can_fuse(incoming, *state, weight, bias):
            return fused_sweep(incoming, state, weight, bias, reverse)
        return sweep_by_steps(self._advance, incoming, state, weight, bias, reverse, projection)

    def _first_states(self, steps: Tensor, given: State | None, count: int) -> list[Tensor]:
        leading = (self.num_layers * (1 + self.bidirectional), *steps.shape[1:-1])
        shapes = [(*leading, self.proj_size or self.hidden_size), (*leading, self.hidden_size)][
            :count
        ]
        if given is None:
            return [steps.new_zeros(shape) for shape in shapes]
        for state, shape in zip(given, shapes, strict=True):
            if state.shape != shape:
                raise ShapeError(
                    f"{type(self).__name__}: the initial state has shape {shape_text(state)},"
                    f" expected {shape}"
                )
        return [state.rename(None) for state in given]

    def _run(self, input: Tensor, given: State | None, count: int) -> tuple[Tensor, list[Tensor]]:
        swaps = self.batch_first and input.ndim == 3
        if input.ndim not in (2, 3) or input.size(int(swaps)) == 0:
            raise ShapeError(
                f"{type(self).__name__}: the input must have 2 or 3 dims and at least one step,"
                f" but has shape {shape_text(input)}"
            )
        steps = input.transpose(0, 1) if swaps else input
        batch_names, steps = steps.names[1:-1], steps.rename(None)
        starts = zip(
            *(state.unbind() for state in self._first_states(steps, given, count)), strict=True
        )
        ends: list[State] = []
        for layer in range(self.num_layers):
            inputs = F.dropout(steps, self.dropout, self.training) if layer else steps
            sweeps = [self._sweep(inputs, next(starts), suffix) for suffix in self._suffixes(layer)]
            steps = (
                tt.cat([outputs for outputs, _ in sweeps], -1)
                if self.bidirectional
                else sweeps[0][0]
            )
            ends += [end for _, end in sweeps]
        output = (steps.transpose(0, 1) if swaps else steps).rename(*input.names[:-1], None)
        finals = [
            tt.stack(parts).rename(None, *batch_names, None) for parts in zip(*ends, strict=True)
        ]
        return output, finals


def _add_weights(
    layers: _Recurrent, gates: int, bias: bool, device: DeviceLike | None, dtype: DTypeLike | None
) -> None:
    layers.bias = bias
    rows, carried = gates * layers.hidden_size, layers.proj_size or layers.hidden_size
    for layer in range(layers.num_layers):
        incoming = layers.output_size if layer else layers.input_size
        shapes: dict[str, tuple[int, ...]] = {
            "weight_ih": (rows, incoming),
            "weight_hh": (rows, carried),
        }
        shapes |= {"bias_ih": (rows,), "bias_hh": (rows,)} if bias else {}
        shapes |= {"weight_hr": (carried, layers.hidden_size)} if layers.proj_size else {}
        for suffix in layers._suffixes(layer):
            for kind, shape in shapes.items():
                setattr(
                    layers, kind + suffix, Parameter(tt.empty(shape, device=device, dtype=dtype))
                )
    layers.reset_parameters()


class _OneState(_Recurrent):
    if TYPE_CHECKING:

        @overload
        def __call__(
            self, input: PackedSequence, hx: Tensor | None = None
        ) -> tuple[PackedSequence, Tensor]: ...
        @overload
        def __call__(self: _Forwards[P, R], *args: P.args, **kwargs: P.kwargs) -> R: ...
        def __call__(self, *args: Any, **kwargs: Any) -> Any:
            return super().__call__(*args, **kwargs)

    @takes_packed(states=1)
    @tt.checked
    def forward(
        self, input: Float[Tensor, "*outer {self.input_size}"], hx: Tensor | None = None
    ) -> tuple[Float[Tensor, "*outer {self.output_size}"], Float[Tensor, "... {self.hidden_size}"]]:
        output, (hidden,) = self._run(input, None if hx is None else [hx], 1)
        return output, hidden


class RNN(_OneState):
    """Elman's network. It gives the last layer's output at every step, and each one's final state.

    The input is (steps, batch, input_size), or has the batch first, or has none. A state is
    (layers * directions, batch, hidden_size), and starts at zero unless `hx` is given.

    >>> [part.shape for part in tt.nn.RNN(4, 8, num_layers=2)(tt.zeros(5, 3, 4))]
    [(5, 3, 8), (2, 3, 8)]
    """

    _has_kernel = False

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__(input_size, hidden_size, num_layers, batch_first, dropout, bidirectional)
        self.nonlinearity = checked_nonlinearity(self, nonlinearity)
        _add_weights(self, 1, bias, device, dtype)

    def _advance(self, incoming: Tensor, recurrent: Tensor, state: State) -> State:
        return elman_step(incoming, recurrent, self.nonlinearity)


class GRU(_OneState):
    """Gated recurrent units, with the inputs and results of `RNN`.

    >>> tt.nn.GRU(4, 8, batch_first=True, bidirectional=True)(tt.zeros(3, 5, 4))[0].shape
    (3, 5, 16)
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__(input_size, hidden_size, num_layers, batch_first, dropout, bidirectional)
        _add_weights(self, 3, bias, device, dtype)

    def _advance(self, incoming: Tensor, recurrent: Tensor, state: State) -> State:
        return gru_step(incoming, recurrent, state)


class LSTM(_Recurrent):
    """Long short-term memory. As `RNN`, but a state is the pair of hidden vector and cell.

    With `proj_size`, the hidden vector is projected down to that size.

    >>> output, (hidden, cell) = tt.nn.LSTM(4, 8, proj_size=2)(tt.zeros(5, 3, 4))
    >>> output.shape, hidden.shape, cell.shape
    ((5, 3, 2), (1, 3, 2), (1, 3, 8))
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__(
            input_size, hidden_size, num_layers, batch_first, dropout, bidirectional, proj_size
        )
        _add_weights(self, 4, bias, device, dtype)

    if TYPE_CHECKING:

        @overload
        def __call__(
            self, input: PackedSequence, hx: Sequence[Tensor] | None = None
        ) -> tuple[PackedSequence, tuple[Tensor, Tensor]]: ...
        @overload
        def __call__(self: _Forwards[P, R], *args: P.args, **kwargs: P.kwargs) -> R: ...
        def __call__(self, *args: Any, **kwargs: Any) -> Any:
            return super().__call__(*args, **kwargs)

    @takes_packed(states=2)
    @tt.checked
    def forward(
        self, input: Float[Tensor, "*outer {self.input_size}"], hx: Sequence[Tensor] | None = None
    ) -> tuple[Float[Tensor, "*outer {self.output_size}"], tuple[Tensor, Tensor]]:
        if hx is not None and len(hx) != 2:
            raise TypeError("LSTM: 'hx' must be a pair of the hidden vector and the cell")
        output, (hidden, cell) = self._run(input, hx, 2)
        return output, (hidden, cell)

    def _advance(self, incoming: Tensor, recurrent: Tensor, state: State) -> State:
        return lstm_step(incoming, recurrent, state)
