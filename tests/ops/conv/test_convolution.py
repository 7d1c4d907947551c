"""Names, mistakes and extreme windows. The parity tests have the ordinary values."""

import pytest

import typedtensor as tt
from typedtensor.nn import functional as F

ones = tt.ones
IMAGES = ones(2, 4, 5, 6, names=("batch", "channel", "height", "width"))


def test_names():
    weight = ones(4, 4, 3, 3, names=("feature", "channel", None, None))
    features = F.conv2d(IMAGES, weight, padding="same")
    assert features.names == ("batch", "feature", "height", "width")
    assert F.conv_transpose2d(features, weight).names == IMAGES.names
    assert F.conv2d(IMAGES[0], ones(1, 4, 1, 1)).names == (None, "height", "width")
    assert F.conv2d(IMAGES, ones(1, 4, 1, 1), ones(1, names=("grey",))).names[1] == "grey"
    assert F.fold(F.unfold(IMAGES, 2), (5, 6), 2).names == ("batch", None, None, None)
    with pytest.raises(tt.ShapeError, match=r"has feature:4 channels.* takes channel:4"):
        F.conv2d(features, weight)


@pytest.mark.parametrize(
    ("weight", "options", "error", "words"),
    [
        ((4, 3, 3, 3), {}, tt.ShapeError, "has channel:4 channels.* takes 3"),
        ((4, 4, 3), {}, tt.ShapeError, "'weight' must have 4 dims"),
        ((4, 4, 0, 3), {}, tt.ShapeError, "empty kernel"),
        ((4, 4, 6, 3), {}, tt.ShapeError, "at axis -2 it spans 6, but the padded size is 5"),
        ((3, 2, 1, 1), {"groups": 2}, tt.ShapeError, "multiple of groups=2"),
        ((4, 4, 1, 1), {"groups": 0}, ValueError, "'groups' must be at least 1"),
        ((4, 4, 1, 1), {"bias": ones(3)}, tt.ShapeError, "gives 4 channels"),
        ((4, 4, 1, 1), {"bias": ones(4).double()}, tt.DTypeError, "float64"),
        ((4, 4, 1, 1), {"stride": (1, 1, 1)}, ValueError, "must be a number or hold 2"),
        ((4, 4, 1, 1), {"stride": ()}, ValueError, "must be a number or hold 2"),
        ((4, 4, 1, 1), {"stride": 2**62}, ValueError, "'stride' must be from 1 to"),
        ((4, 4, 1, 1), {"padding": -1}, ValueError, "'padding' must be from 0 to"),
        ((4, 4, 1, 1), {"padding": 2**31 - 1}, tt.ShapeError, "too large"),
        ((4, 4, 1, 1), {"padding": "SAME"}, ValueError, "'same' or 'valid', not 'SAME'"),
        ((4, 4, 1, 1), {"padding": "same", "stride": 2}, ValueError, "needs a stride of 1"),
    ],
)
def test_mistakes_in_convolution(weight, options, error, words):
    with pytest.raises(error, match=words):
        F.conv2d(IMAGES, ones(weight), **options)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: F.conv1d(IMAGES, ones(1, 4, 1)), tt.ShapeError, "3 dims, or 2 without a batch"),
        (
            lambda: F.conv_transpose1d(ones(1, 2), ones(1, 1, 1), padding=1),
            tt.ShapeError,
            "size of 0",
        ),
        (
            lambda: F.conv_transpose1d(ones(1, 2), ones(1, 1, 1), output_padding=1),
            ValueError,
            "less",
        ),
        (lambda: F.unfold(IMAGES, 6), tt.ShapeError, "does not fit"),
        (lambda: F.unfold(IMAGES, 0), ValueError, "'kernel_size' must be from 1"),
        (lambda: F.fold(ones(5, 4), 3, 2), tt.ShapeError, "multiple of the 4 elements"),
        (lambda: F.fold(ones(4, 5), 3, 2), tt.ShapeError, "which has 4"),
    ],
)
def test_other_mistakes(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_padding_that_is_skipped_costs_nothing():
    far = 2**31 - 1
    x, weight = ones(1, 1, 2, 2, requires_grad=True), ones(1, 1, 3, 3, requires_grad=True)
    dilated = F.conv2d(x, weight, padding=far, dilation=far)
    strided = F.conv2d(x, weight[..., :1, :1], stride=far, padding=far)
    assert dilated[0, 0].tolist() == [[1, 1], [1, 1]]
    assert strided[0, 0].tolist() == [[0, 0, 0], [0, 1, 0], [0, 0, 0]]
    (dilated.sum() + strided.sum()).backward()
    assert x.grad[0, 0].tolist() == [[2, 1], [1, 1]]
    assert weight.grad[0, 0].tolist() == [[1, 0, 0], [0, 4, 0], [0, 0, 0]]


def test_a_sum_of_nothing_is_the_bias():
    assert F.conv1d(ones(1, 0, 3), ones(1, 0, 2), tt.tensor([7.0])).tolist() == [[[7, 7]]]
    spread = F.conv_transpose1d(ones(1, 1, 2), ones(1, 1, 1), tt.tensor([7.0]), stride=3)
    assert spread.tolist() == [[[8, 7, 7, 8]]]
