"""Softmax, and the losses over classes that are built on it."""

from typing import Literal

from ..declare import Composite, Kernel, Python, Result, operation
from ..kinds import FLOATING, AnyDType, CastTo, Dim, Generator, Operand, Tensor

Reduction = Literal["none", "mean", "sum"]
REDUCTION = "loss_reduction(size_average, reduce, reduction)"


def shape_of_loss(losses: str, reduction: str = REDUCTION) -> str:
    return f'{reduction} == "none" ? {losses} : Shape()'


@operation(Kernel("softmax_backward(result, grad, output, dim, logged)"), dtypes=FLOATING)
def _softmax_backward(grad: Tensor, output: Tensor, dim: Dim, logged: bool) -> Tensor: ...


def normalised_exponentials(logged: str) -> operation:
    return operation(
        Kernel(f"softmax(result, input, dim, {logged})"),
        dtypes=FLOATING,
        gradient=f"softmax_gradient(grad, result, dim, {logged})",
        saves="result",
    )


@normalised_exponentials(logged="false")
def softmax(input: Tensor, dim: Dim, dtype: CastTo | None = None) -> Tensor:
    """`exp(input)`, scaled to sum to 1 along `dim`, without overflow.

    >>> tt.tensor([[1000.0, 1000.0]], names=("batch", "label")).softmax("label").tolist()
    [[0.5, 0.5]]
    """


@normalised_exponentials(logged="true")
def log_softmax(input: Tensor, dim: Dim, dtype: CastTo | None = None) -> Tensor:
    """The logarithm of `softmax`, without underflow.

    >>> tt.tensor([0.0, 1000.0]).log_softmax(0).tolist()
    [-1000.0, 0.0]
    """


def with_default_dim(name: str) -> operation:
    return operation(
        Composite(f"{name}(input, dim.value_or(default_softmax_dim(input.rank())))"),
        dtypes=FLOATING,
        name=name,
        module="nn.functional",
    )


@with_default_dim("softmax")
def functional_softmax(
    input: Tensor, dim: Dim | None = None, *, dtype: CastTo | None = None
) -> Tensor:
    """`tt.softmax`. With no `dim` it takes dim 0 of up to one or of three dims, and else dim 1.

    >>> tt.nn.functional.softmax(tt.zeros(1, 2), dim=-1).tolist()
    [[0.5, 0.5]]
    """


@with_default_dim("log_softmax")
def functional_log_softmax(
    input: Tensor, dim: Dim | None = None, *, dtype: CastTo | None = None
) -> Tensor:
    """`tt.log_softmax`, with the default `dim` of `nn.functional.softmax`.

    >>> tt.nn.functional.log_softmax(tt.tensor([0.0, 1000.0]), dim=0).tolist()
    [-1000.0, 0.0]
    """


@operation(Composite("functional_softmax(-input, dim)"), FLOATING, module="nn.functional")
def softmin(input: Tensor, dim: Dim | None = None, *, dtype: CastTo | None = None) -> Tensor:
    """`nn.functional.softmax` of `-input`.

    >>> tt.nn.functional.softmin(tt.tensor([0.0, 1000.0]), dim=0).tolist()
    [1.0, 0.0]
    """


@operation(Python(), FLOATING, module="nn.functional")
def gumbel_softmax(
    logits: Tensor,
    tau: Operand = 1,
    hard: bool = False,
    eps: float = 1e-10,
    dim: Dim = -1,
    *,
    generator: Generator | None = None,
) -> Tensor:
    """A random choice among the classes along `dim` that has a gradient.

    It is the softmax of `(logits + noise) / tau`, with Gumbel noise. With `hard` it is one-hot at
    the largest of those, and has their gradient. `eps` has no effect, as in PyTorch.

    >>> tt.nn.functional.gumbel_softmax(tt.tensor([0.0, 1000.0]), hard=True).tolist()
    [0.0, 1.0]
    """


TARGETS = "{target, weight, class_dim(input.rank()), ignore_index, from_logits}"


@operation(
    Kernel(f"class_losses(losses, weights, input, {TARGETS})"),
    dtypes=FLOATING,
    shape="target",
    dtype="computed_dtype(dtype.value())",
    results=(Result("losses"), Result("weights", differentiable=False)),
    gradient={
        "input": "class_losses_gradient(grad, input, target, weight, ignore_index, from_logits)"
    },
    saves="input, target, weight",
)
def _class_losses(
    input: Tensor, target: AnyDType, weight: Tensor | None, ignore_index: int, from_logits: bool
) -> Tensor: ...


@operation(
    Kernel(f"class_losses_backward(result, incoming, input, {TARGETS})"),
    dtypes=FLOATING,
    shape="input",
    # It is differentiated only without logits, where it is the transpose of `class_losses`.
    gradient={"incoming": "class_losses(grad, target, weight, ignore_index, false)[0]"},
    saves="target, weight",
)
def _class_losses_backward(
    incoming: AnyDType,
    input: Tensor,
    target: AnyDType,
    weight: Tensor | None,
    ignore_index: int,
    from_logits: bool,
) -> Tensor: ...


SAMPLES = "class_samples(input_type, target_type, weight)"


@operation(
    Composite(
        f"cross_entropy_of(input, target, weight, ignore_index, {REDUCTION}, label_smoothing)"
    ),
    dtypes=FLOATING,
    shape=shape_of_loss(SAMPLES),
    check=('require_fraction(label_smoothing, "label_smoothing")', SAMPLES),
    module="nn.functional",
)
def cross_entropy(
    input: Tensor,
    target: AnyDType,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: Reduction = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """Minus the log-probability that the logits give each target.

    The classes are dim 1, or the only dim. `target` holds a class index for each sample, or
    probabilities of the input's shape and dtype. For indices, the mean divides by the sum of the
    `weight`s of those that are not `ignore_index`.

    >>> round(tt.nn.functional.cross_entropy(tt.zeros(3, 2), tt.tensor([0, 1, 1])).item(), 4)
    0.6931
    """


INDEXED_SAMPLES = "indexed_samples(input, target_type, weight)"


@operation(
    Composite(f"indexed_loss(input, target, weight, ignore_index, {REDUCTION}, false)"),
    dtypes=FLOATING,
    shape=shape_of_loss(INDEXED_SAMPLES),
    check=INDEXED_SAMPLES,
    module="nn.functional",
)
def nll_loss(
    input: Tensor,
    target: AnyDType,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: Reduction = "mean",
) -> Tensor:
    """`cross_entropy` of class indices, for an input that holds log-probabilities.

    >>> tt.nn.functional.nll_loss(tt.tensor([[-1.0, -2.0]]), tt.tensor([1])).item()
    2.0
    """
