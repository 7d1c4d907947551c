"""Activations and dropout. Each, and each one's gradient, is one pass over memory."""

import inspect
from collections.abc import Callable
from typing import Literal

from ..declare import Composite, Elementwise, Kernel, Signature, operation
from ..kinds import (
    FLOATING,
    INEXACT,
    REAL,
    Dim,
    FillNumber,
    Generator,
    InPlace,
    Ints,
    Number,
    Tensor,
)


def activation(
    formula: str,
    backward: str,
    curvature: str | None = None,
    *,
    work: int | None = None,
    dtypes: str = FLOATING,
    check: str | None = None,
    name: str | None = None,
    aliases: tuple[str, ...] = (),
) -> Callable[[Signature], None]:
    """Declares an activation, and `_through_<name>`, which takes a gradient `upstream` through it.

    `backward` is that one's formula, and `curvature` the second derivative, unless it is zero.
    """

    def declare(signature: Signature) -> None:
        parameters = inspect.signature(signature).parameters
        settings = [p for p in parameters.values() if p.name not in ("inplace", "approximate")]
        through_name = f"through_{signature.__name__.lstrip('_')}"
        passed = f"{through_name}(grad, {', '.join(p.name for p in settings)})"
        run = Elementwise(formula, work=work)
        operation(
            run,
            dtypes=dtypes,
            check=check,
            gradient=passed,
            saves="input",
            name=name,
            aliases=aliases,
            module="nn.functional",
        )(signature)

        def through(upstream: Tensor) -> Tensor: ...

        own = inspect.signature(through)
        vars(through)["__signature__"] = own.replace(
            parameters=[*own.parameters.values(), *settings]
        )
        through.__name__ = f"_{through_name}"
        bent = f"grad * upstream * ({curvature})" if curvature else "zeros_like(grad)"
        gradient = {"upstream": passed, "input": bent}
        operation(
            Elementwise(backward, work=work),
            dtypes=FLOATING,
            gradient=gradient,
            saves={"upstream": "input", "input": "upstream, input" if curvature else ""},
            inplace=False,
        )(through)

    return declare


def made_of(
    expression: str,
    dtypes: str = FLOATING,
    *,
    shape: str | None = None,
    check: str | None = None,
    inplace: bool = False,
) -> operation:
    run = Composite(expression)
    return operation(
        run, dtypes=dtypes, shape=shape, check=check, inplace=inplace, module="nn.functional"
    )


@activation(
    "input * normal_share(input)", "upstream * gelu_slope(input)", "gelu_curvature(input)", work=4
)
def gelu(input: Tensor, *, approximate: Literal["none"] = "none") -> Tensor:
    """`input` times the standard normal's share below it, or with `"tanh"` the usual estimate.

    >>> round(tt.nn.functional.gelu(tt.tensor(1.0)).item(), 4)
    0.8413
    """


@activation(
    "input * gelu_gate(input)",
    "upstream * tanh_gelu_slope(input)",
    "tanh_gelu_curvature(input)",
    work=4,
    name="gelu",
)
def tanh_gelu(input: Tensor, *, approximate: Literal["tanh"]) -> Tensor: ...


@activation(
    "input * sigmoid(input)",
    "upstream * silu_slope(input)",
    "silu_curvature(input)",
    work=4,
    dtypes=INEXACT,
)
def silu(input: Tensor, inplace: InPlace = False) -> Tensor:
    """`input * sigmoid(input)`.

    >>> round(tt.nn.functional.silu(tt.tensor(1.0)).item(), 4)
    0.7311
    """


@activation(
    "input * mish_gate(input)", "upstream * mish_slope(input)", "mish_curvature(input)", work=6
)
def mish(input: Tensor, inplace: InPlace = False) -> Tensor:
    """`input * tanh(softplus(input))`.

    >>> round(tt.nn.functional.mish(tt.tensor(1.0)).item(), 4)
    0.8651
    """


@activation(
    "input * beta > threshold ? input : soft_positive_part(input * beta) / beta",
    "input * beta > threshold ? upstream : upstream * sigmoid(input * beta)",
    "where(lt(input * beta, threshold), beta * sigmoid_slope(input * beta), 0)",
    work=4,
)
def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    """`log(1 + exp(beta * input)) / beta`, or `input` where `beta * input > threshold`.

    >>> round(tt.nn.functional.softplus(tt.tensor(0.0)).item(), 4)
    0.6931
    """


@activation(
    "-soft_positive_part(-input)", "upstream * sigmoid(-input)", "-sigmoid_slope(input)", work=4
)
def logsigmoid(input: Tensor) -> Tensor:
    """`log(sigmoid(input))`, without underflow.

    >>> tt.nn.functional.logsigmoid(tt.tensor(-1000.0)).item()
    -1000.0
    """


