"""Initialisers and `nn.utils`, beside PyTorch's."""

import math

import numpy as np
import pytest
import torch
from scipy import stats

import typedtensor as tt
from parity.bridge import to_torch
from typedtensor import nn


def both(name, shape, device, *args, **kwargs):
    tt.manual_seed(0), torch.manual_seed(0)
    ours = nn.Parameter(tt.empty(shape, device=device))
    assert getattr(nn.init, name)(ours, *args, **kwargs) is ours and ours.is_leaf
    return to_torch(ours), getattr(torch.nn.init, name)(torch.empty(shape), *args, **kwargs)


@pytest.mark.parametrize(
    ("name", "shape", "args"),
    [
        ("constant_", (2, 3), (1.5,)),
        ("zeros_", (), ()),
        ("ones_", (3,), ()),
        ("eye_", (3, 5), ()),
        ("dirac_", (3, 5, 4), ()),
        ("dirac_", (6, 2, 3, 5), (2,)),
        ("dirac_", (2, 2, 3, 1, 3), ()),
    ],
)
def test_fixed_values(name, shape, args, device):
    assert torch.equal(*both(name, shape, device, *args))


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("uniform_", (-1, 3)),
        ("normal_", (1, 2)),
        ("trunc_normal_", (0.5, 2, -1, 4)),
        ("trunc_normal_", (0, 0.02)),
        ("xavier_uniform_", (2,)),
        ("xavier_normal_", ()),
        ("kaiming_uniform_", (0.5,)),
        ("kaiming_normal_", (0, "fan_out", "tanh")),
        ("orthogonal_", (3,)),
    ],
)
def test_distributions(name, args, device):
    ours, theirs = both(name, (200, 30, 3, 2), device, *args)
    assert stats.ks_2samp(ours.flatten(), theirs.flatten()).pvalue > 1e-4


@pytest.mark.parametrize("shape", [(4, 9), (9, 4), (4, 3, 3)])
def test_orthogonal(shape, device):
    matrix = both("orthogonal_", shape, device, gain=2)[0].flatten(1)
    np.testing.assert_allclose(torch.linalg.svdvals(matrix), 2, rtol=1e-5)


def test_sparse(device):
    ours, theirs = both("sparse_", (201, 100), device, 0.3, 0.5)
    assert torch.equal((ours == 0).sum(0), (theirs == 0).sum(0))
    assert (ours == 0).any(1).all()
    assert stats.kstest(ours[ours != 0], stats.norm(0, 0.5).cdf).pvalue > 1e-4


@pytest.mark.parametrize(
    "name", ["linear", "conv_transpose2d", "sigmoid", "tanh", "relu", "leaky_relu", "selu"]
)
def test_gains(name):
    assert nn.init.calculate_gain(name) == pytest.approx(torch.nn.init.calculate_gain(name))


def test_mistakes():
    with pytest.raises(ValueError, match="no gain for 'gelu'"):
        nn.init.calculate_gain("gelu")
    with pytest.raises(tt.ShapeError, match="at least 2 dims"):
        nn.init.xavier_normal_(tt.empty(3))
    with pytest.raises(ValueError, match="6 deviations"):
        nn.init.trunc_normal_(tt.empty(3), mean=50)


def with_gradients(library, device="cpu"):
    random = np.random.default_rng(0)
    tensors = [
        library.zeros(shape, device=device, requires_grad=True) for shape in ((3, 4), (), (5,))
    ]
    for tensor in tensors[:2]:
        tensor.grad = library.tensor(random.normal(size=tensor.shape), device=device).float()
    return tensors


@pytest.mark.parametrize(
    ("name", "args"),
    [
        *(("clip_grad_norm_", args) for args in ((1.0,), (100.0,), (1.0, 1), (0.5, math.inf))),
        ("clip_grad_value_", (0.3,)),
    ],
)
def test_clipping(name, args, device):
    ours, theirs = with_gradients(tt, device), with_gradients(torch)
    norm = getattr(nn.utils, name)(iter(ours), *args)
    expected = getattr(torch.nn.utils, name)(theirs, *args)
    torch.testing.assert_close(norm and to_torch(norm), expected)
    torch.testing.assert_close([to_torch(t.grad) for t in ours[:2]], [t.grad for t in theirs[:2]])


def test_a_norm_that_is_not_finite():
    tensors = with_gradients(tt)
    tensors[1].grad.fill_(math.nan)
    with pytest.raises(RuntimeError, match="nan"):
        nn.utils.clip_grad_norm_(tensors, 1.0, error_if_nonfinite=True)
    assert tensors[0].grad.isfinite().all()


def test_parameters_as_a_vector():
    layer = nn.Linear(2, 2)
    nn.utils.vector_to_parameters(tt.arange(6.0), layer.parameters())
    assert (layer.weight.tolist(), layer.bias.tolist()) == ([[0, 1], [2, 3]], [4, 5])
    with pytest.raises(tt.ShapeError, match=r"expected \(6,\)"):
        nn.utils.vector_to_parameters(tt.zeros(7), layer.parameters())
    nn.utils.parameters_to_vector(layer.parameters()).square().sum().backward()
    assert layer.bias.grad.tolist() == [8, 10]
