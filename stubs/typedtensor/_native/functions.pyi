# Generated from typedtensor/_ops and native/codegen by `python -m codegen stubs`. Do not edit.
# mypy: disable-error-code="overload-overlap, overload-cannot-match, override, misc"
import builtins
from collections.abc import Sequence
from typing import Any, Literal, SupportsFloat, SupportsIndex, overload

from typedtensor._native import Generator, results
from typedtensor._native.tensor import (
    DeviceLike,
    DimLike,
    DTypeLike,
    LayoutLike,
    NameOrGap,
    Number,
    Subscript,
    Tensor,
)

__all__ = [
    "abs",
    "absolute",
    "acos",
    "acosh",
    "add",
    "addbmm",
    "addcdiv",
    "addcmul",
    "addmm",
    "addmv",
    "addr",
    "adjoint",
    "all",
    "allclose",
    "amax",
    "amin",
    "aminmax",
    "angle",
    "any",
    "arange",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "argmax",
    "argmin",
    "argsort",
    "argwhere",
    "as_strided",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "baddbmm",
    "bartlett_window",
    "bernoulli",
    "bincount",
    "binomial",
    "bitwise_and",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "blackman_window",
    "block_diag",
    "bmm",
    "broadcast_tensors",
    "broadcast_to",
    "bucketize",
    "cartesian_prod",
    "cat",
    "cdist",
    "ceil",
    "cholesky",
    "cholesky_inverse",
    "cholesky_solve",
    "chunk",
    "clamp",
    "clamp_max",
    "clamp_min",
    "clip",
    "clone",
    "column_stack",
    "combinations",
    "complex",
    "concat",
    "concatenate",
    "conj",
    "conj_physical",
    "copysign",
    "corrcoef",
    "cos",
    "cosh",
    "count_nonzero",
    "cov",
    "cross",
    "cummax",
    "cummin",
    "cumprod",
    "cumsum",
    "cumulative_trapezoid",
    "deg2rad",
    "dequantize",
    "det",
    "detach",
    "diag",
    "diag_embed",
    "diagflat",
    "diagonal",
    "diagonal_scatter",
    "diff",
    "digamma",
    "dirichlet",
    "dist",
    "div",
    "divide",
    "dot",
    "dsplit",
    "dstack",
    "eig",
    "einsum",
    "empty",
    "empty_like",
    "empty_strided",
    "eq",
    "equal",
    "erf",
    "erfc",
    "erfinv",
    "exp",
    "exp2",
    "expm1",
    "eye",
    "fix",
    "flatten",
    "flip",
    "fliplr",
    "flipud",
    "float_power",
    "floor",
    "floor_divide",
    "fmax",
    "fmin",
    "fmod",
    "frac",
    "frexp",
    "from_int_repr",
    "full",
    "full_like",
    "gather",
    "gcd",
    "ge",
    "geqrf",
    "ger",
    "greater",
    "greater_equal",
    "gt",
    "hamming_window",
    "hann_window",
    "hardshrink",
    "heaviside",
    "histc",
    "histogram",
    "hsplit",
    "hspmm",
    "hstack",
    "hypot",
    "i0",
    "igamma",
    "igammac",
    "imag",
    "index_add",
    "index_copy",
    "index_fill",
    "index_put",
    "index_reduce",
    "index_select",
    "inner",
    "int_repr",
    "inverse",
    "is_conj",
    "is_neg",
    "is_nonzero",
    "isclose",
    "isfinite",
    "isin",
    "isinf",
    "isnan",
    "isneginf",
    "isposinf",
    "isreal",
    "istft",
    "kaiser_window",
    "kron",
    "kthvalue",
    "lcm",
    "ldexp",
    "le",
    "lerp",
    "less",
    "less_equal",
    "lgamma",
    "linspace",
    "log",
    "log10",
    "log1p",
    "log2",
    "log_softmax",
    "logaddexp",
    "logaddexp2",
    "logcumsumexp",
    "logdet",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "logit",
    "logspace",
    "logsumexp",
    "lt",
    "lu",
    "lu_solve",
    "lu_unpack",
    "masked_fill",
    "masked_scatter",
    "masked_select",
    "matmul",
    "matrix_exp",
    "matrix_power",
    "max",
    "maximum",
    "mean",
    "median",
    "meshgrid",
    "min",
    "minimum",
    "mm",
    "mode",
    "moveaxis",
    "movedim",
    "msort",
    "mul",
    "multinomial",
    "multiply",
    "mv",
    "mvlgamma",
    "nan_to_num",
    "nanmean",
    "nanmedian",
    "nanquantile",
    "nansum",
    "narrow",
    "ne",
    "neg",
    "negative",
    "nextafter",
    "nonzero",
    "nonzero_static",
    "norm",
    "normal",
    "not_equal",
    "ones",
    "ones_like",
    "ormqr",
    "outer",
    "pca_lowrank",
    "permute",
    "pinverse",
    "poisson",
    "polar",
    "polygamma",
    "positive",
    "pow",
    "prod",
    "put",
    "q_is_per_channel",
    "q_per_channel_axis",
    "q_per_channel_scales",
    "q_per_channel_zero_points",
    "q_scale",
    "q_zero_point",
    "quantile",
    "quantize_per_channel",
    "quantize_per_tensor",
    "rad2deg",
    "rand",
    "rand_like",
    "randint",
    "randint_like",
    "randn",
    "randn_like",
    "randperm",
    "ravel",
    "real",
    "rearrange",
    "reciprocal",
    "relu",
    "remainder",
    "renorm",
    "repeat_interleave",
    "reshape",
    "resolve_conj",
    "resolve_neg",
    "roll",
    "rot90",
    "round",
    "row_stack",
    "rsqrt",
    "scatter",
    "scatter_add",
    "scatter_reduce",
    "searchsorted",
    "select",
    "select_scatter",
    "sgn",
    "sigmoid",
    "sign",
    "signbit",
    "sin",
    "sinc",
    "sinh",
    "slice_scatter",
    "slogdet",
    "softmax",
    "sort",
    "sparse_coo_tensor",
    "split",
    "split_with_sizes",
    "sqrt",
    "square",
    "squeeze",
    "stack",
    "standard_gamma",
    "std",
    "std_mean",
    "stft",
    "sub",
    "subtract",
    "sum",
    "svd_lowrank",
    "swapaxes",
    "swapdims",
    "t",
    "take",
    "take_along_dim",
    "tan",
    "tanh",
    "tensor_split",
    "tensordot",
    "tile",
    "topk",
    "trace",
    "transpose",
    "trapezoid",
    "trapz",
    "tril",
    "tril_indices",
    "triu",
    "triu_indices",
    "true_divide",
    "trunc",
    "unbind",
    "unflatten",
    "unique",
    "unique_consecutive",
    "unravel_index",
    "unsqueeze",
    "vander",
    "var",
    "var_mean",
    "vdot",
    "view_as_complex",
    "view_as_real",
    "vsplit",
    "vstack",
    "where",
    "xlogy",
    "zeros",
    "zeros_like",
]

