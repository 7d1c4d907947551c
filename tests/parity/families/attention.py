import torch
import torch.nn.functional as F

from parity.families.gemm import EMPTY_PRODUCTS, NON_FINITE
from parity.spec import (
    Difference,
    Sample,
    either_is_not_finite,
    spec,
)


def is_finite(tensor):
    return bool(tensor.isfinite().all())


def attentions(make):
    heads = make(2, 4, 3, 5), make(2, 4, 6, 5), make(2, 4, 6, 7)
    yield Sample(*heads, scale=0.7)
    yield Sample(*heads, make(2, 1, 1, 6, dtype=torch.bool))
    yield Sample(*heads, make(4, 3, 1, dtype=torch.bool))
    yield Sample(*heads, make(4, 3, 6))
    yield Sample(make(7, 5), make(4, 5), make(4, 2), is_causal=True)
    yield Sample(make(3, 5), make(6, 5), make(2, 6, 2))
    yield Sample(make(2, 3, 5), make(2, 0, 5), make(2, 0, 2))
    for key_heads, value_heads in ((2, 2), (1, 1), (3, 2)):
        grouped = make(2, 6, 3, 5), make(2, key_heads, 4, 5), make(2, value_heads, 4, 5)
        yield Sample(*grouped, make(6, 1, 4), enable_gqa=True)
        yield Sample(*grouped, is_causal=True, enable_gqa=True)


def hides_non_finite(sample):
    query, key, value = sample.args[:3]
    if sample.kwargs.get("is_causal"):
        return not all(map(is_finite, (query, key, value)))
    return bool(value.isinf().any())


def broadcasts_nothing(sample):
    query, _, value = operands = sample.args[:3]
    return not (query.numel() and value.numel()) and len({x.shape[:-2] for x in operands}) > 1


def attention_with_second_derivative(*args, **kwargs):
    with torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.MATH):
        return F.scaled_dot_product_attention(*args, **kwargs)


spec(
    "nn.functional.scaled_dot_product_attention",
    samples=attentions,
    dtypes=(torch.float32, torch.float64, torch.bfloat16, torch.float16),
    oracle=attention_with_second_derivative,
    differences=[
        Difference(NON_FINITE, hides_non_finite, either_is_not_finite),
        Difference(EMPTY_PRODUCTS, broadcasts_nothing),
    ],
    # Dropout draws other numbers than PyTorch's; ops/attention/test_attention.py checks it.
    adapt=lambda sample: Sample(*sample.args, **{**sample.kwargs, "dropout_p": 0.0}),
)
