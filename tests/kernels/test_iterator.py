"""The strided iterator, on random layouts, against NumPy."""

import math

import ml_dtypes
import numpy as np
import pytest

import typedtensor as tt
from afresh import run_under_each
from declarations import OPERATIONS

DTYPES = [
    "uint8",
    "int8",
    "int16",
    "int32",
    "int64",
    "float16",
    "float32",
    "float64",
    "complex64",
    "complex128",
]
# Either side of a vector, a short row and a tile.
SIZES = (1, 2, 3, 5, 16, 17, 33, 70, 300, 1500, 5000)


def random_shape(random, most):
    shape = []
    for _ in range(random.integers(6)):
        size = int(random.choice(SIZES[: random.choice([4, len(SIZES)])]))
        shape.append(size if math.prod(shape) * size <= most else 1)
    return shape


def random_array(random, shape, dtype, broadcast=True):
    """With dims in any order, gaps, negative strides, and perhaps fewer or shorter dims."""
    if broadcast:
        shape = [1 if random.random() < 0.25 else size for size in shape]
        shape = shape[random.choice([0, 0, 1]) :]
    order = random.permutation(len(shape)) if random.random() < 0.5 else np.arange(len(shape))
    steps = random.choice([1, 1, 1, 1, -1, 2, -3], len(shape))
    memory = random.integers(0, 11, [shape[dim] * abs(steps[dim]) for dim in order])
    laid_out = np.asarray(memory, dtype).transpose(np.argsort(order))
    return laid_out[(*(slice(None, None, step) for step in steps), ...)]


def check_random_layouts(seed, count=250):
    random = np.random.default_rng(seed)
    for case in range(count):
        shape = random_shape(random, 8000 if case % 12 else 100_000)
        dtype, other_dtype = random.choice(DTYPES, 2)
        a, b = (random_array(random, shape, dtype) for _ in range(2))
        mask = np.broadcast_to(random_array(random, shape, "uint8"), shape) > 5
        out, cast = (random_array(random, shape, each, False) for each in (dtype, other_dtype))
        x, y = tt.from_numpy(a), tt.from_numpy(b)

        np.testing.assert_array_equal((x * y).numpy(), a * b, strict=True)
        np.testing.assert_array_equal((x == 3).numpy(), a == 3, strict=True)
        tt.where(tt.tensor(mask), x, y, out=tt.from_numpy(out))
        np.testing.assert_array_equal(out, np.where(mask, a, b))
        before = out.copy()
        tt.from_numpy(out).add_(y, alpha=2)
        np.testing.assert_array_equal(out, before + 2 * b)
        tt.from_numpy(cast).copy_(x)
        np.testing.assert_array_equal(cast, np.broadcast_to(a, shape))
        tt.from_numpy(out).copy_(y)
        np.testing.assert_array_equal(out, np.broadcast_to(b, shape))
        tt.from_numpy(out).fill_(7)
        assert (out == 7).all()
        # The gaps between its elements keep their values, which are below 11.
        tt.from_numpy(out).fill_(99)
        assert (np.asarray(out.base if out.base is not None else out) == 99).sum() == out.size


def check_position_independence():
    random = np.random.default_rng(0)
    values = random.normal(size=(3, 1100)) * 10.0 ** random.integers(-1, 2, 1100)
    # Some send their whole block down a slower path, and the second block has none.
    values[:, :500:50] = [np.nan, np.inf, -np.inf, 0, -0.0, 1e30, -1e30, 1e-40, 1, -1]
    values[:, 512:1024] = np.abs(values[:, 512:1024])
    compared = 0
    for operation in OPERATIONS:
        required = [p.holds_tensors for p in operation.parameters if not p.has_default]
        function = getattr(tt, operation.name, None)
        if operation.style != "Elementwise" and operation.name != "pow":
            continue
        for dtype in (tt.float32, tt.float64, tt.bfloat16):
            inputs = [tt.tensor(row).to(dtype) for row in values[: len(required)]]
            try:
                whole = function(*inputs).numpy()
            except (TypeError, ValueError):
                continue  # It is private, or for other arguments.
            for start, length in [(1, 1099), (500, 600), (3, 67), (50, 1), (250, 7), (700, 1)]:
                part = function(*(x.narrow(0, start, length) for x in inputs)).numpy()
                expected = whole[start : start + length]
                assert np.array_equal(part, expected, equal_nan=True), (operation.name, dtype)
            compared += 1
    assert compared > 200


def check_transposed_operands():
    random = np.random.default_rng(0)
    for dtype in ("uint8", "float16", "float32", "int64"):
        for shape in ((33, 47), (300, 70), (45, 3, 130)):
            a, b, c = random.integers(0, 9, (3, *shape)).astype(dtype)
            x, y, z = (tt.from_numpy(np.asfortranarray(each)) for each in (a, b, c))
            np.testing.assert_array_equal((x * y).numpy(), a * b)
            np.testing.assert_array_equal(x.flip(0).numpy(), a[::-1])
            np.testing.assert_array_equal((x + y[0]).numpy(), a + b[0])
            np.testing.assert_array_equal(x.clamp(y, tt.from_numpy(c)).numpy(), a.clip(b, c))
            np.testing.assert_array_equal(z.copy_(tt.from_numpy(a)).numpy(), a)