@activation(
    "input <= 0 ? below * expm1(input * rate) : above * input",
    "input <= 0 ? upstream * (below * rate) * exp(input * rate) : upstream * above",
    "where(le(input, 0), below * rate * rate * exp(clamp_max(input, 0) * rate), 0)",
    work=4,
)
def _exponential_linear(input: Tensor, below: float, above: float, rate: float) -> Tensor: ...


@made_of("exponential_linear(input, alpha, 1, 1)", inplace=True)
def elu(input: Tensor, alpha: float = 1.0, inplace: InPlace = False) -> Tensor:
    """`input` where it is positive, and `alpha * (exp(input) - 1)` elsewhere.

    >>> tt.nn.functional.elu(tt.tensor([-100.0, 2.0])).tolist()
    [-1.0, 2.0]
    """


@made_of(
    "exponential_linear(input, alpha, 1, 1 / alpha)",
    check="require(alpha != 0, ErrorKind::Value, \"'alpha' must not be 0\")",
    inplace=True,
)
def celu(input: Tensor, alpha: float = 1.0, inplace: InPlace = False) -> Tensor:
    """`input` where it is positive, and `alpha * (exp(input / alpha) - 1)` elsewhere.

    >>> tt.nn.functional.celu(tt.tensor([-100.0, 3.0]), 2).tolist()
    [-2.0, 3.0]
    """


@made_of("exponential_linear(input, 1.7580993408473768599, 1.0507009873554804934, 1)", inplace=True)
def selu(input: Tensor, inplace: InPlace = False) -> Tensor:
    """`elu`, with the `alpha` and the scale that keep a mean of 0 and a variance of 1.

    >>> round(tt.nn.functional.selu(tt.tensor(1.0)).item(), 4)
    1.0507
    """


@activation(
    "input > 0 ? input : input * negative_slope", "input > 0 ? upstream : upstream * negative_slope"
)
def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: InPlace = False) -> Tensor:
    """`input` where it is positive, and `negative_slope * input` elsewhere.

    >>> tt.nn.functional.leaky_relu(tt.tensor([-2.0, 2.0]), 0.25).tolist()
    [-0.5, 2.0]
    """


@operation(
    Elementwise("input > 0 ? input : input * slope"),
    dtypes=FLOATING,
    gradient={
        "input": "where(gt(input, 0), grad, grad * slope)",
        "slope": "where(gt(input, 0), 0, grad * input)",
    },
    saves={"input": "input, slope", "slope": "input"},
    inplace=False,
)
def _sloped(input: Tensor, slope: Tensor) -> Tensor: ...


@made_of("sloped_by_channel(input, weight)", shape="with_channel_slopes(input, weight)")
def prelu(input: Tensor, weight: Tensor) -> Tensor:
    """`leaky_relu` with slopes that can be learnt: one, or one for each channel, dim 1.

    >>> tt.nn.functional.prelu(tt.tensor([[-2.0, -2.0]]), tt.tensor([0.5, 0.25])).tolist()
    [[-1.0, -0.5]]
    """


@made_of(
    "training ? sloped_at_random(input, lower, upper, generator)"
    " : leaky_relu(input, (lower + upper) / 2)",
    check="require_ordered(lower, upper)",
    inplace=True,
)
def rrelu(
    input: Tensor,
    lower: float = 1 / 8,
    upper: float = 1 / 3,
    training: bool = False,
    inplace: InPlace = False,
    *,
    generator: Generator | None = None,
) -> Tensor:
    """`leaky_relu` with slopes drawn between the bounds when `training`, and else their middle.

    >>> tt.nn.functional.rrelu(tt.tensor([-4.0, 4.0]), 0.25, 0.75).tolist()
    [-2.0, 4.0]
    """


@activation(
    "at_most(at_least(input, min_val), max_val)",
    "(input <= min_val) | (input >= max_val) ? T(0) : upstream",
    dtypes=REAL,
    check="require_ordered(min_val, max_val)",
)
def hardtanh(
    input: Tensor, min_val: Number = -1, max_val: Number = 1, inplace: InPlace = False
) -> Tensor:
    """`input` clamped to the bounds.

    >>> tt.nn.functional.hardtanh(tt.tensor([-2.0, 0.5])).tolist()
    [-1.0, 0.5]
    """


@made_of("hardtanh(input, 0, 6)", REAL, inplace=True)
def relu6(input: Tensor, inplace: InPlace = False) -> Tensor:
    """`input` clamped between 0 and 6.

    >>> tt.nn.functional.relu6(tt.tensor([-2.0, 7.0])).tolist()
    [0.0, 6.0]
    """


