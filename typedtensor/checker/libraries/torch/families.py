"""Operations, grouped by what PyTorch does with their operands' dtypes and devices.

A name here has no namespace and no trailing underscore, and an operator has its function's name.
"""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


OPERATORS = {
    "truediv": "div",
    "floordiv": "floor_divide",
    "mod": "remainder",
    "and": "bitwise_and",
    "or": "bitwise_or",
    "xor": "bitwise_xor",
    "lshift": "bitwise_left_shift",
    "rshift": "bitwise_right_shift",
    "invert": "bitwise_not",
    "pos": "positive",
    **{name: name for name in _words("add sub mul pow matmul neg abs eq ne lt le gt ge")},
    **{name: name for name in ("getitem", "setitem")},
}
ALIASES = {
    "subtract": "sub",
    "multiply": "mul",
    "divide": "div",
    "true_divide": "div",
    "negative": "neg",
    "clip": "clamp",
    "concat": "cat",
    "concatenate": "cat",
    "row_stack": "vstack",
    "ger": "outer",
    "not_equal": "ne",
    "less": "lt",
    "less_equal": "le",
    "greater": "gt",
    "greater_equal": "ge",
    **{f"arc{name}": f"a{name}" for name in _words("sin cos tan tan2 sinh cosh tanh")},
}

_POLYNOMIALS = _words(
    "hermite_polynomial_h hermite_polynomial_he laguerre_polynomial_l legendre_polynomial_p"
) | {f"{shift}chebyshev_polynomial_{kind}" for shift in ("", "shifted_") for kind in "tuvw"}
_FLOAT_PAIRS = _POLYNOMIALS | _words("div atan2 copysign xlogy xlog1py zeta")
COMPARISONS = _words("eq ne lt le gt ge logical_and logical_or logical_xor")
_BITWISE = _words("bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift")

# The tensors and the numbers are promoted together.
ELEMENTWISE = (
    COMPARISONS
    | _BITWISE
    | _FLOAT_PAIRS
    | _words(
        "add sub mul floor_divide remainder fmod pow addcmul addcdiv maximum minimum fmax fmin "
        "clamp clamp_min clamp_max where gcd lcm hypot logaddexp logaddexp2 nextafter igamma "
        "igammac"
    )
)
NOT_PROMOTED = _words("alpha value rounding_mode condition")  # among those operations' keywords
# The tensors are promoted together, and the other arguments take no part.
COMBINING = _words(
    "cat stack hstack vstack dstack column_stack block_diag outer kron addr diff dist equal isin "
    "searchsorted bucketize mse_loss l1_loss smooth_l1_loss huber_loss kl_div trapezoid trapz "
    "cumulative_trapezoid"
)
# Bools and integers become the default float.
FLOATING = _FLOAT_PAIRS | _words(
    "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10 "
    "log1p sqrt rsqrt reciprocal sigmoid logit erf erfc erfinv erfcx lgamma digamma polygamma "
    "mvlgamma sinc i0 i0e i1 i1e deg2rad rad2deg angle logsumexp softsign entr ndtr ndtri log_ndtr "
    "airy_ai bessel_j0 bessel_j1 bessel_y0 bessel_y1 modified_bessel_i0 modified_bessel_i1 "
    "modified_bessel_k0 modified_bessel_k1 scaled_modified_bessel_k0 scaled_modified_bessel_k1 "
    "spherical_bessel_j0 trapezoid trapz cumulative_trapezoid cov corrcoef fft fft2 fftn ifft "
    "ifft2 ifftn rfft rfft2 rfftn irfft irfft2 irfftn hfft hfft2 hfftn ihfft ihfft2 ihfftn"
)
# The last operand is cast to the first one's dtype.
FILLING = _words(
    "masked_fill index_fill fill setitem full_like new_full full pad scatter threshold"
)
# The other tensors are cast to the first one's dtype.
FOLLOWING = _words("select_scatter slice_scatter diagonal_scatter rms_norm solve_triangular")
# Their `alpha` and `beta` may be of any kind.
SCALED = _words("addmm addmv addbmm baddbmm addr index_add")
# 16-bit input may have float32 parameters.
NORMS = _words("layer_norm batch_norm instance_norm group_norm")

