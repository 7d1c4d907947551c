"""What a convolution's output may depend on, in layers wide enough for Winograd's algorithm."""

import numpy as np
import pytest
import torch

import typedtensor as tt
from typedtensor.nn import functional as F


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32)


def changed(array, key, value):
    array = array.copy()
    array[key] = value
    return array


def convolve(x, weight, name="conv2d"):
    return getattr(F, name)(tt.tensor(x), tt.tensor(weight), padding=1).numpy()


# Small images transform the weights as they go, and large ones beforehand.
@pytest.mark.parametrize("side", [10, 32])
@pytest.mark.parametrize("value", [1, 255, 1e9])
def test_a_causal_mask_hides_later_rows(side, value):
    x, weight = normal(1, 32, side, side), changed(normal(32, 32, 3, 3), np.s_[:, :, 2], 0)
    later = changed(x, np.s_[:, :, 7:], value)
    assert np.array_equal(convolve(x, weight)[:, :, :7], convolve(later, weight)[:, :, :7])

    def gradients(images):
        leaves = [tt.tensor(each, requires_grad=True) for each in (images, weight)]
        F.conv2d(*leaves, padding=1)[:, :, :7].sum().backward()
        return [leaf.grad.numpy() for leaf in leaves]

    assert not gradients(later)[0][:, :, 7:].any()
    assert np.array_equal(gradients(x)[1][:, :, :2], gradients(later)[1][:, :, :2])


@pytest.mark.parametrize("name", ["conv2d", "conv_transpose2d", "conv3d"])
@pytest.mark.parametrize("tap", range(9))
def test_a_single_zero_hides_its_input(name, tap):
    row, column = divmod(tap, 3)
    depth = [3] * (name == "conv3d")
    x, weight = normal(1, 20, *depth, 10, 10), normal(20, 20, *depth, 3, 3)
    weight[19, 19, ..., row, column] = 0
    way = -1 if "transpose" in name else 1
    other = changed(x, np.s_[0, 19, ..., 4 + way * (row - 1), 4 + way * (column - 1)], 1e9)
    outputs = [convolve(each, weight, name)[0, 19, ..., 4, 4] for each in (x, other)]
    assert np.array_equal(*outputs)


@pytest.mark.parametrize("value", [1e9, 3e38, np.inf])
def test_an_input_outside_the_window_changes_nothing(value):
    x, weight = normal(1, 16, 12, 12), normal(16, 16, 3, 3)
    outputs = [convolve(each, weight) for each in (x, changed(x, np.s_[:, :, 4:6, 5], value))]
    assert np.array_equal(*(changed(each, np.s_[:, :, 3:7, 4:7], 0) for each in outputs))


@pytest.mark.parametrize("value", [np.inf, np.nan])
@pytest.mark.parametrize(
    ("inputs", "weights", "options"),
    [
        ((2, 2, 5), (2, 3, 4), {"dilation": 2}),
        ((1, 2, 1, 2), (2, 40, 5, 5), {}),
        ((1, 16, 9, 9), (16, 16, 3, 3), {"padding": 1}),
        ((1, 16, 6, 20), (16, 1, 3, 3), {"groups": 16}),
        ((1, 2, 6, 20), (2, 1, 3, 3), {"groups": 2, "stride": 2, "output_padding": 1}),
        ((1, 2, 3, 3, 4), (2, 2, 2, 3, 3), {"stride": (3, 1, 2), "padding": 1}),
    ],
)
def test_a_transposed_weight_that_is_not_finite_reaches_only_its_outputs(
    inputs, weights, options, value, device
):
    x, weight = normal(*inputs), normal(*weights)
    weight.flat[[0, -1]] = value
    bias = normal(weights[1] * options.get("groups", 1))
    name = f"conv_transpose{len(inputs) - 2}d"
    ours = getattr(F, name)(*(tt.tensor(a, device=device) for a in (x, weight, bias)), **options)
    wide = (torch.tensor(a).double() for a in (x, weight, bias))
    expected = getattr(torch.nn.functional, name)(*wide, **options)
    np.testing.assert_allclose(ours.tolist(), expected, atol=1e-4)
