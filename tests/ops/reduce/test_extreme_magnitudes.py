"""Statistics of numbers whose squares their dtype cannot hold. The oracle is PyTorch in float64,
on the same numbers at an ordinary scale."""

import numpy as np
import pytest
import torch

import typedtensor as tt

VALUES = np.random.default_rng(0).uniform(-1.9, 1.9, (3, 4, 6)).astype(np.float32)
# One row whose distances from its mean overflow at the largest scale.
VALUES[0, 0] = [1.9, -1.9, 1.9, 1.9, 1.9, 1.9]
WEIGHTS = np.random.default_rng(1).uniform(0.5, 1, 6)
PLAIN = "donot_use_mm_for_euclid_dist"


def weight(m, x, size):
    return m.tensor(WEIGHTS[:size], dtype=x.dtype, device=x.device)


# Functions that ignore the scale of their input, and those that follow it.
INVARIANT = {
    "layer_norm": lambda m, x: m.nn.functional.layer_norm(x, (6,), weight(m, x, 6), eps=0),
    "rms_norm": lambda m, x: m.nn.functional.rms_norm(x, (4, 6), eps=0),
    "group_norm": lambda m, x: m.nn.functional.group_norm(x, 2, weight(m, x, 4), eps=0),
    "instance_norm": lambda m, x: m.nn.functional.instance_norm(x, eps=0),
    "complex rms": lambda m, x: m.nn.functional.rms_norm(m.complex(x[0], x[1]), (6,), eps=0).real,
    "over std": lambda m, x: x / x.std(),
    "corrcoef": lambda m, x: m.corrcoef(x[1]),
    "normalize": lambda m, x: m.nn.functional.normalize(x / 4, eps=0),
    "cosine": lambda m, x: m.nn.functional.cosine_similarity(x[0] / 4, x[1] / 4, eps=0),
}
PROPORTIONAL = {
    "std": lambda m, x: x.std(),
    "std of rows": lambda m, x: x.std(2),
    "std of columns": lambda m, x: x.transpose(0, 2).std((0, 2)),
    "norm": lambda m, x: x.norm(),
    "3-norm": lambda m, x: x.norm(3, 1),
    "-2-norm": lambda m, x: x.norm(-2, 2),
    "matrix_norm": lambda m, x: m.linalg.matrix_norm(x),
    "complex norm": lambda m, x: m.complex(x[0], x[1]).norm(2, 0),
    "complex std": lambda m, x: m.complex(x[0], x[1]).std(1),
    "dist": lambda m, x: m.dist(x[0], x[1]),
    "cdist": lambda m, x: m.cdist(x[0], x[1], compute_mode=PLAIN),
    "cdist, p=3": lambda m, x: m.cdist(x[0], x[1], 3),
    "cdist by matmul": lambda m, x: m.cdist(x[0], x[1], compute_mode="use_mm_for_euclid_dist"),
}
SCALES = [("float32", 66), ("float32", 118), ("float32", -80), ("float64", 700), ("float64", -700)]


def value_and_gradient(m, function, x, create_graph=False):
    y = function(m, x.requires_grad_())
    upstream = np.random.default_rng(2).normal(size=tuple(y.shape))
    seed = m.tensor(upstream, dtype=y.dtype, device=y.device)
    (gradient,) = m.autograd.grad(y, x, seed, create_graph=create_graph)
    return [np.array(each.tolist()) for each in (y, gradient)]


def check(function, degree, dtype, exponent, device, create_graph=False):
    scale = 2.0**exponent
    x = tt.tensor(VALUES.astype(dtype) * scale, device=device)
    value, gradient = value_and_gradient(tt, function, x, create_graph)
    expected = value_and_gradient(torch, function, torch.tensor(VALUES).double())
    tolerance = 2e-5 if dtype == "float32" else 1e-12
    unscaled = value / scale**degree, gradient * scale ** (1 - degree)
    for ours, theirs in zip(unscaled, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance * abs(theirs).max())


