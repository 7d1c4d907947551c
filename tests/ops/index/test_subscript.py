"""`__getitem__` and `__setitem__`, against NumPy on random keys and PyTorch's gradients."""

import random

import numpy as np
import pytest
import torch

import typedtensor as tt


def random_slice(rng, size):
    start, stop = (rng.choice([None, rng.randint(-size - 2, size + 2)]) for _ in range(2))
    return slice(start, stop, rng.choice([None, 1, 2, 3, -1, -2, 2**70, -(2**70)]))


def random_key(rng, shape):
    """NumPy and PyTorch place index dims differently beside ints, so a key has only one kind."""
    advanced, count = rng.random() < 0.6, rng.randint(0, 3)
    key, dim, has_ellipsis = [], 0, False
    while dim < len(shape) and rng.random() < 0.9:
        size, choice = shape[dim], rng.random()
        if choice < 0.1:
            key.append(None)
            continue
        if choice < 0.2 and not has_ellipsis:
            key.append(...)
            has_ellipsis, dim = True, rng.randint(dim + 1, len(shape))
            key += [random_slice(rng, rest) for rest in shape[dim:]]
            break
        if choice < 0.5 or size == 0:
            key.append(random_slice(rng, size))
        elif not advanced:
            key.append(rng.randrange(-size, size))
        elif choice < 0.65:
            covered = shape[dim : dim + rng.randint(1, 2)]
            mask = np.zeros(covered, bool)
            mask.flat[rng.sample(range(mask.size), min(count, mask.size))] = True
            key.append(mask)
            dim += len(covered) - 1
        else:
            sizes = rng.choice([(count,), (1,), (2, 1), (2, count)])
            values = [rng.randrange(-size, size) for _ in range(int(np.prod(sizes)))]
            key.append(np.array(values, rng.choice(["int32", "int64"])).reshape(sizes))
        dim += 1
    return tuple(key)


def random_cases(seed, count=250):
    """An array of random strides, a key, and what NumPy selects."""
    rng = random.Random(seed)
    for _ in range(count):
        shape = [rng.choice([0, 1, 2, 3, 3, 4, 5]) for _ in range(rng.randint(0, 4))]
        dtype = rng.choice(["uint8", "int16", "float32", "float64", "complex128"])
        array = (np.arange(np.prod(shape, dtype=int) * 2 ** len(shape)) % 97).astype(dtype)
        array = array.reshape([2 * size for size in shape])
        steps = [rng.choice([slice(size), slice(None, None, -2)]) for size in shape]
        array = array[(*steps, ...)].transpose(rng.sample(range(len(shape)), len(shape)))
        key = random_key(rng, array.shape)
        try:
            yield array, key, np.asarray(array[key])
        except IndexError:
            yield array, key, None


def as_tensors(key):
    return tuple(tt.from_numpy(part) if isinstance(part, np.ndarray) else part for part in key)


@pytest.mark.parametrize("seed", range(8))
def test_reading_is_numpys(seed):
    for array, key, expected in random_cases(seed):
        x = tt.from_numpy(array)
        if expected is None:
            with pytest.raises((IndexError, tt.ShapeError)):
                x[as_tensors(key)]
            continue
        for spelling in (key, as_tensors(key)):
            np.testing.assert_array_equal(x[spelling].numpy(), expected, str(key), strict=True)
        is_basic = not any(isinstance(part, np.ndarray) for part in key)
        assert np.shares_memory(x[key].numpy(), array) == (is_basic and expected.size > 0)


@pytest.mark.parametrize("seed", range(8, 16))
def test_writing_is_numpys(seed):
    for array, key, selected in random_cases(seed):
        if selected is None:
            continue
        whole = (100 + np.arange(selected.size) % 50).reshape(selected.shape).astype(array.dtype)
        values = [7, np.asarray(whole)] + [np.asarray(row) for row in np.atleast_1d(whole)[:1]]
        for value in values:
            expected = array.copy()
            expected[key] = value
            tt.from_numpy(array)[as_tensors(key)] = as_tensors([value])[0]
            np.testing.assert_array_equal(array, expected, str(key))


KEYS = [
    1,
    (slice(None), slice(1, None, 2)),
    ([2, 0], slice(None), [1, 3]),
    (0, slice(None), [3, 1]),
    (slice(None), [[0], [2]], [1, 3]),
    [True, False, True],
    np.arange(60).reshape(3, 4, 5) % 7 == 0,
    True,
]


@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
@pytest.mark.parametrize("value_dims", [0, 1, 9])
def test_gradients_of_writes(key, value_dims):
    def derivatives(library):
        rng = np.random.default_rng(0)
        x = library.tensor(rng.normal(size=(3, 4, 5)), requires_grad=True)
        shape = x[key].shape[-value_dims:] if value_dims else ()
        value = library.tensor(rng.normal(size=shape), requires_grad=True)
        y = x + 1
        y[key] = value * value
        y[key] += 2
        first = library.autograd.grad((y**3).sum(), (x, value), create_graph=True)
        second = library.autograd.grad(sum((each**2).sum() for each in first), (x, value))
        return [each.detach().numpy() for each in (y, *first, *second)]

    for ours, theirs in zip(derivatives(tt), derivatives(torch), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-12)


def test_gradient_of_a_negative_step():
    x = tt.zeros(5, requires_grad=True)
    (x[3::-2] * tt.tensor([10.0, 20.0])).sum().backward()
    assert x.grad.tolist() == [0, 20, 0, 10, 0]


