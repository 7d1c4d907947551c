"""Names, mistakes, masks and dropout in attention. The parity tests have the ordinary values."""

import numpy as np
import pytest
import scipy.stats
import torch

import typedtensor as tt
from typedtensor.nn.functional import scaled_dot_product_attention as attention


def named(**sizes):
    return tt.ones(*sizes.values(), names=tuple(sizes))


QUERY, KEY = named(head=4, seq=3, feature=8), named(head=4, memory=5, feature=8)


def test_names():
    mask = named(seq=3, memory=5)
    assert attention(QUERY, KEY, named(memory=5, out=2), mask).names == ("head", "seq", "out")
    shared = named(group=2, memory=5, feature=8)
    assert attention(QUERY, shared, shared, enable_gqa=True).names == QUERY.names


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"key": KEY[..., :7]}, tt.ShapeError, "sizes 8 and 7 differ"),
        ({"value": KEY[:, :4]}, tt.ShapeError, "sizes 5 and 4 differ"),
        ({"key": KEY[:2]}, tt.ShapeError, "do not broadcast"),
        ({"key": KEY[:3], "enable_gqa": True}, tt.ShapeError, "must be a multiple"),
        ({"key": KEY[:0], "enable_gqa": True}, tt.ShapeError, "must be a multiple"),
        ({"query": tt.ones(8)}, tt.ShapeError, "at least 2 dims"),
        ({"attn_mask": named(memory=1, seq=1)}, tt.ShapeError, "names 'memory' and 'seq' differ"),
        ({"attn_mask": tt.ones(2, 4, 3, 5)}, tt.ShapeError, "does not broadcast"),
        ({"attn_mask": tt.ones(3, 5).long()}, tt.DTypeError, "attn_mask"),
        ({"attn_mask": tt.ones(3, 5).double()}, tt.DTypeError, "bool, float32 or the query's"),
        ({"dropout_p": 1.5}, ValueError, "'dropout_p' must be from 0 to 1"),
        ({"dropout_p": tt.nan}, ValueError, "'dropout_p' must be from 0 to 1"),
    ],
)
def test_mistakes(changes, error, words):
    with pytest.raises(error, match=words):
        attention(**{"query": QUERY, "key": KEY, "value": KEY, **changes})


@pytest.mark.parametrize("queries", [2, 20])
@pytest.mark.parametrize("create_graph", [False, True])
@pytest.mark.parametrize("as_bias", [False, True])
def test_a_fully_masked_row_gives_zeros_and_no_gradient(queries, create_graph, as_bias):
    operands = [tt.randn(length, 4, requires_grad=True) for length in (queries, 200, 200)]
    mask = tt.ones(queries, 200, dtype=tt.bool)
    mask[0] = False
    result = attention(*operands, mask.float().log() if as_bias else mask)
    assert not result[0].any() and result[1].all()
    for gradient in tt.autograd.grad(result[0].sum(), operands, create_graph=create_graph):
        assert not gradient.any()


def test_a_row_masked_by_a_finite_number_averages_its_values():
    query, value = tt.zeros(20, 4), tt.ones(8, 1, requires_grad=True)
    attention(query, tt.zeros(8, 4), value, tt.full((20, 8), -3e38)).sum().backward()
    assert value.grad.tolist() == [[2.5]] * 8


def weights_after_dropout(heads, queries, keys, p):
    """With equal scores and the identity for values, they are the result."""
    tt.manual_seed(7)
    query, key = tt.zeros(heads, queries, 1), tt.zeros(keys, 1)
    return attention(query, key, tt.from_numpy(np.eye(keys, dtype="f")), dropout_p=p).numpy() * keys


def test_dropout_drops_each_weight_independently():
    weights = weights_after_dropout(4, 150, 256, 0.25)
    kept = weights > 0
    np.testing.assert_allclose(weights[kept], 4 / 3, rtol=1e-6)
    assert scipy.stats.binomtest(int(kept.sum()), kept.size, 0.75).pvalue > 1e-3
    for axis in range(3):
        pairs = kept.swapaxes(0, axis)[::2] & kept.swapaxes(0, axis)[1::2]
        assert scipy.stats.binomtest(int(pairs.sum()), pairs.size, 0.75**2).pvalue > 1e-3
    assert not weights_after_dropout(1, 3, 4, 1.0).any()


def test_dropout_follows_the_seed():
    value = tt.randn(50, 8)
    tt.manual_seed(1)
    first, second = (attention(value, value, value, dropout_p=0.5) for _ in range(2))
    tt.manual_seed(1)
    assert attention(value, value, value, dropout_p=0.5).equal(first) and not second.equal(first)


@pytest.mark.parametrize("create_graph", [False, True])
def test_gradients_see_the_same_dropout(create_graph):
    random = np.random.default_rng(0)
    arrays = [random.normal(size=(2, length, 5)) for length in (70, 110, 110)]
    kept = torch.tensor(weights_after_dropout(2, 70, 110, 0.3) > 0)
    q, k, v = theirs = [torch.tensor(array, requires_grad=True) for array in arrays]
    wanted = ((q @ k.mT / 5**0.5).softmax(-1) * kept / 0.7) @ v
    ours = [tt.tensor(array, requires_grad=True) for array in arrays]
    tt.manual_seed(7)
    got = attention(*ours, dropout_p=0.3)
    pairs = zip(
        [got, *tt.autograd.grad(got.square().sum(), ours, create_graph=create_graph)],
        [wanted, *torch.autograd.grad(wanted.square().sum(), theirs)],
        strict=True,
    )
    for mine, reference in pairs:
        np.testing.assert_allclose(mine.numpy(), reference.detach().numpy(), atol=1e-12)


def test_neither_pass_makes_a_matrix_of_all_scores():
    """Its size would overflow 64 bits."""
    x = tt.ones(2**35, 8, device="meta", requires_grad=True)
    result = attention(x, x, x, dropout_p=0.1, is_causal=True)
    assert tt.autograd.grad(result, x, tt.ones_like(result))[0].shape == x.shape
