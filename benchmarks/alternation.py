"""Our threaded calls in turn with NumPy's or PyTorch's, in one process, against each on its own.

Threads that spin after one library's call take the cores from the other's.

python benchmarks/alternation.py
"""

import os
import statistics
import time
from collections.abc import Callable

# These would hold NumPy to an older kernel.
for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(variable, None)

from harness import OURS, Library  # noqa: E402

SECONDS = 0.5
LONGEST_SPIN = 0.3  # seconds
Call = Callable[[], object]


def product(side: int) -> Callable[[Library], Call]:
    def prepare(library: Library) -> Call:
        a = library.randn(side, side)
        return lambda: a @ a

    return prepare


def exponential(library: Library) -> Call:
    x = library.randn(1_000_003)
    return lambda: library.module.exp(x)


WORK = {"matmul, 256²": product(256), "matmul, 1000²": product(1000), "exp, 1e6": exponential}


def mean_seconds(*calls: Call) -> list[float]:
    """The mean, since a stall may be rare and long."""
    time.sleep(LONGEST_SPIN)
    taken: list[list[float]] = [[] for _ in calls]
    end = time.perf_counter() + SECONDS
    while time.perf_counter() < end:
        for call, times in zip(calls, taken, strict=True):
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
    return [statistics.fmean(times[1:]) for times in taken]


def main() -> None:
    print("| Work | In turn with | Our time | Its time |\n|---|---|---|---|")
    for title, prepare in WORK.items():
        for other in ("numpy", "torch"):
            calls = [prepare(Library(name)) for name in (OURS, other)]
            alone = [mean_seconds(call)[0] for call in calls]
            ratios = (f"{a / b:.2f}×" for a, b in zip(mean_seconds(*calls), alone, strict=True))
            print(f"| {title} | {other} | {' | '.join(ratios)} |")


if __name__ == "__main__":
    main()
