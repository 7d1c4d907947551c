"""Data in and out: lists, NumPy arrays, copies and pickles."""

import copy
import gc
import pickle

import ml_dtypes
import numpy as np
import pytest
import torch

import typedtensor as tt

NAMES = [
    "bool",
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
NUMPY_DTYPES = [*map(np.dtype, NAMES), np.dtype(ml_dtypes.bfloat16)]


@pytest.mark.parametrize("dtype", NUMPY_DTYPES, ids=str)
def test_arrays_share_memory_both_ways(dtype):
    array = np.arange(24).reshape(2, 3, 4).astype(dtype)[:, ::-1, 1::2].transpose(2, 0, 1)
    tensor = tt.from_numpy(array)
    assert tensor.dtype is getattr(tt, dtype.name)
    assert tensor.tolist() == array.tolist()
    for back in (tensor.numpy(), np.asarray(tensor)):
        assert (back.dtype, back.strides, back.ctypes.data) == (
            dtype,
            array.strides,
            array.ctypes.data,
        )
    tensor.zero_()
    assert not array.astype(bool).any()


def test_shared_memory_outlives_its_first_owner():
    tensor = tt.from_numpy(np.arange(1000.0))
    source = tt.ones(1000)
    array = source.numpy()
    source.data = tt.zeros(1000)
    del source
    gc.collect()
    filler = [np.zeros(1000), tt.zeros(1000)]
    assert (tensor.sum().item(), array.sum(), len(filler)) == (499500, 1000, 2)


def test_read_only_memory_stays_read_only():
    original = bytes(8)
    tensor = tt.from_numpy(np.frombuffer(original, "f"))
    writes = [lambda: tensor.add_(1), lambda: tensor[0].fill_(1), lambda: tt.ones(2, out=tensor)]
    for write in [*writes, lambda: tensor.__setitem__(0, 1.0), lambda: tensor.numpy().fill(1)]:
        with pytest.raises(ValueError, match="read-only"):
            write()
    assert original == bytes(8)


def test_the_array_of_a_tensor_with_gradient_is_read_only():
    array = tt.ones(2, requires_grad=True).numpy()
    assert not array.flags.writeable
    with pytest.raises(ValueError):
        array.flags.writeable = True


@pytest.mark.parametrize(
    "array",
    [
        np.arange(4, dtype=">f4"),
        np.frombuffer(b"\0" + np.arange(4, dtype="f").tobytes(), "f", offset=1),
        np.array([(0, i) for i in range(4)], dtype="u1,f4")["f1"],
    ],
    ids=["byte-swapped", "unaligned", "field"],
)
def test_awkward_memory_is_copied_or_refused(array):
    assert tt.tensor(array).tolist() == tt.asarray(array).tolist() == [0, 1, 2, 3]
    with pytest.raises(ValueError, match=r"tt\.tensor"):
        tt.from_numpy(array)


@pytest.mark.parametrize(
    ("data", "dtype"),
    [
        ([1.0], tt.float32),
        ([1], tt.int64),
        ([1, 2.5], tt.float32),
        ([True], tt.bool),
        ([1j], tt.complex64),
        ([], tt.float32),
        (range(3), tt.int64),
        (np.zeros(2), tt.float64),
        ([np.zeros(2, "i4")] * 2, tt.int32),
        ([tt.ones(()).double()], tt.float64),
        (np.float16(1), tt.float16),
    ],
)
def test_default_dtypes(data, dtype):
    tensor = tt.tensor(data)
    assert tensor.dtype is dtype
    assert tensor.tolist() == np.array(data).tolist()


def test_python_floats_lose_no_precision_on_the_way_to_float64():
    assert tt.tensor([0.1, 10**30], dtype=tt.float64).tolist() == [0.1, 1e30]


def test_tensor_copies_and_asarray_shares():
    array = np.zeros(2)
    copied, shared = tt.tensor(array), tt.asarray(array)
    array[0] = 1
    assert (copied.tolist(), shared.tolist()) == ([0, 0], [1, 0])
    with pytest.raises(ValueError, match="copy=False"):
        tt.asarray(array, dtype=tt.float32, copy=False)


def holding_itself():
    items = []
    items += [items, items]
    return items


@pytest.mark.parametrize(
    ("data", "options", "error", "message"),
    [
        ([[1, 2], [3]], {}, tt.ShapeError, "ragged"),
        ([1, [2]], {}, tt.ShapeError, "ragged"),
        (holding_itself(), {}, tt.ShapeError, "nested more than 64"),
        (["a"], {}, TypeError, "'a'"),
        ([1, None], {}, TypeError, "None"),
        ([2**63], {}, tt.DTypeError, "out of range"),
        ([-1, 2**63], {}, tt.DTypeError, "out of range"),
        ([300], {"dtype": tt.uint8}, tt.DTypeError, "out of range"),
        (np.zeros(2, "u4"), {}, tt.DTypeError, "uint32"),
        (np.ma.masked_array([1, 2], [0, 1]), {}, TypeError, "mask"),
        ([1], {"device": "gpu"}, tt.DeviceError, "not a device"),
        ([1], {"names": ("a", "b")}, tt.ShapeError, "names"),
    ],
)
def test_bad_data(data, options, error, message):
    with pytest.raises(error, match=message):
        tt.tensor(data, **options)


@pytest.mark.parametrize("protocol", [2, 4, 5])
@pytest.mark.parametrize("dtype", [tt.float32, tt.bfloat16, tt.complex128])
def test_a_pickle_holds_only_the_tensors_own_elements(protocol, dtype):
    whole = tt.tensor(np.arange(1e6)).to(dtype).rename("n")
    written = pickle.dumps(whole[3:1:-1].requires_grad_(), protocol)
    read = pickle.loads(written)
    assert len(written) < 1000
    assert (read.tolist(), read.names, read.dtype, read.requires_grad) == (
        [3, 2],
        ("n",),
        dtype,
        True,
    )


def test_pickles_of_odd_tensors_and_out_of_band():
    for tensor in (tt.zeros(0, 3), tt.ones(()), tt.zeros(2, device="meta"), tt.ones(2).bool()):
        assert repr(pickle.loads(pickle.dumps(tensor))) == repr(tensor)
    buffers = []
    written = pickle.dumps(tt.ones(1000), 5, buffer_callback=buffers.append)
    assert len(written) < 1000
    assert pickle.loads(written, buffers=buffers).tolist() == [1] * 1000


def test_copies():
    x = tt.ones(2, names=("n",), requires_grad=True)
    x.grad = tt.full((2,), 3.0)
    deep, same = copy.deepcopy([x, x])
    assert deep is same and deep.data_ptr() != x.data_ptr() == copy.copy(x).data_ptr()
    assert (deep.names, deep.requires_grad, deep.grad.tolist()) == (("n",), True, [3, 3])


@pytest.mark.parametrize("make", [tt.tensor, tt.as_tensor, tt.asarray])
@pytest.mark.parametrize("name", ["uint16", ">u2", "uint32", "uint64"])
def test_wide_unsigned_arrays_are_cast_without_loss(make, name):
    largest = min(np.iinfo(name).max, 2**63 - 1)
    array = np.array([0, 1, largest], name)
    for data in (array, list(array), array[::-1][::-1]):
        assert make(data, dtype=tt.int64).tolist() == [0, 1, largest]
    assert make(array[2], dtype=tt.int64).item() == largest
    assert make(array, dtype=tt.float64).tolist() == [0, 1, float(largest)]
    assert make(array, dtype=tt.bool).tolist() == [False, True, True]
    assert make(array[:2], dtype=tt.bfloat16).tolist() == make(array[:2], dtype=int).tolist()
    assert make(array[:0], dtype=tt.int8).shape == (0,)
    with pytest.raises(tt.DTypeError, match=f"{largest} is out of range for int16"):
        make(array, dtype=tt.int16)
    with pytest.raises(tt.DTypeError, match=r"dtype=tt\.int64"):
        make(array)


def test_other_dtypes_that_tensors_lack():
    with pytest.raises(tt.DTypeError, match=f"{2**63} is out of range for int64"):
        tt.tensor(np.array([2**63], "uint64"), dtype=tt.int64)
    with pytest.raises(ValueError, match="copy=False"):
        tt.asarray(np.ones(2, "uint16"), dtype=tt.int32, copy=False)
    for dtype in (np.longdouble, ml_dtypes.float8_e5m2):
        assert tt.tensor(np.array([1.5], dtype), dtype=tt.float32).tolist() == [1.5]


def test_deep_copies_of_views_share_memory():
    def copies(library):
        base = library.arange(6.0).view(2, 3)
        weight = library.nn.Parameter(base[0])
        weight.grad = library.ones(3)
        views = [base, base[1], base.T, base[:1].expand(2, 3), base.view(library.int32), weight]
        copied = copy.deepcopy(views)
        copied[1] += 10
        copied[2][0] = -1
        assert copied[-1].grad is None
        return [(x.tolist(), x.stride()) for x in views + copied]

    assert copies(tt) == copies(torch)
    backwards = tt.from_numpy(np.arange(4.0)[::-1])
    whole, part = copy.deepcopy([backwards, backwards[2:]])
    part += 10
    assert (whole.tolist(), backwards.tolist()) == ([3, 2, 11, 10], [3, 2, 1, 0])


def test_a_deep_copy_of_a_parameter_that_refers_to_itself():
    weight = tt.nn.Parameter(tt.ones(1))
    weight.group = [weight]
    copied = copy.deepcopy(weight)
    assert copied.group[0] is copied is not weight


def test_from_dlpack_asks_the_producer_to_move_to_the_host():
    class OnAnotherDevice:
        def __dlpack_device__(self):
            return 8, 0  # Metal

        def __dlpack__(self, *, max_version=None, dl_device=None, copy=None):
            if dl_device != (1, 0) or copy is False:
                raise BufferError("it is not on the host")
            return np.arange(2.0).__dlpack__(max_version=max_version)

    assert tt.from_dlpack(OnAnotherDevice(), device="cpu").tolist() == [0, 1]
    for options in ({}, {"device": "cpu", "copy": False}):
        with pytest.raises(BufferError, match="not on the host"):
            tt.from_dlpack(OnAnotherDevice(), **options)
