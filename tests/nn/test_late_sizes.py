"""Lazy layers and the adaptive softmax, beside PyTorch's."""

import copy

import pytest
import torch
from nn.test_utils import assert_same, gradients, ours, twins

import typedtensor as tt
from typedtensor import nn

LAZY = [("LazyLinear", (3,), 2)] + [
    (f"Lazy{kind}{rank}d", args, rank + 2)
    for kind, args in [
        ("Conv", (4, 2)),
        ("ConvTranspose", (4, 2)),
        ("BatchNorm", ()),
        ("InstanceNorm", ()),
    ]
    for rank in (1, 2, 3)
]


@pytest.mark.parametrize(("name", "args", "rank"), LAZY)
def test_a_lazy_layer_is_sized_by_a_call_or_a_state(name, args, rank):
    settings = {"groups": 2} if "Conv" in name else {}
    theirs, mine = (getattr(T.nn, name)(*args, **settings).double() for T in (torch, tt))
    loading, held = copy.deepcopy(mine), list(mine.parameters())
    x = torch.randn((3, 6, 2, 3, 2)[:rank], dtype=torch.float64)
    assert mine(ours(x)).shape == theirs(x).shape
    assert type(mine).__name__ == type(theirs).__name__
    assert all(a is b for a, b in zip(held, mine.parameters(), strict=True))
    assert mine.weight.abs().max() <= 1
    assert mine.weight.abs().min() > 0
    loading.load_state_dict({key: ours(value) for key, value in theirs.state_dict().items()})
    assert_same([loading(ours(x)), loading.state_dict()], [theirs(x), theirs.state_dict()])


def test_a_lazy_layer_refuses_early_use_and_survives_a_failed_load():
    model = nn.Sequential(nn.Linear(2, 3), nn.LazyLinear(4), nn.Linear(4, 1))
    with pytest.raises(ValueError, match="call the model once"):
        nn.init.normal_(model[1].weight)
    with pytest.raises(RuntimeError, match="missing"):
        model.load_state_dict({"1.weight": tt.zeros(4, 9)})
    assert model(tt.zeros(2)).shape == (1,)


def test_the_adaptive_softmax():
    pair = twins(lambda T: T.nn.AdaptiveLogSoftmaxWithLoss(8, 12, [2, 5, 9], 2.0, head_bias=True))
    x, target = torch.randn(6, 8, dtype=torch.float64) * 3, torch.tensor([0, 11, 2, 1, 4, 9])
    seen = []
    for layer, (input, wanted) in zip(pair, [(ours(x), ours(target)), (x, target)], strict=True):
        output, loss = layer(input, wanted)
        loss.backward()
        seen.append([output, loss, gradients(layer), layer.log_prob(input), layer.predict(input)])
        seen[-1] += layer(input[1], wanted[1])
    assert_same(*seen)
    with pytest.raises(IndexError, match="12"):
        pair[0](ours(x), ours(target) + 1)
