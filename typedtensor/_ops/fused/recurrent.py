"""One direction of an LSTM or GRU layer. typedtensor/nn/_sweeps.py gives it a gradient."""

from ..declare import Kernel, Result, operation
from ..kinds import Tensor

WIDE = "kFloating - kHalf"


@operation(
    Kernel(
        "recurrent_sweep(outputs, last, kept, incoming, hidden, cell, weight, bias, reverse)",
        devices=("cpu",),
    ),
    dtypes=WIDE,
    results=(
        Result("outputs", "swept(incoming, hidden, cell, weight, bias)"),
        Result("last", "hidden"),
        Result("kept", "kept_by_sweep(incoming, hidden, cell != nullptr, keeps)"),
    ),
)
def _recurrent_sweep(
    incoming: Tensor,
    hidden: Tensor,
    cell: Tensor | None,
    weight: Tensor,
    bias: Tensor | None,
    reverse: bool,
    keeps: bool,
) -> Tensor: ...


@operation(
    Kernel(
        "recurrent_sweep_backward(of_gates, through_weight, of_state, of_outputs, of_last, kept, "
        "weight, reverse)",
        devices=("cpu",),
    ),
    dtypes=WIDE,
    results=(
        Result("of_gates", "swept_gates(of_outputs, of_last, kept, weight)"),
        Result("through_weight", "of_last"),
        Result("of_state", "of_last"),
    ),
)
def _recurrent_sweep_backward(
    of_outputs: Tensor, of_last: Tensor, kept: Tensor, weight: Tensor, reverse: bool
) -> Tensor: ...
