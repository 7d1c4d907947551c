"""Matrix products, convolution and attention at sizes that reach every path, against NumPy.

Small integers make every sum exact, so most results must be equal and not just close.
"""

import itertools
import os
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest

import typedtensor as tt
from typedtensor import _native
from typedtensor.nn import functional as F


@pytest.fixture
def random():
    return np.random.default_rng(0)


def small_integers(random, shape, dtype="float32"):
    values = random.integers(-2, 3, shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * random.integers(-2, 3, shape)
    return values.astype(dtype)


def oddly_laid_out(random, shape, dtype):
    """Transposed, reversed, spaced out or broadcast, by chance."""
    transposed, step = random.integers(2), int(random.choice([1, 1, 1, -1, 2, 0]))
    *batch, rows, columns = (*shape[:-2], *shape[:-3:-1]) if transposed else shape
    array = small_integers(random, (*batch, rows, max(columns * abs(step), 1)), dtype)
    array = array[..., ::step] if step else np.broadcast_to(array, (*batch, rows, columns))
    return array.swapaxes(-1, -2) if transposed else array


def values_of(tensor):
    return tensor.detach().numpy()


DTYPES = ["float32", "float64", "int64", "int8", "float16", "bfloat16", "complex64", "complex128"]


@pytest.mark.parametrize("dtype", DTYPES)
def test_matmul_of_any_size_and_strides(random, dtype):
    sizes = [1, 1, 2, 3, 4, 7, 13, 33, 65, 129, 300, 531]
    wide = "complex128" if "complex" in dtype else "float64"
    dtype = ml_dtypes.bfloat16 if dtype == "bfloat16" else dtype
    for case in range(200 if dtype in ("float32", "float64") else 40):
        rows, columns, depth = map(int, random.choice(sizes, 3))
        depth = 9001 if case % 5 == 0 and rows * columns < 300 else depth
        batches = [(), (), (2,), (3, 1)] if rows * columns * depth < 1e5 else [()]
        a, b = (
            oddly_laid_out(random, (*batches[random.integers(len(batches))], *shape), dtype)
            for shape in ((rows, depth), (depth, columns))
        )
        exact = a.astype(wide) @ b.astype(wide)
        exact = exact.astype("int64") if dtype == "int8" else exact
        got = tt.from_numpy(a) @ tt.from_numpy(b)
        np.testing.assert_array_equal(got.numpy(), exact.astype(dtype), f"{a.strides} {b.strides}")


@pytest.mark.parametrize("dtype", ["float32", "float16"])
@pytest.mark.parametrize(
    "sizes", [(1, 700, 300), (5, 70, 900), (70, 1, 50), (50, 301, 600), (20, 30, 9000), (1, 1, 70)]
)
@pytest.mark.parametrize("transposed", [False, True])
def test_linear_adds_its_bias_once(random, sizes, dtype, transposed):
    rows, columns, depth = sizes
    x, bias = small_integers(random, (rows, depth)), small_integers(random, columns)
    weight = np.asarray(small_integers(random, (columns, depth)), order="F" if transposed else "C")
    got = F.linear(*(tt.from_numpy(array.astype(dtype)) for array in (x, weight, bias)))
    np.testing.assert_array_equal(got.numpy(), (x @ weight.T + bias).astype(dtype))


def test_long_sums_keep_their_precision():
    tenths = tt.full((20_000_000,), 0.1)
    assert tenths.dot(tt.ones(()).expand(len(tenths))).item() == pytest.approx(2e6, rel=1e-5)
    halves = tt.ones(1, 5000, dtype=tt.bfloat16)
    assert (halves @ halves.T).item() == 4992  # 5000, rounded once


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


def attention_at_once(q, k, v, bias, grad):
    scores = q @ k.mT / np.sqrt(q.shape[-1]) + bias
    terms = np.exp(scores - scores.max(-1, keepdims=True, initial=-1e30))
    weights = terms / np.maximum(terms.sum(-1, keepdims=True), 1)
    by_weights = grad @ v.mT
    by_scores = weights * (by_weights - (weights * by_weights).sum(-1, keepdims=True))
    by_scores /= np.sqrt(q.shape[-1])
    return weights @ v, by_scores @ k, by_scores.mT @ q, weights.mT @ grad


@pytest.mark.parametrize("masking", ["none", "causal", "bool", "padding", "rows", "float"])
@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 2e-5), ("float64", 1e-13)])
def test_attention_of_any_size(random, masking, dtype, tolerance):
    for heads, queries, keys, features, wide in [
        (3, 1, 261, 64, 64),
        (2, 3, 17, 5, 7),
        (3, 17, 1, 70, 1),
        (2, 70, 200, 16, 80),
        (1, 300, 101, 1, 33),
    ]:
        q, k, v, grad = (
            random.normal(size=(2, length, heads, size)).astype(dtype).swapaxes(1, 2)
            for length, size in (
                (queries, features),
                (keys, features),
                (keys, wide),
                (queries, wide),
            )
        )
        shapes = {"bool": (queries, keys), "padding": (2, 1, 1, keys), "rows": (heads, queries, 1)}
        mask, bias = None, 0
        if masking in shapes:
            mask = random.random(shapes[masking]) < 0.6
            bias = np.where(mask, 0, -np.inf)
        elif masking == "float":
            mask = bias = random.normal(size=(keys, queries)).astype(dtype).T
        elif masking == "causal":
            bias = np.where(np.tri(queries, keys), 0, -np.inf)
        operands = [tt.from_numpy(array).requires_grad_() for array in (q, k, v)]
        got = F.scaled_dot_product_attention(
            *operands, None if mask is None else tt.from_numpy(mask), is_causal=masking == "causal"
        )
        ours = [got, *tt.autograd.grad(got, operands, tt.from_numpy(grad))]
        exact = attention_at_once(*(x.astype(float) for x in (q, k, v)), bias, grad.astype(float))
        for mine, wanted in zip(ours, exact, strict=True):
            np.testing.assert_allclose(values_of(mine), wanted, rtol=tolerance, atol=tolerance)


