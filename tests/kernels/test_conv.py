"""Convolution at sizes that reach every path, against NumPy."""

import itertools

import numpy as np
import pytest
from kernel_checks import (
    assert_threads_change_no_bit,
    each_other_isa,
    rerun_under,
    small_integers,
    values_of,
)

import typedtensor as tt
from typedtensor.nn import functional as F


def convolution_by_taps(x, weight, grad_of, stride, padding, dilation, groups):
    """The result, a gradient for it, and those by the input and the weight."""
    padded = np.pad(x, [(0, 0), (0, 0), *((p, p) for p in padding)])
    kernel, batch = weight.shape[2:], len(x)
    spans = [d * (k - 1) + 1 for d, k in zip(dilation, kernel, strict=True)]
    sizes = [(n - w) // s + 1 for n, w, s in zip(padded.shape[2:], spans, stride, strict=True)]
    result = np.zeros((batch, len(weight), *sizes), x.dtype)
    grad, by_input, by_weight = grad_of(result.shape), np.zeros_like(padded), np.zeros_like(weight)
    grads = grad.reshape(batch, groups, len(weight) // groups, -1)
    for tap in itertools.product(*map(range, kernel)):
        axes = zip(tap, dilation, stride, sizes, strict=True)
        seen = (..., *(slice(t * d, t * d + (n - 1) * s + 1, s) for t, d, s, n in axes))
        inputs = padded[seen].reshape(batch, groups, weight.shape[1], -1)
        weights = weight[..., *tap].reshape(groups, -1, weight.shape[1])
        result += (weights @ inputs).reshape(result.shape)
        by_input[seen] += (weights.mT @ grads).reshape(padded[seen].shape)
        by_weight[..., *tap] = (grads @ inputs.mT).sum(0).reshape(weight.shape[:2])
    inside = (..., *(slice(p, p + n) for p, n in zip(padding, x.shape[2:], strict=True)))
    return result, grad, by_input[inside], by_weight


def check_convolution(random, x, weight, *window):
    bias = small_integers(random, len(weight), x.dtype)
    result, grad, *gradients = convolution_by_taps(
        x, weight, lambda shape: small_integers(random, shape, x.dtype), *window
    )
    operands = [tt.from_numpy(array).requires_grad_() for array in (x, weight)]
    got = getattr(F, f"conv{x.ndim - 2}d")(*operands, tt.from_numpy(bias), *window)
    result += bias.reshape(-1, *[1] * (x.ndim - 2))
    ours = [got, *tt.autograd.grad(got, operands, tt.from_numpy(grad))]
    for mine, wanted in zip(ours, [result, *gradients], strict=True):
        np.testing.assert_array_equal(values_of(mine), wanted, f"{x.shape} {weight.shape} {window}")


def images(random, shape, dtype):
    """Contiguous, with the channels last in memory, or mirrored."""
    x = small_integers(random, shape, dtype)
    channels_last = np.moveaxis(np.moveaxis(x, 1, -1).copy(), -1, 1)
    return (x, x, channels_last, x[..., ::-1])[random.integers(4)]


@pytest.mark.parametrize("rank", [1, 2, 3])
@pytest.mark.parametrize(
    "channels",
    [(1, 1, 40), (1, 3, 5), (1, 70, 13), (1, 17, 131), (2, 2, 70), (5, 4, 4), (37, 1, 1)],
)
def test_convolution_of_any_window(random, rank, channels):
    groups, inputs, outputs = channels
    for dtype in ["float32"] * 5 + ["float64"] * 2:
        kernel, stride, padding, dilation, slack = (
            random.choice(choices, rank).tolist()
            for choices in (
                [1, 2, 3, 5][: 5 - rank],
                [1, 1, 1, 2, 3, 7],
                [0, 1, 2, 9][: 5 - rank],
                [1, 1, 2, 5],
                [[0, 5, 40, 900], [0, 3, 20, 35], [0, 2, 7]][rank - 1],
            )
        )
        axes = zip(kernel, padding, dilation, slack, strict=True)
        sizes = [max(1, d * (k - 1) + 1 - 2 * p) + more for k, p, d, more in axes]
        x = images(random, (random.choice([1, 3]), groups * inputs, *sizes), dtype)
        weight = small_integers(random, (groups * outputs, inputs, *kernel), dtype)
        check_convolution(random, x, weight, stride, padding, dilation, groups)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    ("shape", "outputs"),
    [((3, 5, 200), 1), ((2, 70, 15, 14), 131), ((1, 600, 3, 9, 8), 13), ((3, 1, 1, 400), 7)],
)
def test_one_by_one_convolution_of_large_planes(random, shape, outputs, dtype):
    ones = [1] * (len(shape) - 2)
    weight = small_integers(random, (outputs, shape[1], *ones), dtype)
    x = small_integers(random, (shape[0], 2 * shape[1], *shape[2:]), dtype)
    for some in (x[:, : shape[1]], x[::-1, ::2], x[:, ::2, ..., ::-1]):
        check_convolution(random, some, weight, ones, [0] * len(ones), ones, 1)


@pytest.mark.parametrize(
    ("shape", "outputs", "padding"),
    [
        ((1, 16, 8, 8), 16, (1, 1)),
        ((1, 130, 7, 7), 70, (1, 1)),
        ((3, 19, 31, 29), 37, (0, 2)),
        ((40, 17, 3, 4), 18, (1, 5)),
        ((1, 16, 5, 301), 20, (1, 0)),
        ((5, 270, 14, 14), 67, (1, 1)),
    ],
)
def test_wide_three_by_three_convolution(random, shape, outputs, padding):
    weight = small_integers(random, (outputs, shape[1], 3, 3))
    check_convolution(random, images(random, shape, "float32"), weight, (1, 1), padding, (1, 1), 1)


@pytest.mark.parametrize(
    ("shape", "outputs", "depth_window"),
    [
        ((1, 16, 3, 6, 6), 16, (3, 1, 0, 1)),
        ((1, 70, 4, 4, 5), 67, (3, 1, 1, 1)),
        ((2, 19, 7, 17, 15), 37, (3, 1, 1, 1)),
        ((2, 40, 9, 9, 8), 70, (2, 2, 3, 3)),
        ((3, 17, 8, 7, 7), 16, (1, 3, 1, 1)),
        ((1, 16, 1, 9, 9), 20, (5, 1, 2, 1)),
    ],
)
def test_wide_three_by_three_convolution_of_volumes(random, shape, outputs, depth_window):
    kernel, *along_depth = depth_window
    weight = small_integers(random, (outputs, shape[1], kernel, 3, 3))
    window = [(value, 1, 1) for value in along_depth]
    check_convolution(random, images(random, shape, "float32"), weight, *window, 1)


@pytest.mark.parametrize("stride", [1, 2])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_three_by_three_convolution_of_single_channels(random, stride, dtype):
    for width, padding in itertools.product([7, 15, 16, 17, 32, 33, 34, 35, 301], [0, 1, 2, 19]):
        groups, outputs = [(1, 19), (3, 2), (18, 1)][random.integers(3)]
        height, pads = random.choice([3, 4, 21]), (int(random.choice([0, 1, 4])), padding)
        x = small_integers(random, (2, groups, height, width + 2), dtype)
        x[..., 0] = x[..., -1] = np.nan
        x = x[:, :, :: random.choice([1, -1]), 1:-1]
        weight = small_integers(random, (groups * outputs, 1, 3, 3), dtype)
        check_convolution(random, x, weight, (stride, stride), pads, (1, 1), groups)


@pytest.mark.parametrize("padding", [0, 1, 2, 3])
def test_upsampling_of_single_channels(random, padding):
    weight, bias = small_integers(random, (3, 2, 3, 3)), small_integers(random, 6)
    x = small_integers(random, (2, 3, 40, 37))
    sizes = [2 * size + 2 - 2 * padding for size in x.shape[2:]]
    window = (2, 2), (padding, padding), (1, 1), 3
    exact = convolution_by_taps(np.zeros((2, 6, *sizes), "float32"), weight, lambda _: x, *window)[
        2
    ]
    got = F.conv_transpose2d(*map(tt.from_numpy, (x, weight, bias)), 2, padding, 1, 3)
    np.testing.assert_array_equal(got.numpy(), exact + bias[:, None, None])


@pytest.mark.parametrize("stride", [1, 2])
def test_an_infinity_at_the_edge_reaches_only_its_own_weights(stride):
    x = tt.ones(1, 1, 3, 21)
    x[0, 0, 0, -1] = tt.inf
    weight = tt.ones(1, 1, 3, 3, requires_grad=True)
    F.conv2d(x, weight, stride=stride).sum().backward()
    count = 18 // stride + 1
    assert weight.grad[0, 0].tolist() == [[count, count, tt.inf], [count] * 3, [count] * 3]


def test_an_infinity_reaches_only_its_own_windows():
    x = tt.ones(1, 16, 12, 12)
    x[0, 0, 0, 0] = tt.inf
    weight = tt.ones(16, 16, 3, 3, requires_grad=True)
    result = F.conv2d(x, weight)
    result.sum().backward()
    assert values_of(result)[0, :, :2, :2].tolist() == [[[tt.inf, 144], [144, 144]]] * 16
    assert weight.grad[5, 0].tolist() == [[tt.inf, 100, 100], [100] * 3, [100] * 3]


def test_wide_convolution_is_as_exact_as_plain_sums(random):
    x, weight = random.normal(size=(1, 64, 20, 20)), random.normal(size=(32, 64, 3, 3))
    x, weight = x.astype("float32"), weight.astype("float32")
    window = (1, 1), (1, 1), (1, 1), 1
    exact = convolution_by_taps(x.astype(float), weight.astype(float), np.zeros, *window)[0]
    got = F.conv2d(tt.from_numpy(x), tt.from_numpy(weight), None, *window).numpy()
    assert abs(got - exact).max() < 1e-6 * abs(exact).max()


@pytest.mark.parametrize(
    ("function", "shapes"),
    [
        (F.conv2d, [(3, 20, 30, 30), (70, 20, 3, 3)]),
        (F.conv2d, [(3, 20, 30, 30), (130, 20, 2, 2)]),
        (F.conv2d, [(5, 1, 90, 70), (20, 1, 3, 3)]),
        (F.conv3d, [(1, 20, 6, 12, 12), (70, 20, 3, 3, 3)]),
        (F.conv1d, [(8, 3, 5000), (2, 3, 9)]),
        (lambda x, weight: F.conv2d(x, weight, groups=40), [(9, 40, 30, 30), (40, 1, 3, 3)]),
    ],
)
def test_the_thread_count_changes_no_bit(random, function, shapes):
    assert_threads_change_no_bit(random, function, shapes)


@each_other_isa
def test_on_other_instruction_sets(isa):
    rerun_under(isa, __file__)
