"""The loader's worker processes: what they give, and how they end."""

import contextlib
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

import typedtensor as tt
from typedtensor.utils import data

PROGRAM = [sys.executable, Path(__file__).with_name("loader_programs.py")]


class Calls(data.Dataset):
    def __init__(self, function, count=6):
        self.function, self.count = function, count

    def __len__(self):
        return self.count

    def __getitem__(self, index):
        return self.function(index)


class Shards(data.IterableDataset):
    def __iter__(self):
        worker = data.get_worker_info()
        assert (worker.dataset, worker.num_workers) == (self, 2)
        return iter(range(7) if worker.id else range(100, 103))


def loader(dataset, **options):
    """Its workers are forked, which Python 3.14 no longer does unasked, so lambdas reach them."""
    context = "fork" if options.get("num_workers") != 0 else None
    usual = {"num_workers": 2, "batch_size": None, "multiprocessing_context": context}
    return data.DataLoader(dataset, **usual | options)


def workers():
    return [each for each in multiprocessing.active_children() if "DataLoader" in each.name]


@pytest.fixture(autouse=True)
def nothing_is_left_behind():
    descriptors = psutil.Process().num_fds()
    yield
    assert not workers()
    assert psutil.Process().num_fds() <= descriptors


def test_the_order_does_not_depend_on_the_workers():
    def two_epochs(**options):
        tt.manual_seed(0)
        batches = loader(tt.arange(23), batch_size=3, shuffle=True, **options)
        return [batch.tolist() for _ in range(2) for batch in batches]

    expected = two_epochs(num_workers=0)
    assert two_epochs(num_workers=3, prefetch_factor=1) == expected
    assert two_epochs(persistent_workers=True, prefetch_factor=50) == expected


def test_any_sample_arrives_whole():
    sent = {
        "large": tt.rand(600, 500).T,
        "named": tt.ones(2, 1, dtype=tt.bfloat16, names=("a", None)),
        "scalar": tt.tensor(True),
        "empty": tt.zeros(0, 3),
        "read-only": tt.frombuffer(b"ab", dtype=tt.uint8),
        "leaf": tt.nn.Parameter(tt.ones(2)),
        "sparse": tt.eye(2).to_sparse(),
    }
    array = np.arange(6).reshape(2, 3).T
    ((got, got_array),) = loader([(sent, array)], collate_fn=lambda sample: sample)
    for key, tensor in sent.items():
        assert repr(got[key]) == repr(tensor)
    assert tt.equal(got["large"], sent["large"])
    assert got["read-only"].add_(1).tolist() == [98, 99]
    np.testing.assert_array_equal(got_array, array)
    assert got_array.flags.writeable


def test_kept_batches_hold_no_descriptors_and_do_not_change():
    descriptors = psutil.Process().num_fds()
    kept = list(loader(tt.arange(300), batch_size=1))
    assert psutil.Process().num_fds() <= descriptors
    assert tt.cat(kept).tolist() == list(range(300))


def test_streams_take_turns_until_each_runs_out():
    batches = loader(Shards(), batch_size=2, persistent_workers=True)
    for _ in range(2):
        assert [batch.tolist() for batch in batches] == [
            [100, 101], [0, 1], [102], [2, 3], [4, 5], [6],
        ]  # fmt: skip
    assert len(list(loader(Shards(), batch_size=2, drop_last=True))) == 4


def test_each_worker_and_epoch_has_its_own_repeatable_seeds():
    def draws(index):
        assert tt.initial_seed() == data.get_worker_info().seed
        return tt.rand((), dtype=tt.float64).item(), random.random(), np.random.random()

    def two_epochs():
        batches = loader(Calls(draws, 2), generator=tt.Generator().manual_seed(3))
        return [value for _ in range(2) for sample in batches for value in sample]

    assert len(set(first := two_epochs())) == 12
    assert two_epochs() == first


def test_worker_init_fn_runs_after_seeding_on_the_workers_copy():
    def prepare(number):
        random.seed(5)
        data.get_worker_info().dataset.function = lambda _: (number, random.random())

    expected = random.Random(5).random()
    assert list(loader(Calls(None, 2), worker_init_fn=prepare)) == [[0, expected], [1, expected]]


