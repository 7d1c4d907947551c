"""The reduction kernel's paths, against NumPy: tiles, parts and strides."""

import itertools

import numpy as np
import pytest
import scipy.special

import typedtensor as tt

SHAPES = [(70_001,), (3, 9001), (9001, 3), (131, 1100), (17, 2, 33, 5), (2000, 2, 2, 2), (1, 65, 1)]
ORACLES = {
    "sum": np.sum,
    "mean": np.mean,
    "amax": np.max,
    "amin": np.min,
    "any": np.any,
    "all": np.all,
    "count_nonzero": np.count_nonzero,
    "logsumexp": scipy.special.logsumexp,
}


def layouts(array):
    yield array
    yield np.asfortranarray(array)
    yield np.repeat(array, 2, -1)[::-1, ...][..., ::2]
    yield np.broadcast_to(array[:1], array.shape)


def sets_of_dims(rank):
    return [dims for n in range(rank) for dims in itertools.combinations(range(rank), n + 1)]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_float_reductions_on_any_strides(shape):
    values = np.random.default_rng(0).integers(-3, 30, shape).astype(np.float32) / 4
    for array, dims in itertools.product(layouts(values), sets_of_dims(len(shape))):
        x, exact = tt.from_numpy(array), array.astype(np.float64)
        for name, oracle in ORACLES.items():
            got = getattr(tt, name)(x, dims[::-1]).numpy()
            np.testing.assert_allclose(got, oracle(exact, dims), 1e-6, 1e-6, err_msg=name)
        np.testing.assert_allclose(x.var(dims, correction=0).numpy(), exact.var(dims), 1e-5)
        np.testing.assert_allclose(x.norm(3, dims).numpy(), np.cbrt(abs(exact**3).sum(dims)), 1e-5)


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int8", "int16", "int32", "int64", "float16"])
def test_narrow_dtypes_on_any_strides(dtype):
    for shape in SHAPES[:4]:
        values = np.random.default_rng(1).integers(-100, 100, shape).clip(-100 * (dtype != "bool"))
        for array, dim in itertools.product(layouts(values.astype(dtype)), range(len(shape))):
            x = tt.from_numpy(array)
            assert np.array_equal(x.amax(dim).numpy(), array.max(dim))
            assert np.array_equal(x.amin(dim).numpy(), array.min(dim))
            assert np.array_equal(x.all(dim).numpy(), array.all(dim))
            if dtype != "bool":
                assert np.array_equal(x.argmax(dim).numpy(), array.argmax(dim))
            if dtype != "float16":
                assert np.array_equal(x.sum(dim).numpy(), array.sum(dim, dtype=np.int64))


@pytest.mark.parametrize("shape", SHAPES[:5], ids=str)
def test_complex_reductions(shape):
    real, imag = np.random.default_rng(2).standard_normal((2, *shape))
    for array, dim in itertools.product(layouts(real + 1j * imag), range(len(shape))):
        x = tt.from_numpy(array)
        np.testing.assert_allclose(x.mean(dim).numpy(), array.mean(dim), atol=1e-12)
        np.testing.assert_allclose(x.var(dim, False).numpy(), array.var(dim), atol=1e-12)


@pytest.mark.parametrize("shape", [(7, 1100), (300, 70), (3, 40, 9), (1, 8)], ids=str)
@pytest.mark.parametrize("dtype", ["float32", "float64", "int32"])
@pytest.mark.filterwarnings("ignore:overflow")
def test_scans_on_any_strides(shape, dtype):
    values = np.random.default_rng(0).uniform(-2.5, 2.5, shape).astype(dtype)
    wide, result = ("int64", "int64") if dtype == "int32" else ("float64", dtype)
    for array, dim in itertools.product(layouts(values), range(len(shape))):
        x = tt.from_numpy(array)
        for ours, theirs in ((x.cumsum, np.cumsum), (x.cumprod, np.cumprod)):
            np.testing.assert_array_equal(
                ours(dim).numpy(), theirs(array, dim, wide).astype(result)
            )
        if dtype != "int32":
            leaf = tt.zeros_like(x, requires_grad=True)
            backwards = np.flip(np.flip(array, dim).cumsum(dim, wide), dim).astype(result)
            np.testing.assert_array_equal(
                tt.autograd.grad(leaf.cumsum(dim), leaf, x)[0].numpy(), backwards
            )


def test_a_nan_wins_at_every_position():
    for length in (1, 7, 16, 67, 130):
        x = tt.from_numpy(np.where(np.eye(length), np.nan, 1).astype(np.float32))
        for dim in (0, 1):
            assert np.isnan(x.amax(dim).numpy()).all()
            assert np.isnan(x.amin(dim).numpy()).all()
            assert x.argmax(dim).tolist() == x.argmin(dim).tolist() == list(range(length))


def test_long_sums_lose_nothing_on_any_axis():
    ones = tt.ones(18_000_000, 2)
    assert ones.mean(0).tolist() == [1, 1]
    assert tt.ones(1, 17).expand(18_000_000, 17).mean(0).tolist() == [1] * 17
    tenths = tt.full((300_000, 32), 0.1)
    np.testing.assert_allclose(tenths.sum(0).numpy(), 300_000 * float(np.float32(0.1)), 3e-7)


@pytest.mark.parametrize("dtype", [tt.float16, tt.bfloat16])
def test_halves_accumulate_in_float32(dtype):
    x = tt.full((100_000,), 2.0, dtype=dtype)
    assert x.mean().item() == 2
    assert x.norm().item() == pytest.approx(400_000**0.5, rel=4e-3)


def test_variance_is_unharmed_by_an_offset():
    assert tt.full((1001, 3), 0.1).std(0).tolist() == [0, 0, 0]
    array = (np.random.default_rng(3).standard_normal(100_000) + 1e4).astype(np.float32)
    assert tt.from_numpy(array).var().item() == pytest.approx(array.var(ddof=1, dtype=float), 1e-6)


def test_results_do_not_depend_on_the_thread_count():
    array = np.random.default_rng(4).standard_normal((3001, 307)).astype(np.float32)

    def results():
        x, weight = tt.tensor(array, requires_grad=True), tt.ones(307, requires_grad=True)
        y = tt.nn.functional.layer_norm(x, 307, weight).softmax(0)
        found = [x.sum(), x.sum(0), x.var(1), y, *tt.autograd.grad((y * x).sum(), (x, weight))]
        return [each.numpy().tobytes() for each in found]

    before = tt.get_num_threads()
    try:
        tt.set_num_threads(1)
        alone = results()
        for count in (2, 5):
            tt.set_num_threads(count)
            assert results() == alone
    finally:
        tt.set_num_threads(before)
