"""Distances between points, at sizes that leave every kind of remainder, against SciPy."""

import numpy as np
from kernel_checks import values_of
from scipy.spatial import distance

import typedtensor as tt
from afresh import run_under_each
from typedtensor.nn import functional as F


def gradient_by_first(x, y, lengths, weights, p):
    gaps, lengths = x[:, None] - y, np.where(lengths == 0, 1, lengths)[..., None]
    sizes = abs(gaps) == abs(gaps).max(2, keepdims=True) if p == np.inf else None
    slopes = np.sign(gaps) * ((abs(gaps) / lengths) ** (p - 1) if sizes is None else sizes)
    return (weights[..., None] * slopes).sum(1)


def check_distances():
    random = np.random.default_rng(0)
    for count, features in ((2, 1), (31, 3), (33, 16), (70, 63), (130, 64)):
        x = random.normal(size=(count, features)).astype("float32").astype("float64")
        x[-1] = x[0]
        weights = random.normal(size=count * (count - 1) // 2)
        for p in (1, 2, 3, np.inf):
            expected = distance.pdist(x, "minkowski", p=p)
            square = distance.squareform(expected)
            gradient = gradient_by_first(x, x, square, distance.squareform(weights), p)
            for dtype, error in ((tt.float32, 2e-5), (tt.float64, 1e-13)):
                points = tt.tensor(x).to(dtype).requires_grad_()
                found = F.pdist(points, p)
                found.backward(tt.tensor(weights).to(dtype))
                np.testing.assert_allclose(values_of(found), expected, error)
                np.testing.assert_allclose(values_of(points.grad), gradient, error, 4 * error)
                some = tt.cdist(points[::2], points, p, "donot_use_mm_for_euclid_dist")
                np.testing.assert_allclose(values_of(some), square[::2], error)


def test_distances_on_every_instruction_set():
    run_under_each(check_distances)


def test_fewer_than_two_points_have_no_distances():
    for count in (0, 1):
        points = tt.ones(count, 3, requires_grad=True)
        F.pdist(points).sum().backward()
        assert points.grad.tolist() == [[0.0] * 3] * count
