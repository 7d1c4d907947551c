"""Choosing between operands, element by element."""

from ..declare import NO_GRADIENT, Composite, Elementwise, operation
from ..kinds import (
    FLOATING,
    ORDERED,
    REAL,
    FillOperand,
    InPlace,
    Mask,
    Number,
    Operand,
    Tensor,
    Tensors,
)

BOUNDED = "broadcast(input, min ? *min : Shape(), max ? *max : Shape())"


@operation(
    Elementwise("condition ? input : other"),
    gradient={"input": "where(condition, grad, 0)", "other": "where(condition, 0, grad)"},
    saves="condition",
    inplace=False,
    bits_as_bool=True,
)
def where(condition: Mask, input: FillOperand, other: FillOperand) -> Tensor:
    """`input` where `condition` holds, and `other` elsewhere.

    >>> tt.where(tt.tensor([True, False]), tt.tensor([1, 2]), 0).tolist()
    [1, 0]
    """


@operation(
    Composite("nonzero_columns(condition)"),
    shape="nonzero_shapes(condition)",
    dtype="DType::Int64",
    gradient=NO_GRADIENT,
    name="where",
    method=False,
)
def where_true(condition: Tensor) -> Tensors:
    """With the condition alone, a vector for each dim of the coordinates where it holds.

    >>> [each.tolist() for each in tt.where(tt.tensor([True, False, True]))]
    [[0, 2]]
    """


@operation(
    Elementwise("mask ? value : input"),
    check='require_rank(value, 0, "value")',
    gradient={"input": "where(mask, 0, grad)", "value": "where(mask, grad, 0)"},
    saves="mask",
    bits_as_bool=True,
)
def masked_fill(input: Tensor, mask: Mask, value: FillOperand) -> Tensor:
    """`value`, a number or a 0-d tensor, where `mask` holds, and `input` elsewhere.

    >>> tt.masked_fill(tt.tensor([1, 2]), tt.tensor([True, False]), 9).tolist()
    [9, 2]
    """


@operation(
    Elementwise("maximum(input, other)"),
    dtypes=ORDERED,
    gradient={
        "input": "share_of_first(grad, input, other)",
        "other": "share_of_first(grad, other, input)",
    },
    saves="input, other",
    inplace=False,
)
def maximum(input: Tensor, other: Tensor) -> Tensor:
    """The larger, or NaN if either is. A tie shares the gradient equally.

    >>> tt.maximum(tt.tensor([1, 5]), tt.tensor([3, 2])).tolist()
    [3, 5]
    """


@operation(
    Elementwise("minimum(input, other)"),
    dtypes=ORDERED,
    gradient={
        "input": "share_of_first(grad, other, input)",
        "other": "share_of_first(grad, input, other)",
    },
    saves="input, other",
    inplace=False,
)
def minimum(input: Tensor, other: Tensor) -> Tensor:
    """The smaller, or NaN if either is. A tie shares the gradient equally.

    >>> tt.minimum(tt.tensor([1, 5]), tt.tensor([3, 2])).tolist()
    [1, 2]
    """


@operation(
    Elementwise("first < second ? T(0) : first == second ? input / 2 : input"),
    dtypes=FLOATING,
    gradient="share_of_first(grad, first, second)",
    saves="first, second",
)
def _share_of_first(input: Tensor, first: Tensor, second: Tensor) -> Tensor: ...


@operation(
    Elementwise("isnan(input) ? other : at_least(input, other)"),
    dtypes=ORDERED,
    gradient={
        "input": "where(logical_or(ge(input, other), isnan(other)), grad, 0)",
        "other": "where(logical_or(ge(input, other), isnan(other)), 0, grad)",
    },
    saves="input, other",
    inplace=False,
)
def fmax(input: Tensor, other: Tensor) -> Tensor:
    """The larger, where a number wins over NaN.

    >>> tt.fmax(tt.tensor([1.0, tt.nan]), tt.tensor([3.0, 2.0])).tolist()
    [3.0, 2.0]
    """


