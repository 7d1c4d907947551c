"""Minus the log-likelihood of the target, under a distribution that the input describes."""

from ..declare import Python
from ..kinds import AnyDType, Operand, Tensor
from ..norm.softmax import Reduction
from .losses import loss


@loss(Python(), losses="broadcast(input, target)")
def poisson_nll_loss(
    input: Tensor,
    target: AnyDType,
    log_input: bool = True,
    full: bool = False,
    size_average: bool | None = None,
    eps: float = 1e-8,
    reduce: bool | None = None,
    reduction: Reduction = "mean",
) -> Tensor:
    """`rate - target * log(rate)`, where `input` is the rate's logarithm, or else the rate itself.

    `full` adds Stirling's approximation of `log(target!)`.

    >>> tt.nn.functional.poisson_nll_loss(tt.zeros(1), tt.tensor([3])).item()
    1.0
    """


@loss(Python(), losses="with_variance(input, target, var)", reduction="reduction")
def gaussian_nll_loss(
    input: Tensor,
    target: Tensor,
    var: Operand,
    full: bool = False,
    eps: float = 1e-6,
    reduction: Reduction = "mean",
) -> Tensor:
    """`(log(var) + (input - target) ** 2 / var) / 2`, where no variance counts as less than `eps`.

    `var` is a number, or has the input's shape, perhaps without the last dim or with sizes of 1.
    `full` adds the constant `log(2 * pi) / 2`.

    >>> tt.nn.functional.gaussian_nll_loss(tt.zeros(1), tt.tensor([2.0]), 1.0).item()
    2.0
    """
