"""Times each row in typedtensor and in its peers, and prints a Markdown table of the ratios.

Each library has a process of its own. They take turns, and the best of the rounds counts.
"""

import argparse
import multiprocessing
import os
import re
import statistics
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache
from pathlib import Path

from harness import OURS, Library, Row, load_rows

ROUND_SECONDS = 0.05
# Long enough for the last library's idle threads to stop spinning.
PAUSE_SECONDS = 0.12


@lru_cache(maxsize=1)
def prepared(library: str, title: str) -> tuple[timeit.Timer, int]:
    work = load_rows()[title].prepare(Library(library))
    timer = (
        timeit.Timer(work[0], globals=work[1]) if isinstance(work, tuple) else timeit.Timer(work)
    )
    timer.timeit(1)
    calls = 1
    while timer.timeit(calls) < ROUND_SECONDS / 2:
        calls *= 2
    return timer, calls


def seconds_per_call(library: str, title: str) -> float:
    timer, calls = prepared(library, title)
    return timer.timeit(calls) / calls


def peak_megabytes() -> float:
    found = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(found[1]) / 1024 if found else float("nan")


class Workers(dict[str, ProcessPoolExecutor]):
    def __missing__(self, library: str) -> ProcessPoolExecutor:
        self[library] = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        return self[library]

    def close(self) -> None:
        for worker in self.values():
            worker.shutdown()


def duration(seconds: float) -> str:
    for unit, scale in (("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds:.3g} s"


def measure(row: Row, shared: Workers, rounds: int) -> tuple[float, str]:
    workers = Workers() if row.memory else shared
    best = dict.fromkeys((OURS, *row.peers), float("inf"))
    for _ in range(rounds):
        for library in best:
            time.sleep(PAUSE_SECONDS)
            seconds = workers[library].submit(seconds_per_call, library, row.title).result()
            best[library] = min(best[library], seconds)
    peer = min(row.peers, key=best.__getitem__)
    ratio = best[peer] / best[OURS]
    notes = ["short"] * (ratio < row.target)
    if row.memory:
        ours, theirs = (workers[name].submit(peak_megabytes).result() for name in (OURS, peer))
        notes.append(f"peak {ours:.0f} MB against {theirs:.0f} MB")
        workers.close()
    cells = (duration(best[OURS]), f"{duration(best[peer])} ({peer})", f"{ratio:.2f}×")
    return ratio, f"| {row.title} | {' | '.join(cells)} | {row.target:g}× | {'; '.join(notes)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "words", nargs="*", help="only rows of this family, or with it in the title"
    )
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    # These would hold NumPy to an older kernel.
    for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(variable, None)
    workers = Workers()
    ratios = []
    print("| Work | typedtensor | Fastest peer | Ratio | Target | |\n|---|---|---|---|---|---|")
    for row in load_rows().values():
        if not options.words or any(w == row.family or w in row.title for w in options.words):
            ratio, line = measure(row, workers, options.rounds)
            ratios.append(ratio)
            print(line, flush=True)
    workers.close()
    if not ratios:
        parser.error("no row matches")
    print(f"\nGeometric mean of {len(ratios)} rows: {statistics.geometric_mean(ratios):.2f}×")


if __name__ == "__main__":
    main()
