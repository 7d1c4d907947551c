"""Softmax, scans and normalisation, at sizes that reach their batches, strips and threads."""

import numpy as np
import pytest
import torch

import typedtensor as tt

SHAPES = [(40_003,), (700, 67), (67, 700), (5, 300, 21), (3, 21, 1100), (2100, 3, 2)]
each_shape = pytest.mark.parametrize("shape", SHAPES, ids=str)


def random(shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape)


def value_and_gradients(library, function, arrays, dtype):
    inputs = [library.from_numpy(array.astype(dtype)).requires_grad_() for array in arrays]
    result = function(library, *inputs)
    seed = library.from_numpy(np.asarray(random(tuple(result.shape), 9), dtype))
    return [x.detach().numpy() for x in (result, *library.autograd.grad(result, inputs, seed))]


def assert_matches_torch(function, *arrays):
    """Our float32 and float64, in both memory orders, against PyTorch's float64."""
    arrays = [array.astype(np.float32) for array in arrays]
    expected = value_and_gradients(torch, function, arrays, np.float64)
    for dtype, order, tolerance in ((np.float32, "C", 1e-5), (np.float64, "F", 1e-11)):
        laid_out = [np.asarray(array, order=order) for array in arrays]
        found = value_and_gradients(tt, function, laid_out, dtype)
        for got, wanted in zip(found, expected, strict=True):
            np.testing.assert_allclose(got, wanted, 0, tolerance * abs(wanted).max())


@each_shape
@pytest.mark.parametrize("name", ["softmax", "log_softmax", "cumsum", "logcumsumexp"])
def test_along_each_dim(name, shape):
    for dim in range(len(shape)):
        assert_matches_torch(lambda lib, x, dim=dim: getattr(lib, name)(x, dim), random(shape))


@each_shape
@pytest.mark.parametrize("name", ["layer_norm", "rms_norm"])
def test_row_normalisation(name, shape):
    sizes = shape[-2:] if shape[-1] < 10 else shape[-1:]
    parameters = [random(sizes, seed) for seed in range(1, 3 if name == "layer_norm" else 2)]
    assert_matches_torch(
        lambda lib, x, *rest: getattr(lib.nn.functional, name)(x, sizes, *rest, eps=1e-5),
        random(shape) + 3,
        *parameters,
    )


@pytest.mark.parametrize("shape", [(300, 12), (9, 12, 7, 7), (2, 12, 3001)], ids=str)
def test_channel_normalisation(shape):
    arrays = random(shape) + 3, random(12, 1), random(12, 2)
    assert_matches_torch(
        lambda lib, x, *rest: lib.nn.functional.batch_norm(x, None, None, *rest, True), *arrays
    )
    assert_matches_torch(lambda lib, x, *rest: lib.nn.functional.group_norm(x, 2, *rest), *arrays)


@pytest.mark.parametrize("shape", SHAPES[1:], ids=str)
@pytest.mark.parametrize("name", ["cross_entropy", "nll_loss"])
def test_class_losses(name, shape):
    classes = np.random.default_rng(1).integers(0, shape[1], (shape[0], *shape[2:]))

    def loss(lib, x):
        weight = lib.from_numpy(np.linspace(1, 2, shape[1])).to(x.dtype)
        return getattr(lib.nn.functional, name)(x, lib.from_numpy(classes), weight, ignore_index=1)

    assert_matches_torch(loss, random(shape) - 5)  # negative, as log-probabilities are


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_halves_are_rounded_once(dtype):
    x = tt.from_numpy(random((40, 300, 9))).to(getattr(tt, dtype))
    for function in (
        lambda x: x.softmax(1),
        lambda x: x.log_softmax(2),
        lambda x: x.cumsum(1),
        lambda x: tt.nn.functional.layer_norm(x, (300, 9)),
        lambda x: tt.nn.functional.group_norm(x, 3),
    ):
        assert tt.equal(function(x), function(x.float()).to(x.dtype))