def test_a_value_or_an_index_may_overlap_the_destination():
    x = tt.arange(5)
    x[1:] = x[:-1]
    assert x.tolist() == [0, 0, 1, 2, 3]
    x = tt.tensor([1, 2, 3, 0])
    x[x] = x
    assert x.tolist() == [0, 1, 2, 3]
    mask = tt.tensor([[True, True], [False, False]])
    mask[mask.T] = False
    assert mask.tolist() == [[False, True], [False, False]]


@pytest.mark.parametrize(
    ("key", "names"),
    [
        (0, ("seq", "feature")),
        ((slice(1), None, ..., -1), ("batch", None, "seq")),
        ((slice(None), [2, 0]), ("batch", "seq", "feature")),
        ((slice(None), tt.tensor([2], names=("kept",))), ("batch", "kept", "feature")),
        (([[0]], 1), (None, None, "feature")),
        (([0], slice(None), [0]), (None, "seq")),
        ([True, False], ("batch", "seq", "feature")),
        (tt.ones(2, 3) > 0, (None, "feature")),
    ],
)
def test_names(key, names):
    assert tt.zeros(2, 3, 4, names=("batch", "seq", "feature"))[key].names == names


@pytest.mark.parametrize(
    ("key", "error", "words"),
    [
        (2, IndexError, "index 2 is out of range for axis 0"),
        (10**30, IndexError, "out of range"),
        (tt.tensor(-(2**63)), IndexError, "out of range"),
        ((slice(None), [0, -4]), IndexError, "index -4 is out of range"),
        (([0, 1], [0, 3]), IndexError, "index 3 is out of range for axis 1 of size 3"),
        ((slice(0), [3]), IndexError, "index 3 is out of range"),
        (np.array([2**64 - 1], "uint64"), IndexError, "out of range"),
        ((0, 0, 0), IndexError, "too many indices"),
        ((..., ...), IndexError, "only one '...'"),
        (([0, 1], [0, 1, 2]), tt.ShapeError, "do not broadcast"),
        ([True], tt.ShapeError, "sizes 2 and 1 differ"),
        (tt.ones(2, names=("seq",)) > 0, tt.ShapeError, "names 'batch' and 'seq' differ"),
        (tt.zeros(1), tt.DTypeError, "int64"),
        (tt.zeros(2, dtype=tt.uint8), tt.DTypeError, "not uint8"),
        (tt.zeros(1, dtype=tt.int64, device="meta"), tt.DeviceError, "meta"),
        (slice(None, None, 0), ValueError, "step cannot be zero"),
        (slice(0.5), TypeError, "bounds must be ints"),
        (1.0, TypeError, "not float"),
        ("batch", TypeError, "not str"),
    ],
)
def test_bad_keys_change_nothing(key, error, words):
    x = tt.zeros(2, 3, names=("batch", "seq"))
    with pytest.raises(error, match=words):
        x[key]
    with pytest.raises(error, match=words):
        x[key] = 1
    assert not x.any()


@pytest.mark.parametrize(
    ("value", "error"),
    [
        (tt.ones(2), tt.ShapeError),
        (tt.ones(3, names=("batch",)), tt.ShapeError),
        (tt.ones(3, dtype=tt.float64), tt.DTypeError),
        (1j, tt.DTypeError),
        ([1, 2, 3], TypeError),
    ],
)
@pytest.mark.parametrize("key", [0, [1], [False, True]])
def test_bad_values_change_nothing(key, value, error):
    x = tt.zeros(2, 3, names=("batch", "seq"))
    with pytest.raises(error):
        x[key] = value
    assert not x.any()


@pytest.mark.parametrize("key", [0, [0], [True, False]])
def test_what_cannot_be_written(key):
    with pytest.raises(tt.GradientError, match="leaf"):
        tt.zeros(2, requires_grad=True)[key] = 1
    with pytest.raises(ValueError, match="read-only"):
        tt.frombuffer(b"ab", dtype=tt.uint8)[key] = 1
    with pytest.raises(TypeError, match="cannot be deleted"):
        del tt.zeros(2)[key]


def test_a_write_is_seen_by_backward():
    weight, x, index = tt.ones(2, requires_grad=True), tt.ones(2), tt.tensor([0])
    product, picked = (weight * x).sum(), weight[index].sum()
    x[index] = 5
    index[0] = 1
    for result in (product, picked):
        with pytest.raises(tt.GradientError):
            result.backward()


def test_parameters_can_be_indexed_and_written_without_gradient():
    weight = tt.nn.Parameter(tt.zeros(2, 2))
    with tt.no_grad():
        weight[0] = 1
        weight[[1], [1]] = 2
    assert weight[:, 1].tolist() == [1, 2]
    assert weight.requires_grad and weight.is_leaf


def test_the_meta_device_needs_no_data():
    x = tt.zeros(10**6, 10**6, device="meta")
    assert x[[0, 1], ::2].shape == (2, 500_000)
    x[x > 0] = 0
    with pytest.raises(tt.DeviceError, match="data"):
        x[x > 0]


def test_index_put_in_place():
    x = tt.zeros(2, 3)
    rows, mask = tt.tensor([1, 1]), tt.tensor([True, False, True])
    assert x.index_put_((rows,), tt.ones(3), accumulate=True) is x
    x.index_put_((rows, mask), tt.tensor([5.0, 6.0]))
    assert x.tolist() == [[0, 0, 0], [5, 2, 6]]

    values = tt.ones(2, 3, requires_grad=True)
    (x.index_put_((rows,), values, accumulate=True) * 3).sum().backward()
    assert values.grad.tolist() == [[3] * 3] * 2


def test_anything_with_an_index_is_an_int():
    class One:
        def __index__(self):
            return 1

    x = tt.arange(3)
    assert (x[One()].tolist(), x[One() :].tolist(), x[: tt.tensor([1])].tolist()) == (
        1,
        [1, 2],
        [0],
    )
