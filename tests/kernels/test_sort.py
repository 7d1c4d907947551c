"""Sorting, selecting and searching, against NumPy's stable sort."""

import numpy as np
import pytest
import torch

import typedtensor as tt
from afresh import run_under_each

# Around every size of network, then long enough to be split among threads.
LENGTHS = (*range(1, 36), 63, 64, 65, 127, 128, 129, 255, 256, 257, 1001, 70_001)
DTYPES = ("float32", "float64", "int64", "float16", "int32", "uint8")


def rows_to_sort(dtype, length):
    random = np.random.default_rng(length)
    if dtype.kind == "f":
        edges = np.array([0.0, -0.0, np.nan, -np.nan, np.inf, -np.inf, 1, -1], dtype)
    else:
        edges = np.array([0, 1, np.iinfo(dtype).min, np.iinfo(dtype).max], dtype)
    anything = np.frombuffer(random.bytes(length * dtype.itemsize), dtype)
    bits = f"u{dtype.itemsize}"
    # These differ in their last bits alone, while the edges among them span the whole range.
    close = (np.ones(length, dtype).view(bits) + random.integers(0, 99, length, bits)).view(dtype)
    few = random.choice(edges, length)
    ordered = np.sort(anything)
    return np.stack(
        [
            anything,
            few,
            np.where(random.random(length) < 0.1, few, close),
            np.full(length, edges[-1]),
            ordered,
            ordered[::-1],
            np.concatenate([ordered[::2], ordered[1::2][::-1]]),
        ]
    )


def check_sorting():
    tt.set_num_threads(3)
    for dtype in map(np.dtype, DTYPES):
        for length in LENGTHS:
            batch = rows_to_sort(dtype, length)
            rising = np.argsort(batch, kind="stable")
            falling = length - 1 - np.argsort(batch[:, ::-1], kind="stable")[:, ::-1]
            values = np.take_along_axis(batch, rising, 1)
            for rows in (slice(None), *(range(len(batch)) if length > 1000 else ())):
                x, case = tt.tensor(batch[rows]), (dtype, length, rows)
                assert np.array_equal(x.argsort().numpy(), rising[rows]), case
                assert np.array_equal(x.argsort(descending=True).numpy(), falling[rows]), case
                assert x.t().msort().t().numpy().tobytes() == values[rows].tobytes(), case


def test_sorting_is_stable_and_keeps_every_bit():
    run_under_each(check_sorting)


def orderings(shape):
    """Keys that are spread out, that tie, that crowd together, and that are not finite."""
    generator = np.random.default_rng(2)
    spread = generator.standard_normal(shape)
    yield spread.astype(np.float32)
    yield np.asfortranarray(spread * 10.0 ** generator.integers(-200, 200, shape))
    yield generator.integers(-3, 4, shape).astype(np.int8)
    yield generator.integers(-(2**63) + 1, 2**63, shape) >> generator.integers(0, 63, shape)
    yield np.sort(spread, axis=-1).astype(np.float16)
    yield generator.choice(np.float32([np.nan, -np.nan, np.inf, -np.inf, 0, -0.0, 1e-40]), shape)


@pytest.mark.parametrize(
    "shape", [(40_003,), (700, 67), (67, 700), (5, 300, 21), (3, 21, 1100), (2100, 3, 2)], ids=str
)
def test_sorting_and_selecting_are_stable(shape):
    for array in orderings(shape):
        x = tt.from_numpy(array)
        for dim, length in enumerate(shape):
            rising = np.argsort(array, dim, kind="stable")
            falling = torch.from_numpy(array).argsort(dim=dim, descending=True, stable=True).numpy()
            assert np.array_equal(x.argsort(dim).numpy(), rising)
            assert np.array_equal(x.argsort(dim, descending=True).numpy(), falling)
            for k in {1, 2, min(9, length), length // 20 + 1, length // 2, length}:
                assert np.array_equal(x.topk(k, dim).indices.numpy(), falling.take(range(k), dim))
                smallest = x.topk(k, dim, largest=False).indices.numpy()
                assert np.array_equal(smallest, rising.take(range(k), dim))
                assert np.array_equal(x.kthvalue(k, dim).indices.numpy(), rising.take(k - 1, dim))


def test_searching_and_binning():
    for array in orderings((50_000,)):
        x, edges = tt.from_numpy(array), np.sort(array[:333])
        numbers = array[array == array]
        for side in ("left", "right"):
            found = tt.searchsorted(tt.from_numpy(edges), tt.from_numpy(numbers), side=side)
            assert np.array_equal(found.numpy(), np.searchsorted(edges, numbers, side))
        expected = np.unique(array, return_inverse=True, return_counts=True, equal_nan=False)
        values, inverse, counts = x.unique(return_inverse=True, return_counts=True)
        np.testing.assert_array_equal(values.numpy(), expected[0])
        np.testing.assert_array_equal(values.numpy()[inverse.numpy()], array)
        assert np.array_equal(counts.numpy(), expected[2])

    array, edges = (
        np.random.default_rng(0).standard_normal(50_000).round(1),
        np.float64([-2, -0.3, 0, 0, 0.1, 1.5]),
    )
    counts = tt.histogram(tt.from_numpy(array), tt.from_numpy(edges)).hist
    assert np.array_equal(counts.numpy(), np.histogram(array, edges)[0])
