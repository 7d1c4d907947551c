import gc
import weakref

import numpy as np
import pytest
import torch

import typedtensor as tt
from typedtensor._properties import DTYPES


@pytest.fixture(params=["cpu", "cuda"])
def place(request):
    if request.param == "cuda":
        request.getfixturevalue("real_gpu")
        if not torch.cuda.is_available():
            pytest.skip("this PyTorch has no CUDA")
    return request.param


@pytest.mark.parametrize("name", [dtype.__name__ for dtype in DTYPES if dtype.__name__[0] != "q"])
def test_memory_is_shared_with_pytorch(name, place):
    theirs = torch.arange(12, device=place).to(getattr(torch, name)).view(3, 4)[1:, ::2].T
    ours = tt.from_dlpack(theirs)
    back = torch.from_dlpack(ours)
    assert (ours.dtype, ours.device.type) == (getattr(tt, name), place)
    assert (back.dtype, back.device) == (theirs.dtype, theirs.device)
    assert ours.data_ptr() == back.data_ptr() == theirs.data_ptr()
    assert ours.tolist() == back.tolist() == theirs.tolist()


@pytest.mark.parametrize("shape", [(), (0,), (2, 0, 3)])
def test_scalars_and_empty_tensors(shape, place):
    assert tt.from_dlpack(torch.ones(shape, device=place)).shape == shape
    assert torch.from_dlpack(tt.ones(shape, device=place)).shape == shape


def test_negative_strides():
    array = np.arange(12.0).reshape(3, 4)[::-1, ::-2]
    tensor = tt.from_dlpack(array)
    assert tensor.tolist() == array.tolist()
    back = np.from_dlpack(tensor, copy=False)
    assert back.strides == array.strides and np.shares_memory(back, array)
    assert torch.from_dlpack(tensor).tolist() == array.tolist()


def test_read_only_memory_stays_so():
    array = np.zeros(2)
    array.flags.writeable = False
    tensor = tt.from_dlpack(array)
    with pytest.raises(ValueError, match="read-only"):
        tensor.add_(1)
    assert not np.from_dlpack(tensor).flags.writeable
    with pytest.raises(BufferError, match="read-only"):
        tensor.__dlpack__()


def test_memory_lives_as_long_as_its_last_user():
    array = np.ones(3)
    alive = weakref.ref(array)
    users = [np.from_dlpack(tt.from_dlpack(array)), tt.from_dlpack(array).__dlpack__()]
    del array
    while users:
        gc.collect()
        assert alive() is not None
        users.pop(0)
    assert alive() is None


def test_a_write_by_the_consumer_is_noticed_by_backward():
    x, weight = tt.ones(2), tt.ones(2, requires_grad=True)
    loss = (x * weight).sum()
    torch.from_dlpack(x).mul_(2)
    with pytest.raises(tt.GradientError, match="changed in place"):
        loss.backward()


@pytest.mark.parametrize("shared_first", [True, False])
def test_a_write_to_shared_gpu_memory_is_noticed_by_backward(gpu, shared_first):
    x, weight = tt.ones(2, device=gpu), tt.ones(2, device=gpu, requires_grad=True)
    # An import counts its own versions, as another library would.
    other = tt.from_dlpack(x) if shared_first else None
    loss = (x * weight).sum()
    other = other if shared_first else tt.from_dlpack(x)
    loss.backward(retain_graph=True)
    other.mul_(2)
    with pytest.raises(tt.GradientError, match="changed in place"):
        loss.backward()


def test_copies_and_old_producers():
    class Old:
        def __dlpack__(self, stream=None):
            return array.__dlpack__()

        def __dlpack_device__(self):
            return (1, 0)

    array = np.zeros(2)
    shared = tt.from_dlpack(Old())
    assert shared.data_ptr() == array.ctypes.data != tt.from_dlpack(array, copy=True).data_ptr()
    assert not np.shares_memory(np.from_dlpack(shared, copy=True), array)
    with pytest.raises(tt.DeviceError, match="copy=False"):
        tt.from_dlpack(array, device="meta", copy=False)


def test_refusals():
    with pytest.raises(BufferError, match="detach"):
        np.from_dlpack(tt.ones(2, requires_grad=True))
    with pytest.raises(BufferError, match="no data"):
        tt.ones(2, device="meta").__dlpack__()
    with pytest.raises(ValueError, match="stream"):
        tt.ones(2).__dlpack__(stream=5)
    with pytest.raises(tt.DTypeError, match="32 bits"):
        tt.from_dlpack(np.zeros(2, "uint32"))
    with pytest.raises(TypeError, match="not list"):
        tt.from_dlpack([1])
    capsule = tt.ones(2).__dlpack__()
    assert tt.from_dlpack(capsule).tolist() == [1, 1]
    with pytest.raises(ValueError, match="only once"):
        tt.from_dlpack(capsule)


def test_a_gpu_tensor_can_be_asked_for_on_the_host(gpu):
    assert np.from_dlpack(tt.ones(2, device=gpu), device="cpu").tolist() == [1, 1]


@pytest.mark.parametrize("place", ["cuda"], indirect=True)
def test_each_side_waits_for_the_others_stream(place):
    steps, size = 200, 2**26
    for _ in range(2):  # The first round compiles kernels, which would hide a race.
        with torch.cuda.stream(torch.cuda.Stream()):
            theirs = torch.zeros(size, device=place)
            for _ in range(steps):
                theirs += 1
            ours = tt.from_dlpack(theirs)
            for _ in range(steps):
                ours *= -1
                ours -= 1
            ours += 1
            assert torch.from_dlpack(ours).aminmax() == (steps + 1, steps + 1)
