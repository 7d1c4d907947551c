"""The thread pool and the allocator's cache."""

import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import typedtensor as tt
from afresh import peak_megabytes, run_afresh

VALUES = np.random.default_rng(0).normal(size=(701, 389)).astype(np.float32)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's own interfaces")


@pytest.fixture(autouse=True)
def _restore_thread_count():
    count = tt.get_num_threads()
    yield
    tt.set_num_threads(count)


def large_work():
    x = tt.tensor(VALUES)
    return (x.T.exp() + x.T.contiguous().sin()).numpy()


def test_results_do_not_depend_on_the_thread_count():
    tt.set_num_threads(1)
    alone = large_work()
    np.testing.assert_allclose(alone, np.exp(VALUES.T) + np.sin(VALUES.T), rtol=1e-5, atol=1e-6)
    for count in (2, 7, 3, 40):
        tt.set_num_threads(count)
        np.testing.assert_array_equal(large_work(), alone)


def compare_affinities():
    tt.set_num_threads(2)
    for _ in range(300):
        large_work()
    time.sleep(0.1)
    threads = map(int, os.listdir("/proc/self/task"))
    assert all(os.sched_getaffinity(thread) == os.sched_getaffinity(0) for thread in threads)


@on_linux
def test_workers_stay_free_to_run_on_any_core():
    run_afresh(compare_affinities)


def test_python_threads_share_the_pool():
    tt.set_num_threads(3)
    expected = large_work()
    with ThreadPoolExecutor(4) as executor:
        assert all(executor.map(lambda _: np.array_equal(large_work(), expected), range(60)))


def fork_while_busy():
    tt.set_num_threads(3)
    expected = large_work()

    def keep_busy():
        while True:
            large_work()

    # It is also still at work when the interpreter exits.
    threading.Thread(target=keep_busy, daemon=True).start()
    for _ in range(8):
        if (child := os.fork()) == 0:
            signal.alarm(60)
            os._exit(int(not np.array_equal(large_work(), expected)))
        assert os.waitpid(child, 0)[1] == 0


def test_a_forked_child_can_work():
    run_afresh(fork_while_busy)


def test_other_python_threads_run_during_a_large_kernel():
    tt.set_num_threads(1)
    x, ticks = tt.full((1_000_000,), 1.5), []
    interval = sys.getswitchinterval()
    go = threading.Event()
    other = threading.Thread(target=lambda: go.wait() and ticks.append(1))
    other.start()
    sys.setswitchinterval(100)  # So only a kernel gives the lock up.
    try:
        go.set()
        assert any(x.exp() is not None and ticks for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def print_thread_count(cores=""):
    if cores:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(cores)])
    print(tt.get_num_threads())


@on_linux
@pytest.mark.parametrize(("setting", "count"), [("5", 5), (" 3,2", 3), ("", 1), ("many", 1)])
def test_the_default_thread_count(setting, count):
    assert int(run_afresh(print_thread_count, 1, OMP_NUM_THREADS=setting)) == count


@pytest.mark.parametrize("count", [0, -1, 10**6])
def test_a_bad_thread_count_is_refused(count):
    before = tt.get_num_threads()
    with pytest.raises(ValueError, match="from 1 to 1024"):
        tt.set_num_threads(count)
    assert tt.get_num_threads() == before


def test_too_much_memory_is_an_error():
    with pytest.raises(MemoryError, match="cannot allocate"):
        tt.empty(2**58)


@pytest.mark.parametrize("size", [33, 1000, 2**19 - 1, 2**19 + 1, 3_000_001])
def test_blocks_are_aligned_and_apart(size):
    tensors = [tt.full((size,), float(i)) for i in range(3)]
    for i, tensor in enumerate(tensors):
        assert tensor.numpy().ctypes.data % 64 == 0
        assert (tensor.numpy() == i).all()


def allocate_ever_larger():
    before = peak_megabytes()
    for megabytes in range(1, 100, 3):
        tt.ones(megabytes * 2**18)
    print(peak_megabytes() - before)


@on_linux
@pytest.mark.own_memory
def test_the_cache_stays_in_proportion():
    # One block of each size would be 600 MB.
    assert int(run_afresh(allocate_ever_larger)) < 300