def causal_attention(query, key):
    return F.scaled_dot_product_attention(query, key, key, is_causal=True)


@pytest.mark.parametrize(
    ("function", "shapes"),
    [
        (tt.matmul, [(301, 700), (700, 257)]),
        (tt.matmul, [(3, 130, 200), (200, 129)]),
        (tt.matmul, [(1000,), (1000, 1025)]),
        (tt.matmul, [(1025, 1000), (1000,)]),
        (tt.matmul, [(20, 30_000), (30_000, 20)]),
        (F.conv2d, [(3, 20, 30, 30), (70, 20, 3, 3)]),
        (F.conv2d, [(3, 20, 30, 30), (130, 20, 2, 2)]),
        (F.conv2d, [(5, 1, 90, 70), (20, 1, 3, 3)]),
        (F.conv3d, [(1, 20, 6, 12, 12), (70, 20, 3, 3, 3)]),
        (F.conv1d, [(8, 3, 5000), (2, 3, 9)]),
        (lambda x, weight: F.conv2d(x, weight, groups=40), [(9, 40, 30, 30), (40, 1, 3, 3)]),
        (causal_attention, [(1, 400, 32), (1, 400, 32)]),
    ],
)
def test_the_thread_count_changes_no_bit(random, function, shapes):
    operands = [tt.tensor(random.normal(size=shape)).float().requires_grad_() for shape in shapes]
    before, outcomes = tt.get_num_threads(), set()
    try:
        for threads in (1, 2, 3, 16):
            tt.set_num_threads(threads)
            result = function(*operands)
            gradients = tt.autograd.grad(result, operands, result.detach())
            outcomes.add(b"".join(values_of(x).tobytes() for x in (result, *gradients)))
    finally:
        tt.set_num_threads(before)
    assert len(outcomes) == 1


@pytest.mark.parametrize("isa", _native.instruction_sets()[:-1])
def test_on_other_instruction_sets(isa):
    command = [sys.executable, "-m", "pytest", "-qx", __file__, "-k", "not instruction_sets"]
    environment = {**os.environ, "TYPEDTENSOR_ISA": isa}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:]
