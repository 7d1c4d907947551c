"""Older names for `interpolate` and the pools, and attention with its weights as arguments."""

from __future__ import annotations

import functools
from typing import Any

import typedtensor as tt
from typedtensor import Tensor, nn
from typedtensor.compat.torch.overrides import handle_torch_function as handle_torch_function
from typedtensor.compat.torch.overrides import has_torch_function as has_torch_function
from typedtensor.compat.torch.overrides import has_torch_function_unary as has_torch_function_unary
from typedtensor.compat.torch.overrides import (
    has_torch_function_variadic as has_torch_function_variadic,
)
from typedtensor.compat.unsupported import refuse
from typedtensor.nn import functional as F

upsample = F.interpolate
upsample_nearest = functools.partial(F.interpolate, mode="nearest")
upsample_bilinear = functools.partial(F.interpolate, mode="bilinear", align_corners=True)


def __getattr__(name: str) -> Any:
    if name.endswith("_with_indices"):
        return functools.partial(
            getattr(F, name.removesuffix("_with_indices")), return_indices=True
        )
    raise AttributeError(name)


def multi_head_attention_forward(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim_to_check: int,
    num_heads: int,
    in_proj_weight: Tensor | None,
    in_proj_bias: Tensor | None,
    bias_k: Tensor | None,
    bias_v: Tensor | None,
    add_zero_attn: bool,
    dropout_p: float,
    out_proj_weight: Tensor,
    out_proj_bias: Tensor | None,
    training: bool = True,
    key_padding_mask: Tensor | None = None,
    need_weights: bool = True,
    attn_mask: Tensor | None = None,
    use_separate_proj_weight: bool = False,
    q_proj_weight: Tensor | None = None,
    k_proj_weight: Tensor | None = None,
    v_proj_weight: Tensor | None = None,
    static_k: Tensor | None = None,
    static_v: Tensor | None = None,
    average_attn_weights: bool = True,
    is_causal: bool = False,
) -> tuple[Tensor, Tensor | None]:
    """Runs an `nn.MultiheadAttention` that holds the given tensors in place of its parameters."""
    if static_k is not None or static_v is not None:
        refuse("multi_head_attention_forward with static_k or static_v")
    layer = nn.MultiheadAttention(
        embed_dim_to_check,
        num_heads,
        dropout_p,
        add_zero_attn=add_zero_attn,
        kdim=key.size(-1),
        vdim=value.size(-1),
        device="meta",
    )
    vars(layer).update(
        training=training,
        _qkv_same_embed_dim=not use_separate_proj_weight,
        in_proj_weight=in_proj_weight,
        in_proj_bias=in_proj_bias,
        q_proj_weight=q_proj_weight,
        k_proj_weight=k_proj_weight,
        v_proj_weight=v_proj_weight,
        bias_k=bias_k,
        bias_v=bias_v,
        out_proj=tt.nn.Identity(),
    )
    heads, weights = layer(
        query,
        key,
        value,
        key_padding_mask,
        need_weights,
        attn_mask,
        average_attn_weights,
        is_causal,
    )
    return F.linear(heads, out_proj_weight, out_proj_bias), weights
