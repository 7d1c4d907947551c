"""Short chains of arithmetic, and optimiser steps, each in one pass over memory."""

from dataclasses import replace
from typing import Annotated

from ..declare import Elementwise, Kernel, Saves, operation
from ..kinds import FLOATING, INEXACT, NUMERIC, TENSOR, Number, Tensor

# What an optimiser keeps for a parameter. For one of 16 bits it may be float32.
Average = Annotated[object, replace(TENSOR, own_dtypes=INEXACT)]


def chain(
    formula: str, dtypes: str, work: int | None = None, saves: Saves = "", **gradient: str
) -> operation:
    run = Elementwise(formula, work=work)
    return operation(
        run, dtypes=dtypes, gradient=gradient, saves=saves, module="fused", inplace=False
    )


def stepping(
    step: str,
    shape: str,
    dtypes: str,
    check: str | None = None,
    name: str | None = None,
    dtype: str = "dtype",
) -> operation:
    run = Kernel(f"apply_step({step})", first="updated")
    return operation(
        run, dtypes=dtypes, dtype=dtype, shape=shape, check=check, name=name, module="fused"
    )


@chain("x + y + z + w", NUMERIC, x="grad", y="grad", z="grad", w="grad")
def add4(x: Tensor, y: Tensor, z: Tensor, w: Tensor) -> Tensor:
    """`x + y + z + w`.

    >>> tt.fused.add4(*tt.tensor([1, 2, 3, 4])).item()
    10
    """


@chain("x + y * s", NUMERIC, x="grad", y="times_conj(grad, s)")
def add_mul_v(x: Tensor, y: Tensor, s: Number) -> Tensor:
    """`x + y * s`, for a number `s`.

    >>> tt.fused.add_mul_v(tt.tensor(1), tt.tensor(2), 10).item()
    21
    """


@chain(
    "w > 0 ? t + g : t",
    FLOATING,
    t="grad",
    g="add_relu_d(as_tensor_like(0, grad), w, grad)",
    saves={"g": "w"},
)
def add_relu_d(t: Tensor, w: Tensor, g: Tensor) -> Tensor:
    """`t + g` where `w > 0`, and `t` elsewhere: adds the gradient that passes a relu.

    >>> tt.fused.add_relu_d(tt.ones(2), tt.tensor([-1.0, 1.0]), tt.ones(2)).tolist()
    [1.0, 2.0]
    """


@chain(
    "tanh(x + y)",
    FLOATING,
    work=4,
    x="tanh_d(result, grad)",
    y="tanh_d(result, grad)",
    saves="result",
)
def add_tanh(x: Tensor, y: Tensor) -> Tensor:
    """`tanh(x + y)`.

    >>> tt.fused.add_tanh(tt.tensor(50.0), tt.tensor(50.0)).item()
    1.0
    """


@chain(
    "x * y + z * w",
    NUMERIC,
    x="times_conj(grad, y)",
    y="times_conj(grad, x)",
    z="times_conj(grad, w)",
    w="times_conj(grad, z)",
    saves={"x": "y", "y": "x", "z": "w", "w": "z"},
)
def mul_mul_add(x: Tensor, y: Tensor, z: Tensor, w: Tensor) -> Tensor:
    """`x * y + z * w`.

    >>> tt.fused.mul_mul_add(*tt.tensor([1, 2, 3, 4])).item()
    14
    """


@chain(
    "g * y * (1 - y)",
    FLOATING,
    y="grad * g * (1 - 2 * y)",
    g="sigmoid_d(y, grad)",
    saves={"y": "y, g", "g": "y"},
)
def sigmoid_d(y: Tensor, g: Tensor) -> Tensor:
    """`g * y * (1 - y)`: the gradient that passes a sigmoid whose output was `y`.

    >>> tt.fused.sigmoid_d(tt.tensor(0.5), tt.tensor(8.0)).item()
    2.0
    """


@chain(
    "g * (1 - y * y)",
    FLOATING,
    y="grad * g * (-2 * y)",
    g="tanh_d(y, grad)",
    saves={"y": "y, g", "g": "y"},
)
def tanh_d(y: Tensor, g: Tensor) -> Tensor:
    """`g * (1 - y**2)`: the gradient that passes a tanh whose output was `y`.

    >>> tt.fused.tanh_d(tt.tensor(0.5), tt.tensor(8.0)).item()
    6.0
    """


@stepping(
    "clipped_adam_step_of({result, grad, m, v}, batch_size, lr, clip, beta_m, beta_v, step, eps)",
    "stepped(w, {&grad, &m, &v})",
    FLOATING,
    check="require_step_number(step)",
    name="adam_step",
)
def clipped_adam_step_(
    w: Tensor,
    grad: Tensor,
    m: Tensor,
    v: Tensor,
    *,
    batch_size: float,
    lr: float,
    clip: float,
    beta_m: float,
    beta_v: float,
    step: int,
    eps: float,
) -> Tensor:
    """An Adam step that changes all four tensors, and only where `grad` is not zero:

        g = clamp(grad / batch_size, -clip, clip)
        m = beta_m * m + (1 - beta_m) * g
        v = beta_v * v + (1 - beta_v) * g**2
        w -= lr * (m / (1 - beta_m**step)) / (sqrt(v / (1 - beta_v**step)) + eps)
        grad = 0

    >>> w, grad, m, v = tt.zeros(2), tt.tensor([4.0, 0.0]), tt.zeros(2), tt.zeros(2)
    >>> settings = dict(batch_size=2, lr=1, clip=5, beta_m=0.5, beta_v=0.75, step=1, eps=0)
    >>> tt.fused.adam_step(w, grad, m, v, **settings).tolist(), grad.tolist()
    ([-1.0, 0.0], [0.0, 0.0])
    """