def abs(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The absolute value, which is real for a complex number."""
def absolute(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Another name for `abs`."""
def acos(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse cosine."""
def acosh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic cosine."""
def add(input: Tensor | Number, other: Tensor | Number, *, alpha: Number | Tensor = 1, out: Tensor | None = None) -> Tensor:
    """`input + alpha * other`."""
def addbmm(input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number | Tensor = 1, alpha: Number | Tensor = 1, out: Tensor | None = None) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2).sum(0)`. With `beta=0`, `input` is ignored."""
def addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number | Tensor = 1, out: Tensor | None = None) -> Tensor:
    """`input + value * tensor1 / tensor2`."""
def addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number | Tensor = 1, out: Tensor | None = None) -> Tensor:
    """`input + value * tensor1 * tensor2`."""
def addmm(input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number | Tensor = 1, alpha: Number | Tensor = 1, out: Tensor | None = None) -> Tensor:
    """`beta * input + alpha * mm(mat1, mat2)`. With `beta=0`, even a NaN in `input` is ignored."""
def addmv(input: Tensor, mat: Tensor, vec: Tensor, *, beta: Number | Tensor = 1, alpha: Number | Tensor = 1, out: Tensor | None = None) -> Tensor:
    """`beta * input + alpha * mv(mat, vec)`. With `beta=0`, even a NaN in `input` is ignored."""
def addr(input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: Number | Tensor = 1, alpha: Number | Tensor = 1, out: Tensor | None = None) -> Tensor:
    """`beta * input + alpha * outer(vec1, vec2)`. With `beta=0`, `input` is ignored."""
def adjoint(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The conjugate, with the last two dims swapped: a view if real, and a copy if complex."""
def all(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """Whether no element is zero. The result is bool, or uint8 for uint8."""
def allclose(input: Tensor, other: Tensor, rtol: SupportsFloat = 1e-05, atol: SupportsFloat = 1e-08, equal_nan: builtins.bool = False) -> builtins.bool:
    """Whether `isclose` holds for every element."""
def amax(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The largest value, or NaN if there is one. Ties share the gradient."""
def amin(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The smallest value, or NaN if there is one. Ties share the gradient."""
def aminmax(input: Tensor, *, dim: DimLike | None = None, keepdim: builtins.bool = False, axis: DimLike | None = None, keepdims: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.MinMax:
    """`amin` and `amax` together."""
def angle(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The angle of a complex number, from -pi to pi. That of a real number is 0 or pi."""
def any(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """Whether some element is not zero. The result is bool, or uint8 for uint8."""
@overload
def arange(end: SupportsIndex, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The values from `start` up to but not including `end`: int64 for ints, and else float32."""
@overload
def arange(start: SupportsIndex, end: SupportsIndex, step: SupportsIndex = 1, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
@overload
def arange(end: SupportsFloat, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
@overload
def arange(start: SupportsFloat, end: SupportsFloat, step: SupportsFloat = 1, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
def arccos(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Another name for `acos`."""
def arccosh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Another name for `acosh`."""
def arcsin(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Another name for `asin`."""
def arcsinh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Another name for `asinh`."""
def arctan(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Another name for `atan`."""
def arctan2(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Another name for `atan2`."""
def arctanh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Another name for `atanh`."""
def argmax(input: Tensor, dim: DimLike | None = None, keepdim: builtins.bool = False, *, axis: DimLike | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The index of the first largest value, or of the first NaN; with no `dim`, a flat index."""
def argmin(input: Tensor, dim: DimLike | None = None, keepdim: builtins.bool = False, *, axis: DimLike | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The index of the first smallest value, or of the first NaN; with no `dim`, a flat index."""
def argsort(input: Tensor, dim: DimLike = -1, descending: builtins.bool = False, *, stable: builtins.bool | None = False, axis: DimLike = -1, out: Tensor | None = None) -> Tensor:
    """The indices that would sort each row. It is always stable."""
def argwhere(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """A row of coordinates for each element that is not zero."""
def as_strided(input: Tensor, size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex], storage_offset: SupportsIndex | None = None, *, out: Tensor | None = None) -> Tensor:
    """A view of the tensor's memory with these sizes and strides, which may be negative."""
def asin(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse sine."""
def asinh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic sine."""
def atan(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse tangent."""
def atan2(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The angle of the point whose x is `other` and whose y is `input`, from -pi to pi."""
def atanh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic tangent."""
@overload
def atleast_1d(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The tensor, or each of several, with dims of size 1 added up to rank 1."""
@overload
def atleast_1d(*tensors: Tensor | Sequence[Tensor]) -> tuple[Tensor, ...]: ...
@overload
def atleast_1d(*, tensors: Sequence[Tensor]) -> tuple[Tensor, ...]: ...
@overload
def atleast_2d(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The tensor, or each of several, with dims of size 1 added up to rank 2."""
@overload
def atleast_2d(*tensors: Tensor | Sequence[Tensor]) -> tuple[Tensor, ...]: ...
@overload
def atleast_2d(*, tensors: Sequence[Tensor]) -> tuple[Tensor, ...]: ...
@overload
def atleast_3d(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The tensor, or each of several, with dims of size 1 added up to rank 3."""
@overload
def atleast_3d(*tensors: Tensor | Sequence[Tensor]) -> tuple[Tensor, ...]: ...
@overload
def atleast_3d(*, tensors: Sequence[Tensor]) -> tuple[Tensor, ...]: ...
def baddbmm(input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number | Tensor = 1, alpha: Number | Tensor = 1, out: Tensor | None = None) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2)`. With `beta=0`, `input` is ignored."""
def bartlett_window(window_length: SupportsIndex, periodic: builtins.bool = True, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """A triangle. A periodic window is a symmetric one of one more point, without its last."""
@overload
def bernoulli(input: Tensor, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor:
    """1 with the probability that each element gives, or with `p`, and otherwise 0."""
@overload
def bernoulli(input: Tensor, p: SupportsFloat, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor: ...
def bincount(input: Tensor, weights: Tensor | None = None, minlength: SupportsIndex = 0, *, out: Tensor | None = None) -> Tensor:
    """How often each number from 0 up occurs in a vector, or the sum of its weights."""
def binomial(count: Tensor, prob: Tensor, generator: Generator | None = None, *, out: Tensor | None = None) -> Tensor:
    """The successes in `count` trials, each of probability `prob`."""
def bitwise_and(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input & other`."""
def bitwise_left_shift(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input << other`. A count that is negative, or at least the dtype's width, gives 0."""
def bitwise_not(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`~input`: each bit flipped, or a bool negated."""
def bitwise_or(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input | other`."""
def bitwise_right_shift(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input >> other`, which keeps the sign."""
def bitwise_xor(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input ^ other`."""
def blackman_window(window_length: SupportsIndex, periodic: builtins.bool = True, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`0.42 - 0.5 cos(2 pi x) + 0.08 cos(4 pi x)`, with `x` from 0 to 1 across the window."""
@overload
def block_diag(*tensors: Tensor | Sequence[Tensor], out: Tensor | None = None) -> Tensor:
    """The matrices, corner to corner along the diagonal of a larger one. A vector is a row."""
@overload
def block_diag(*, tensors: Sequence[Tensor], out: Tensor | None = None) -> Tensor: ...
def bmm(input: Tensor, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The products of two equally long batches of matrices. Unlike `matmul`, it never broadcasts."""
@overload
def broadcast_tensors(*tensors: Tensor | Sequence[Tensor]) -> tuple[Tensor, ...]:
    """Views of the tensors in the shape that they broadcast to. Their dtypes may differ."""
@overload
def broadcast_tensors(*, tensors: Sequence[Tensor]) -> tuple[Tensor, ...]: ...
@overload
def broadcast_to(input: Tensor, *size: SupportsIndex | Sequence[SupportsIndex]) -> Tensor:
    """The tensor repeated to that shape, without a copy."""
@overload
def broadcast_to(input: Tensor, *, size: SupportsIndex | Sequence[SupportsIndex]) -> Tensor: ...
def bucketize(input: Tensor | Number, boundaries: Tensor, *, out_int32: builtins.bool = False, right: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """How many of the rising boundaries lie below each value, or with `right` not above it."""
@overload
def cartesian_prod(*tensors: Tensor | Sequence[Tensor], out: Tensor | None = None) -> Tensor:
    """A row for each way to take one element from each vector, as `itertools.product` gives."""
@overload
def cartesian_prod(*, tensors: Sequence[Tensor], out: Tensor | None = None) -> Tensor: ...
def cat(tensors: Sequence[Tensor], dim: DimLike = 0, *, axis: DimLike = 0, out: Tensor | None = None) -> Tensor:
    """Joins tensors along `dim`. Their other dims must match, and do not broadcast."""
def cdist(x1: Tensor, x2: Tensor, p: SupportsFloat = 2.0, compute_mode: Literal['use_mm_for_euclid_dist_if_necessary', 'use_mm_for_euclid_dist', 'donot_use_mm_for_euclid_dist'] | str = 'use_mm_for_euclid_dist_if_necessary', *, out: Tensor | None = None) -> Tensor:
    """The `p`-norm distance from each row of `x1` to each row of `x2`. Batch dims broadcast."""
def ceil(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Rounds up."""
def cholesky(input: Tensor, upper: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """As `linalg.cholesky`."""
def cholesky_inverse(input: Tensor, upper: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """The inverse of the matrix whose Cholesky factor is `input`."""
def cholesky_solve(input: Tensor, input2: Tensor, upper: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`linalg.solve(A, input)` for the `A` whose Cholesky factor is `input2`."""
def chunk(input: Tensor, chunks: SupportsIndex, dim: DimLike = 0, *, axis: DimLike = 0) -> tuple[Tensor, ...]:
    """At most `chunks` pieces of `dim`, all of one size but for the last."""
def clamp(input: Tensor, min: Tensor | Number | None = None, max: Tensor | Number | None = None, *, out: Tensor | None = None) -> Tensor:
    """Limits each element to the range from `min` to `max`. Where they cross, `max` wins."""
def clamp_max(input: Tensor, max: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """Lowers each element to at most `max`."""
def clamp_min(input: Tensor, min: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """Raises each element to at least `min`."""
def clip(input: Tensor, min: Tensor | Number | None = None, max: Tensor | Number | None = None, *, out: Tensor | None = None) -> Tensor:
    """Another name for `clamp`."""
def clone(input: Tensor, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None, out: Tensor | None = None) -> Tensor:
    """A contiguous copy, through which the gradient flows."""
def column_stack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Joins tensors along dim 1. A vector is a column."""
def combinations(input: Tensor, r: SupportsIndex = 2, with_replacement: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """A row for each way to take `r` elements of a vector, as `itertools.combinations` gives."""
def complex(real: Tensor, imag: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`real + imag * 1j`."""
def concat(tensors: Sequence[Tensor], dim: DimLike = 0, *, axis: DimLike = 0, out: Tensor | None = None) -> Tensor:
    """Another name for `cat`."""
def concatenate(tensors: Sequence[Tensor], dim: DimLike = 0, *, axis: DimLike = 0, out: Tensor | None = None) -> Tensor:
    """Another name for `cat`."""
def conj(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The complex conjugate, as a copy. A real tensor is returned as it is."""
def conj_physical(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The complex conjugate. A real tensor is returned as it is."""
def copysign(input: Tensor, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The magnitude of `input` with the sign of `other`."""
def corrcoef(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Pearson's correlation of each pair of rows."""
def cos(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The cosine."""
def cosh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic cosine."""
def count_nonzero(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, *, axis: DimLike | Sequence[DimLike] | None = None, out: Tensor | None = None) -> Tensor:
    """How many elements are not zero."""
def cov(input: Tensor, *, correction: SupportsIndex = 1, fweights: Tensor | None = None, aweights: Tensor | None = None, out: Tensor | None = None) -> Tensor:
    """The covariance of each pair of rows; a single variable gives a scalar."""
def cross(input: Tensor, other: Tensor, dim: DimLike | None = None, *, axis: DimLike | None = None, out: Tensor | None = None) -> Tensor:
    """The cross product along `dim`, by default the first of size 3. The other dims broadcast."""
@overload
def cummax(input: Tensor, dim: DimLike, *, out: Sequence[Tensor] | None = None) -> results.ValuesIndices:
    """The largest value up to each element, and its last index."""
@overload
def cummax(input: Tensor, *, axis: DimLike, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def cummin(input: Tensor, dim: DimLike, *, out: Sequence[Tensor] | None = None) -> results.ValuesIndices:
    """The smallest value up to each element, and its last index."""
@overload
def cummin(input: Tensor, *, axis: DimLike, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def cumprod(input: Tensor, dim: DimLike, *, dtype: DTypeLike | None = None, out: Tensor | None = None) -> Tensor:
    """The product of the elements up to each. Bools and integers multiply to int64."""
@overload
def cumprod(input: Tensor, *, axis: DimLike, dtype: DTypeLike | None = None, out: Tensor | None = None) -> Tensor: ...
@overload
def cumsum(input: Tensor, dim: DimLike, *, dtype: DTypeLike | None = None, out: Tensor | None = None) -> Tensor:
    """The sum of the elements up to each. Bools and integers sum to int64."""
@overload
def cumsum(input: Tensor, *, axis: DimLike, dtype: DTypeLike | None = None, out: Tensor | None = None) -> Tensor: ...
@overload
def cumulative_trapezoid(y: Tensor, x: Tensor, *, dim: DimLike = -1, axis: DimLike = -1, out: Tensor | None = None) -> Tensor:
    """`trapezoid` up to each point but the first."""
@overload
def cumulative_trapezoid(y: Tensor, x: None = None, *, dx: Number | Tensor = 1, dim: DimLike = -1, axis: DimLike = -1, out: Tensor | None = None) -> Tensor: ...
def deg2rad(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Degrees as radians."""
def dequantize(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The numbers that a quantized tensor stands for, as float32."""
def det(A: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The determinant. It has its gradient at singular matrices too."""
def detach(input: Tensor) -> Tensor:
    """The same memory, without gradient."""
def diag(input: Tensor, diagonal: SupportsIndex = 0, *, out: Tensor | None = None) -> Tensor:
    """The matrix with a vector on a diagonal, or a copy of a matrix's diagonal."""
def diag_embed(input: Tensor, offset: SupportsIndex = 0, dim1: DimLike = -2, dim2: DimLike = -1, *, out: Tensor | None = None) -> Tensor:
    """Matrices with the last dim of `input` on a diagonal. Both of their dims take its name."""
def diagflat(input: Tensor, offset: SupportsIndex = 0, *, out: Tensor | None = None) -> Tensor:
    """The matrix with all elements of `input` on a diagonal."""
def diagonal(input: Tensor, offset: SupportsIndex = 0, dim1: DimLike = 0, dim2: DimLike = 1) -> Tensor:
    """A view of a diagonal of two dims, as the last dim. It has a name if both have the same."""
def diagonal_scatter(input: Tensor, src: Tensor, offset: SupportsIndex = 0, dim1: DimLike = 0, dim2: DimLike = 1, *, out: Tensor | None = None) -> Tensor:
    """A copy in which `diagonal(offset, dim1, dim2)` is `src`."""
def diff(input: Tensor, n: SupportsIndex = 1, dim: DimLike = -1, prepend: Tensor | None = None, append: Tensor | None = None, *, axis: DimLike = -1, out: Tensor | None = None) -> Tensor:
    """Each element minus the one before it, `n` times over. For bools, whether they differ."""
def digamma(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The derivative of `lgamma`."""
def dirichlet(input: Tensor, generator: Generator | None = None, *, out: Tensor | None = None) -> Tensor:
    """Shares that sum to 1 along the last dim, from the Dirichlet distribution of those alphas."""
def dist(input: Tensor, other: Tensor, p: SupportsFloat = 2.0, *, out: Tensor | None = None) -> Tensor:
    """The norm of `input - other`."""
@overload
def div(input: Tensor | Number, other: Tensor | Number, *, rounding_mode: None = None, out: Tensor | None = None) -> Tensor:
    """`input / other`. Integers need a `rounding_mode`: `"floor"` rounds the quotient down and
    `"trunc"` towards zero. An integer zero divisor raises `ZeroDivisionError`."""
@overload
def div(input: Tensor | Number, other: Tensor | Number, *, rounding_mode: Literal['floor'] | str, out: Tensor | None = None) -> Tensor: ...
@overload
def div(input: Tensor | Number, other: Tensor | Number, *, rounding_mode: Literal['trunc'] | str, out: Tensor | None = None) -> Tensor: ...
@overload
def divide(input: Tensor | Number, other: Tensor | Number, *, rounding_mode: None = None, out: Tensor | None = None) -> Tensor:
    """Another name for `div`."""
@overload
def divide(input: Tensor | Number, other: Tensor | Number, *, rounding_mode: Literal['floor'] | str, out: Tensor | None = None) -> Tensor: ...
@overload
def divide(input: Tensor | Number, other: Tensor | Number, *, rounding_mode: Literal['trunc'] | str, out: Tensor | None = None) -> Tensor: ...
def dot(input: Tensor, tensor: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The dot product of two vectors. Neither is conjugated; see `vdot`."""
@overload
def dsplit(input: Tensor, sections: SupportsIndex) -> tuple[Tensor, ...]:
    """`tensor_split` on dim 2. The sections must be equal."""
@overload
def dsplit(input: Tensor, indices: SupportsIndex | Sequence[SupportsIndex]) -> tuple[Tensor, ...]: ...
def dstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Joins tensors along dim 2, after `atleast_3d`."""
def eig(input: Tensor, eigenvectors: builtins.bool = False, *, out: Sequence[Tensor] | None = None) -> results.EigenvaluesEigenvectors:
    """`linalg.eig` in real numbers: each eigenvalue is a row of its real and imaginary part."""
@overload
def einsum(equation: str, *operands: Tensor | Sequence[Tensor], out: Tensor | None = None) -> Tensor:
    """A sum of products, in Einstein's notation."""
@overload
def einsum(equation: str, *, operands: Sequence[Tensor], out: Tensor | None = None) -> Tensor: ...
@overload
def empty(*size: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """A tensor whose elements are whatever its memory held."""
@overload
def empty(*, size: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
def empty_like(input: Tensor, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None, out: Tensor | None = None) -> Tensor:
    """As `empty`, with the shape, names, dtype and device of `input`."""
def empty_strided(size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex], *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """As `empty`, with these strides."""
def eq(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input == other`."""
def equal(input: Tensor, other: Tensor) -> builtins.bool:
    """Whether the two have the same sizes and the same elements."""
def erf(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The error function."""
def erfc(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 - erf(input)`, accurate where that is tiny."""
def erfinv(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `erf`."""
def exp(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The exponential."""
def exp2(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`2**input`."""
def expm1(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`exp(input) - 1`, accurate near zero."""
def eye(n: SupportsIndex, m: SupportsIndex | None = None, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """A matrix of `n` rows and `m` columns, with ones on its diagonal and zeros elsewhere."""
def fix(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Another name for `trunc`."""
@overload
def flatten(input: Tensor, start_dim: DimLike = 0, end_dim: DimLike = -1, out_dim: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """Merges the dims from `start_dim` to `end_dim`, or the adjacent `dims`, into one."""
@overload
def flatten(input: Tensor, dims: DimLike | Sequence[DimLike], out_dim: str, *, out: Tensor | None = None) -> Tensor: ...
@overload
def flip(input: Tensor, *dims: DimLike | Sequence[DimLike], out: Tensor | None = None) -> Tensor:
    """A copy with `dims` reversed. `x[::-1]` is a view."""
@overload
def flip(input: Tensor, *, dims: DimLike | Sequence[DimLike], out: Tensor | None = None) -> Tensor: ...
def fliplr(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """A copy with dim 1 reversed."""
def flipud(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """A copy with dim 0 reversed."""
@overload
def float_power(input: Tensor, exponent: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input**exponent` in float64, or in complex128 if either is complex. It takes any dtypes."""
@overload
def float_power(input: Tensor, exponent: Number | Tensor, *, out: Tensor | None = None) -> Tensor: ...
@overload
def float_power(input: Number | Tensor, exponent: Tensor, *, out: Tensor | None = None) -> Tensor: ...
def floor(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Rounds down."""
def floor_divide(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input // other`: the quotient rounded down, as in Python."""
def fmax(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The larger, where a number wins over NaN."""
def fmin(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The smaller, where a number wins over NaN."""
def fmod(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The remainder with the sign of `input`, as in C."""
def frac(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """What `trunc` removes."""
def frexp(input: Tensor, *, out: Sequence[Tensor] | None = None) -> results.MantissaExponent:
    """The parts of `mantissa * 2**exponent`, with the magnitude of the mantissa in [0.5, 1)."""
def from_int_repr(input: Tensor, scales: Tensor, zero_points: Tensor, axis: DimLike | None, dtype: DTypeLike, *, out: Tensor | None = None) -> Tensor:
    """The quantized tensor with these integers. With no `axis`, the scale and zero point are 0-d."""
def full(size: SupportsIndex | Sequence[SupportsIndex], fill_value: Number | Tensor, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """A tensor of one value, whose kind gives the default dtype."""
def full_like(input: Tensor, fill_value: Number | Tensor, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None, out: Tensor | None = None) -> Tensor:
    """One value, with the shape, names, dtype and device of `input`."""
@overload
def gather(input: Tensor, dim: DimLike, index: Tensor, *, sparse_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """For each element of `index`, the element of `input` at that position along `dim`."""
@overload
def gather(input: Tensor, *, axis: DimLike, index: Tensor, sparse_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
def gcd(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The greatest common divisor."""
def ge(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input >= other`."""
def geqrf(input: Tensor, *, out: Sequence[Tensor] | None = None) -> results.ATau:
    """QR as LAPACK packs it: `R`, with Householder reflectors below it. Backward raises."""
def ger(input: Tensor, vec2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Another name for `outer`."""
def greater(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """Another name for `gt`."""
def greater_equal(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """Another name for `ge`."""
def gt(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input > other`."""
def hamming_window(window_length: SupportsIndex, periodic: builtins.bool = True, alpha: SupportsFloat = 0.54, beta: SupportsFloat = 0.46, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`alpha - beta cos(2 pi x)`, with `x` from 0 to 1 across the window."""
def hann_window(window_length: SupportsIndex, periodic: builtins.bool = True, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`0.5 - 0.5 cos(2 pi x)`, with `x` from 0 to 1 across the window."""
def hardshrink(input: Tensor, lambd: SupportsFloat = 0.5, *, out: Tensor | None = None) -> Tensor:
    """Zero within `lambd` of zero, and `input` elsewhere."""
def heaviside(input: Tensor, values: Tensor, *, out: Tensor | None = None) -> Tensor:
    """0 below zero, 1 above it, and `values` at it."""
def histc(input: Tensor, bins: SupportsIndex = 100, min: SupportsFloat = 0.0, max: SupportsFloat = 0.0, *, out: Tensor | None = None) -> Tensor:
    """Counts in equal bins from `min` to `max`; if those are equal, over the input's range."""
@overload
def histogram(input: Tensor, bins: SupportsIndex = 100, *, range: SupportsFloat | Sequence[SupportsFloat] | None = None, weight: Tensor | None = None, density: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.HistBinEdges:
    """The count in each bin, and the bins' edges. `bins` is their number, or the rising edges."""
@overload
def histogram(input: Tensor, bins: Tensor, *, weight: Tensor | None = None, density: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.HistBinEdges: ...
@overload
def hsplit(input: Tensor, sections: SupportsIndex) -> tuple[Tensor, ...]:
    """`tensor_split` on dim 1, or a vector's only dim. The sections must be equal."""
@overload
def hsplit(input: Tensor, indices: SupportsIndex | Sequence[SupportsIndex]) -> tuple[Tensor, ...]: ...
def hspmm(mat1: Tensor, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """A sparse matrix times a dense one, storing only the rows in which `mat1` has entries."""
def hstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Joins tensors along dim 1, or vectors end to end."""
def hypot(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`sqrt(input**2 + other**2)`, without overflow."""
def i0(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the first kind, of order 0."""
def igamma(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The regularised lower incomplete gamma function, of shape `input`, up to `other`."""
def igammac(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 - igamma(input, other)`, accurate where that is tiny."""
def imag(input: Tensor) -> Tensor:
    """A view of the imaginary parts."""
@overload
def index_add(input: Tensor, dim: DimLike, index: Tensor, source: Tensor, *, alpha: Number | Tensor = 1, out: Tensor | None = None) -> Tensor:
    """Adds `alpha` times slice `i` of `source` to slice `index[i]`, along `dim`."""
@overload
def index_add(input: Tensor, *, axis: DimLike, index: Tensor, source: Tensor, alpha: Number | Tensor = 1, out: Tensor | None = None) -> Tensor: ...
@overload
def index_copy(input: Tensor, dim: DimLike, index: Tensor, source: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Writes slice `i` of `source` to slice `index[i]`, along `dim`."""
@overload
def index_copy(input: Tensor, *, axis: DimLike, index: Tensor, source: Tensor, out: Tensor | None = None) -> Tensor: ...
@overload
def index_fill(input: Tensor, dim: DimLike, index: Tensor, value: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """Sets the slices at `index` along `dim` to `value`, a number or a 0-d tensor."""
@overload
def index_fill(input: Tensor, *, axis: DimLike, index: Tensor, value: Tensor | Number, out: Tensor | None = None) -> Tensor: ...
def index_put(input: Tensor, indices: Sequence[Tensor], values: Tensor, accumulate: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """A copy after `copy[indices] = values`; with `accumulate`, repeated indices add up."""
@overload
def index_reduce(input: Tensor, dim: DimLike, index: Tensor, source: Tensor, reduce: Literal['prod', 'mean', 'amax', 'amin'] | str, *, include_self: builtins.bool = True, out: Tensor | None = None) -> Tensor:
    """Reduces slice `i` of `source` into slice `index[i]`, along `dim`."""
@overload
def index_reduce(input: Tensor, *, axis: DimLike, index: Tensor, source: Tensor, reduce: Literal['prod', 'mean', 'amax', 'amin'] | str, include_self: builtins.bool = True, out: Tensor | None = None) -> Tensor: ...
@overload
def index_select(input: Tensor, dim: DimLike, index: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The slices along `dim` at the positions in the vector `index`."""
@overload
def index_select(input: Tensor, *, axis: DimLike, index: Tensor, out: Tensor | None = None) -> Tensor: ...
def inner(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Sums the products over the last dim of both. A 0-d tensor just multiplies the other."""
def int_repr(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """A copy of a quantized tensor's integers, as int8, uint8 or int32."""
def inverse(A: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Another name for `inv`."""
def is_conj(input: Tensor) -> builtins.bool:
    """False, since `conj` computes its result at once."""
def is_neg(input: Tensor) -> builtins.bool:
    """False, since no negation is ever pending."""
def is_nonzero(input: Tensor) -> builtins.bool:
    """Whether the tensor's only element is not zero."""
def isclose(input: Tensor, other: Tensor, rtol: SupportsFloat = 1e-05, atol: SupportsFloat = 1e-08, equal_nan: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """Whether they are equal, or finite and within `atol + rtol * abs(other)` of each other."""
def isfinite(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether it is neither infinite nor NaN."""
@overload
def isin(elements: Tensor, test_elements: Tensor, *, assume_unique: builtins.bool = False, invert: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """Whether each element equals any of `test_elements`. Either may be a number."""
@overload
def isin(elements: Tensor, test_element: Number | Tensor, *, assume_unique: builtins.bool = False, invert: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
@overload
def isin(element: Number | Tensor, test_elements: Tensor, *, assume_unique: builtins.bool = False, invert: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
def isinf(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether it is infinite, in either part if it is complex."""
def isnan(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether it is NaN, in either part if it is complex."""
def isneginf(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether it is negative infinity."""
def isposinf(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether it is positive infinity."""
def isreal(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether the imaginary part is zero."""
def istft(input: Tensor, n_fft: SupportsIndex, hop_length: SupportsIndex | None = None, win_length: SupportsIndex | None = None, window: Tensor | None = None, center: builtins.bool = True, normalized: builtins.bool = False, onesided: builtins.bool | None = None, length: SupportsIndex | None = None, return_complex: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `stft` with the same arguments, cut or padded with zeros to `length`."""
def kaiser_window(window_length: SupportsIndex, periodic: builtins.bool = True, beta: SupportsFloat = 12.0, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`I0(beta sqrt(1 - x^2)) / I0(beta)`, with `x` from -1 to 1 across the window."""
def kron(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The Kronecker product: each element of `input` becomes a block, itself times `other`."""
def kthvalue(input: Tensor, k: SupportsIndex, dim: DimLike = -1, keepdim: builtins.bool = False, *, axis: DimLike = -1, keepdims: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.ValuesIndices:
    """The `k`th smallest value, counting from 1, and its index."""
def lcm(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The least common multiple."""
def ldexp(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input * 2**other`. The exponent has an integer dtype, or the input's."""
def le(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input <= other`."""
def lerp(input: Tensor, end: Tensor, weight: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input + weight * (end - input)`, exact at both ends."""
def less(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """Another name for `lt`."""
def less_equal(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """Another name for `le`."""
def lgamma(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the magnitude of the gamma function."""
def linspace(start: Number | Tensor, end: Number | Tensor, steps: SupportsIndex, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`steps` evenly spaced values from `start` to `end`, both included."""
def log(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The natural logarithm."""
def log10(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logarithm to base 10."""
def log1p(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`log(1 + input)`, accurate near zero."""
def log2(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logarithm to base 2."""
@overload
def log_softmax(input: Tensor, dim: DimLike, dtype: DTypeLike | None = None, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of `softmax`, without underflow."""
@overload
def log_softmax(input: Tensor, *, axis: DimLike, dtype: DTypeLike | None = None, out: Tensor | None = None) -> Tensor: ...
def logaddexp(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`log(exp(input) + exp(other))`, without overflow."""
def logaddexp2(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`log2(2**input + 2**other)`, without overflow."""
@overload
def logcumsumexp(input: Tensor, dim: DimLike, *, out: Tensor | None = None) -> Tensor:
    """`log(cumsum(exp(input)))`, without overflow."""
@overload
def logcumsumexp(input: Tensor, *, axis: DimLike, out: Tensor | None = None) -> Tensor: ...
def logdet(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the determinant: NaN where a real one is negative."""
def logical_and(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether both are non-zero."""
def logical_not(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether it is zero."""
def logical_or(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether either is non-zero."""
def logical_xor(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether exactly one is non-zero."""
def logit(input: Tensor, eps: SupportsFloat | None = None, *, out: Tensor | None = None) -> Tensor:
    """`log(p / (1 - p))`, the inverse of `sigmoid`. `eps` first clamps p to [eps, 1 - eps]."""
def logspace(start: Number | Tensor, end: Number | Tensor, steps: SupportsIndex, base: SupportsFloat = 10.0, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`base ** linspace(start, end, steps)`."""
@overload
def logsumexp(input: Tensor, dim: DimLike | Sequence[DimLike], keepdim: builtins.bool = False, *, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`log(sum(exp(input)))`, without overflow."""
@overload
def logsumexp(input: Tensor, *, axis: DimLike | Sequence[DimLike], keepdim: builtins.bool = False, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
def lt(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input < other`."""
@overload
def lu(A: Tensor, pivot: builtins.bool = True, get_infos: Literal[False] = False, *, out: Sequence[Tensor] | None = None) -> results.LUPivots:
    """As `linalg.lu_factor_ex`, whose `info` it gives only with `get_infos`."""
@overload
def lu(A: Tensor, pivot: builtins.bool = True, get_infos: Literal[True] = True, *, out: Sequence[Tensor] | None = None) -> results.LUPivotsInfo: ...
@overload
def lu(A: Tensor, pivot: builtins.bool = True, get_infos: builtins.bool = False, *, out: Sequence[Tensor] | None = None) -> Any: ...
def lu_solve(input: Tensor, LU_data: Tensor, LU_pivots: Tensor, *, out: Tensor | None = None) -> Tensor:
    """As `linalg.lu_solve`, with the right side first."""
def lu_unpack(LU_data: Tensor, LU_pivots: Tensor, unpack_data: builtins.bool = True, unpack_pivots: builtins.bool = True, *, out: Sequence[Tensor] | None = None) -> results.PLU:
    """What `linalg.lu` gives, from what `linalg.lu_factor` gives. Parts not asked for are empty."""
def masked_fill(input: Tensor, mask: Tensor, value: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`value`, a number or a 0-d tensor, where `mask` holds, and `input` elsewhere."""
def masked_scatter(input: Tensor, mask: Tensor, source: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Puts the elements of `source`, in order, where `mask` is true."""
def masked_select(input: Tensor, mask: Tensor, *, out: Tensor | None = None) -> Tensor:
    """A vector of the elements where `mask` is true. The two broadcast."""
def matmul(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The matrix product, `input @ other`. A vector is a row or a column; batch dims broadcast."""
def matrix_exp(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The exponential of a square matrix: the sum of its powers over their factorials."""
def matrix_power(input: Tensor, n: SupportsIndex, *, out: Tensor | None = None) -> Tensor:
    """The product of `n` copies of a square matrix, or for a negative `n` of its inverse."""
@overload
def max(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The largest value. With `dim`, also its first index; with `other`, it is `maximum`."""
@overload
def max(input: Tensor, dim: DimLike, keepdim: builtins.bool = False, *, keepdims: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def max(input: Tensor, *, axis: DimLike, keepdim: builtins.bool = False, keepdims: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def max(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor: ...
def maximum(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The larger, or NaN if either is. A tie shares the gradient equally."""
def mean(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The mean; NaN if there are no elements. Bools and integers need `dtype`."""
@overload
def median(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The middle value, the lower of two, or NaN if there is one. With `dim`, also its index."""
@overload
def median(input: Tensor, dim: DimLike, keepdim: builtins.bool = False, *, keepdims: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def median(input: Tensor, *, axis: DimLike, keepdim: builtins.bool = False, keepdims: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def meshgrid(*tensors: Tensor | Sequence[Tensor], indexing: Literal['ij', 'xy'] | str | None = None) -> tuple[Tensor, ...]:
    """Each vector as a view of the grid that all span. `"xy"` swaps the grid's first two dims."""
@overload
def meshgrid(*, tensors: Sequence[Tensor], indexing: Literal['ij', 'xy'] | str | None = None) -> tuple[Tensor, ...]: ...
@overload
def min(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The smallest value. With `dim`, also its first index; with `other`, it is `minimum`."""
@overload
def min(input: Tensor, dim: DimLike, keepdim: builtins.bool = False, *, keepdims: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def min(input: Tensor, *, axis: DimLike, keepdim: builtins.bool = False, keepdims: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def min(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor: ...
def minimum(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The smaller, or NaN if either is. A tie shares the gradient equally."""
def mm(input: Tensor, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The product of two matrices."""
def mode(input: Tensor, dim: DimLike = -1, keepdim: builtins.bool = False, *, axis: DimLike = -1, keepdims: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.ValuesIndices:
    """The most frequent value, the smallest of several, and its last index."""
def moveaxis(input: Tensor, source: DimLike | Sequence[DimLike], destination: DimLike | Sequence[DimLike]) -> Tensor:
    """Another name for `movedim`."""
def movedim(input: Tensor, source: DimLike | Sequence[DimLike], destination: DimLike | Sequence[DimLike]) -> Tensor:
    """Moves dims to new places; the others keep their order."""
def msort(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The values, sorted along the first dim."""
def mul(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input * other`."""
def multinomial(input: Tensor, num_samples: SupportsIndex, replacement: builtins.bool = False, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor:
    """Indices drawn in proportion to the weights of each row, which need not sum to 1."""
def multiply(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """Another name for `mul`."""
def mv(input: Tensor, vec: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The product of a matrix and a vector."""
def mvlgamma(input: Tensor, p: SupportsIndex, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the multivariate gamma function of dimension `p`, from 1 to 65536."""
def nan_to_num(input: Tensor, nan: SupportsFloat | None = 0.0, posinf: SupportsFloat | None = None, neginf: SupportsFloat | None = None, *, out: Tensor | None = None) -> Tensor:
    """Replaces NaN and the infinities, these by default with the dtype's extremes."""
def nanmean(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The mean of the elements that are not NaN."""
@overload
def nanmedian(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`median` of the elements that are not NaN."""
@overload
def nanmedian(input: Tensor, dim: DimLike, keepdim: builtins.bool = False, *, keepdims: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def nanmedian(input: Tensor, *, axis: DimLike, keepdim: builtins.bool = False, keepdims: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.ValuesIndices: ...
@overload
def nanquantile(input: Tensor, q: Tensor, dim: DimLike | None = None, keepdim: builtins.bool = False, *, interpolation: Literal['linear', 'lower', 'higher', 'nearest', 'midpoint'] | str = 'linear', axis: DimLike | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`quantile` of the elements that are not NaN."""
@overload
def nanquantile(input: Tensor, q: SupportsFloat, dim: DimLike | None = None, keepdim: builtins.bool = False, *, interpolation: Literal['linear', 'lower', 'higher', 'nearest', 'midpoint'] | str = 'linear', axis: DimLike | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
def nansum(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The sum, in which NaN counts as zero."""
@overload
def narrow(input: Tensor, dim: DimLike, start: SupportsIndex, length: SupportsIndex) -> Tensor:
    """`length` elements of `dim`, from `start`."""
@overload
def narrow(input: Tensor, *, axis: DimLike, start: SupportsIndex, length: SupportsIndex) -> Tensor: ...
def ne(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input != other`."""
def neg(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`-input`."""
def negative(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Another name for `neg`."""
def nextafter(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The float next to `input`, in the direction of `other`."""
@overload
def nonzero(input: Tensor, *, as_tuple: Literal[False] = False, out: Tensor | None = None) -> Tensor:
    """A row of coordinates for each element that is not zero; or a vector for each dim."""
@overload
def nonzero(input: Tensor, *, as_tuple: Literal[True]) -> tuple[Tensor, ...]: ...
@overload
def nonzero(input: Tensor, *, as_tuple: builtins.bool = False, out: Tensor | None = None) -> Any: ...
def nonzero_static(input: Tensor, *, size: SupportsIndex, fill_value: SupportsIndex = -1, out: Tensor | None = None) -> Tensor:
    """The first `size` rows of `nonzero`, and then rows of `fill_value` if there are too few."""
@overload
def norm(input: Tensor, p: SupportsFloat | None = 2.0, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The vector norm `sum(abs(input) ** p) ** (1 / p)`; `"fro"` means 2."""
@overload
def norm(input: Tensor, p: Literal['fro'] | str, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
@overload
def norm(input: Tensor, p: Literal['nuc'] | str, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
@overload
def normal(mean: Tensor | Number, std: Tensor | Number = 1.0, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor:
    """A normal draw for each mean and deviation. Its gradient is zero: for one that follows them,
    write `mean + std * randn(...)`."""
@overload
def normal(mean: SupportsFloat, std: SupportsFloat, size: SupportsIndex | Sequence[SupportsIndex], *, generator: Generator | None = None, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
def not_equal(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """Another name for `ne`."""
@overload
def ones(*size: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """A tensor of ones."""
@overload
def ones(*, size: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
def ones_like(input: Tensor, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None, out: Tensor | None = None) -> Tensor:
    """Ones, with the shape, names, dtype and device of `input`."""
def ormqr(input: Tensor, tau: Tensor, other: Tensor, left: builtins.bool = True, transpose: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`Q @ other` for the square `Q` that `geqrf` has packed, which is never formed."""
def outer(input: Tensor, vec2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The product of each element of one vector with each of another."""
def pca_lowrank(A: Tensor, q: SupportsIndex | None = None, center: builtins.bool = True, niter: SupportsIndex = 2, *, generator: Generator | None = None, out: Sequence[Tensor] | None = None) -> results.USV:
    """`svd_lowrank` of the rows less their mean. The columns of `V` are the principal directions."""
@overload
def permute(input: Tensor, *dims: DimLike | Sequence[DimLike]) -> Tensor:
    """Puts the dims in the given order."""
@overload
def permute(input: Tensor, *, dims: DimLike | Sequence[DimLike]) -> Tensor: ...
def pinverse(input: Tensor, rcond: SupportsFloat = 1e-15, *, out: Tensor | None = None) -> Tensor:
    """As `linalg.pinv`, with a default tolerance that does not follow the dtype."""
def poisson(input: Tensor, generator: Generator | None = None, *, out: Tensor | None = None) -> Tensor:
    """A Poisson count for each rate."""
def polar(abs: Tensor, angle: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The complex number of that magnitude and angle."""
def polygamma(n: SupportsIndex, input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The `n`-th derivative of `digamma`."""
def positive(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`+input`: the tensor itself."""
def pow(input: Tensor | Number, exponent: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input**exponent`. Integers wrap, and cannot be raised to a negative Python number."""
def prod(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The product. Bools and integers multiply to int64."""
def put(input: Tensor, index: Tensor, source: Tensor, accumulate: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """Writes the elements of `source` where `take` would read them, or adds them there."""
def q_is_per_channel(input: Tensor) -> builtins.bool:
    """Whether a quantized tensor has a scale for each channel."""
def q_per_channel_axis(input: Tensor) -> builtins.int:
    """The dim along which the channels lie."""
def q_per_channel_scales(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The scale of each channel, as float64. Read-only."""
def q_per_channel_zero_points(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The zero point of each channel, as int64. Read-only."""
def q_scale(input: Tensor) -> builtins.float:
    """The scale of a tensor that is quantized as a whole."""
def q_zero_point(input: Tensor) -> builtins.int:
    """The zero point of a tensor that is quantized as a whole."""
@overload
def quantile(input: Tensor, q: Tensor, dim: DimLike | None = None, keepdim: builtins.bool = False, *, interpolation: Literal['linear', 'lower', 'higher', 'nearest', 'midpoint'] | str = 'linear', axis: DimLike | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The value below which a share `q` of the elements lie, or NaN if there is one."""
@overload
def quantile(input: Tensor, q: SupportsFloat, dim: DimLike | None = None, keepdim: builtins.bool = False, *, interpolation: Literal['linear', 'lower', 'higher', 'nearest', 'midpoint'] | str = 'linear', axis: DimLike | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
def quantize_per_channel(input: Tensor, scales: Tensor, zero_points: Tensor, axis: DimLike, dtype: DTypeLike, *, out: Tensor | None = None) -> Tensor:
    """As `quantize_per_tensor`, with a scale and a zero point for each slice along `axis`."""
def quantize_per_tensor(input: Tensor, scale: SupportsFloat, zero_point: SupportsIndex, dtype: DTypeLike, *, out: Tensor | None = None) -> Tensor:
    """Stores `round(input / scale + zero_point)`, with ties to even, held to the dtype's range."""
def rad2deg(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Radians as degrees."""
@overload
def rand(*size: SupportsIndex | Sequence[SupportsIndex], generator: Generator | None = None, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """Uniform on [0, 1)."""
@overload
def rand(*, size: SupportsIndex | Sequence[SupportsIndex], generator: Generator | None = None, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
def rand_like(input: Tensor, *, generator: Generator | None = None, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None, out: Tensor | None = None) -> Tensor:
    """As `rand`, with the shape, names, dtype and device of `input`."""
@overload
def randint(high: SupportsIndex, size: SupportsIndex | Sequence[SupportsIndex], *, generator: Generator | None = None, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """Integers from `low`, by default 0, up to but not including `high`."""
@overload
def randint(low: SupportsIndex, high: SupportsIndex, size: SupportsIndex | Sequence[SupportsIndex], *, generator: Generator | None = None, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
@overload
def randint_like(input: Tensor, high: SupportsIndex, *, generator: Generator | None = None, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None, out: Tensor | None = None) -> Tensor:
    """As `randint`, with the shape, names, dtype and device of `input`."""
@overload
def randint_like(input: Tensor, low: SupportsIndex, high: SupportsIndex, *, generator: Generator | None = None, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
@overload
def randn(*size: SupportsIndex | Sequence[SupportsIndex], generator: Generator | None = None, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """Normal, with mean 0 and variance 1."""
@overload
def randn(*, size: SupportsIndex | Sequence[SupportsIndex], generator: Generator | None = None, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
def randn_like(input: Tensor, *, generator: Generator | None = None, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None, out: Tensor | None = None) -> Tensor:
    """As `randn`, with the shape, names, dtype and device of `input`."""
def randperm(n: SupportsIndex, *, generator: Generator | None = None, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The integers below `n`, in random order."""
def ravel(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """All elements as a contiguous vector: a view if they lie so already."""
def real(input: Tensor) -> Tensor:
    """A view of the real parts; of a tensor that is not complex, all of it."""
@overload
def rearrange(tensor: Tensor, pattern: str, **axes_lengths: SupportsIndex) -> Tensor:
    """Splits, reorders and merges dims as a pattern in einops' notation says."""
@overload
def rearrange(tensors: Sequence[Tensor], pattern: str, **axes_lengths: SupportsIndex) -> Tensor: ...
def reciprocal(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 / input`."""
def relu(input: Tensor, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`input` where it is positive, and 0 elsewhere."""
def remainder(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input % other`, with the sign of `other`, as in Python."""
@overload
def renorm(input: Tensor, p: SupportsFloat, dim: DimLike, maxnorm: SupportsFloat, *, out: Tensor | None = None) -> Tensor:
    """Scales down each slice along `dim` whose norm is above `maxnorm`."""
@overload
def renorm(input: Tensor, p: SupportsFloat, *, axis: DimLike, maxnorm: SupportsFloat, out: Tensor | None = None) -> Tensor: ...
@overload
def repeat_interleave(input: Tensor, repeats: SupportsIndex, dim: DimLike | None = None, *, output_size: SupportsIndex | None = None, axis: DimLike | None = None, out: Tensor | None = None) -> Tensor:
    """Repeats each slice along `dim`, or each element: all alike, or each by its own count."""
@overload
def repeat_interleave(input: Tensor, repeats: Tensor, dim: DimLike | None = None, *, output_size: SupportsIndex | None = None, axis: DimLike | None = None, out: Tensor | None = None) -> Tensor: ...
@overload
def repeat_interleave(repeats: Tensor, *, output_size: SupportsIndex | None = None, out: Tensor | None = None) -> Tensor: ...
@overload
def reshape(input: Tensor, *shape: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None, out: Tensor | None = None) -> Tensor:
    """The elements in another shape: a view if the strides allow, else a copy."""
@overload
def reshape(input: Tensor, *, shape: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None, out: Tensor | None = None) -> Tensor: ...
def resolve_conj(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The tensor itself, since no conjugation is ever pending."""
def resolve_neg(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The tensor itself, since no negation is ever pending."""
def roll(input: Tensor, shifts: SupportsIndex | Sequence[SupportsIndex], dims: DimLike | Sequence[DimLike] | None = None, *, out: Tensor | None = None) -> Tensor:
    """Shifts elements along `dims`, or as if flattened; those that fall off come round again."""
def rot90(input: Tensor, k: SupportsIndex = 1, dims: DimLike | Sequence[DimLike] = (0, 1), *, out: Tensor | None = None) -> Tensor:
    """Turns the plane of two dims `k` quarters, from the first towards the second."""
@overload
def round(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Rounds to the nearest integer, or to `decimals` places. A tie goes to the even neighbour."""
@overload
def round(input: Tensor, *, decimals: SupportsIndex, out: Tensor | None = None) -> Tensor: ...
def row_stack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Another name for `vstack`."""
def rsqrt(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 / sqrt(input)`."""
@overload
def scatter(input: Tensor, dim: DimLike, index: Tensor, src: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Writes each element of `src`, or one `value`, where `index` says along `dim`."""
@overload
def scatter(input: Tensor, *, axis: DimLike, index: Tensor, src: Tensor, out: Tensor | None = None) -> Tensor: ...
@overload
def scatter(input: Tensor, dim: DimLike, index: Tensor, value: Number | Tensor, *, out: Tensor | None = None) -> Tensor: ...
@overload
def scatter(input: Tensor, *, axis: DimLike, index: Tensor, value: Number | Tensor, out: Tensor | None = None) -> Tensor: ...
@overload
def scatter(input: Tensor, dim: DimLike, index: Tensor, src: Tensor, *, reduce: Literal['add', 'multiply'] | str, out: Tensor | None = None) -> Tensor: ...
@overload
def scatter(input: Tensor, *, axis: DimLike, index: Tensor, src: Tensor, reduce: Literal['add', 'multiply'] | str, out: Tensor | None = None) -> Tensor: ...
@overload
def scatter(input: Tensor, dim: DimLike, index: Tensor, value: Number | Tensor, *, reduce: Literal['add', 'multiply'] | str, out: Tensor | None = None) -> Tensor: ...
@overload
def scatter(input: Tensor, *, axis: DimLike, index: Tensor, value: Number | Tensor, reduce: Literal['add', 'multiply'] | str, out: Tensor | None = None) -> Tensor: ...
@overload
def scatter_add(input: Tensor, dim: DimLike, index: Tensor, src: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Adds each element of `src` where `index` says along `dim`."""
@overload
def scatter_add(input: Tensor, *, axis: DimLike, index: Tensor, src: Tensor, out: Tensor | None = None) -> Tensor: ...
@overload
def scatter_reduce(input: Tensor, dim: DimLike, index: Tensor, src: Tensor, reduce: Literal['sum', 'prod', 'mean', 'amax', 'amin'] | str, *, include_self: builtins.bool = True, out: Tensor | None = None) -> Tensor:
    """Reduces the elements of `src` that `index` sends to one place along `dim`."""
@overload
def scatter_reduce(input: Tensor, *, axis: DimLike, index: Tensor, src: Tensor, reduce: Literal['sum', 'prod', 'mean', 'amax', 'amin'] | str, include_self: builtins.bool = True, out: Tensor | None = None) -> Tensor: ...
def searchsorted(sorted_sequence: Tensor, input: Tensor | Number, *, out_int32: builtins.bool = False, right: builtins.bool = False, side: Literal['left', 'right'] | str | None = None, sorter: Tensor | None = None, out: Tensor | None = None) -> Tensor:
    """Where each value would go in a sorted row: before its equals, or with `right` after them."""
@overload
def select(input: Tensor, dim: DimLike, index: SupportsIndex) -> Tensor:
    """One slice along `dim`, which is dropped."""
@overload
def select(input: Tensor, *, axis: DimLike, index: SupportsIndex) -> Tensor: ...
@overload
def select_scatter(input: Tensor, src: Tensor, dim: DimLike, index: SupportsIndex, *, out: Tensor | None = None) -> Tensor:
    """A copy in which `select(dim, index)` is `src`."""
@overload
def select_scatter(input: Tensor, src: Tensor, *, axis: DimLike, index: SupportsIndex, out: Tensor | None = None) -> Tensor: ...
def sgn(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`sign`, and for a complex number the point of the unit circle in its direction."""
def sigmoid(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logistic function, `1 / (1 + exp(-input))`."""
def sign(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """-1, 0 or 1. NaN gives 0."""
def signbit(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether the sign bit is set, as it is for -0.0."""
def sin(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The sine."""
def sinc(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`sin(pi * x) / (pi * x)`, and 1 at zero."""
def sinh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic sine."""
def slice_scatter(input: Tensor, src: Tensor, dim: DimLike = 0, start: SupportsIndex | None = None, end: SupportsIndex | None = None, step: SupportsIndex = 1, *, axis: DimLike = 0, out: Tensor | None = None) -> Tensor:
    """A copy in which the slice `start:end:step` of `dim` is `src`."""
def slogdet(A: Tensor, *, out: Sequence[Tensor] | None = None) -> results.SignLogabsdet:
    """The determinant's sign and the logarithm of its magnitude, which does not overflow."""
@overload
def softmax(input: Tensor, dim: DimLike, dtype: DTypeLike | None = None, *, out: Tensor | None = None) -> Tensor:
    """`exp(input)`, scaled to sum to 1 along `dim`, without overflow."""
@overload
def softmax(input: Tensor, *, axis: DimLike, dtype: DTypeLike | None = None, out: Tensor | None = None) -> Tensor: ...
def sort(input: Tensor, dim: DimLike = -1, descending: builtins.bool = False, *, stable: builtins.bool | None = False, axis: DimLike = -1, out: Sequence[Tensor] | None = None) -> results.ValuesIndices:
    """The sorted values, with NaN as the largest, and where each came from. It is always stable."""
def sparse_coo_tensor(indices: object, values: object, size: SupportsIndex | Sequence[SupportsIndex] | None = None, *, check_invariants: builtins.bool | None = None, is_coalesced: builtins.bool | None = None, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """A sparse tensor with `values[i]` at the position `indices[:, i]`. Repeats are summed."""
@overload
def split(tensor: Tensor, split_size_or_sections: SupportsIndex, dim: DimLike = 0, *, axis: DimLike = 0) -> tuple[Tensor, ...]:
    """Pieces of `dim`: all of one size but for the last, or of each size in a list."""
@overload
def split(tensor: Tensor, split_size_or_sections: SupportsIndex | Sequence[SupportsIndex], dim: DimLike = 0, *, axis: DimLike = 0) -> tuple[Tensor, ...]: ...
def split_with_sizes(input: Tensor, split_sizes: SupportsIndex | Sequence[SupportsIndex], dim: DimLike = 0, *, axis: DimLike = 0) -> tuple[Tensor, ...]:
    """A piece of `dim` for each size."""
def sqrt(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The square root."""
def square(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input * input`."""
def squeeze(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, *, axis: DimLike | Sequence[DimLike] | None = None) -> Tensor:
    """Drops the dims of size 1: all of them, or those among `dim`."""
def stack(tensors: Sequence[Tensor], dim: DimLike = 0, *, names: Sequence[str | None] | None = None, axis: DimLike = 0, out: Tensor | None = None) -> Tensor:
    """Joins tensors of one shape along a new dim, which is unnamed unless `names` is given."""
def standard_gamma(input: Tensor, generator: Generator | None = None, *, out: Tensor | None = None) -> Tensor:
    """A draw from Gamma(alpha, 1) for each alpha. The gradient is that of its quantile, and as in
    PyTorch has no derivative of its own."""
@overload
def std(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, unbiased: builtins.bool | None = None, keepdim: builtins.bool = False, *, correction: SupportsFloat | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The standard deviation: the square root of `var`."""
@overload
def std(input: Tensor, unbiased: builtins.bool, *, out: Tensor | None = None) -> Tensor: ...
@overload
def std_mean(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, unbiased: builtins.bool | None = None, keepdim: builtins.bool = False, *, correction: SupportsFloat | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.StdMean:
    """`std` and `mean` together."""
@overload
def std_mean(input: Tensor, unbiased: builtins.bool, *, out: Sequence[Tensor] | None = None) -> results.StdMean: ...
def stft(input: Tensor, n_fft: SupportsIndex, hop_length: SupportsIndex | None = None, win_length: SupportsIndex | None = None, window: Tensor | None = None, center: builtins.bool = True, pad_mode: Literal['constant', 'reflect', 'replicate', 'circular'] | str = 'reflect', normalized: builtins.bool = False, onesided: builtins.bool | None = None, return_complex: builtins.bool | None = None, align_to_window: builtins.bool | None = None, *, out: Tensor | None = None) -> Tensor:
    """The transforms of overlapping frames: (*batch, time) gives (*batch, frequencies, frames)."""
def sub(input: Tensor | Number, other: Tensor | Number, *, alpha: Number | Tensor = 1, out: Tensor | None = None) -> Tensor:
    """`input - alpha * other`."""
def subtract(input: Tensor | Number, other: Tensor | Number, *, alpha: Number | Tensor = 1, out: Tensor | None = None) -> Tensor:
    """Another name for `sub`."""
def sum(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The sum. Bools and integers sum to int64."""
def svd_lowrank(A: Tensor, q: SupportsIndex | None = 6, niter: SupportsIndex = 2, M: Tensor | None = None, *, generator: Generator | None = None, out: Sequence[Tensor] | None = None) -> results.USV:
    """Factors with `q` columns for which `U @ diag(S) @ V.mH` is close to `A`, or to `A - M`."""
def swapaxes(input: Tensor, axis0: DimLike, axis1: DimLike) -> Tensor:
    """`transpose`, with the parameter names of PyTorch's `swapaxes`."""
def swapdims(input: Tensor, dim0: DimLike, dim1: DimLike) -> Tensor:
    """Another name for `transpose`."""
def t(input: Tensor) -> Tensor:
    """Transposes a matrix, and leaves a vector or a 0-d tensor as it is."""
def take(input: Tensor, index: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The elements at those positions in the flattened input, in the shape of `index`."""
def take_along_dim(input: Tensor, indices: Tensor, dim: DimLike | None = None, *, axis: DimLike | None = None, out: Tensor | None = None) -> Tensor:
    """As `gather`, but the other dims broadcast, and an index may count from the end."""
def tan(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The tangent."""
def tanh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic tangent."""
@overload
def tensor_split(input: Tensor, sections: SupportsIndex, dim: DimLike = 0, *, axis: DimLike = 0) -> tuple[Tensor, ...]:
    """`sections` pieces of `dim` that differ in size by at most 1, or pieces cut at `indices`."""
@overload
def tensor_split(input: Tensor, indices: SupportsIndex | Sequence[SupportsIndex], dim: DimLike = 0, *, axis: DimLike = 0) -> tuple[Tensor, ...]: ...
@overload
def tensor_split(input: Tensor, tensor_indices_or_sections: Tensor, dim: DimLike = 0, *, axis: DimLike = 0) -> tuple[Tensor, ...]: ...
@overload
def tensordot(a: Tensor, b: Tensor, dims: SupportsIndex = 2, *, out: Tensor | None = None) -> Tensor:
    """Sums the products over the last `dims` dims of `a` and the first `dims` of `b`."""
@overload
def tensordot(a: Tensor, b: Tensor, dims: Sequence[DimLike | Sequence[DimLike]], *, out: Tensor | None = None) -> Tensor: ...
@overload
def tile(input: Tensor, *dims: SupportsIndex | Sequence[SupportsIndex], out: Tensor | None = None) -> Tensor:
    """As `repeat`, but leading dims need no count."""
@overload
def tile(input: Tensor, *, dims: SupportsIndex | Sequence[SupportsIndex], out: Tensor | None = None) -> Tensor: ...
def topk(input: Tensor, k: SupportsIndex, dim: DimLike = -1, largest: builtins.bool = True, sorted: builtins.bool = True, *, axis: DimLike = -1, out: Sequence[Tensor] | None = None) -> results.ValuesIndices:
    """The `k` largest or smallest values, always in order, and their indices."""
def trace(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The sum of a matrix's diagonal."""
def transpose(input: Tensor, dim0: DimLike, dim1: DimLike) -> Tensor:
    """Swaps two dims."""
@overload
def trapezoid(y: Tensor, x: Tensor, *, dim: DimLike = -1, axis: DimLike = -1, out: Tensor | None = None) -> Tensor:
    """The integral by the trapezoid rule, of values at the points `x` or `dx` apart."""
@overload
def trapezoid(y: Tensor, x: None = None, *, dx: Number | Tensor = 1, dim: DimLike = -1, axis: DimLike = -1, out: Tensor | None = None) -> Tensor: ...
@overload
def trapz(y: Tensor, x: Tensor, *, dim: DimLike = -1, axis: DimLike = -1, out: Tensor | None = None) -> Tensor:
    """Another name for `trapezoid`."""
@overload
def trapz(y: Tensor, x: None = None, *, dx: Number | Tensor = 1, dim: DimLike = -1, axis: DimLike = -1, out: Tensor | None = None) -> Tensor: ...
def tril(input: Tensor, diagonal: SupportsIndex = 0, *, out: Tensor | None = None) -> Tensor:
    """Each matrix with zeros above that diagonal."""
def tril_indices(row: SupportsIndex, col: SupportsIndex, offset: SupportsIndex = 0, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The rows and the columns of the elements on and below a diagonal."""
def triu(input: Tensor, diagonal: SupportsIndex = 0, *, out: Tensor | None = None) -> Tensor:
    """Each matrix with zeros below that diagonal."""
def triu_indices(row: SupportsIndex, col: SupportsIndex, offset: SupportsIndex = 0, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The rows and the columns of the elements on and above a diagonal."""
@overload
def true_divide(input: Tensor | Number, other: Tensor | Number, *, rounding_mode: None = None, out: Tensor | None = None) -> Tensor:
    """Another name for `div`."""
@overload
def true_divide(input: Tensor | Number, other: Tensor | Number, *, rounding_mode: Literal['floor'] | str, out: Tensor | None = None) -> Tensor: ...
@overload
def true_divide(input: Tensor | Number, other: Tensor | Number, *, rounding_mode: Literal['trunc'] | str, out: Tensor | None = None) -> Tensor: ...
def trunc(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Rounds towards zero."""
def unbind(input: Tensor, dim: DimLike = 0, *, axis: DimLike = 0) -> tuple[Tensor, ...]:
    """Every slice along `dim`, which is dropped."""
@overload
def unflatten(input: Tensor, dim: DimLike, sizes: Sequence[SupportsIndex | tuple[str, SupportsIndex]]) -> Tensor:
    """Splits a dim into several, each a size or a `(name, size)` pair. One size may be -1."""
@overload
def unflatten(input: Tensor, *, axis: DimLike, sizes: Sequence[SupportsIndex | tuple[str, SupportsIndex]]) -> Tensor: ...
@overload
def unique(input: Tensor, sorted: builtins.bool = True, return_inverse: Literal[False] = False, return_counts: Literal[False] = False, dim: DimLike | None = None, *, axis: DimLike | None = None, out: Tensor | None = None) -> Tensor:
    """The distinct values, or slices along `dim`, always in order. Each NaN is distinct."""
@overload
def unique(input: Tensor, sorted: builtins.bool = True, return_inverse: Literal[True] = True, return_counts: Literal[False] = False, dim: DimLike | None = None, *, axis: DimLike | None = None, out: Sequence[Tensor] | None = None) -> results.ValuesInverse: ...
@overload
def unique(input: Tensor, sorted: builtins.bool = True, return_inverse: Literal[False] = False, return_counts: Literal[True] = True, dim: DimLike | None = None, *, axis: DimLike | None = None, out: Sequence[Tensor] | None = None) -> results.ValuesCounts: ...
@overload
def unique(input: Tensor, sorted: builtins.bool = True, return_inverse: Literal[True] = True, return_counts: Literal[True] = True, dim: DimLike | None = None, *, axis: DimLike | None = None, out: Sequence[Tensor] | None = None) -> results.ValuesInverseCounts: ...
@overload
def unique(input: Tensor, sorted: builtins.bool = True, return_inverse: builtins.bool = False, return_counts: builtins.bool = False, dim: DimLike | None = None, *, axis: DimLike | None = None, out: Tensor | None = None) -> Any: ...
@overload
def unique_consecutive(input: Tensor, return_inverse: Literal[False] = False, return_counts: Literal[False] = False, dim: DimLike | None = None, *, axis: DimLike | None = None, out: Tensor | None = None) -> Tensor:
    """The first of each run of equal values, or of slices along `dim`. The flags are `unique`'s."""
@overload
def unique_consecutive(input: Tensor, return_inverse: Literal[True] = True, return_counts: Literal[False] = False, dim: DimLike | None = None, *, axis: DimLike | None = None, out: Sequence[Tensor] | None = None) -> results.ValuesInverse: ...
@overload
def unique_consecutive(input: Tensor, return_inverse: Literal[False] = False, return_counts: Literal[True] = True, dim: DimLike | None = None, *, axis: DimLike | None = None, out: Sequence[Tensor] | None = None) -> results.ValuesCounts: ...
@overload
def unique_consecutive(input: Tensor, return_inverse: Literal[True] = True, return_counts: Literal[True] = True, dim: DimLike | None = None, *, axis: DimLike | None = None, out: Sequence[Tensor] | None = None) -> results.ValuesInverseCounts: ...
@overload
def unique_consecutive(input: Tensor, return_inverse: builtins.bool = False, return_counts: builtins.bool = False, dim: DimLike | None = None, *, axis: DimLike | None = None, out: Tensor | None = None) -> Any: ...
def unravel_index(indices: Tensor, shape: SupportsIndex | Sequence[SupportsIndex]) -> tuple[Tensor, ...]:
    """For positions in a flattened tensor of that shape, the index along each of its dims."""
@overload
def unsqueeze(input: Tensor, dim: DimLike) -> Tensor:
    """Adds an unnamed dim of size 1."""
@overload
def unsqueeze(input: Tensor, *, axis: DimLike) -> Tensor: ...
def vander(x: Tensor, N: SupportsIndex | None = None, increasing: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """The Vandermonde matrix, whose `N` columns are the powers of `x` from the highest down."""
@overload
def var(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, unbiased: builtins.bool | None = None, keepdim: builtins.bool = False, *, correction: SupportsFloat | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The variance: the sum of squared distances from the mean, over `count - correction`."""
@overload
def var(input: Tensor, unbiased: builtins.bool, *, out: Tensor | None = None) -> Tensor: ...
@overload
def var_mean(input: Tensor, dim: DimLike | Sequence[DimLike] | None = None, unbiased: builtins.bool | None = None, keepdim: builtins.bool = False, *, correction: SupportsFloat | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False, out: Sequence[Tensor] | None = None) -> results.VarMean:
    """`var` and `mean` together."""
@overload
def var_mean(input: Tensor, unbiased: builtins.bool, *, out: Sequence[Tensor] | None = None) -> results.VarMean: ...
def vdot(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The dot product of the conjugate of `input` with `other`."""
def view_as_complex(input: Tensor) -> Tensor:
    """A view of a last dim of size 2 as real and imaginary parts."""
def view_as_real(input: Tensor) -> Tensor:
    """A view with the real and imaginary parts as a new last dim."""
@overload
def vsplit(input: Tensor, sections: SupportsIndex) -> tuple[Tensor, ...]:
    """`tensor_split` on dim 0. The sections must be equal."""
@overload
def vsplit(input: Tensor, indices: SupportsIndex | Sequence[SupportsIndex]) -> tuple[Tensor, ...]: ...
def vstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Joins tensors along dim 0. A vector is a row."""
@overload
def where(condition: Tensor, input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input` where `condition` holds, and `other` elsewhere."""
@overload
def where(condition: Tensor) -> tuple[Tensor, ...]: ...
def xlogy(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`input * log(other)`, and zero where `input` is zero, unless `other` is NaN."""
@overload
def zeros(*size: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """A tensor of zeros."""
@overload
def zeros(*, size: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor: ...
def zeros_like(input: Tensor, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None, out: Tensor | None = None) -> Tensor:
    """Zeros, with the shape, names, dtype and device of `input`."""
