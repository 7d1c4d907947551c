"""Pooling over the last 1, 2 or 3 dims, which follow a channel dim and perhaps a batch dim.

One number serves all pooled dims, and the stride is by default the kernel's size. Names are kept.
Indices count through each flattened plane.
"""

from collections.abc import Callable
from typing import Any, Literal

from ..declare import Composite, Kernel, Result, operation
from ..kinds import FLOATING, REAL, Dim, Floats, Generator, Index, Ints, SizesOrNone, Tensor

WITH_INDICES = (Result("values"), Result("indices", dtype="DType::Int64", differentiable=False))
KERNEL_DTYPES = "DTypes(DType::Float32) | DType::Float64 | DType::Int64"


def largest(values: str, indices: str) -> Kernel:
    bands = f"pooling_tables(input, {values}, sizes.size(), geometry)"
    return Kernel(f"max_of_windows({values}, {indices}, input, {bands})")


@operation(largest("result", "{}"), dtypes=KERNEL_DTYPES, shape="with_last_sizes(input, sizes)")
def _window_max(input: Tensor, sizes: Ints, geometry: Ints) -> Tensor: ...


@operation(
    largest("values", "indices"),
    dtypes=KERNEL_DTYPES,
    shape="with_last_sizes(input, sizes)",
    results=WITH_INDICES,
    gradient="window_max_gradient(grad, indices, last_sizes(input_shape, sizes.size()), geometry)",
    saves="indices",
)
def _window_argmax(input: Tensor, sizes: Ints, geometry: Ints) -> Tensor: ...


@operation(
    Kernel("sum_at_maxima(result, input, indices, sizes.size(), geometry)"),
    dtypes="kFloating - kHalf",
    shape="with_last_sizes(input, sizes)",
    gradient={"input": "at_maxima(grad, indices, sizes.size())"},
    saves="indices",
)
def _window_max_gradient(input: Tensor, indices: Index, sizes: Ints, geometry: Ints) -> Tensor: ...


@operation(
    Kernel(
        "sum_of_windows(result, input, dim, windows_between(input, result, dim, back, "
        "&pooling_table, geometry, 0))"
    ),
    dtypes=KERNEL_DTYPES,
    shape="resized(input, dim, size)",
    gradient="window_sum(grad, dim, input_shape[dim].size.word(), geometry, !back)",
)
def _window_sum(input: Tensor, dim: Dim, size: int, geometry: Ints, back: bool) -> Tensor: ...


def declare(
    name: str, rank: int, signature: Callable[..., object], expression: str, **fields: Any
) -> None:
    """Declares `<name><rank>d`, with an `example` of its arguments and the size that they give."""
    public = f"{name}{rank}d"
    example = fields.pop("example", None)
    if example:
        arguments, size = example
        signature.__doc__ = f"""{signature.__doc__}

    >>> x = tt.ones(3{", 6" * rank})
    >>> tt.nn.functional.{public}(x, {arguments}).shape
    {(3, *[size] * rank)}
    """
    signature.__name__ = public + "_with_indices" * ("results" in fields)
    operation(Composite(expression), name=public, module="nn.functional", **fields)(signature)


def declare_maxima(rank: int) -> None:
    def max_pool(
        input: Tensor,
        kernel_size: Ints,
        stride: Ints | None = None,
        padding: Ints = 0,
        dilation: Ints = 1,
        ceil_mode: bool = False,
        return_indices: Literal[False] = False,
    ) -> Tensor:
        """The largest value in each window, or NaN if it has one; and if asked, its index."""

    def max_pool_indices(
        input: Tensor,
        kernel_size: Ints,
        stride: Ints | None = None,
        padding: Ints = 0,
        dilation: Ints = 1,
        ceil_mode: bool = False,
        return_indices: Literal[True] = True,
    ) -> Tensor: ...

    window = f"({rank}, kernel_size, stride, padding, dilation)"
    call = f"(input, {rank}, window_geometry{window}, result_type)"
    rule = {"dtypes": REAL, "shape": f"pooled(input, pooling{window}, ceil_mode)"}
    declare("max_pool", rank, max_pool, f"pooled_max{call}", example=("2", 3), **rule)
    with_indices = f"pooled_max_with_indices{call}"
    declare("max_pool", rank, max_pool_indices, with_indices, results=WITH_INDICES, **rule)

    def adaptive(
        input: Tensor, output_size: SizesOrNone, return_indices: Literal[False] = False
    ) -> Tensor:
        """The largest value in each of `output_size` even windows. None keeps a size."""

    def adaptive_indices(
        input: Tensor, output_size: SizesOrNone, return_indices: Literal[True]
    ) -> Tensor: ...

    name, call = "adaptive_max_pool", f"(input, {rank}, {{}}, result_type)"
    rule = {"dtypes": REAL, "shape": f"adaptively_pooled({rank}, input, output_size, false)"}
    declare(name, rank, adaptive, f"pooled_max{call}", example=("4", 4), **rule)
    with_indices = f"pooled_max_with_indices{call}"
    declare(name, rank, adaptive_indices, with_indices, results=WITH_INDICES, **rule)

    def max_unpool(
        input: Tensor,
        indices: Index,
        kernel_size: Ints,
        stride: Ints | None = None,
        padding: Ints = 0,
        output_size: Ints | None = None,
    ) -> Tensor:
        """Puts pooled values back at their indices, among zeros."""

    declare(
        "max_unpool",
        rank,
        max_unpool,
        f"unpooled_max(input, indices, {rank}, result_type)",
        dtypes=REAL,
        shape=f"unpooled(input, indices, pooling({rank}, kernel_size, stride, padding, {{1}}), "
        "output_size)",
        example=("x.long(), 2", 12),
    )


