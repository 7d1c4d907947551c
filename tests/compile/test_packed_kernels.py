"""The kernels that only `tt.compile` uses, at sizes that leave every kind of remainder."""

import random

import numpy as np
import pytest

import typedtensor as tt
from afresh import run_under_each
from typedtensor import _native
from typedtensor.nn import functional as F


def normal(seed, *shape):
    return np.random.default_rng(seed).standard_normal(shape, dtype="float32")


def random_convolution(seed):
    """The name of a function, its arrays and its keywords."""
    choose = random.Random(seed)
    kind = choose.choice(["dense", "dense", "winograd", "grouped", "depthwise", "transposed"])
    rank = 2 if kind == "winograd" else choose.choice([1, 2, 2])
    each = lambda *choices: tuple(choose.choice(choices) for _ in range(rank))  # noqa: E731
    inputs, outputs = choose.choice([1, 3, 17, 48, 70]), choose.choice([8, 13, 16, 40, 67])
    kernel, sizes, groups = each(1, 1, 2, 3, 5), each(9, 10, 13, 22), 1
    keywords = {"stride": each(1, 1, 2, 3), "padding": each(0, 1, 2), "dilation": each(1, 1, 2)}
    if kind == "winograd":
        inputs, outputs = choose.choice([16, 21, 70, 400]), choose.choice([16, 29, 130])
        kernel, keywords = (3, 3), {"padding": each(0, 1, 1, 3)}
    elif kind == "grouped":
        groups = choose.choice([2, 3])
    elif kind == "depthwise":
        inputs, outputs, groups = 1, 1, outputs
    weight = (outputs * groups, inputs, *kernel)
    if kind == "transposed":
        weight = (inputs, outputs, *kernel)
        keywords["output_padding"] = tuple(choose.randrange(s) for s in keywords["stride"])
    shapes = [(choose.choice([1, 2]), inputs * groups, *sizes), weight, (outputs * groups,)]
    arrays = [normal(seed + i, *shape) for i, shape in enumerate(shapes)]
    name = f"conv{'_transpose' * (kind == 'transposed')}{rank}d"
    return name, arrays[: choose.choice([2, 3])], keywords | {"groups": groups}


def random_linear(seed):
    choose = random.Random(seed)
    rows = choose.choice([(4,), (7,), (2, 13), (3, 2, 17), (2, 1, 2, 5), (1700,)])
    depth = choose.choice([1, 5, 64, 131, 900])
    columns = choose.choice([8, 23, 64, 150, 300])
    shapes = [(*rows, depth), (columns, depth), (columns,)]
    return (
        "linear",
        [normal(seed + i, *s) for i, s in enumerate(shapes)][: choose.choice([2, 3])],
        {},
    )


LAYERS = [(random_convolution, seed) for seed in range(150)] + [
    (random_linear, seed) for seed in range(40)
]


def in_doubles(library, name, arrays, keywords):
    tensors = [library.tensor(array).double() for array in arrays]
    return getattr(library.nn.functional, name)(*tensors, **keywords).numpy()


def check_layers(oracle=tt, step=3):
    packed = 0
    for make, seed in LAYERS[::step]:
        name, arrays, keywords = make(seed)
        expected = in_doubles(oracle, name, arrays, keywords)
        # Each sum's error is bounded by the sum of its terms' sizes.
        bound = 4e-7 * in_doubles(oracle, name, [abs(each) for each in arrays], keywords).max()
        tensors, before = [tt.tensor(array) for array in arrays], _native.packed_bytes()
        layer = tt.compile(getattr(F, name))
        first, *later = (layer(*tensors, **keywords) for _ in range(3))
        packed += _native.packed_bytes() > before
        assert first.is_contiguous()
        np.testing.assert_allclose(first.numpy(), expected, 0, bound, err_msg=f"{name} {seed}")
        assert all(tt.equal(first, each) for each in later), (name, seed)
        del tensors
    assert packed > 0.7 * len(LAYERS) / step


def test_layers_give_pytorchs_values():
    import torch  # Here, so that the fresh interpreters below start quickly.

    check_layers(torch, step=1)


def test_every_instruction_set():
    run_under_each(check_layers)


