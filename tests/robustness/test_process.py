"""What must hold of the process as a whole. Each case runs in an interpreter of its own."""

import subprocess
import sys
import textwrap

import pytest


def run(script, tmp_path):
    program = "import typedtensor as tt\n" + textwrap.dedent(script)
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


# Each would run for far longer than the test waits.
ENDLESS = {
    "sum": "tt.ones(3).expand(2**44, 3).sum()",
    "matmul": "tt.ones(1).expand(2**14, 2**21) @ tt.ones(1).expand(2**21, 2**14)",
}


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("work", ENDLESS)
def test_ctrl_c_stops_a_long_kernel(work, threads, tmp_path):
    script = f"""
        import signal
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        tt.set_num_threads({threads})
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        try:
            {ENDLESS[work]}
        except KeyboardInterrupt:
            print("stopped", tt.ones(10**6).sum().item())
    """
    assert run(script, tmp_path) == ["stopped", "1000000.0"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.own_memory
def test_ctrl_c_stops_a_shuffle(tmp_path):
    script = """
        import re, signal
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        try:
            tt.randperm(2**29)
        except KeyboardInterrupt:
            print(int(re.search(r"VmHWM:(.*)kB", open("/proc/self/status").read())[1]) / 2**22)
    """
    (share_written,) = run(script, tmp_path)
    assert float(share_written) < 0.75


@pytest.mark.own_memory
def test_a_million_calls_leak_nothing(tmp_path):
    script = """
        import gc, resource, sys
        import numpy as np

        w, x, array = tt.ones(4, 4, requires_grad=True), tt.ones(4, names=("n",)), np.ones(4)

        def fails(function, *args):
            try:
                function(*args)
            except (TypeError, ZeroDivisionError):
                return
            raise AssertionError

        def twenty_calls():
            y = (x @ w).tanh()[1:]
            y.clone().mul_(y).sum().backward(create_graph=True)
            w.grad = None
            fails(tt.add, x, x.double()), fails(x.sum, "m"), fails(x.sum, 1.5)
            fails(x.long().fmod, 0)
            tt.from_numpy(array).numpy(), x.max(0), x.tolist()
            cycle = tt.nn.Parameter(x.clone())
            cycle.itself = [cycle, cycle * cycle]

        def state():
            gc.collect()
            counts = sys.getallocatedblocks(), sys.getrefcount(array) + sys.getrefcount(tt.float32)
            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, *counts

        for _ in range(5_000):
            twenty_calls()
        before = state()
        for _ in range(50_000):
            twenty_calls()
        print(*(after - earlier for after, earlier in zip(state(), before)))
    """
    kilobytes, blocks, references = map(int, run(script, tmp_path))
    # The smallest leak, 16 bytes in one of the twenty, would be 800 kB and 50,000 blocks.
    assert (kilobytes < 600, blocks < 1000, references) == (True, True, 0)


def test_more_elements_than_32_bits_count(tmp_path):
    script = """
        x = tt.zeros(2**31 + 5, dtype=tt.uint8)
        x[-2] = 7
        x += 1
        print(x.sum().item(), x.argmax().item(), x[tt.tensor([2**31 + 3])].item())
    """
    assert run(script, tmp_path) == [str(2**31 + 12), str(2**31 + 3), "8"]


@pytest.mark.own_memory
def test_too_little_memory_is_an_error_and_not_the_end(tmp_path):
    script = """
        import resource
        tt.ones(10**6).sum()
        resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
        huge = tt.ones(1).expand(2**31)
        for work in (huge.exp, huge.sort, huge.tolist, lambda: huge.cumsum(0), huge.bernoulli):
            try:
                work()
            except MemoryError:
                print("refused")
        print(tt.ones(10**6).sum().item())
    """
    assert run(script, tmp_path) == ["refused"] * 5 + ["1000000.0"]


def test_python_exits_cleanly_under_a_busy_daemon_thread(tmp_path):
    script = """
        import threading
        started = threading.Event()

        def work():
            x = tt.ones(10**6, requires_grad=True)
            while True:
                x.exp().sum().backward()
                started.set()

        threading.Thread(target=work, daemon=True).start()
        print(started.wait())
    """
    assert run(script, tmp_path) == ["True"]
