"""The rules that every operation shares, and what bad input does."""

import traceback

import numpy as np
import pytest

import typedtensor as tt

floats, ints = tt.ones(2, 3), tt.ones(2, 3, dtype=tt.int64)


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda: floats + floats.double(), tt.DTypeError, r"add\(\).*\n.*\.to\(tt\.float64\)"),
        (lambda: floats.bool() * floats, tt.DTypeError, r"\.to\(tt\.float32\)"),
        (lambda: floats + tt.tensor(1.0, dtype=tt.float64), tt.DTypeError, "dtypes differ"),
        (lambda: ints.sin(), tt.DTypeError, r"\.to\(tt\.float32\)"),
        (lambda: ints / ints, tt.DTypeError, r"\.to\(tt\.float32\)"),
        (lambda: ints + 0.5, tt.DTypeError, "0.5 does not fit a tensor of int64"),
        (lambda: floats.bool() + 1, tt.DTypeError, "1 does not fit a tensor of bool"),
        (lambda: ints.byte() + 256, tt.DTypeError, "256 is out of range for uint8"),
        (lambda: ints + 2**63, tt.DTypeError, "does not fit"),
        (lambda: floats + floats.to("meta"), tt.DeviceError, "cpu and meta"),
        (lambda: floats.to("meta").cpu(), tt.DeviceError, "no data"),
        (lambda: tt.zeros(2, device="cuda:29"), tt.DeviceError, "(?i)cuda"),
        (lambda: floats + tt.ones(2), tt.ShapeError, r"\(2, 3\) and \(2,\) do not broadcast"),
        (lambda: floats @ floats, tt.ShapeError, "sizes 3 and 2 differ"),
        (lambda: floats.reshape(4, -1), tt.ShapeError, "6 elements"),
        (lambda: floats.T.view(6), tt.ShapeError, "use reshape"),
        (lambda: floats.sum(2), IndexError, "dim 2 is out of range"),
        (lambda: floats.sum((0, -2)), tt.ShapeError, "appears twice"),
        (lambda: floats[2], IndexError, "out of range"),
        (lambda: tt.zeros(-1), tt.ShapeError, "negative"),
        (lambda: tt.zeros(2**40, 2**40), tt.ShapeError, "overflows"),
        (lambda: tt.zeros(0, 2**40, 2**40), tt.ShapeError, "overflows"),
        (lambda: tt.zeros(2**70), OverflowError, "too far from zero"),
        (lambda: tt.zeros(2**55), MemoryError, None),
        (lambda: tt.zeros([1] * 65), tt.ShapeError, "at most 64 dims"),
        (lambda: tt.ones(1).expand(2**62, 4), tt.ShapeError, "overflows"),
        (lambda: floats.sum(1.5), TypeError, "'dim' must be .*, not float"),
        (lambda: floats.sum(axes=0), TypeError, "unexpected keyword argument 'axes'"),
        (lambda: floats.transpose(0), TypeError, "missing argument 'dim1'"),
        (lambda: floats.transpose(0, 1, dim1=1), TypeError, "'dim1' twice"),
        (lambda: tt.neg(floats, out=3), TypeError, "'out' must be a tensor"),
    ],
)
def test_a_mistake_names_its_cause(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()


def test_an_error_is_one_exception_that_ends_at_the_users_line():
    with pytest.raises(tt.ShapeError) as caught:
        floats + tt.ones(2)
    assert caught.value.__context__ is None
    assert len(traceback.extract_tb(caught.value.__traceback__)) == 1
    assert traceback.format_exception_only(caught.value)[0].startswith("typedtensor.ShapeError")


@pytest.mark.parametrize(
    ("write", "error"),
    [
        (lambda x: x.add_(tt.ones(5, 2, 3, dtype=tt.int64)), tt.ShapeError),
        (lambda x: x.add_(0.5), tt.DTypeError),
        (lambda x: tt.neg(floats, out=x), tt.DTypeError),
        (lambda x: tt.neg(ints[0], out=x), tt.ShapeError),
        (lambda x: x.floor_divide_(tt.tensor([2, 2, 0])), ZeroDivisionError),
        (lambda x: x.remainder_(0), ZeroDivisionError),
        (lambda x: x.__setitem__(tt.tensor([0, 2]), 9), IndexError),
        (lambda x: x[:1].expand(4, 3).add_(1), ValueError),
    ],
)
def test_a_refused_write_changes_nothing(write, error):
    x = tt.full((2, 3), 7)
    with pytest.raises(error):
        write(x)
    assert x.tolist() == [[7] * 3] * 2


def test_writes_give_what_copying_the_inputs_first_would():
    array = np.arange(1.0, 17.0).reshape(4, 4)
    for change in (
        lambda a: a.__isub__(a[:, :1]),
        lambda a: a.__iadd__(a.T),
        lambda a: a[1:].__imul__(a[:-1]),
        lambda a: a.__setitem__(..., a[::-1, ::-1]),
    ):
        ours, theirs = tt.tensor(array), array.copy()
        change(ours), change(theirs)
        np.testing.assert_array_equal(ours.numpy(), theirs)
    a = tt.tensor(array)
    np.testing.assert_array_equal(tt.mm(a, a, out=a).numpy(), array @ array)


def test_overlap_is_seen_between_two_tensors_over_one_array():
    array = np.arange(5000.0)
    expected = array[1:] + array[:-1]
    tt.from_numpy(array[1:]).add_(tt.from_numpy(array[:-1]))
    np.testing.assert_array_equal(array[1:], expected)


def test_forms_that_retype_return_the_same_object_and_leave_views_alone():
    x = tt.zeros(2, 1, 3)
    view = x.alias()
    assert x.squeeze_(1).transpose_(0, 1).unsqueeze_(0) is x
    x.add_(1)
    assert (x.shape, view.shape, view.sum().item()) == ((1, 3, 2), (2, 1, 3), 6)


def test_meta_tensors_have_types_and_gradients_but_no_memory():
    w = tt.zeros(10**6, 10**6, names=("d", "out"), device="meta", requires_grad=True)
    (tt.zeros(10**6, 10**6, device="meta") @ w).tanh().sum().backward()
    assert (w.grad.shape, w.grad.names, w.grad.device) == (w.shape, w.names, "meta")


def test_sizes_beyond_32_bits():
    x = tt.tensor([1, 2], dtype=tt.uint8).expand(2**33, 2)
    assert (x.numel(), x[2**33 - 1].tolist(), x[2**32 :].shape) == (2**34, [1, 2], (2**32, 2))


def test_views_have_numpys_strides():
    """A reshape is a view exactly when NumPy's is."""
    random = np.random.default_rng(0)
    for _ in range(500):
        sizes = random.choice([1, 2, 3, 4, 6], random.integers(1, 5))
        steps = tuple(
            slice(None, None, int(step)) for step in random.choice([1, 1, -1, 2], len(sizes))
        )
        array = random.random(sizes)[steps].transpose(random.permutation(len(sizes)))
        target, left = [], array.size
        while left > 1:
            target.append(int(random.choice([d for d in range(1, left + 1) if left % d == 0])))
            left //= target[-1]
        ours, theirs = tt.from_numpy(array).reshape(target).numpy(), array.reshape(target)
        np.testing.assert_array_equal(ours, theirs)
        assert np.shares_memory(ours, array) == np.shares_memory(theirs, array)