def random_stack(seed):
    """Convolutions that can run a band at a time, as functions of a library and an image."""
    choose = random.Random(seed)
    channels = choose.choice([3, 16, 21])
    sizes = choose.choice([(61, 37), (120, 90), (14, 14), (1, 700), (300, 5)])
    image, layers = normal(seed, choose.choice([1, 1, 3]), channels, *sizes), []
    for place in range(choose.randint(2, 5)):
        depthwise = channels > 3 and choose.random() < 0.5
        outputs = channels if depthwise else choose.choice([8, 24, 70])
        size = choose.choice([1, 3, 3, 5]) if depthwise or place == 0 else 1
        keywords = {"stride": choose.choice([1, 1, 1, 2]), "dilation": choose.choice([1, 1, 2])}
        keywords["padding"] = size // 2 * keywords["dilation"] + depthwise * choose.choice(
            [0, 0, 3]
        )
        keywords["groups"] = channels if depthwise else 1
        weight = normal(seed + place, outputs, channels // keywords["groups"], size, size)
        weight /= weight[0].size ** 0.5
        activation = choose.choice(["relu6", "silu", "tanh"])
        layers.append((weight, normal(place, outputs), keywords, activation))
        channels = outputs

    def run(library, kept=None):
        x, functional = library.tensor(image), library.nn.functional
        for weight, bias, keywords, activation in layers:
            x = functional.conv2d(x, library.tensor(weight), library.tensor(bias), **keywords)
            x = getattr(functional, activation)(x)
            if kept is not None:
                kept.append(x)
        return x

    return run


def check_stacks(oracle=tt, count=12):
    threads = tt.get_num_threads()
    try:
        for seed in range(count):
            run = random_stack(seed)
            # Results that are kept make the layers run one after the other.
            expected = tt.compile(run)(tt, kept=[])
            np.testing.assert_allclose(expected.numpy(), run(oracle).numpy(), atol=2e-5)
            for each in (1, 2, 5):
                tt.set_num_threads(each)
                assert tt.equal(tt.compile(run)(tt), expected), (seed, each)
    finally:
        tt.set_num_threads(threads)


def test_layers_give_the_same_bits_a_band_at_a_time():
    import torch

    check_stacks(torch, count=80)
    run_under_each(check_stacks)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_what_is_not_finite_reaches_only_its_own_windows(value):
    image, weight = normal(0, 1, 16, 12, 12), normal(1, 16, 16, 3, 3)
    image[0, 3, 5, 6] = value
    image, weight = tt.tensor(image), tt.tensor(weight)

    def layers(image):
        return F.max_pool2d(F.conv2d(image, weight, padding=1).relu(), 3, 2, 1)

    expected = layers(image).numpy()
    assert 0 < (~np.isfinite(expected)).mean() < 0.5
    np.testing.assert_allclose(tt.compile(layers)(image).numpy(), expected, atol=1e-4)


def test_a_weight_of_zero_hides_its_input_exactly():
    weight = normal(0, 16, 16, 3, 3)
    weight[:, :, 2] = 0
    image = normal(1, 1, 16, 12, 12)
    changed = image.copy()
    changed[:, :, 7:] = 1e6
    layer = tt.compile(lambda x: F.conv2d(tt.tensor(x), tt.tensor(weight), padding=1)[:, :, :7])
    assert tt.equal(layer(image), layer(changed))


@pytest.mark.parametrize(
    "view",
    [
        lambda x: x.flip(0),
        lambda x: x[::2, 3:],
        lambda x: x.T.contiguous().T,
        lambda x: x[:1].expand(50, -1),
    ],
)
def test_operands_of_any_strides(view):
    x, weight = view(tt.tensor(normal(0, 60, 70))), view(tt.tensor(normal(1, 80, 70)))
    bias = tt.tensor(normal(2, 2 * len(weight)))[::2]
    expected = x.double().numpy() @ weight.double().numpy().T + bias.numpy()
    for _ in range(2):
        np.testing.assert_allclose(
            tt.compile(F.linear)(x, weight, bias).numpy(), expected, atol=1e-4
        )
        as_images = tt.compile(F.conv2d)(x.T[None, :, None], weight[..., None, None], bias)
        np.testing.assert_allclose(as_images[0, :, 0].T.numpy(), expected, atol=1e-4)
