"""What PyTorch's samples lack for pooling, padding and interpolation."""

import itertools

import numpy as np
import pytest
import torch

import typedtensor as tt
from typedtensor.nn import functional as F

NAMES = ("batch", "channel", "height", "width")
CALLS = {
    "max": lambda F, x: F.max_pool2d(x, 3, 2, 1),
    "max dilated": lambda F, x: F.max_pool2d(x, (2, 3), 1, 1, 2, ceil_mode=True),
    "adaptive max": lambda F, x: F.adaptive_max_pool2d(x, (5, None)),
    "unpool": lambda F, x: F.max_unpool2d(
        *F.max_pool2d(x, 2, return_indices=True), 2, output_size=x.shape
    ),
    "mean": lambda F, x: F.avg_pool2d(x, 3, 2, 1, ceil_mode=True, count_include_pad=False),
    "long mean": lambda F, x: F.adaptive_avg_pool2d(x, (1, 2)),
    "more means than inputs": lambda F, x: F.adaptive_avg_pool2d(x, (100, 150)),
    "nearest": lambda F, x: F.interpolate(x, scale_factor=1.7),
    "nearest by size": lambda F, x: F.interpolate(x, (29, 301), mode="nearest-exact"),
    "bilinear": lambda F, x: F.interpolate(x, (200, 33), mode="bilinear", align_corners=True),
    "bicubic": lambda F, x: F.interpolate(x, scale_factor=(0.3, 1.001), mode="bicubic"),
    "antialias": lambda F, x: F.interpolate(x, (9, 200), mode="bicubic", antialias=True),
    "lanczos": lambda F, x: F.interpolate(x, (9, 200), mode="lanczos", antialias=True),
    "area": lambda F, x: F.interpolate(x, scale_factor=0.4, mode="area"),
    "reflect": lambda F, x: F.pad(x, (3, -2, 0, 70), "reflect"),
    "circular": lambda F, x: F.pad(x, (3, -2, 71, 1), "circular"),
    "shuffle": lambda F, x: F.channel_shuffle(x, 3),
}


@pytest.mark.parametrize("name", CALLS)
def test_large_images_with_names(name):
    images = np.random.default_rng(0).normal(size=(1, 9, 71, 141))
    ours = tt.tensor(images, names=NAMES, requires_grad=True)
    theirs = torch.tensor(images, requires_grad=True)
    result, expected = CALLS[name](F, ours), CALLS[name](torch.nn.functional, theirs)
    (result * result).sum().backward()
    (expected * expected).sum().backward()
    assert result.names == ours.grad.names == NAMES
    np.testing.assert_allclose(result.numpy(), expected.detach().numpy(), atol=1e-12)
    np.testing.assert_allclose(ours.grad.numpy(), theirs.grad.numpy(), atol=1e-10)
    # Without a gradient, maxima take another way.
    np.testing.assert_array_equal(CALLS[name](F, ours.detach()).numpy(), result.numpy())


@pytest.mark.parametrize("mode", ["nearest", "nearest-exact"])
def test_nearest_chooses_as_pytorch_does(mode):
    for inputs, outputs in itertools.product(range(1, 40), range(1, 60, 3)):
        row = np.arange(inputs, dtype="float32")[None, None, None]
        expected = torch.nn.functional.interpolate(torch.tensor(row), (1, outputs), mode=mode)
        assert F.interpolate(tt.tensor(row), (1, outputs), mode=mode).tolist() == expected.tolist()


