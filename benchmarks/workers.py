"""A process for each library, stopped between its turns so that its threads cannot spin."""

import argparse
import faulthandler
import multiprocessing
import os
import re
import resource
import signal
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import TypeVar
from unittest import mock

from harness import Library, Work, load_rows

Answer = TypeVar("Answer")
ROUND_SECONDS = 0.04
HUGE_PAGES = "torch, huge pages"
# Peers that are a library under a setting.
SETTINGS = {
    HUGE_PAGES: ("torch", {"THP_MEM_ALLOC_ENABLE": "1"}),
}
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMEXPR_NUM_THREADS"), "1")
# In a worker, what its timings read.
clock: Callable[[], float] = time.perf_counter


def add_one_thread_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--one-thread", action="store_true", help="and processor time, for a busy machine"
    )


def processor_time() -> float:
    """Of this process and of those that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timer_for(work: Work) -> timeit.Timer:
    statement, variables = work if isinstance(work, tuple) else (work, None)
    return timeit.Timer(statement, timer=clock, globals=variables)


@lru_cache(maxsize=1)
def prepared(library: str, title: str) -> tuple[timeit.Timer, int]:
    timer = timer_for(load_rows()[title].prepare(Library(library)))
    timer.timeit(1)
    calls = 1
    while timer.timeit(calls) < ROUND_SECONDS / 4:
        calls *= 2
    return timer, calls


def seconds_per_call(library: str, title: str) -> float:
    """The first timing of a turn wakes the threads and fills the caches, so there are several."""
    timer, calls = prepared(library, title)
    timings = [timer.timeit(calls)]
    while sum(timings) < ROUND_SECONDS:
        timings.append(timer.timeit(calls))
    return min(timings) / calls


def peak_megabytes() -> float:
    found = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(found[1]) / 1024 if found else float("nan")


def start(peer: str, one_thread: bool) -> int:
    global clock
    faulthandler.enable()
    # A stopped process in a background job's group would get SIGHUP when the job's shell exits.
    os.setpgid(0, 0)
    if one_thread:
        clock = processor_time
    os.environ.update(SETTINGS.get(peer, (peer, {}))[1])
    return os.getpid()


class Workers:
    def __init__(self, one_thread: bool = False) -> None:
        self.one_thread = one_thread
        self.processes: dict[str, tuple[ProcessPoolExecutor, int]] = {}

    def ask(self, peer: str, question: Callable[..., Answer], *arguments: object) -> Answer:
        if peer not in self.processes:
            pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            # A worker loads NumPy before it runs `start`, so it must inherit these.
            with mock.patch.dict(os.environ, ONE_THREAD if self.one_thread else {}):
                self.processes[peer] = pool, pool.submit(start, peer, self.one_thread).result()
        pool, process = self.processes[peer]
        os.kill(process, signal.SIGCONT)
        answer = pool.submit(question, *arguments).result()
        os.kill(process, signal.SIGSTOP)
        return answer

    def time(self, peer: str, title: str) -> float:
        return self.ask(peer, seconds_per_call, SETTINGS.get(peer, (peer, {}))[0], title)

    def close(self) -> None:
        for pool, process in self.processes.values():
            os.kill(process, signal.SIGCONT)
            pool.shutdown()
