"""Connectionist temporal classification (CTC): a loss for sequences whose alignment is unknown."""

from dataclasses import replace
from typing import Annotated

from ..declare import Composite, Kernel, no_derivative, operation
from ..kinds import FLOATING, INTEGER, TENSOR, Index, Ints, Tensor
from ..norm.softmax import Reduction, shape_of_loss

Labels = Annotated[object, replace(TENSOR, own_dtypes=INTEGER)]
Lengths = Annotated[object, replace(TENSOR, own_dtypes=INTEGER, any_device=True)]

WIDE = "kFloating - kHalf"
TARGETS = "targets, input_lengths, target_lengths, blank, zero_infinity"


def with_lengths(input_shape: str, target_shape: str) -> operation:
    losses = f"ctc_samples(log_probs, targets, {input_shape}, {target_shape})"
    return operation(
        Composite(
            "ctc_loss_of(log_probs, targets, length_vector(input_lengths, targets), "
            "length_vector(target_lengths, targets), blank, reduction, zero_infinity)"
        ),
        dtypes=FLOATING,
        shape=shape_of_loss(losses, "reduction"),
        check=(losses, "require_blank(log_probs, blank)"),
        name="ctc_loss",
        module="nn.functional",
    )


@with_lengths("input_lengths", "target_lengths")
def ctc_loss(
    log_probs: Tensor,
    targets: Labels,
    input_lengths: Lengths,
    target_lengths: Lengths,
    blank: int = 0,
    reduction: Reduction = "mean",
    zero_infinity: bool = False,
) -> Tensor:
    """Minus the log-probability of all the paths that spell each target. It runs on the CPU only.

    A path has a class for each time step, and spells what is left when repeats are merged and
    `blank` is dropped. `log_probs` is (time, batch, classes), or has no batch. `targets` has a
    padded row for each sequence, or all the targets in one vector. The lengths are two tensors or
    two lists. The mean first divides each loss by its target's length. A target that no path spells
    has an infinite loss, or with `zero_infinity` none.

    `log_probs` must come from `log_softmax`: as in PyTorch, the gradient is right only once it has
    gone back through that. There is no second derivative.

    >>> log_probs = tt.zeros(2, 1, 2).log_softmax(2)  # three of the four paths spell [1]
    >>> round(tt.nn.functional.ctc_loss(log_probs, tt.tensor([[1]]), [2], [1]).item(), 4)
    0.2877
    """


@with_lengths("shape_of_list(input_lengths)", "shape_of_list(target_lengths)")
def ctc_loss_of_lists(
    log_probs: Tensor,
    targets: Labels,
    input_lengths: Ints,
    target_lengths: Ints,
    blank: int = 0,
    reduction: Reduction = "mean",
    zero_infinity: bool = False,
) -> Tensor: ...


@operation(
    Kernel(f"ctc_losses(result, log_probs, {{{TARGETS}}})", devices=("cpu",)),
    dtypes=WIDE,
    shape="input_lengths",
    gradient=f"ctc_backward(grad, log_probs, {TARGETS})",
    saves="log_probs, targets, input_lengths, target_lengths",
)
def _ctc_losses(
    log_probs: Tensor,
    targets: Index,
    input_lengths: Index,
    target_lengths: Index,
    blank: int,
    zero_infinity: bool,
) -> Tensor: ...


@operation(
    Kernel(f"ctc_gradient(result, upstream, log_probs, {{{TARGETS}}})", devices=("cpu",)),
    dtypes=WIDE,
    shape="log_probs",
    gradient=no_derivative("the gradient of ctc_loss", "upstream, log_probs"),
)
def _ctc_backward(
    upstream: Tensor,
    log_probs: Tensor,
    targets: Index,
    input_lengths: Index,
    target_lengths: Index,
    blank: int,
    zero_infinity: bool,
) -> Tensor: ...