def test_persistent_workers_serve_each_epoch_from_its_start():
    batches = loader(Calls(lambda i: (i, os.getpid())), persistent_workers=True)
    first = list(batches)
    assert next(iter(batches)) == first[0]
    assert list(batches) == first
    inner = [[i for i, _ in batches] for _ in zip(batches, range(2), strict=False)]
    assert inner == [list(range(6))] * 2


def test_workers_read_only_so_far_ahead():
    reads = multiprocessing.get_context("fork").Semaphore(0)
    batches = iter(loader(Calls(lambda _: reads.release(), 100), prefetch_factor=3))
    assert all(reads.acquire(timeout=60) for _ in range(6))
    assert not reads.acquire(timeout=0.1)
    next(batches)
    assert reads.acquire(timeout=60)


def test_out_of_order_batches_pass_a_slow_one():
    gate = multiprocessing.get_context("fork").Event()
    batches = iter(loader(Calls(lambda i: (i or gate.wait(60), i)[1]), in_order=False))
    assert next(batches) == 1
    gate.set()
    assert sorted(batches) == [0, 2, 3, 4, 5]


@pytest.mark.parametrize("count", [0, 2])
def test_an_exception_keeps_its_class_and_the_epoch_can_go_on(count):
    batches = iter(loader(Calls(lambda i: 6 // (i - 1), 4), num_workers=count))
    assert next(batches) == -6
    with pytest.raises(ZeroDivisionError, match=r"(?s)worker 1.*<lambda>" if count else None):
        next(batches)
    assert list(batches) == [6, 3]


def test_an_exception_that_ends_the_loop_stops_the_workers_while_it_is_held():
    class Local(Exception):
        pass

    def fail(_):
        raise Local("no pickle can name me")

    for options, kind, message in [
        ({"dataset": Calls(fail)}, RuntimeError, "Local: no pickle"),
        ({"dataset": Calls(lambda _: threading.Lock())}, TypeError, "cannot pickle"),
        ({"dataset": range(4), "worker_init_fn": [].pop}, IndexError, "worker 0"),
    ]:
        with pytest.raises(kind, match=message) as raised:
            for _ in loader(**options):
                pass
        assert raised.value and not workers()


def test_a_samplers_exception_comes_after_its_batches():
    seen = []
    with pytest.raises(ZeroDivisionError):
        seen.extend(loader(range(9), sampler=(4 // i for i in (1, 2, 0))))
    assert seen == [4, 2]


@pytest.mark.parametrize(
    ("end", "message"),
    [
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "worker 1 .* signal 9"),
        (lambda: sys.exit(3), "worker 1 .* code 3"),
    ],
)
def test_a_dead_worker_is_an_error_even_while_another_is_awaited(end, message):
    batches = iter(loader(Calls(lambda i: end() if i else time.sleep(600))))
    with pytest.raises(RuntimeError, match=message):
        next(batches)
    assert not workers()
    with pytest.raises(RuntimeError, match="stopped"):
        next(batches)


def test_timeout():
    with pytest.raises(RuntimeError, match=r"timed out after 0\.1"):
        list(loader(Calls(lambda _: time.sleep(600)), timeout=0.1))


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_other_start_methods(method):
    subprocess.run([*PROGRAM, "same_as_fork", method], check=True, timeout=120)


def test_a_script_without_a_main_guard_fails_rather_than_hangs():
    finished = subprocess.run([*PROGRAM, "unguarded"], capture_output=True, text=True, timeout=120)
    assert "exited with code 1" in finished.stderr.splitlines()[-1]


@pytest.mark.parametrize("ending", ["Ctrl-C", "killed"])
def test_busy_workers_end_with_the_program(ending):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*PROGRAM, "stuck"], start_new_session=True, **pipes) as program:
        try:
            assert program.stdout.readline() != program.stdout.readline()
            if ending == "killed":
                program.kill()
            else:
                os.killpg(program.pid, signal.SIGINT)
            # The pipes close only once the workers have gone too.
            errors = program.communicate(timeout=60)[1]
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(program.pid, signal.SIGKILL)
    assert errors.count("KeyboardInterrupt") == (ending == "Ctrl-C")
