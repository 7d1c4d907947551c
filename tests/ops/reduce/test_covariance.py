"""`cov` of values whose sums overflow, against exact arithmetic."""

from fractions import Fraction

import pytest

import typedtensor as tt


def exact_covariance(rows, counts):
    total = sum(counts)
    rows = [[Fraction(value) for value in row] for row in rows]
    means = [sum(v * n for v, n in zip(row, counts, strict=True)) / total for row in rows]
    centered = [[value - mean for value in row] for row, mean in zip(rows, means, strict=True)]
    return [
        [
            sum(a * b * n for a, b, n in zip(x, y, counts, strict=True)) / (total - 1)
            for y in centered
        ]
        for x in centered
    ]


@pytest.mark.parametrize("dtype", [tt.float32, tt.float64, tt.bfloat16])
@pytest.mark.parametrize("counts", [None, [3, 1, 7]])
def test_only_a_covariance_that_is_out_of_range_overflows(dtype, counts):
    limits = tt.finfo(dtype)
    huge, root = 0.9 * limits.max, limits.max**0.5
    for first in [huge] * 3, [huge, -huge, -huge], [huge, 0, 0], [0.9 * root, -0.9 * root, 0]:
        x = tt.tensor([first, [0.125, 0.25, 0.5]], dtype=dtype)
        found = x.cov(fweights=counts and tt.tensor(counts)).flatten().tolist()
        exact = [each for row in exact_covariance(x.tolist(), counts or [1] * 3) for each in row]
        wanted = [float("inf") if each > limits.max else float(each) for each in exact]
        assert found == pytest.approx(wanted, rel=8 * limits.eps)


@pytest.mark.parametrize("dtype", [tt.float32, tt.complex64])
def test_one_huge_observation_that_is_repeated_has_no_variance(dtype):
    assert tt.tensor([3e38], dtype=dtype).cov(fweights=tt.tensor([3])).item() == 0
