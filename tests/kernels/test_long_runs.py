"""The paths that indexing takes only for long runs of indices or elements, against NumPy."""

import numpy as np
import pytest

import typedtensor as tt


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 1])
def test_nonzero_at_every_length_and_alignment(random, share):
    # Foreign memory may hold any byte where a bool is expected.
    bytes_ = (random.random(1400) < share) * random.choice([1, 2, 128, 255], 1400)
    mask = bytes_.astype("uint8").view(bool)
    for start, length in enumerate([7, 8, 9, 255, 256, 257, 263, 1300]):
        part = slice(start, start + length)
        found = tt.from_numpy(mask)[part].nonzero()[:, 0]
        np.testing.assert_array_equal(found.numpy(), np.flatnonzero(bytes_[part]))


@pytest.mark.parametrize("dtype", [tt.int32, tt.int64])
@pytest.mark.parametrize("place", [0, 31, 32, 95, 99])
def test_one_bad_index_among_many_is_found_before_any_write(dtype, place):
    for bad in (50, -51, tt.iinfo(dtype).max, tt.iinfo(dtype).min):
        x, index = tt.zeros(50), tt.arange(-50, 50, dtype=dtype)
        index[place] = bad
        with pytest.raises(IndexError, match=str(bad)):
            x[index] = 1.0
        assert not x.any()


@pytest.mark.parametrize("dtype", ["float32", "float64", "int64"])
@pytest.mark.parametrize(
    ("name", "function"), [("amax", np.maximum), ("amin", np.minimum), ("prod", np.multiply)]
)
def test_long_rows_are_merged(random, dtype, name, function):
    x, rows = (random.integers(-3, 4, (count, 77)).astype(dtype) for count in (5, 9))
    if dtype != "int64":
        x[1, 40] = rows[3, 5] = np.nan
    index = random.integers(0, 5, 9)
    found = tt.tensor(x).index_reduce(0, tt.tensor(index), tt.tensor(rows), name)
    with np.errstate(invalid="ignore"):
        function.at(x, index, rows)
    np.testing.assert_array_equal(found.numpy(), x)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("length", [0, 1, 2, 7, 64, 1000])
def test_many_searches_at_once(random, side, length):
    edges = np.sort(random.integers(0, 40, (3, length))).astype("float32")
    values = random.integers(-1, 42, (3, 29)).astype("float32")
    values[:, ::5] = [np.nan, np.inf, -np.inf, np.nan, 0, np.nan]
    found = tt.searchsorted(tt.tensor(edges), tt.tensor(values), side=side)
    expected = [np.searchsorted(*row, side) for row in zip(edges, values, strict=True)]
    np.testing.assert_array_equal(found.numpy(), expected)


@pytest.mark.parametrize("dtype", [tt.float32, tt.bfloat16])
@pytest.mark.parametrize(("size", "step"), [(3, 5), (4, 4), (7, 3), (16, 1), (17, 1), (40, 9)])
def test_overlapping_windows_add_their_gradients(random, dtype, size, step):
    x = tt.zeros(2, 45, 3, dtype=dtype, requires_grad=True)
    windows = x.unfold(1, size, step)
    seed = random.integers(-3, 4, windows.shape)
    windows.backward(tt.tensor(seed).to(dtype))
    expected = np.zeros(x.shape)
    for i in range(windows.shape[1]):
        expected[:, i * step : i * step + size] += seed[:, i].swapaxes(1, 2)
    np.testing.assert_array_equal(x.grad.float().numpy(), expected)
