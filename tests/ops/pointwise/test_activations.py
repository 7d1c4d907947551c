"""What the parity tests do not reach: the tails, NaN at every position, and `inplace=`."""

import math

import numpy as np
import pytest
from scipy import special

import typedtensor as tt
from typedtensor.nn import functional as F

TAILS = {
    F.softplus: lambda x: np.where(x > 20, x, np.logaddexp(0, x)),
    F.logsigmoid: special.log_expit,
    F.silu: lambda x: x * special.expit(x),
    F.mish: lambda x: x * np.tanh(np.logaddexp(0, x)),
    F.elu: lambda x: np.where(x > 0, x, np.expm1(x)),
}
IN_PLACE = [
    F.elu,
    F.celu,
    F.selu,
    F.silu,
    F.mish,
    F.leaky_relu,
    F.hardtanh,
    F.hardswish,
    F.relu6,
    F.rrelu,
]


def name_of(function):
    return function.__name__


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 6e-7), (np.float64, 2e-15)])
@pytest.mark.parametrize("function", TAILS, ids=name_of)
def test_small_results_keep_their_digits(function, dtype, tolerance, device):
    x = np.concatenate([np.linspace(-80, 80, 20_001), np.linspace(-2, 2, 20_001)]).astype(dtype)
    got = function(tt.tensor(x, device=device)).cpu().numpy()
    np.testing.assert_allclose(got, TAILS[function](x.astype(np.float64)), rtol=tolerance)


@pytest.mark.parametrize("function", [*IN_PLACE, F.gelu, F.softplus, F.hardsigmoid], ids=name_of)
def test_the_gradient_at_nan_is_the_same_at_every_position(function, device):
    x = tt.full((67,), math.nan, device=device, requires_grad=True)
    function(x).sum().backward()
    assert len(set(map(repr, x.grad.tolist()))) == 1


@pytest.mark.parametrize("function", [*IN_PLACE, F.dropout], ids=name_of)
def test_in_place_gives_the_same_values_and_gradient(function, device):
    results = []
    for inplace in (False, True):
        tt.manual_seed(0)
        x = tt.linspace(-7, 7, 29, device=device).requires_grad_()
        given = x * 1
        y = function(given, inplace=inplace)
        y.square().sum().backward()
        assert (y is given) == inplace
        results.append((y.tolist(), x.grad.tolist()))
    assert results[0] == results[1]
