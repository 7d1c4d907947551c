import copy
import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import typedtensor as tt

VALUES = np.arange(12, dtype="float32").reshape(3, 4)


def test_there_and_back(gpu):
    x = tt.tensor(VALUES, names=("a", "b")).cuda()
    assert (x.device, x.is_cuda, x.names) == ("cuda:0", True, ("a", "b"))
    assert x.cuda() is x and x.cuda(0) is x and x.to("cuda") is x
    assert x.cpu().tolist() == x.tolist() == VALUES.tolist()
    assert "device=cuda:0" in repr(x)
    for clone in (copy.deepcopy(x), pickle.loads(pickle.dumps(x))):
        assert (clone.device, clone.tolist()) == (gpu, VALUES.tolist())
    with pytest.raises(tt.DeviceError, match=r"\.cpu\(\)"):
        x.numpy()
    with pytest.raises(tt.DeviceError, match="devices differ"):
        x + tt.ones(4)


@pytest.mark.parametrize("dtype", [tt.int16, tt.float32, tt.float64])
@pytest.mark.parametrize("way", [("cpu", "cuda"), ("cuda", "cpu"), ("cuda:0", "cuda:1")])
def test_a_copy_broadcasts_casts_and_keeps_to_strides(way, dtype, gpu):
    if "cuda:1" in way and tt.cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    memory = tt.zeros(2, 4, 6, dtype=dtype, device=way[1])
    memory[..., ::-2].copy_(tt.tensor(VALUES, device=way[0]).T)
    expected = np.zeros((2, 4, 6))
    expected[..., ::-2] = VALUES.T
    assert memory.tolist() == expected.tolist()


def test_the_gradient_comes_home(gpu):
    x = tt.ones(2, requires_grad=True)
    (x.cuda() * 3).sum().backward()
    assert (x.grad.device, x.grad.tolist()) == ("cpu", [3, 3])


def test_pin_memory(gpu):
    x = tt.tensor(VALUES).T
    pinned = x.pin_memory()
    assert pinned.is_pinned() and pinned[1:].is_pinned() and not x.is_pinned()
    assert pinned.pin_memory() is pinned
    moved = pinned.cuda(non_blocking=True)
    pinned.zero_()
    assert moved.tolist() == VALUES.T.tolist()
    assert not moved.is_pinned()


def test_memory_is_counted_reused_and_given_back(gpu):
    tt.cuda.empty_cache()
    tt.cuda.reset_peak_memory_stats()
    allocated, reserved, size = tt.cuda.memory_allocated(), tt.cuda.memory_reserved(), 2**26
    for _ in range(20):
        x = tt.empty(size, dtype=tt.uint8, device=gpu)
        assert tt.cuda.memory_allocated() == allocated + size
        assert tt.cuda.memory_reserved() <= reserved + 2 * size
        del x
    assert tt.cuda.memory_allocated() == allocated
    assert tt.cuda.max_memory_allocated() == allocated + size
    tt.cuda.empty_cache()
    assert tt.cuda.memory_reserved() <= reserved


def test_running_out_is_an_error_that_the_process_survives(gpu):
    for size in (tt.cuda.mem_get_info()[1] + 1, 2**62):
        with pytest.raises(MemoryError, match=r"cuda:0 is out of memory: [\d.]+ GiB more"):
            tt.empty(size, dtype=tt.uint8, device=gpu)
    assert tt.ones(2, device=gpu).tolist() == [1, 1]


def test_a_gpu_that_is_not_there(gpu):
    count = tt.cuda.device_count()
    with pytest.raises(tt.DeviceError, match=f"no cuda:{count}: this machine has {count} GPU"):
        tt.zeros(1, device=count)
    assert tt.cuda.get_device_name() and tt.cuda.get_device_capability() >= (7, 5)


def test_threads(gpu):
    def work(n):
        x = tt.full((9,), float(n), device=gpu)
        return [(x[tt.tensor([1, 2], device=gpu)] * 2).tolist() for _ in range(20)]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [[[2 * n] * 2] * 20 for n in range(8)]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_is_told_what_to_do(gpu):
    held = [tt.ones(2**20, device=gpu), tt.ones(2, device=gpu), tt.ones(2).pin_memory()]
    child = os.fork()
    if child == 0:
        try:
            held[1] + 1
        except tt.DeviceError as error:
            held.clear()
            os._exit(0 if "spawn" in str(error) and not tt.cuda.is_available() else 1)
        finally:
            os._exit(2)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 0