@activation("hard_gate(input) / 6", "abs(input) < 3 ? upstream / 6 : T(0)")
def hardsigmoid(input: Tensor, inplace: InPlace = False) -> Tensor:
    """`relu6(input + 3) / 6`.

    >>> tt.nn.functional.hardsigmoid(tt.tensor([-3.0, 0.0, 3.0])).tolist()
    [0.0, 0.5, 1.0]
    """


@activation(
    "input * hard_gate(input) / 6",
    "input <= -3 ? T(0) : input < 3 ? upstream * (input / 3 + T(0.5)) : upstream",
    "where(lt(abs(input), 3), full_like(input, 1.0 / 3), 0)",
)
def hardswish(input: Tensor, inplace: InPlace = False) -> Tensor:
    """`input * hardsigmoid(input)`.

    >>> tt.nn.functional.hardswish(tt.tensor([1.5, 4.0])).tolist()
    [1.125, 4.0]
    """


OUTSIDE = "abs(input) <= lambd ? T(0) : upstream"


@activation("abs(input) <= lambd ? T(0) : input", OUTSIDE, aliases=("hardshrink",))
def hardshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    """Zero within `lambd` of zero, and `input` elsewhere.

    >>> tt.nn.functional.hardshrink(tt.tensor([0.25, 2.0])).tolist()
    [0.0, 2.0]
    """


@activation(
    "abs(input) <= lambd ? T(0) : input - copysign(lambd, input)",
    OUTSIDE,
    check="require_shrinkage(lambd, input_type.dtype)",
)
def softshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    """`input` moved towards zero by up to `lambd`.

    >>> tt.nn.functional.softshrink(tt.tensor([0.25, 2.0])).tolist()
    [0.0, 1.5]
    """


@activation(
    "input <= threshold ? value : input",
    "input <= threshold ? T(0) : upstream",
    dtypes=REAL,
    name="threshold",
)
def thresholded(
    input: Tensor, threshold: Number, value: FillNumber, inplace: InPlace = False
) -> Tensor:
    """`input` where it is above `threshold`, and `value` elsewhere.

    >>> tt.nn.functional.threshold(tt.tensor([1, 5]), 2, -1).tolist()
    [-1, 5]
    """


@made_of("input - tanh(input)", INEXACT)
def tanhshrink(input: Tensor) -> Tensor:
    """`input - tanh(input)`.

    >>> tt.nn.functional.tanhshrink(tt.tensor([0.0, 100.0])).tolist()
    [0.0, 99.0]
    """


@made_of("input / (1 + converted(abs(input), result_type))", INEXACT)
def softsign(input: Tensor) -> Tensor:
    """`input / (1 + abs(input))`.

    >>> tt.nn.functional.softsign(tt.tensor([3.0])).tolist()
    [0.75]
    """


@made_of("gated_halves(input, dim)", shape="halved(input, dim)")
def glu(input: Tensor, dim: Dim = -1) -> Tensor:
    """The first half of `dim`, times the sigmoid of the second.

    >>> tt.nn.functional.glu(tt.tensor([6.0, 0.0])).tolist()
    [3.0]
    """


@operation(
    Kernel("sample(result, bernoulli_with(1 - p, p < 1 ? 1 / (1 - p) : 0), generator)"),
    dtypes=FLOATING,
    shape="sized(size)",
)
def _dropout_factors(input: Tensor, size: Ints, p: float, generator: Generator) -> Tensor: ...


DROPOUT_DOC = """Zeroes each element with probability `p`, and scales the rest by `1 / (1 - p)`.

    >>> tt.nn.functional.dropout(tt.ones(2), p=1).tolist()
    [0.0, 0.0]
    """
CHANNEL_DROPOUT_DOC = """`dropout` of whole channels, each of which is the last {0} dims.

    >>> len(set(tt.nn.functional.dropout{0}d(tt.ones(1{1})).flatten().tolist()))
    1
    """


def declare_dropout(spatial: int) -> None:
    def dropout(
        input: Tensor,
        p: float = 0.5,
        training: bool = True,
        inplace: InPlace = False,
        *,
        generator: Generator | None = None,
    ) -> Tensor: ...

    dropout.__doc__ = DROPOUT_DOC
    if spatial:
        dropout.__name__ = f"dropout{spatial}d"
        dropout.__doc__ = CHANNEL_DROPOUT_DOC.format(spatial, ", 3" * spatial)
    made_of(
        f"dropped_out(input, p, training, {spatial}, generator)",
        shape=f"with_channels_before(input, {spatial})" if spatial else None,
        check='require_chance(p, "p")',
    )(dropout)


for spatial_dims in range(4):
    declare_dropout(spatial_dims)
