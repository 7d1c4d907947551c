"""Which operations autocast runs in its own dtype, and which in float32, on each kind of device."""

from __future__ import annotations

from typing import Any

from typedtensor._casts.families import CONVOLUTIONS, contracts, words
from typedtensor._casts.plans import Argument, Cast, Plan, casts_to, mask_of
from typedtensor._properties import DEVICES, bfloat16, dtype, float16, float32

_PRODUCTS = CONVOLUTIONS | words(
    "matmul mm bmm linear addmm baddbmm addbmm scaled_dot_product_attention prelu vecdot "
    "multi_dot einsum inner"
)
LOWERED = {
    "cpu": _PRODUCTS | words("tensordot"),
    "cuda": _PRODUCTS | words("mv addmv addr"),
}

_LOSSES = words(
    "cross_entropy nll_loss binary_cross_entropy binary_cross_entropy_with_logits kl_div l1_loss "
    "smooth_l1_loss huber_loss mse_loss hinge_embedding_loss multi_margin_loss "
    "multilabel_margin_loss ctc_loss cdist soft_margin_loss margin_ranking_loss poisson_nll_loss "
    "cosine_embedding_loss triplet_margin_loss"
)
WIDENED = {
    "cpu": _LOSSES
    | words(
        "avg_pool3d max_pool3d adaptive_avg_pool3d adaptive_max_pool3d lp_pool3d max_unpool1d "
        "max_unpool2d max_unpool3d fractional_max_pool2d fractional_max_pool3d grid_sample pad "
        "polar prod quantile nanquantile stft trace view_as_complex cholesky cholesky_ex "
        "cholesky_inverse cholesky_solve inverse inv inv_ex pinverse lu lu_solve geqrf ormqr "
        "householder_product qr svd svdvals eig eigvals eigh eigvalsh lstsq solve cond matrix_rank "
        "tensorinv tensorsolve fft fft2 fftn ifft ifft2 ifftn rfft rfft2 rfftn irfft irfft2 irfftn "
        "hfft ihfft"
    ),
    "cuda": _LOSSES
    | words(
        "acos asin cosh sinh tan erfinv exp expm1 log log2 log10 log1p pow square reciprocal rsqrt "
        "softplus softmax log_softmax sum prod cumsum cumprod logsumexp norm vector_norm "
        "matrix_norm normalize renorm dist pdist layer_norm group_norm rms_norm interpolate "
        "lp_pool1d lp_pool2d lp_pool3d trapezoid cumulative_trapezoid"
    ),
}
# These run in float32 if any operand has it. Elementwise operations and joins do so by promotion.
_WIDEST = {
    "cpu": words("index_copy"),
    "cuda": words("bilinear cross dot vdot grid_sample index_put scatter_add tensordot"),
}

_ELIGIBLE = mask_of(float16, bfloat16, float32)
_DEVICES = {
    kind: sum(1 << i for i, device in enumerate(DEVICES) if device.type == kind) for kind in LOWERED
}


def decide(dtypes: dict[str, dtype], name: str, taken: int, given: list[Any]) -> Plan:
    """`dtypes` has the dtype of each kind of device on which autocast is enabled."""
    op, arguments = name.strip("_"), [Argument(*fields) for fields in given]
    casts: list[Cast] = []
    for kind, lower in dtypes.items():
        own = [each for each in arguments if each.devices & _DEVICES[kind]]
        if target := _target(op, kind, lower, arguments):
            casts += casts_to(target, own, _ELIGIBLE)
    return Plan(tuple(casts))


def _target(op: str, kind: str, lower: dtype, arguments: list[Argument]) -> dtype | None:
    texts = {each.name: each.text for each in arguments}
    if op in LOWERED[kind]:
        # On the CPU only matrix products are lowered, which keeps an outer product exact.
        is_kept = op == "einsum" and kind == "cpu" and not contracts(texts["equation"] or "")
        is_kept |= op == "inner" and any(each.zero_dim for each in arguments)
        return None if is_kept else lower
    if op in WIDENED[kind]:
        is_kept = op == "pad" and texts["mode"] not in ("reflect", "replicate")
        return None if is_kept or any(each.asked >= 0 for each in arguments) else float32
    if op in _WIDEST[kind] and any(float32 in each.dtypes for each in arguments):
        return float32
    return None