CONVOLUTIONS = frozenset(f"conv{kind}{rank}d" for kind in ("", "_transpose") for rank in "123")
_PRODUCTS = CONVOLUTIONS | _words(
    "matmul mm bmm mv linear addmm addmv baddbmm addbmm scaled_dot_product_attention prelu"
)
# PyTorch refuses each dtype that our rule does, once the operands are promoted.
STRICT = (
    _PRODUCTS
    | _BITWISE
    | NORMS - {"instance_norm"}
    | _words(
        "sub neg bitwise_not lt le gt ge dot mean var std var_mean std_mean norm vector_norm "
        "softmax log_softmax cross_entropy nll_loss binary_cross_entropy embedding one_hot gather "
        "scatter scatter_add index_select index_add masked_fill masked_select where getitem "
        "setitem rand randn rand_like randn_like multinomial gelu silu argmax argmin inv det "
        "cholesky solve svd eigh qr view_as_real bincount masked_scatter scatter_reduce index_copy "
        "cdist"
    )
)

# Autocast runs these in its own dtype.
LOWERED = _PRODUCTS | _words("einsum multi_dot vecdot tensordot inner")
# Autocast runs these in float32, on some device at least. So it does all losses and `linalg`.
WIDENED = _words(
    "acos asin cosh sinh tan erfinv exp expm1 log log2 log10 log1p pow reciprocal rsqrt softplus "
    "softmax log_softmax sum prod cumsum cumprod logsumexp norm normalize renorm dist cdist "
    "layer_norm group_norm rms_norm interpolate kl_div binary_cross_entropy pad trace polar "
    "binary_cross_entropy_with_logits view_as_complex quantile nanquantile stft cholesky inverse "
    "pinverse cholesky_inverse cholesky_solve lu lu_solve geqrf ormqr avg_pool3d max_pool3d "
    "adaptive_avg_pool3d adaptive_max_pool3d max_unpool1d max_unpool2d max_unpool3d lp_pool1d "
    "lp_pool2d lp_pool3d fractional_max_pool2d fractional_max_pool3d"
)

# These copy from any device.
COPYING = _words("setitem copy to type_as view_as reshape_as expand_as")
# PyTorch takes more shapes than our rules do, and for the second group more empty ones.
LENIENT = _words("histogram trapezoid trapz cumulative_trapezoid pinv matrix_rank")
LENIENT_IF_EMPTY = CONVOLUTIONS | _words(
    "cholesky batch_norm addmv scaled_dot_product_attention lu_unpack gather scatter scatter_add"
)
# Their first argument is a number, for which a 0-d tensor may stand.
CONSTRUCTORS = _words(
    "arange linspace logspace zeros ones empty full eye rand randn randint randperm"
)
# PyTorch takes more dtypes than we do, and keeps them.
MORE_DTYPES = _words(
    "dropout dropout1d dropout2d dropout3d interpolate l1_loss hinge_embedding_loss matrix_power "
    "pow instance_norm cummax cummin adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d"
)
# These may give a view or their very input, which still requires a gradient under `no_grad`.
VIEWS = _words(
    "getitem view view_as reshape reshape_as flatten unflatten ravel squeeze unsqueeze permute "
    "transpose swapaxes swapdims t T mT H mH adjoint movedim moveaxis expand expand_as "
    "broadcast_to select narrow diagonal unfold as_strided split split_with_sizes tensor_split "
    "chunk unbind real imag conj view_as_real view_as_complex contiguous to type_as cpu cuda half "
    "bfloat16 float double cfloat cdouble positive dropout dropout1d dropout2d dropout3d"
)
# Their results have a gradient in other cases than ours.
OTHER_GRADIENTS = _words("histc hinge_embedding_loss quantile nanquantile")