def check_casts_between_floats_and_integers():
    # A large value sends its whole block down another path, and the last block has none.
    integers = np.random.default_rng(0).integers(-(2**31), 2**31, 1500)
    integers[:1000:300] = [2**31, -(2**31) - 1, 2**40 + 2**17 + 1, -(2**62)]
    for floats in (integers.astype("float32"), integers.astype("float64")):
        dtype = getattr(tt, floats.dtype.name)
        np.testing.assert_array_equal(tt.tensor(integers).to(dtype).numpy(), floats)
        for name in ("uint8", "int8", "int16", "int64"):
            expected = (floats / 3).astype("int64").astype(name)
            np.testing.assert_array_equal(
                tt.tensor(floats / 3).to(getattr(tt, name)).numpy(), expected
            )
    # Every bfloat16, the ties between them, and the floats on either side of both.
    bits = (np.arange(2**17, dtype=np.uint32)[:, None] << 15) + np.int32([-1, 0, 1]).view(np.uint32)
    floats = bits.ravel()[:-5].view(np.float32)
    with np.errstate(invalid="ignore"):
        expected = floats.astype(ml_dtypes.bfloat16).astype(np.float32)
    np.testing.assert_array_equal(tt.tensor(floats).bfloat16().float().numpy(), expected)


def check_signs_of_halves():
    for dtype in (np.float16, ml_dtypes.bfloat16):
        a = np.arange(2**16, dtype=np.uint16).view(dtype)
        b = np.roll(a, 12345)
        x, y = tt.tensor(a), tt.tensor(b)
        fused = tt.fuse(lambda x, y: (-x).abs().copysign(y.neg()) * 1)(x, y)
        found = -x, abs(x), x.copysign(y), x.copysign(y[:1]), fused
        wide, signs = a.astype("float32"), b.astype("float32")
        wanted = -wide, abs(wide), *(np.copysign(wide, each) for each in (signs, signs[0], -signs))
        for ours, theirs in zip(found, wanted, strict=True):
            values, numbers = ours.float().numpy(), ~np.isnan(wide)
            np.testing.assert_array_equal(values, theirs)
            np.testing.assert_array_equal(np.signbit(values[numbers]), np.signbit(theirs[numbers]))


def check_everything():
    check_signs_of_halves()
    check_transposed_operands()
    check_casts_between_floats_and_integers()
    check_random_layouts(seed=len(tt._native.instruction_set()))
    check_position_independence()
    every_half = np.arange(2**16, dtype=np.uint16).view(np.float16)
    np.testing.assert_array_equal(tt.tensor(every_half).float().numpy(), every_half)
    ordered = np.sort(every_half[np.isfinite(every_half)]).astype(np.float32)
    ties = np.append((ordered[1:] + ordered[:-1]) / 2, np.float32([65520, -65520]))
    for near_ties in (ties, np.nextafter(ties, np.inf), np.nextafter(ties, -np.inf)):
        with np.errstate(over="ignore"):
            expected = near_ties.astype(np.float16)
        np.testing.assert_array_equal(tt.tensor(near_ties).half().numpy(), expected)


def test_layouts_positions_and_casts_on_every_instruction_set():
    run_under_each(check_everything)


def test_any_non_zero_byte_is_true():
    flags = tt.from_numpy(np.array([0, 1, 2, 255] * 40, np.uint8).view(bool))
    assert flags.int().tolist() == [0, 1, 1, 1] * 40
    assert (~flags).tolist() == [True, False, False, False] * 40


@pytest.mark.parametrize("dtype", ["uint8", "int32", "int64"])
def test_casting_any_float_to_an_integer_is_defined(dtype):
    lowest = np.iinfo(dtype).min
    floats = tt.tensor([math.nan, math.inf, -math.inf, 1e30, 2.9] * 20)
    assert floats.to(getattr(tt, dtype)).tolist() == [lowest, lowest, lowest, lowest, 2] * 20


def test_offsets_beyond_32_bits():
    memory = np.zeros(2**32 + 2, np.uint8)  # Pages that are never touched cost nothing.
    sparse = memory[:: 2**31]
    sparse[:] = [1, 2, 3]
    assert (tt.from_numpy(sparse) + tt.from_numpy(sparse[::-1]) * 2).tolist() == [7, 6, 5]


@pytest.mark.parametrize("gap", [1, 4, 63, 64, 4095])
def test_copies_at_any_distance_within_a_page(gap):
    for length in (15, 16, 17, 128, 129, 2048, 3001):
        memory = np.random.default_rng(0).integers(0, 256, 8192 + gap + length + 9, np.uint8)
        expected, x, start = memory.copy(), tt.from_numpy(memory), 8192 + gap
        expected[start : start + length] = memory[:length]
        x[start : start + length].copy_(x[:length])
        np.testing.assert_array_equal(memory, expected)