@stepping(
    "clipped_rmsprop_step_of({result, grad, cache}, batch_size, lr, clip, weight_decay,"
    " decay, eps)",
    "stepped(w, {&grad, &cache})",
    FLOATING,
    name="rmsprop_step",
)
def clipped_rmsprop_step_(
    w: Tensor,
    grad: Tensor,
    cache: Tensor,
    *,
    batch_size: float,
    lr: float,
    clip: float,
    weight_decay: float,
    decay: float,
    eps: float,
) -> Tensor:
    """An RMSprop step that changes all three tensors, and only where `grad` is not zero:

        g = clamp(grad / batch_size, -clip, clip)
        cache = decay * cache + (1 - decay) * g**2
        w -= lr * g / sqrt(cache + eps) + weight_decay * w
        grad = 0

    >>> w, grad, cache = tt.zeros(2), tt.tensor([4.0, 0.0]), tt.zeros(2)
    >>> settings = dict(batch_size=2, lr=1, clip=5, weight_decay=0, decay=0.75, eps=0)
    >>> tt.fused.rmsprop_step(w, grad, cache, **settings).tolist(), cache.tolist()
    ([-2.0, 0.0], [1.0, 0.0])
    """


@stepping(
    "sgd_step_of({result, grad, momentum_buffer}, lr, momentum, dampening, weight_decay,"
    " nesterov, maximize)",
    "stepped(param, {&grad, momentum_buffer})",
    INEXACT,
    dtype="stepped_dtype(dtype, {momentum_buffer_dtype})",
)
def sgd_update_(
    param: Tensor,
    grad: Tensor,
    momentum_buffer: Average | None,
    lr: float,
    momentum: float = 0.0,
    dampening: float = 0.0,
    weight_decay: float = 0.0,
    nesterov: bool = False,
    maximize: bool = False,
) -> Tensor:
    """The step of `optim.SGD` for one parameter, which it changes along with the buffer.

    >>> tt.fused.sgd_update_(tt.zeros(1), tt.ones(1), None, lr=0.5).tolist()
    [-0.5]
    """


@stepping(
    "adam_step_of({result, grad, exp_avg, exp_avg_sq, max_exp_avg_sq}, step, lr, beta1, beta2, eps,"
    " weight_decay, decoupled_weight_decay, maximize)",
    "stepped(param, {&grad, &exp_avg, &exp_avg_sq, max_exp_avg_sq})",
    INEXACT,
    check="require_step_number(step)",
    dtype="stepped_dtype(dtype, {exp_avg_dtype, exp_avg_sq_dtype, max_exp_avg_sq_dtype})",
)
def adam_update_(
    param: Tensor,
    grad: Tensor,
    exp_avg: Average,
    exp_avg_sq: Average,
    max_exp_avg_sq: Average | None,
    step: int,
    lr: float,
    beta1: float = 0.9,
    beta2: float = 0.999,
    eps: float = 1e-8,
    weight_decay: float = 0.0,
    decoupled_weight_decay: bool = False,
    maximize: bool = False,
) -> Tensor:
    """The step of `optim.Adam` for one parameter, which it changes along with the averages.

    >>> w, m, v = tt.zeros(1), tt.zeros(1), tt.zeros(1)
    >>> round(tt.fused.adam_update_(w, tt.ones(1), m, v, None, step=1, lr=0.5).item(), 4)
    -0.5
    """


@stepping(
    "rmsprop_step_of({result, grad, square_avg, grad_avg, momentum_buffer}, lr, alpha, eps,"
    " weight_decay, momentum, maximize)",
    "stepped(param, {&grad, &square_avg, grad_avg, momentum_buffer})",
    INEXACT,
    dtype="stepped_dtype(dtype, {square_avg_dtype, grad_avg_dtype, momentum_buffer_dtype})",
)
def rmsprop_update_(
    param: Tensor,
    grad: Tensor,
    square_avg: Average,
    grad_avg: Average | None,
    momentum_buffer: Average | None,
    lr: float,
    alpha: float = 0.99,
    eps: float = 1e-8,
    weight_decay: float = 0.0,
    momentum: float = 0.0,
    maximize: bool = False,
) -> Tensor:
    """The step of `optim.RMSprop` for one parameter, which it changes along with the state.

    >>> tt.fused.rmsprop_update_(tt.zeros(1), tt.ones(1), tt.zeros(1), None, None, 1, 0.75).tolist()
    [-2.0]
    """
