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


def test_ctrl_c_stops_kernels_whose_items_are_few_and_long(tmp_path):
    script = """
        import signal
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        F, one = tt.nn.functional, tt.ones(1)
        points = tt.rand(2**19).expand(2**10, -1)
        image, kernel = one.expand(1, 1, 2**11, 2**11), one.expand(1, 1, 2**10, 2**10)
        for work in (
            lambda: tt.cdist(points, points[:16], 1.5),
            lambda: F.conv2d(image, kernel),
            lambda: F.max_pool1d(one.expand(1, 1, 2**21), 2**20, 1),
            lambda: F.scaled_dot_product_attention(*[one.expand(1, 2**20, 1)] * 3),
        ):
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            try:
                work()
            except KeyboardInterrupt:
                print("stopped")
    """
    assert run(script, tmp_path) == ["stopped"] * 4


def test_a_signal_handler_may_run_kernels_of_its_own(tmp_path):
    script = """
        import signal, time
        attend = tt.nn.functional.scaled_dot_product_attention

        def handler(*_):
            time.sleep(0.1)
            print(attend(*[tt.ones(1, 20, 1)] * 3).sum().item())
            raise KeyboardInterrupt

        signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        try:
            attend(*[tt.ones(1).expand(1, 2**20, 1)] * 3)
        except KeyboardInterrupt:
            print("stopped")
    """
    assert run(script, tmp_path) == ["20.0", "stopped"]


def test_ctrl_c_stops_the_backward_pass_of_attention(tmp_path):
    # A kernel that ran to its end would have let the handler run only once.
    script = """
        import signal
        tt.set_num_threads(1)
        x = tt.randn(1, 2**14, 32, requires_grad=True)
        loss = tt.nn.functional.scaled_dot_product_attention(x, x, x).sum()
        calls = []

        def stop_at_the_third(*_):
            calls.append(x.grad)
            if len(calls) == 3:
                raise KeyboardInterrupt

        signal.signal(signal.SIGVTALRM, stop_at_the_third)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.04, 0.04)
        try:
            loss.backward()
        except KeyboardInterrupt:
            print("stopped", x.grad)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    """
    assert run(script, tmp_path) == ["stopped", "None"]


def test_a_forked_child_is_reseeded_unless_the_parent_was_seeded(tmp_path):
    script = """
        import os

        def distinct_draws():
            reader, writer = os.pipe()
            for _ in range(2):
                if not os.fork():
                    os.write(writer, b"%d " % tt.randint(2**62, ()).item())
                    os._exit(0)
                os.wait()
            return len({tt.randint(2**62, ()).item(), *map(int, os.read(reader, 99).split())})

        print(distinct_draws())
        tt.set_rng_state(tt.get_rng_state())
        print(distinct_draws())
        tt.set_rng_state(tt.Generator().get_state())
        print(distinct_draws())
        tt.manual_seed(5)
        print(distinct_draws())
    """
    assert run(script, tmp_path) == ["3", "3", "1", "1"]


def test_a_lapack_with_64_bit_integers_is_refused(tmp_path):
    script = """
        import ctypes
        from scipy.linalg import cython_lapack

        new_capsule = ctypes.pythonapi.PyCapsule_New
        new_capsule.restype = ctypes.py_object
        new_capsule.argtypes = ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
        signature = b"void (int64_t *, int64_t *, float *, int64_t *, int64_t *, int64_t *)"
        cython_lapack.__pyx_capi__["sgetrf"] = new_capsule(1, signature, None)
        try:
            tt.linalg.det(tt.eye(100))
        except RuntimeError as error:
            print("32-bit" in str(error), tt.linalg.det(tt.eye(100).double()).item())
    """
    assert run(script, tmp_path) == ["True", "1.0"]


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


@pytest.mark.parametrize("first", ["", "import typedtensor"], ids=["alone", "after the main one"])
def test_import_in_a_subinterpreter_raises(first):
    inside = f"import sys; sys.path[:] = {sys.path!r}\n" + textwrap.dedent("""
        try:
            import typedtensor
        except ImportError as error:
            print(error, flush=True)
    """)
    module = "_interpreters" if sys.version_info >= (3, 13) else "_xxsubinterpreters"
    program = f"""{first}
import {module} as interpreters
interpreter = interpreters.create()
interpreters.run_string(interpreter, {inside!r})
interpreters.destroy(interpreter)
import typedtensor as tt
print(tt.ones(2).sum().item())
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    refusal, result = done.stdout.decode().splitlines()
    assert "subinterpreter" in refusal and (result, done.returncode) == ("2.0", 0)
