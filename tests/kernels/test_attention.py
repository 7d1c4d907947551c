"""Attention at sizes that reach every path, against NumPy."""

import numpy as np
import pytest
from kernel_checks import (
    assert_threads_change_no_bit,
    each_other_isa,
    rerun_under,
    values_of,
)

import typedtensor as tt
from typedtensor.nn import functional as F


def attention_at_once(q, k, v, bias, grad):
    scores = q @ k.mT / np.sqrt(q.shape[-1]) + bias
    terms = np.exp(scores - scores.max(-1, keepdims=True, initial=-1e30))
    weights = terms / np.maximum(terms.sum(-1, keepdims=True), 1)
    by_weights = grad @ v.mT
    by_scores = weights * (by_weights - (weights * by_weights).sum(-1, keepdims=True))
    by_scores /= np.sqrt(q.shape[-1])
    return weights @ v, by_scores @ k, by_scores.mT @ q, weights.mT @ grad


@pytest.mark.parametrize("masking", ["none", "causal", "bool", "padding", "rows", "float"])
@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 2e-5), ("float64", 1e-13)])
def test_attention_of_any_size(random, masking, dtype, tolerance):
    for heads, queries, keys, features, wide in [
        (3, 1, 261, 64, 64),
        (2, 3, 17, 5, 7),
        (3, 17, 1, 70, 1),
        (2, 70, 200, 16, 80),
        (1, 300, 101, 1, 33),
    ]:
        q, k, v, grad = (
            random.normal(size=(2, length, heads, size)).astype(dtype).swapaxes(1, 2)
            for length, size in (
                (queries, features),
                (keys, features),
                (keys, wide),
                (queries, wide),
            )
        )
        shapes = {"bool": (queries, keys), "padding": (2, 1, 1, keys), "rows": (heads, queries, 1)}
        mask, bias = None, 0
        if masking in shapes:
            mask = random.random(shapes[masking]) < 0.6
            bias = np.where(mask, 0, -np.inf)
        elif masking == "float":
            mask = bias = random.normal(size=(keys, queries)).astype(dtype).T
        elif masking == "causal":
            bias = np.where(np.tri(queries, keys), 0, -np.inf)
        operands = [tt.from_numpy(array).requires_grad_() for array in (q, k, v)]
        got = F.scaled_dot_product_attention(
            *operands, None if mask is None else tt.from_numpy(mask), is_causal=masking == "causal"
        )
        ours = [got, *tt.autograd.grad(got, operands, tt.from_numpy(grad))]
        exact = attention_at_once(*(x.astype(float) for x in (q, k, v)), bias, grad.astype(float))
        for mine, wanted in zip(ours, exact, strict=True):
            np.testing.assert_allclose(values_of(mine), wanted, rtol=tolerance, atol=tolerance)


def causal_attention(query, key):
    return F.scaled_dot_product_attention(query, key, key, is_causal=True)


@pytest.mark.parametrize(("function", "shapes"), [(causal_attention, [(1, 400, 32), (1, 400, 32)])])
def test_the_thread_count_changes_no_bit(random, function, shapes):
    assert_threads_change_no_bit(random, function, shapes)


@each_other_isa
def test_on_other_instruction_sets(isa):
    rerun_under(isa, __file__)
