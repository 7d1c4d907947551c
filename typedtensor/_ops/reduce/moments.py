"""Variances and norms."""

from typing import Literal

from ..declare import Composite, Elementwise, Kernel, Python, Result, operation
from ..kinds import FLOATING, INEXACT, CastTo, Dim, Dims, Operand, Tensor
from .reduce import DIMS, REDUCED

REAL_PART = "real_of(dtype)"
CORRECTION = "correction_of(unbiased, correction)"


@operation(
    Elementwise("(input - other) * scale * factor + shift"),
    dtypes=FLOATING,
    gradient={
        "input": "scaled_difference(grad, 0, scale, 0, factor)",
        "other": "scaled_difference(0, grad, scale, 0, factor)",
        "scale": "scaled_difference(input, other, grad, 0, factor)",
        "shift": "grad",
    },
    saves={"input": "scale", "other": "scale", "scale": "input, other"},
    inplace=False,
)
def _scaled_difference(
    input: Operand, other: Operand, scale: Operand, shift: Operand, factor: float = 1.0
) -> Tensor: ...


def spread(root: str) -> operation:
    return operation(
        Kernel(f"variance(result, input, {DIMS}, {CORRECTION}, {root})"),
        dtypes=INEXACT,
        shape=REDUCED,
        dtype=REAL_PART,
        check=CORRECTION,
        gradient=f"deviation_gradient(grad, input, result, dim, {CORRECTION})"
        if root == "true"
        else f"variance_gradient(grad, input, dim, {CORRECTION})",
        saves="input, result" if root == "true" else "input",
    )


@spread(root="false")
def var(
    input: Tensor,
    dim: Dims | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    """The variance: the sum of squared distances from the mean, over `count - correction`.

    The correction is 1 by default, and 0 with `unbiased=False`.

    >>> tt.tensor([1.0, 3.0, 5.0]).var().item()
    4.0
    """


@spread(root="true")
def std(
    input: Tensor,
    dim: Dims | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    """The standard deviation: the square root of `var`.

    >>> tt.tensor([[1.0, 3.0], [2.0, 8.0]]).std(1, correction=0).tolist()
    [1.0, 3.0]
    """


def with_mean(name: str) -> operation:
    both = f"{name}(input, dim, unbiased, keepdim, correction), mean(input, dim, keepdim)"
    return operation(
        Composite(f"Results{{{both}}}"),
        dtypes=INEXACT,
        shape=REDUCED,
        check=CORRECTION,
        results=(Result(name, dtype=REAL_PART), Result("mean")),
        method=False,
    )


@with_mean("var")
def var_mean(
    input: Tensor,
    dim: Dims | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    """`var` and `mean` together.

    >>> [part.item() for part in tt.var_mean(tt.tensor([1.0, 3.0, 5.0]))]
    [4.0, 3.0]
    """


@with_mean("std")
def std_mean(
    input: Tensor,
    dim: Dims | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    """`std` and `mean` together.

    >>> [part.item() for part in tt.std_mean(tt.tensor([1.0, 3.0, 5.0]))]
    [2.0, 3.0]
    """


def declare_without_dim(name: str) -> None:
    """The old form `var(input, False)`."""

    def whole(input: Tensor, unbiased: bool) -> Tensor: ...

    whole.__name__ = f"{name}_of_all"
    first, _, second = name.partition("_")
    operation(
        Composite(f"{name}(input, std::nullopt, unbiased)"),
        dtypes=INEXACT,
        shape="Shape()",
        dtype="dtype" if second else REAL_PART,
        results=(Result(first, dtype=REAL_PART), Result(second)) if second else (),
        name=name,
        method=not second,
    )(whole)


for spelling in ("var", "std", "var_mean", "std_mean"):
    declare_without_dim(spelling)


@operation(
    Kernel(f"vector_norm(result, input, {DIMS}, p.value_or(2))"),
    dtypes=INEXACT,
    shape=REDUCED,
    dtype=REAL_PART,
    check="require_norm(input, dim, p.value_or(2))",
    gradient="norm_gradient(grad, input, result, dim, p.value_or(2))",
    saves="input, result",
)
def norm(
    input: Tensor,
    p: float | None = 2.0,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    dtype: CastTo | None = None,
) -> Tensor:
    """The vector norm `sum(abs(input) ** p) ** (1 / p)`; `"fro"` means 2.

    An infinite `p` gives the largest or smallest magnitude, and 0 counts what is not zero.

    >>> tt.tensor([3.0, -4.0]).norm().item()
    5.0
    """


@operation(
    Composite("norm(input, 2.0, dim, keepdim)"),
    dtypes=INEXACT,
    shape=REDUCED,
    dtype=REAL_PART,
    name="norm",
)
def frobenius(
    input: Tensor,
    p: Literal["fro"],
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    dtype: CastTo | None = None,
) -> Tensor: ...


@operation(
    Composite("linalg_matrix_norm(input, p, norm_dims(input_shape, dim), keepdim)"),
    dtypes="kInexact - kHalf",
    shape=REDUCED,
    dtype=REAL_PART,
    check="require_matrix_dims(norm_dims(input, dim))",
    name="norm",
)
def nuclear(
    input: Tensor,
    p: Literal["nuc"],
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    dtype: CastTo | None = None,
) -> Tensor:
    """`"nuc"` is the sum of the singular values, over two dims."""


@operation(
    Composite("norm(input - other, p)"),
    dtypes=INEXACT,
    shape="Shape()",
    dtype=REAL_PART,
    check="require_norm(broadcast(input, other), std::nullopt, p)",
)
def dist(input: Tensor, other: Tensor, p: float = 2.0) -> Tensor:
    """The norm of `input - other`.

    >>> tt.dist(tt.tensor([1.0, 1.0]), tt.tensor([4.0, 5.0])).item()
    5.0
    """


@operation(
    Python(),
    dtypes=INEXACT,
    check="require_renorm(input, p, maxnorm)",
    inplace=True,
)
def renorm(input: Tensor, p: float, dim: Dim, maxnorm: float) -> Tensor:
    """Scales down each slice along `dim` whose norm is above `maxnorm`.

    >>> tt.tensor([[1.0, 1.0], [2.0, 6.0]]).renorm(1, 0, 4).tolist()
    [[1.0, 1.0], [1.0, 3.0]]
    """
