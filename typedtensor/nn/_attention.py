"""Attention with several heads."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import typedtensor as tt
from typedtensor import Float, ShapeError, Tensor
from typedtensor.nn import functional as F
from typedtensor.nn import init
from typedtensor.nn._linear import Linear
from typedtensor.nn._module import Module
from typedtensor.nn._parameter import Parameter
from typedtensor.nn._state import shape_text

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike, DTypeLike


def _additive(name: str, mask: Tensor, shapes: list[tuple[int, ...]], like: Tensor) -> Tensor:
    """A mask as a term of the scores."""
    if mask.shape not in shapes:
        wanted = " or ".join(map(str, shapes))
        raise ShapeError(
            f"MultiheadAttention: {name!r} has shape {shape_text(mask)}, expected {wanted}"
        )
    mask = mask.rename(None)
    return mask if mask.is_floating_point() else tt.where(mask, -math.inf, like.new_zeros(()))


def _weights(query: Tensor, key: Tensor, mask: Tensor | None) -> Tensor:
    scores = query / math.sqrt(query.size(-1)) @ key.mT
    if mask is None:
        return scores.softmax(-1)
    blind = (mask == -math.inf).all(-1, keepdim=True)
    return (scores + mask.masked_fill(blind, 0)).softmax(-1).masked_fill(blind, 0)


class MultiheadAttention(Module):
    """Projects queries, keys and values, attends in each head, and projects the result.

    Each is (steps, batch, features), or has the batch first, or has none. A bool mask is true where
    a key is hidden, and a float mask is added to the scores. A query that sees no key attends to
    nothing. With `need_weights=False` the weights are None, and memory is linear in the lengths.

    >>> x = tt.zeros(2, 5, 16)
    >>> [part.shape for part in tt.nn.MultiheadAttention(16, 4, batch_first=True)(x, x, x)]
    [(2, 5, 16), (2, 5, 5)]
    """

    in_proj_weight: Parameter | Any
    in_proj_bias: Parameter | Any
    q_proj_weight: Parameter | Any
    k_proj_weight: Parameter | Any
    v_proj_weight: Parameter | Any
    _shown = ("embed_dim", "num_heads", "batch_first")

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__()
        if embed_dim < 1 or num_heads < 1 or embed_dim % num_heads:
            raise ShapeError(
                f"MultiheadAttention(): {embed_dim} features do not make {num_heads} equal heads"
            )
        self.embed_dim = embed_dim
        self.kdim = embed_dim if kdim is None else kdim
        self.vdim = embed_dim if vdim is None else vdim
        self.num_heads = num_heads
        self.head_dim = embed_dim // num_heads
        self.dropout = dropout
        self.add_zero_attn = add_zero_attn
        self.batch_first = batch_first

        def parameter(*sizes: int) -> Parameter:
            return Parameter(tt.empty(sizes, device=device, dtype=dtype))

        self._qkv_same_embed_dim = self.kdim == embed_dim and self.vdim == embed_dim
        if self._qkv_same_embed_dim:
            self.in_proj_weight = parameter(3 * embed_dim, embed_dim)
            self.register_parameter("q_proj_weight", None)
            self.register_parameter("k_proj_weight", None)
            self.register_parameter("v_proj_weight", None)
        else:
            self.q_proj_weight = parameter(embed_dim, embed_dim)
            self.k_proj_weight = parameter(embed_dim, self.kdim)
            self.v_proj_weight = parameter(embed_dim, self.vdim)
            self.register_parameter("in_proj_weight", None)
        if bias:
            self.in_proj_bias = parameter(3 * embed_dim)
        else:
            self.register_parameter("in_proj_bias", None)
        self.bias_k: Parameter | Any = parameter(1, 1, embed_dim) if add_bias_kv else None
        self.bias_v: Parameter | Any = parameter(1, 1, embed_dim) if add_bias_kv else None
        self.out_proj = Linear(embed_dim, embed_dim, bias, device, dtype)
        self._reset_parameters()

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        # An older pickle lacks it.
        vars(self).setdefault("_qkv_same_embed_dim", self.kdim == self.vdim == self.embed_dim)

    def _reset_parameters(self) -> None:
        apart = self.q_proj_weight, self.k_proj_weight, self.v_proj_weight
        for weight in (self.in_proj_weight, *apart):
            if weight is not None:
                init.xavier_uniform_(weight)
        for bias in (self.in_proj_bias, self.out_proj.bias):
            if bias is not None:
                init.zeros_(bias)
        for step in (self.bias_k, self.bias_v):
            if step is not None:
                init.xavier_normal_(step)

    def reset_parameters(self) -> None:
        self._reset_parameters()

    @tt.checked
    def forward(
        self,
        query: Float[Tensor, "*queries {self.embed_dim}"],
        key: Float[Tensor, "*keys {self.kdim}"],
        value: Float[Tensor, "*keys {self.vdim}"],
        key_padding_mask: Tensor | None = None,
        need_weights: bool = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Float[Tensor, "*queries {self.embed_dim}"], Tensor | Any]:
        """`is_causal` stands for the causal mask, or promises that `attn_mask` is that mask."""
        q, k, v = self._projected(query, key, value)
        if query.ndim not in (2, 3) or key.ndim != query.ndim or len(q) != len(k):
            raise ShapeError(
                f"MultiheadAttention: 'query' {shape_text(query)} and 'key' {shape_text(key)} must"
                f" both have 2 dims, or 3 with the batch at axis {int(not self.batch_first)}"
            )
        extra_keys = (self.bias_k is not None) + self.add_zero_attn
        by_flag = is_causal and not (need_weights or extra_keys) and key_padding_mask is None
        if is_causal and not by_flag and attn_mask is None:
            attn_mask = q.new_ones(q.size(1), k.size(1), dtype=tt.bool).triu(1)
        mask = self._mask(q, k, attn_mask, key_padding_mask, batched=query.ndim == 3)
        if extra_keys:
            k, v = self._extended(k, self.bias_k), self._extended(v, self.bias_v)
            mask = None if mask is None else F.pad(mask, (0, extra_keys))

        q, k, v = (
            x.unflatten(-1, (self.num_heads, self.head_dim)).transpose(1, 2) for x in (q, k, v)
        )
        weights, dropout = None, self.dropout if self.training else 0.0
        if need_weights:
            weights = F.dropout(_weights(q, k, mask), dropout)
            heads = weights @ v
            weights = weights.mean(1) if average_attn_weights else weights
            weights = weights[0] if query.ndim == 2 else weights
        else:
            heads = F.scaled_dot_product_attention(
                q, k, v, None if by_flag else mask, dropout, by_flag
            )
        steps = heads.transpose(1, 2)
        steps = (
            steps[0] if query.ndim == 2 else steps if self.batch_first else steps.transpose(0, 1)
        )
        return self.out_proj(steps.flatten(-2)).rename(query.names), weights

    def _projected(self, query: Tensor, key: Tensor, value: Tensor) -> list[Tensor]:
        """Each as (batch, steps, embed_dim)."""
        weight = self.in_proj_weight if self._qkv_same_embed_dim else None
        bias = self.in_proj_bias
        if query is key and key is value and weight is not None:
            parts = F.linear(query, weight, bias).chunk(3, -1)
        else:
            apart = self.q_proj_weight, self.k_proj_weight, self.v_proj_weight
            weights = apart if weight is None else weight.chunk(3)
            biases = (None,) * 3 if bias is None else bias.chunk(3)
            parts = tuple(map(F.linear, (query, key, value), weights, biases))
        return [
            (x[None] if x.ndim < 3 else x if self.batch_first else x.transpose(0, 1)).rename(None)
            for x in parts
        ]

    def _mask(
        self, q: Tensor, k: Tensor, pairs: Tensor | None, padding: Tensor | None, batched: bool
    ) -> Tensor | None:
        """What to add to the scores, which are (batch, heads, queries, keys)."""
        batch, queries, keys = len(q), q.size(1), k.size(1)
        if pairs is not None:
            shapes: list[tuple[int, ...]] = [
                (queries, keys),
                (batch * self.num_heads, queries, keys),
            ]
            pairs = _additive("attn_mask", pairs, shapes, q)
            pairs = pairs.unflatten(0, (batch, self.num_heads)) if pairs.ndim == 3 else pairs
        if padding is None:
            return pairs
        padding = _additive("key_padding_mask", padding, [(batch, keys) if batched else (keys,)], q)
        padding = padding.reshape(batch, 1, 1, keys)
        return padding if pairs is None else padding + pairs

    def _extended(self, steps: Tensor, learnt: Tensor | None) -> Tensor:
        parts = [steps] if learnt is None else [steps, learnt.expand(len(steps), 1, -1)]
        zeros = steps.new_zeros(len(steps), int(self.add_zero_attn), self.embed_dim)
        return tt.cat([*parts, zeros], 1)
