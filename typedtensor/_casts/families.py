"""Operations, grouped by how PyTorch promotes their operands. The static checker reads this too.

A name here has no namespace and no underscore at either end.
"""

from __future__ import annotations


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_POLYNOMIALS = words(
    "hermite_polynomial_h hermite_polynomial_he laguerre_polynomial_l legendre_polynomial_p"
) | {f"{shift}chebyshev_polynomial_{kind}" for shift in ("", "shifted_") for kind in "tuvw"}
_FLOAT_PAIRS = _POLYNOMIALS | words("div atan2 copysign xlogy xlog1py zeta")
COMPARISONS = words("eq ne lt le gt ge logical_and logical_or logical_xor")
BITWISE = words("bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift")

# The tensors and the numbers are promoted together.
ELEMENTWISE = (
    COMPARISONS
    | BITWISE
    | _FLOAT_PAIRS
    | words(
        "add sub mul floor_divide remainder fmod pow addcmul addcdiv maximum minimum fmax fmin "
        "clamp clamp_min clamp_max where gcd lcm hypot logaddexp logaddexp2 nextafter igamma "
        "igammac"
    )
)
NOT_PROMOTED = words("alpha value rounding_mode condition")  # among those operations' keywords
SEARCHING = words("isin searchsorted bucketize")  # these may look for a number
# The tensors are promoted together, and the other arguments take no part.
COMBINING = SEARCHING | words(
    "cat stack hstack vstack dstack column_stack block_diag outer kron addr diff dist equal "
    "mse_loss l1_loss smooth_l1_loss huber_loss kl_div trapezoid trapz "
    "cumulative_trapezoid margin_ranking_loss poisson_nll_loss gaussian_nll_loss "
    "triplet_margin_loss multilabel_soft_margin_loss"
)
# Bools and integers become the default float.
FLOATING = _FLOAT_PAIRS | words(
    "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10 "
    "log1p sqrt rsqrt reciprocal sigmoid logit erf erfc erfinv erfcx lgamma digamma polygamma "
    "mvlgamma sinc i0 i0e i1 i1e deg2rad rad2deg angle logsumexp softsign entr ndtr ndtri log_ndtr "
    "airy_ai bessel_j0 bessel_j1 bessel_y0 bessel_y1 modified_bessel_i0 modified_bessel_i1 "
    "modified_bessel_k0 modified_bessel_k1 scaled_modified_bessel_k0 scaled_modified_bessel_k1 "
    "spherical_bessel_j0 trapezoid trapz cumulative_trapezoid cov corrcoef fft fft2 fftn ifft "
    "ifft2 ifftn rfft rfft2 rfftn irfft irfft2 irfftn hfft hfft2 hfftn ihfft ihfft2 ihfftn "
    "tanhshrink poisson_nll_loss gaussian_nll_loss triplet_margin_loss cosine_embedding_loss"
)
# The last operand is cast to the first one's dtype.
FILLING = words(
    "masked_fill index_fill fill setitem full_like new_full full pad scatter threshold hardtanh "
    "fill_diagonal"
)
# The other tensors are cast to the first one's dtype.
FOLLOWING = words("select_scatter slice_scatter diagonal_scatter rms_norm solve_triangular normal")
# Their `alpha` and `beta` may be of any kind.
SCALED = words("addmm addmv addbmm baddbmm addr index_add")
# 16-bit input may have float32 parameters.
NORMS = words("layer_norm batch_norm instance_norm group_norm")

CONVOLUTIONS = frozenset(f"conv{kind}{rank}d" for kind in ("", "_transpose") for rank in "123")
PRODUCTS = CONVOLUTIONS | words(
    "matmul mm bmm mv linear addmm addmv baddbmm addbmm scaled_dot_product_attention prelu"
)
# A third argument that is cast to the first one's dtype.
ANY_THIRD = {
    "binary_cross_entropy": "weight",
    **dict.fromkeys(CONVOLUTIONS, "bias"),
}


def contracts(equation: str) -> bool:
    """Whether an einsum sums over a dim that two of its operands share."""
    inputs, _, output = equation.partition("->")
    terms = inputs.split(",")
    summed = {letter for letter in inputs if letter.isalpha()} - set(output)
    return any(sum(letter in term for term in terms) > 1 for letter in summed)
