"""A process for each library, stopped between its turns so that its threads cannot spin."""

import multiprocessing
import os
import re
import signal
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache
from pathlib import Path

from harness import OURS, Library, load_rows

ROUND_SECONDS = 0.04
HUGE_PAGES = "torch, huge pages"
# Peers that are a library under a setting.
SETTINGS = {
    HUGE_PAGES: ("torch", {"THP_MEM_ALLOC_ENABLE": "1"}),
    "AVX2": (OURS, {"TYPEDTENSOR_ISA": "avx2"}),
    "one thread": (OURS, {"OMP_NUM_THREADS": "1"}),
}


@lru_cache(maxsize=1)
def prepared(library: str, title: str) -> tuple[timeit.Timer, int]:
    work = load_rows()[title].prepare(Library(library))
    timer = (
        timeit.Timer(work[0], globals=work[1]) if isinstance(work, tuple) else timeit.Timer(work)
    )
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


def start(peer: str) -> int:
    os.environ.update(SETTINGS.get(peer, (peer, {}))[1])
    return os.getpid()


class Workers:
    def __init__(self) -> None:
        self.processes: dict[str, tuple[ProcessPoolExecutor, int]] = {}

    def ask(self, peer: str, question: Callable[..., float], *arguments: str) -> float:
        if peer not in self.processes:
            pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            self.processes[peer] = pool, pool.submit(start, peer).result()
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
