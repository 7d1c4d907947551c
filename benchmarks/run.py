"""Times each row of rows/ in typedtensor and in its peers, and prints the ratios.

Each library has a process of its own. They take turns, and the best of the rounds counts.
"""

import argparse
import os
from contextlib import closing
from typing import Any

import report
import results
from results import duration

from harness import OURS, Row, load_rows
from workers import HUGE_PAGES, Workers, add_one_thread_option, peak_megabytes

# Work that takes less allocates no huge page.
WORTH_HUGE_PAGES = 2e-4


def measure(row: Row, workers: Workers, rounds: int) -> dict[str, Any]:
    best = {library: workers.time(library, row.title) for library in (OURS, *row.peers)}
    if best.get("torch", 0) > WORTH_HUGE_PAGES:
        best[HUGE_PAGES] = workers.time(HUGE_PAGES, row.title)
    for _ in range(rounds - 1):
        best = {
            library: min(old, workers.time(library, row.title)) for library, old in best.items()
        }
    ours = best.pop(OURS)
    peer = min(best, key=best.__getitem__)
    notes = [f"short of {row.target:g}×"] * (best[peer] / ours < row.target)
    if row.memory:
        least = min(workers.ask(library, peak_megabytes) for library in best)
        notes.append(f"peak {workers.ask(OURS, peak_megabytes):.0f} MB against {least:.0f} MB")
    about = {"family": row.family, "work": row.title, "peer": peer}
    return about | results.timed(ours, best[peer]) | {"note": "; ".join(notes)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "words", nargs="*", help="only rows of this family or with this in the title"
    )
    parser.add_argument("--rounds", type=int, default=3)
    add_one_thread_option(parser)
    parser.add_argument("--publish", action="store_true", help="update data/rows.csv and the docs")
    options = parser.parse_args()
    # These would hold NumPy to an older kernel.
    for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(variable, None)
    rows = [
        row
        for row in load_rows().values()
        if not options.words or any(w == row.family or w in row.title for w in options.words)
    ]
    if not rows or (options.publish and options.words):
        parser.error("--publish needs every row" if rows else "no row matches")
    measured = []
    with closing(Workers(options.one_thread)) as shared:
        for row in rows:
            with closing(Workers(options.one_thread)) as fresh:
                found = measure(row, fresh if row.memory else shared, options.rounds)
            measured.append(found)
            times = f"{duration(found['ours'])} against {duration(found['theirs'])}"
            line = (
                f"{found['ratio']:6.2f}×  {row.title}  {times} ({found['peer']})  {found['note']}"
            )
            print(line, flush=True)
    print(results.summary([found["ratio"] for found in measured]))
    if options.publish:
        results.publish("rows", measured, one_thread=options.one_thread)
        report.update()


if __name__ == "__main__":
    main()