def test_bytes_are_blended_exactly_and_rounded_once():
    image = np.random.default_rng(0).integers(0, 256, (1, 1, 8, 8), dtype="uint8")
    exact = torch.nn.functional.interpolate(torch.tensor(image).double(), 13, mode="bicubic")
    ours = F.interpolate(tt.tensor(image), 13, mode="bicubic").numpy()
    assert np.abs(ours - exact.clamp(0, 255).numpy()).max() <= 0.5001


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("share_of_nan", [0, 0.03])
@pytest.mark.parametrize("width", [9, 21, 40, 150])
def test_the_places_of_maxima_among_ties_and_nans(dtype, share_of_nan, width):
    random = np.random.default_rng(width)
    x = random.choice([-np.inf, -1, -0.0, 0, 2], (2, 2, 5, width)).astype(dtype)
    x[random.random(x.shape) < share_of_nan] = np.nan
    calls = [("max_pool2d", each) for each in [(2,), (3, 2, 1), (3, 1, 1), (2, 3, 0, 2)]]
    calls += [("max_pool2d", each) for each in [(5, 4, 2), ((3, 6), 7, 0, (2, 1)), ((2, width), 1)]]
    calls += [("adaptive_max_pool2d", (size,)) for size in (1, 2, (2, 1))]
    calls += [("adaptive_max_pool3d", (size,)) for size in (1, 2, (2, 1, 1), (1, 2, 1))]
    for name, arguments in calls:
        ours = getattr(F, name)(tt.tensor(x), *arguments, return_indices=True)
        theirs = getattr(torch.nn.functional, name)(
            torch.tensor(x), *arguments, return_indices=True
        )
        for got, expected in zip(ours, theirs, strict=True):
            np.testing.assert_array_equal(got.numpy(), expected.numpy())
        alone = getattr(F, name)(tt.tensor(x), *arguments)
        np.testing.assert_array_equal(alone.numpy(), theirs[0].numpy())


def test_long_means_stay_accurate():
    assert F.adaptive_avg_pool1d(tt.full((1, 2_000_000), 0.1), 2)[0, 0].item() == np.float32(0.1)


def test_fractional_windows_follow_the_generator_and_differ_by_plane():
    x = tt.arange(9.0).expand(1, 400, 9, 9)

    def pooled(seed):
        return F.fractional_max_pool2d(x, 2, 4, generator=tt.Generator().manual_seed(seed))

    assert tt.equal(pooled(0), pooled(0)) and not tt.equal(pooled(0), pooled(1))
    # Windows start 7/3 apart, rounded, so the second starts at 3 in a third of the planes.
    seconds = pooled(0)[0, :, 0, 1]
    assert set(seconds.tolist()) == {3, 4}
    assert 100 < (seconds == 4).sum().item() < 170


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: F.max_pool2d(x, 5), tt.ShapeError, "does not fit"),
        (lambda x: F.max_pool2d(x, 2, 0), ValueError, "'stride' must be from 1"),
        (lambda x: F.max_pool2d(x, 2, 1, 2), ValueError, "at most half"),
        (lambda x: F.max_pool2d(x, 2, 1, 1, 5), ValueError, "only padding"),
        (lambda x: F.avg_pool2d(x, (2, 2, 2)), ValueError, "hold 2"),
        (lambda x: F.avg_pool2d(x, 2, divisor_override=0), ValueError, "not be zero"),
        (lambda x: F.avg_pool2d(x[0, 0], 2), tt.ShapeError, "must have 4 dims"),
        (lambda x: F.max_unpool2d(x, x.long() + 64, 2), IndexError, "out of range"),
        (lambda x: F.interpolate(x), ValueError, "either size or scale_factor"),
        (lambda x: F.interpolate(x, scale_factor=tt.nan), ValueError, "must be positive"),
        (lambda x: F.interpolate(x, 2, mode="linear"), tt.ShapeError, "1 more dims"),
        (lambda x: F.interpolate(x, 2, align_corners=True), ValueError, "no corners"),
        (lambda x: F.pad(x, (1,)), ValueError, "pairs"),
        (lambda x: F.pad(x, (-5, 3)), tt.ShapeError, "cuts more"),
        (lambda x: F.pad(x, (4, 0), "reflect"), tt.ShapeError, "too few"),
        (lambda x: F.pad(x.long(), (1, 0), value=0.5), tt.DTypeError, "does not fit"),
        (lambda x: F.channel_shuffle(x, 2), tt.ShapeError, "2 groups"),
    ],
)
def test_mistakes(call, error, words):
    with pytest.raises(error, match=words):
        call(tt.zeros(1, 3, 4, 4))
