"""Convolutions, and the patches that they slide over."""

from ..declare import Composite, Kernel, operation
from ..kinds import NUMERIC, REAL, Ints, Tensor

WINDOW = "stride, padding, dilation, groups"
BIAS_GRADIENT = "sum_by_channel(grad, weight_shape.size() - 2)"


@operation(
    Kernel(f"convolution(result, input, weight, bias, {WINDOW})"),
    dtypes=REAL,
    shape="sized(size)",
    gradient={
        "input": f"convolution_transposed(grad, weight, {{}}, sizes_of(input_shape), {WINDOW})",
        "weight": f"convolution_weight(input, grad, sizes_of(weight_shape), {WINDOW})",
        "bias": BIAS_GRADIENT,
    },
    saves={"input": "weight", "weight": "input"},
)
def _convolution(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    size: Ints,
    stride: Ints,
    padding: Ints,
    dilation: Ints,
    groups: int,
) -> Tensor: ...


@operation(
    Kernel(f"convolution_transposed(result, input, weight, bias, {WINDOW})"),
    dtypes=REAL,
    shape="sized(size)",
    gradient={
        "input": f"convolution(grad, weight, {{}}, sizes_of(input_shape), {WINDOW})",
        "weight": f"convolution_weight(grad, input, sizes_of(weight_shape), {WINDOW})",
        "bias": BIAS_GRADIENT,
    },
    saves={"input": "weight", "weight": "input"},
)
def _convolution_transposed(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    size: Ints,
    stride: Ints,
    padding: Ints,
    dilation: Ints,
    groups: int,
) -> Tensor: ...


@operation(
    Kernel(f"convolution_weight(result, input, upstream, {WINDOW})"),
    dtypes=REAL,
    shape="sized(size)",
    gradient={
        "input": f"convolution_transposed(upstream, grad, {{}}, sizes_of(input_shape), {WINDOW})",
        "upstream": f"convolution(input, grad, {{}}, sizes_of(upstream_shape), {WINDOW})",
    },
    saves={"input": "upstream", "upstream": "input"},
)
def _convolution_weight(
    input: Tensor,
    upstream: Tensor,
    size: Ints,
    stride: Ints,
    padding: Ints,
    dilation: Ints,
    groups: int,
) -> Tensor: ...


FORWARD_DOC = """Slides `weight` over a batch of {kind}, (batch, channels, {axes}), or over one.

    `weight` is (out channels, channels / groups, {axes}).

    `padding` adds zeros on both sides; it may also be `"valid"` for none, or `"same"` to keep the
    size. The result's channels are named as the weight's, and its other dims as the input's.

    >>> images, weight = tt.ones(1, 3{eight}), tt.ones(16, 3{three})
    >>> tt.nn.functional.conv{rank}d(images, weight, stride=2, padding=1).shape
    (1, 16{four})
    """
TRANSPOSED_DOC = """The adjoint of `conv{rank}d`: each input element spreads a copy of `weight`.

    `weight` is (channels, out channels / groups, {axes}). `padding` is cut from both sides of the
    result, and `output_padding` added to its far side.

    >>> images, weight = tt.ones(1, 16{four}), tt.ones(16, 3{three})
    >>> tt.nn.functional.conv_transpose{rank}d(images, weight, None, 2, 1, output_padding=1).shape
    (1, 3{eight})
    """


def declare_convolutions(rank: int, kind: str, axes: str) -> None:
    def by_numbers(
        input: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Ints = 1,
        padding: Ints = 0,
        dilation: Ints = 1,
        groups: int = 1,
    ) -> Tensor: ...

    def by_word(
        input: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Ints = 1,
        padding: str = "valid",
        dilation: Ints = 1,
        groups: int = 1,
    ) -> Tensor: ...

    def transposed(
        input: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Ints = 1,
        padding: Ints = 0,
        output_padding: Ints = 0,
        groups: int = 1,
        dilation: Ints = 1,
    ) -> Tensor: ...

    words = {"rank": rank, "kind": kind, "axes": axes}
    words |= {"three": ", 3" * rank, "four": ", 4" * rank, "eight": ", 8" * rank}
    name, transposed_name = f"conv{rank}d", f"conv_transpose{rank}d"
    by_numbers.__name__, by_numbers.__doc__ = name, FORWARD_DOC.format_map(words)
    by_word.__name__ = f"{name}_padded_by_word"
    transposed.__name__, transposed.__doc__ = transposed_name, TRANSPOSED_DOC.format_map(words)

    operands = "input, weight, bias"
    named = "stride, named_padding(padding, weight, dilation), dilation, groups"
    shape = f"convolved({rank}, {operands}, {WINDOW})"
    back = f"convolved_back({rank}, {operands}, stride, padding, output_padding, dilation, groups)"
    for signature, public_name, window, rule in (
        (by_numbers, name, WINDOW, shape),
        (by_word, name, named, shape),
        (transposed, transposed_name, f"{WINDOW}, true", back),
    ):
        operation(
            Composite(f"convolve(result_type.shape, {operands}, {window})"),
            dtypes=NUMERIC,
            shape=rule,
            name=public_name,
            module="nn.functional",
        )(signature)


declare_convolutions(1, "signals", "length")
declare_convolutions(2, "images", "height, width")
declare_convolutions(3, "volumes", "depth, height, width")

PATCH = "kernel_size, dilation, padding, stride"


@operation(
    Kernel(f"im2col(result, input, {PATCH})"),
    shape=f"patches_of(input, {PATCH})",
    gradient=f"fold_patches(grad, sizes_of(take_last(input_shape, 2)), {PATCH})",
    name="unfold",
    module="nn.functional",
)
def unfold_patches(
    input: Tensor, kernel_size: Ints, dilation: Ints = 1, padding: Ints = 0, stride: Ints = 1
) -> Tensor:
    """Copies each window of (batch, channels, height, width) into a column. The batch is optional.

    >>> tt.nn.functional.unfold(tt.tensor([[[1, 2, 3], [4, 5, 6]]]), 2).tolist()
    [[1, 2], [2, 3], [4, 5], [5, 6]]
    """


@operation(
    Kernel(f"col2im(result, input, {PATCH})"),
    shape=f"images_of(input, output_size, {PATCH})",
    gradient=f"unfold_patches(grad, {PATCH})",
    name="fold",
    module="nn.functional",
)
def fold_patches(
    input: Tensor,
    output_size: Ints,
    kernel_size: Ints,
    dilation: Ints = 1,
    padding: Ints = 0,
    stride: Ints = 1,
) -> Tensor:
    """Puts the columns that `unfold` makes back into images, and adds them where they overlap.

    >>> tt.nn.functional.fold(tt.tensor([[1, 2], [2, 3], [4, 5], [5, 6]]), (2, 3), 2).tolist()
    [[[1, 4, 3], [4, 10, 6]]]
    """
