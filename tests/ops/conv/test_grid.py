"""The names and the errors of sampling grids. The parity tests have their values."""

import pytest

import typedtensor as tt
from typedtensor.nn import functional as F


def test_a_sample_has_the_images_channels_and_the_grids_points():
    image = tt.zeros(2, 3, 4, 5, names=(None, "channel", "height", "width"))
    grid = tt.zeros(2, 6, 7, 2, names=("batch", "row", "column", "xy"))
    assert F.grid_sample(image, grid).names == ("batch", "channel", "row", "column")
    with pytest.raises(tt.ShapeError, match="names 'clip' and 'batch' differ"):
        F.grid_sample(image.rename(("clip", None, None, None)), grid)
    theta = tt.zeros(2, 2, 3, names=("batch", "to", "from"))
    assert F.affine_grid(theta, image.shape).names == ("batch", None, None, None)


@pytest.mark.parametrize(
    ("image", "grid", "mode", "words"),
    [
        ((3, 4, 5), (3, 4, 2), "bilinear", "4 dims, or 5 for volumes"),
        ((1, 3, 4, 5), (1, 2, 4, 5), "bilinear", "2 coordinates at axis -1"),
        ((1, 3, 4, 5), (2, 4, 5, 2), "bilinear", "sizes 1 and 2 differ"),
        ((1, 3, 0, 5), (1, 4, 5, 2), "nearest", "no pixels"),
        ((1, 3, 4, 4, 4), (1, 4, 4, 4, 3), "bicubic", "not volumes"),
    ],
)
def test_shape_mistakes(image, grid, mode, words):
    with pytest.raises(tt.ShapeError, match=words):
        F.grid_sample(tt.zeros(image), tt.zeros(grid), mode)


def test_theta_must_fit_the_size():
    with pytest.raises(tt.ShapeError, match=r"expected \(2, 2, 3\)"):
        F.affine_grid(tt.zeros(2, 3, 3), (2, 1, 4, 4))
