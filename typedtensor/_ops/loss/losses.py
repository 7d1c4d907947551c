"""Losses that compare elements. Input and target must have equal shapes: none broadcasts.

`size_average` and `reduce` are PyTorch's old spellings of `reduction`, and override it.
"""

from typing import Literal

from ..declare import Composite, Elementwise, Python, operation
from ..kinds import FLOATING, INEXACT, Operand, Tensor
from ..norm.softmax import REDUCTION, Reduction, shape_of_loss

ELEMENTS = "same(input, target)"
SAME_WEIGHT = "if (weight) same(input, *weight)"
FITTING_WEIGHT = "if (weight) broadcast_into(input, *weight)"


def loss(
    run: str | Python,
    *checks: str,
    losses: str = ELEMENTS,
    reduction: str = REDUCTION,
    dtypes: str = FLOATING,
    dtype: str = "dtype",
) -> operation:
    return operation(
        Composite(run) if isinstance(run, str) else run,
        dtypes=dtypes,
        dtype=dtype,
        shape=shape_of_loss(losses, reduction),
        check=(losses, *checks),
        module="nn.functional",
    )


@operation(
    Elementwise("(input - target) * (input - target)"),
    dtypes=FLOATING,
    gradient={
        "input": "scaled_difference(input, target, grad, 0, 2)",
        "target": "scaled_difference(target, input, grad, 0, 2)",
    },
    saves="input, target",
    inplace=False,
)
def _squared_error(input: Tensor, target: Tensor) -> Tensor: ...


@loss(f"weighted_loss(squared_error(input, target), weight, {REDUCTION})", SAME_WEIGHT)
def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: Reduction = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    """The squared error. With `weight`, the mean divides by the sum of the weights.

    >>> tt.nn.functional.mse_loss(tt.tensor([1.0, 5.0]), tt.tensor([2.0, 2.0])).item()
    5.0
    """


@loss(
    f"weighted_loss(abs(input - target), weight, {REDUCTION})",
    SAME_WEIGHT,
    dtypes=INEXACT,
    dtype="real_of(dtype)",
)
def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: Reduction = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    """The absolute error. With `weight`, the mean divides by the sum of the weights.

    >>> tt.nn.functional.l1_loss(tt.tensor([1.0, 5.0]), tt.tensor([2.0, 2.0])).item()
    2.0
    """


CLIPPED = "clamp(input - target, -delta, delta)"


@operation(
    Elementwise("huber(input - target, delta) / divisor"),
    dtypes=FLOATING,
    gradient={
        "input": f"scaled_difference({CLIPPED}, 0, grad, 0, 1 / divisor)",
        "target": f"scaled_difference(0, {CLIPPED}, grad, 0, 1 / divisor)",
    },
    saves="input, target",
    inplace=False,
)
def _huber_error(input: Tensor, target: Tensor, delta: float, divisor: float) -> Tensor: ...


@loss(
    "reduced_loss(times_if_given(huber_error(input, target, delta, 1), weight), reduction)",
    SAME_WEIGHT,
    'require(delta > 0, ErrorKind::Value, "delta must be positive, not ", delta)',
    reduction="reduction",
)
def huber_loss(
    input: Tensor,
    target: Tensor,
    reduction: Reduction = "mean",
    delta: float = 1.0,
    weight: Tensor | None = None,
) -> Tensor:
    """Half the squared error up to `delta`, and beyond it the straight line that continues it.

    >>> tt.nn.functional.huber_loss(tt.tensor([0.5, 3.0]), tt.zeros(2), "none").tolist()
    [0.125, 2.5]
    """


@loss(
    "reduced_loss(beta == 0 ? abs(input - target) : huber_error(input, target, beta, beta), "
    f"{REDUCTION})",
    'require(beta >= 0, ErrorKind::Value, "beta must not be negative, but is ", beta)',
)
def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: Reduction = "mean",
    beta: float = 1.0,
) -> Tensor:
    """`huber_loss` with `delta=beta`, divided by `beta`.

    >>> tt.nn.functional.smooth_l1_loss(tt.tensor([3.0]), tt.zeros(1), beta=2).item()
    2.0
    """


@operation(
    Elementwise("logistic_loss(input, target, pos_weight)"),
    dtypes=FLOATING,
    gradient={
        "input": "logistic_error_gradient(grad, input, target, pos_weight)",
        "target": "grad * (logistic_error(input, 1, pos_weight) - logistic_error(input, 0, 1))",
        "pos_weight": "grad * target * logistic_error(input, 1, 1)",
    },
    saves={
        "input": "input, target, pos_weight",
        "target": "input, pos_weight",
        "pos_weight": "input, target",
    },
    inplace=False,
)
def _logistic_error(input: Tensor, target: Operand, pos_weight: Operand) -> Tensor: ...


@loss(
    "reduced_loss(times_if_given(logistic_error(input, target, "
    f"pos_weight ? Operand(pos_weight) : Operand(1)), weight), {REDUCTION})",
    FITTING_WEIGHT,
    "if (pos_weight) broadcast_into(input, *pos_weight)",
)
def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: Reduction = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    """`binary_cross_entropy` of `sigmoid(input)`, without overflow.

    `pos_weight` multiplies the term of the positive class. Both weights broadcast.

    >>> tt.nn.functional.binary_cross_entropy_with_logits(tt.tensor([500.0]), tt.zeros(1)).item()
    500.0
    """


@operation(
    Elementwise("binary_entropy_loss(input, target)", ulp=4),
    dtypes=FLOATING,
    gradient={
        "input": "grad * (input - target) / clamp(widened(input * (1 - input)), 1e-12)",
        "target": "grad * (probability_error(input, 1) - probability_error(input, 0))",
    },
    saves={"input": "input, target", "target": "input"},
    inplace=False,
)
def _probability_error(input: Tensor, target: Operand) -> Tensor: ...


@loss(f"binary_cross_entropy_of(input, target, weight, {REDUCTION})", FITTING_WEIGHT)
def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: Reduction = "mean",
) -> Tensor:
    """`-target * log(input) - (1 - target) * log(1 - input)`, with each log at least -100.

    >>> round(tt.nn.functional.binary_cross_entropy(tt.tensor([0.5]), tt.ones(1)).item(), 4)
    0.6931
    """


@loss(f"kl_divergence(input, target, {REDUCTION}, log_target)")
def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: Literal["none", "mean", "sum", "batchmean"] = "mean",
    log_target: bool = False,
) -> Tensor:
    """`target * (log(target) - input)`, for an input of log-probabilities.

    `"batchmean"` divides the sum by the size of dim 0, which gives the divergence per sample.

    >>> p = tt.tensor([[1.0, 0.0]])
    >>> tt.nn.functional.kl_div(tt.tensor([[-2.0, -0.1]]), p, reduction="batchmean").item()
    2.0
    """