@operation(
    Elementwise("isnan(input) ? other : at_most(input, other)"),
    dtypes=ORDERED,
    gradient={
        "input": "where(logical_or(le(input, other), isnan(other)), grad, 0)",
        "other": "where(logical_or(le(input, other), isnan(other)), 0, grad)",
    },
    saves="input, other",
    inplace=False,
)
def fmin(input: Tensor, other: Tensor) -> Tensor:
    """The smaller, where a number wins over NaN.

    >>> tt.fmin(tt.tensor([1.0, tt.nan]), tt.tensor([3.0, 2.0])).tolist()
    [1.0, 2.0]
    """


@operation(
    Composite("clamped(input, min, max, false)", update="clamped(input, min, max, true)"),
    dtypes=ORDERED,
    shape=BOUNDED,
    check="require_a_bound(min, max)",
    gradient={
        "input": "kept_within(grad, input, min, max)",
        "min": "clamp_min_gradient(grad, input, min, max)",
        "max": "clamp_max_gradient(grad, input, min, max)",
    },
    saves="input, min, max",
    aliases=("clip",),
    inplace=True,
)
def clamp(input: Tensor, min: Operand | None = None, max: Operand | None = None) -> Tensor:
    """Limits each element to the range from `min` to `max`. Where they cross, `max` wins.

    >>> tt.clamp(tt.tensor([-2, 0, 5]), -1, 1).tolist()
    [-1, 0, 1]
    """


@operation(Elementwise("clamp(input, has_min, min, has_max, max)"), dtypes=ORDERED, shape=BOUNDED)
def _clamp_each(input: Tensor, min: Operand | None, max: Operand | None) -> Tensor: ...


# Bounds that are numbers stay in registers, and need no test for NaN.
@operation(Elementwise("at_most(at_least(input, min), max)"), dtypes=ORDERED)
def _clamp_between(input: Tensor, min: Number, max: Number) -> Tensor: ...


@operation(
    Elementwise("(!has_min | (tested >= min)) & (!has_max | (tested <= max)) ? input : T(0)"),
    dtypes=FLOATING,
    shape="input",
    gradient="kept_within(grad, tested, min, max)",
    saves="tested, min, max",
)
def _kept_within(
    input: Tensor, tested: Tensor, min: Operand | None, max: Operand | None
) -> Tensor: ...


@operation(
    Elementwise("maximum(input, min)"),
    dtypes=ORDERED,
    gradient={
        "input": "kept_within(grad, input, min, Operand())",
        "min": "where(lt(input, min), grad, 0)",
    },
    saves="input, min",
)
def clamp_min(input: Tensor, min: Operand) -> Tensor:
    """Raises each element to at least `min`.

    >>> tt.clamp_min(tt.tensor([-2, 5]), 0).tolist()
    [0, 5]
    """


@operation(
    Elementwise("minimum(input, max)"),
    dtypes=ORDERED,
    gradient={
        "input": "kept_within(grad, input, Operand(), max)",
        "max": "where(gt(input, max), grad, 0)",
    },
    saves="input, max",
)
def clamp_max(input: Tensor, max: Operand) -> Tensor:
    """Lowers each element to at most `max`.

    >>> tt.clamp_max(tt.tensor([-2, 5]), 0).tolist()
    [-2, 0]
    """


@operation(
    Elementwise("at_least(input, T(0))"),
    dtypes=REAL,
    gradient="through_relu(grad, result)",
    saves="result",
    aliases=("nn.functional.relu",),
)
def relu(input: Tensor, inplace: InPlace = False) -> Tensor:
    """`input` where it is positive, and 0 elsewhere.

    >>> tt.relu(tt.tensor([-1.0, 2.0])).tolist()
    [0.0, 2.0]
    """


@operation(
    Elementwise("output <= 0 ? T(0) : input"),
    dtypes=FLOATING,
    gradient="through_relu(grad, output)",
    saves="output",
)
def _through_relu(input: Tensor, output: Tensor) -> Tensor: ...