@pytest.mark.parametrize(("dtype", "exponent"), SCALES)
@pytest.mark.parametrize("name", [*INVARIANT, *PROPORTIONAL])
def test_values_and_gradients(name, dtype, exponent, device):
    function = (INVARIANT | PROPORTIONAL)[name]
    for create_graph in (False, True):
        check(function, int(name in PROPORTIONAL), dtype, exponent, device, create_graph)


@pytest.mark.parametrize("name", [name for name in INVARIANT if name.endswith("_norm")])
def test_layers_at_the_top_of_the_range(name, device):
    for create_graph in (False, True):
        check(INVARIANT[name], 0, "float32", 127, device, create_graph)


# Training refuses an eps of zero, and any other would outweigh a tiny variance.
@pytest.mark.parametrize(
    ("dtype", "exponent"), [("float32", 66), ("float32", 127), ("float64", 700)]
)
def test_batch_norm(dtype, exponent, device):
    def function(m, x):
        return m.nn.functional.batch_norm(x, None, None, weight(m, x, 4), training=True, eps=1e-20)

    for create_graph in (False, True):
        check(function, 0, dtype, exponent, device, create_graph)


@pytest.mark.parametrize("exponent", [66, -80])
def test_lp_pool(exponent, device):
    check(lambda m, x: m.nn.functional.lp_pool1d(x, 2, 3), 1, "float32", exponent, device)


def test_rows_of_every_scale_side_by_side(device):
    rows = VALUES[1].astype(np.float64) * [[1e20], [1], [0], [1e-25]]
    x = tt.tensor(rows, dtype=tt.float32, device=device)
    wide = torch.tensor(x.tolist(), dtype=torch.float64)
    for function in (
        lambda m, x: x.norm(2, 1),
        lambda m, x: x.norm(100, 1),
        lambda m, x: x.std(1),
        lambda m, x: m.nn.functional.layer_norm(x, (6,)),
        lambda m, x: m.nn.functional.group_norm(x, 1),
    ):
        ours = function(tt, x)
        assert ours[1].tolist() == function(tt, x[1:2])[0].tolist()
        if ours.ndim == 2:
            expected = function(torch, wide)
        else:
            largest = wide.abs().amax(1).clamp(min=1e-300)
            expected = function(torch, wide / largest[:, None]) * largest
        np.testing.assert_allclose(ours.tolist(), expected, rtol=1e-5)


def test_a_variance_that_fits_though_its_sum_does_not(device):
    x = tt.tensor([1e19, -1e19] * 50, device=device)
    assert x.var(correction=0).item() == pytest.approx(1e38, rel=1e-6)
    assert (x * 100).var().item() == tt.inf
    assert tt.full((9,), 3e38, device=device).std().item() == 0


@pytest.mark.parametrize("dtype", [tt.bfloat16, tt.float32, tt.float64, tt.complex64])
@pytest.mark.parametrize("mean", [tt.mean, tt.nanmean])
def test_a_mean_that_fits_though_its_sum_does_not(mean, dtype, device):
    huge, tiny = 2.0 ** (1023 if dtype == tt.float64 else 127), tt.finfo(dtype).tiny
    rows = [[huge] * 40, [huge, huge, -huge, 0] * 10, [tiny] * 40]
    expected = [huge, huge / 4, tiny]
    if dtype != tt.complex64:
        rows, expected = [*rows, [huge] * 39 + [-tt.inf]], [*expected, -tt.inf]
    x = tt.tensor(rows, dtype=dtype, device=device, requires_grad=True)
    assert mean(x, 1).tolist() == mean(x.T.contiguous(), 0).tolist() == expected
    mean(x[0, :32]).real.backward()
    assert x.grad[0, :32].tolist() == [1 / 32] * 32


@pytest.mark.parametrize("power", [-400, -170, -135, -110, 110, 130, 400])
def test_the_gradient_of_a_product_that_is_out_of_range(power):
    factors = np.float32([-(2.0**20), 2.0**-20, 3] + [2.0 ** (power / 10)] * 10)
    x = tt.tensor(factors, requires_grad=True)
    x.prod().backward()
    with np.errstate(over="ignore"):
        others = (factors.prod(dtype="float64") / factors).astype("float32")
    np.testing.assert_allclose(x.grad.numpy(), others, rtol=1e-6, atol=1e-44)
