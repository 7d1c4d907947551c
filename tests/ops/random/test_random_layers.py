"""The distributions of `gumbel_softmax` and of alpha dropout."""

import pytest
import torch
from scipy.stats import chisquare, ks_2samp

import typedtensor as tt
from typedtensor.nn import functional as F

SHARES = [0.1, 0.6, 0.3]


@pytest.mark.parametrize("dtype", [tt.float32, tt.bfloat16])
def test_a_hard_gumbel_softmax_is_one_hot_and_follows_the_softmax(dtype):
    tt.manual_seed(0)
    logits = tt.tensor(SHARES).log()[:, None].expand(3, 9000).rename(("label", "draw"))
    chosen = F.gumbel_softmax(logits.to(dtype), 0.5, hard=True, dim="label")
    assert chosen.names == logits.names and chosen.unique().tolist() == [0, 1]
    assert chisquare(chosen.long().sum(1).tolist(), [9000 * p for p in SHARES]).pvalue > 1e-3


def test_a_soft_gumbel_softmax_is_distributed_as_pytorchs():
    tt.manual_seed(0), torch.manual_seed(0)
    ours, theirs = (
        lib.nn.functional.gumbel_softmax(lib.tensor([SHARES] * 9000).log(), 2.0)[:, 0].numpy()
        for lib in (tt, torch)
    )
    assert ks_2samp(ours, theirs).pvalue > 1e-3


def test_a_hard_gumbel_softmax_has_the_soft_gradient():
    logits, tau = tt.tensor(SHARES, requires_grad=True), tt.tensor(0.7, requires_grad=True)

    def gradients(hard):
        chosen = F.gumbel_softmax(logits, tau, hard, generator=tt.Generator().manual_seed(1))
        return [each.tolist() for each in tt.autograd.grad(chosen[1], (logits, tau))]

    assert gradients(True) == gradients(False) and gradients(True)[1] != 0


@pytest.mark.parametrize("name", ["alpha_dropout", "feature_alpha_dropout"])
def test_alpha_dropout_gives_pytorchs_two_values(name):
    tt.manual_seed(0), torch.manual_seed(0)
    ours, theirs = (
        getattr(lib.nn.functional, name)(lib.ones(100, 90, 2), 0.2, True) for lib in (tt, torch)
    )
    assert ours.unique().tolist() == pytest.approx(theirs.unique().tolist())
    assert (ours < 0).float().mean().item() == pytest.approx(0.2, abs=0.02)
    assert tt.equal(ours[..., 0], ours[..., 1]) == name.startswith("feature")
