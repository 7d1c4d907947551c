"""Sorting on every instruction set, against NumPy's stable sort."""

import numpy as np

import typedtensor as tt
from afresh import run_under_each

# Around every size of network, then long enough to be split among threads.
LENGTHS = (*range(1, 36), 63, 64, 65, 127, 128, 129, 255, 256, 257, 1001, 70_001)
DTYPES = ("float32", "float64", "int64", "float16", "int32", "uint8")


def lines(dtype, length):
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
            batch = lines(dtype, length)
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
