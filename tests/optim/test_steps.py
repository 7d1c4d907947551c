"""The one-pass steps, against their formulas in NumPy. test_optimizers.py has PyTorch's."""

import numpy as np
import pytest

import typedtensor as tt
from typedtensor import fused

ADAM = {
    "batch_size": 4,
    "lr": 0.1,
    "clip": 0.3,
    "beta_m": 0.9,
    "beta_v": 0.99,
    "step": 3,
    "eps": 1e-3,
}
RMSPROP = {"batch_size": 4, "lr": 0.1, "clip": 0.3, "weight_decay": 0.05, "decay": 0.9, "eps": 1e-3}


def adam(w, g, m, v):
    m, v = 0.9 * m + 0.1 * g, 0.99 * v + 0.01 * g**2
    return w - 0.1 * (m / (1 - 0.9**3)) / (np.sqrt(v / (1 - 0.99**3)) + 1e-3), 0, m, v


def rmsprop(w, g, cache):
    cache = 0.9 * cache + 0.1 * g**2
    return w - (0.1 * g / np.sqrt(cache + 1e-3) + 0.05 * w), 0, cache


@pytest.mark.parametrize("strided", [False, True])
@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(tt.float64, 1e-12), (tt.float32, 1e-6), (tt.bfloat16, 8e-3)]
)
@pytest.mark.parametrize(
    ("step", "settings", "formula", "count"),
    [(fused.adam_step, ADAM, adam, 4), (fused.rmsprop_step, RMSPROP, rmsprop, 3)],
)
def test_clipped_steps(step, settings, formula, count, dtype, tolerance, strided, device):
    values = np.random.default_rng(0).normal(size=(count, 301, 233))
    values[1, ::3] = 0
    values[-1] **= 2
    tensors = [tt.tensor(part, dtype=dtype, device=device) for part in values]
    tensors = [tensor.T[::-1] for tensor in tensors] if strided else tensors
    before = [tensor.cpu().double().numpy().copy() for tensor in tensors]
    assert step(*tensors, **settings) is tensors[0]
    after = formula(before[0], np.clip(before[1] / 4, -0.3, 0.3), *before[2:])
    for tensor, old, new in zip(tensors, before, after, strict=True):
        expected = np.where(before[1] != 0, new, old)
        np.testing.assert_allclose(tensor.cpu().double().numpy(), expected, tolerance, tolerance)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda w, g, m: fused.sgd_update_(w, g[:1], m, 0.1), tt.ShapeError),
        (lambda w, g, m: fused.sgd_update_(w, g.double(), m, 0.1), tt.DTypeError),
        (lambda w, g, m: fused.sgd_update_(w, g, m.double(), 0.1), tt.DTypeError),
        (lambda w, g, m: fused.sgd_update_(w, g, m.half(), 0.1), tt.DTypeError),
        (lambda w, g, m: fused.sgd_update_(w, g, m[:1].expand(3), 0.1), ValueError),
        (lambda w, g, m: fused.adam_update_(w, g, m, m, None, 1, 0.1), ValueError),
        (lambda w, g, m: fused.adam_update_(w, g, m, m + 1, None, 0, 0.1), ValueError),
        (
            lambda w, g, m: fused.rmsprop_update_(w.requires_grad_(), g, m, None, None, 0.1),
            tt.GradientError,
        ),
    ],
)
def test_a_refused_step_changes_nothing(call, error, device):
    tensors = [tt.ones(3, device=device) for _ in range(3)]
    with pytest.raises(error):
        call(*tensors)
    assert [tensor.tolist() for tensor in tensors] == [[1, 1, 1]] * 3


def test_backward_notices_a_tensor_that_a_step_changed(device):
    x, buffer = tt.ones(3, device=device, requires_grad=True), tt.ones(3, device=device)
    loss = (x * buffer).sum()
    fused.sgd_update_(tt.ones_like(buffer), tt.ones_like(buffer), buffer, 0.1, momentum=0.9)
    with pytest.raises(tt.GradientError):
        loss.backward()