def declare_means(rank: int) -> None:
    def avg_pool_of_rows(
        input: Tensor,
        kernel_size: Ints,
        stride: Ints | None = None,
        padding: Ints = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
    ) -> Tensor:
        """The mean of each window. That of integers is rounded towards zero."""

    def avg_pool(
        input: Tensor,
        kernel_size: Ints,
        stride: Ints | None = None,
        padding: Ints = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> Tensor:
        """The mean of each window, or its sum over `divisor_override`."""

    declare(
        "avg_pool",
        rank,
        avg_pool_of_rows if rank == 1 else avg_pool,
        f"pooled_mean(input, {rank}, window_geometry({rank}, kernel_size, stride, padding), "
        f"count_include_pad, {'std::nullopt' if rank == 1 else 'divisor_override'}, result_type)",
        dtypes=REAL,
        shape=f"pooled(input, pooling({rank}, kernel_size, stride, padding, {{1}}), ceil_mode)",
        example=("2", 3),
    )

    def adaptive(input: Tensor, output_size: SizesOrNone) -> Tensor:
        """The mean of each of `output_size` even windows. None keeps a size."""

    declare(
        "adaptive_avg_pool",
        rank,
        adaptive,
        f"pooled_mean(input, {rank}, {{}}, false, std::nullopt, result_type)",
        dtypes=FLOATING,
        shape=f"adaptively_pooled({rank}, input, output_size, true)",
        example=("1", 1),
    )

    def lp_pool(
        input: Tensor,
        norm_type: float,
        kernel_size: Ints,
        stride: Ints | None = None,
        ceil_mode: bool = False,
    ) -> Tensor:
        """`sum(x ** norm_type) ** (1 / norm_type)` over each window."""

    declare(
        "lp_pool",
        rank,
        lp_pool,
        f"pooled_norm(input, {rank}, norm_type, window_geometry({rank}, kernel_size, stride), "
        "result_type)",
        dtypes=FLOATING,
        shape=f"pooled(input, pooling({rank}, kernel_size, stride, {{0}}, {{1}}), ceil_mode)",
        example=("2.0, 3", 2),
    )


def declare_fractional(rank: int) -> None:
    def fractional(
        input: Tensor,
        kernel_size: Ints,
        output_size: Ints | None = None,
        output_ratio: Floats | None = None,
        return_indices: Literal[False] = False,
        _random_samples: Tensor | None = None,
        *,
        generator: Generator | None = None,
    ) -> Tensor:
        """The largest value in windows whose spacing is drawn at random for each plane."""

    def fractional_indices(
        input: Tensor,
        kernel_size: Ints,
        output_size: Ints | None = None,
        output_ratio: Floats | None = None,
        return_indices: Literal[True] = True,
        _random_samples: Tensor | None = None,
        *,
        generator: Generator | None = None,
    ) -> Tensor: ...

    name = "fractional_max_pool"
    call = f"fractional_max(input, {rank}, kernel_size, _random_samples, generator, result_type)"
    rule = {
        "dtypes": FLOATING,
        "shape": f"fractionally_pooled({rank}, input, kernel_size, output_size, output_ratio, "
        "_random_samples)",
    }
    declare(name, rank, fractional, f"{call}[0]", example=("2, output_ratio=0.7", 4), **rule)
    declare(name, rank, fractional_indices, call, results=WITH_INDICES, **rule)


for dims in (1, 2, 3):
    declare_maxima(dims)
    declare_means(dims)
declare_fractional(2)
declare_fractional(3)
