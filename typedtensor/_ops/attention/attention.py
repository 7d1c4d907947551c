"""Scaled dot-product attention."""

from dataclasses import replace
from typing import Annotated

from ..declare import Composite, Kernel, Result, operation
from ..kinds import BOOL, FLOATING, TENSOR, AnyDType, Tensor

AttentionMask = Annotated[object, replace(TENSOR, own_dtypes=f"{BOOL} | {FLOATING}")]


@operation(
    Composite("attend(query, key, value, attn_mask, dropout_p, is_causal, scale, enable_gqa)"),
    dtypes=FLOATING,
    shape="attended(query, key, value, attn_mask, enable_gqa)",
    dtype="attended_dtype(dtype, attn_mask_dtype)",
    check="require_dropout_rate(dropout_p)",
    module="nn.functional",
)
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: AttentionMask | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """`softmax(query @ key.mT * scale + attn_mask) @ value`, where `scale` is 1 / sqrt(features).

    `query` is (..., queries, features), `key` (..., keys, features) and `value` (..., keys, any).
    A bool mask is true where a key takes part, and `is_causal` hides from query i the keys after i.
    A query whose keys are all masked gives zeros. With `enable_gqa`, the heads at dim -3 of `key`
    and `value` each serve a group of the query's. Dropout applies whenever `dropout_p` is not 0.

    Memory is linear in the sequence lengths, except for a second derivative or the mask's gradient.

    >>> zeros, value = tt.zeros(2, 8), tt.tensor([[1.0], [3.0]])
    >>> tt.nn.functional.scaled_dot_product_attention(zeros, zeros, value, is_causal=True).tolist()
    [[1.0], [2.0]]
    """


INPUTS = "query, key, value, mask, seed, dropout_p, is_causal, scale"


@operation(
    Kernel(f"attention(output, statistics, {INPUTS})"),
    dtypes=FLOATING,
    results=(
        Result("output", shape="attended(query, key, value, mask)"),
        Result(
            "statistics",
            shape="resized(attended(query, key, value, mask), -1, 2)",
            dtype="computed_dtype(dtype.value())",
            differentiable=False,
        ),
    ),
    gradient={
        "query, key, value, mask": (
            f"attention_gradients(grad_output, output, statistics, {INPUTS}, mask_needed)"
        )
    },
    saves="query, key, value, mask, output, statistics",
)
def _attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: AttentionMask | None,
    seed: int,
    dropout_p: float,
    is_causal: bool,
    scale: float,
) -> Tensor: ...


@operation(
    Kernel(
        f"attention_backward(by_query, by_key, by_value, upstream, output, statistics, {INPUTS})"
    ),
    dtypes=FLOATING,
    results=tuple(
        Result(f"by_{name}", shape=f"drop_last(output, 2) + take_last({name}, 2)")
        for name in ("query", "key", "value")
    ),
)
def _attention_backward(
    upstream: Tensor,
    output: Tensor,
    statistics: AnyDType,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: AttentionMask | None,
    seed: int,
    dropout_p: float,
    is_causal: bool,
    scale: float,
) -> Tensor: ...


@operation(Kernel("attention_kept(result, seed, dropout_p)"), dtype=BOOL)
def _attention_kept(weights: Tensor, seed: int, dropout_p: float) -> Tensor: ...
