"""Times each row in typedtensor and in its peers, and prints Markdown tables of the ratios.

Each library has a process of its own. They take turns, and the best of the rounds counts.
"""

import argparse
import os
import statistics
from contextlib import closing
from pathlib import Path

from harness import OURS, Row, load_rows
from targets import summary
from workers import HUGE_PAGES, Workers, peak_megabytes

PAGE = Path(__file__).resolve().parents[1] / "docs/benchmarks.md"
# Work that takes less allocates no huge page.
WORTH_HUGE_PAGES = 2e-4
COLUMNS = "| Work | typedtensor | Fastest peer | Ratio | Target | |\n|---|---|---|---|---|---|"


def duration(seconds: float) -> str:
    for unit, scale in (("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds:.3g} s"


def measure(row: Row, workers: Workers, rounds: int) -> tuple[float, str]:
    best = {library: workers.time(library, row.title) for library in (OURS, *row.peers)}
    if best.get("torch", 0) > WORTH_HUGE_PAGES:
        best[HUGE_PAGES] = workers.time(HUGE_PAGES, row.title)
    for _ in range(rounds - 1):
        best = {
            library: min(old, workers.time(library, row.title)) for library, old in best.items()
        }
    ours = best.pop(OURS)
    peer = min(best, key=best.__getitem__)
    ratio = best[peer] / ours
    notes = ["short"] * (ratio < row.target)
    if row.memory:
        least = min(workers.ask(library, peak_megabytes) for library in best)
        notes.append(f"peak {workers.ask(OURS, peak_megabytes):.0f} MB against {least:.0f} MB")
    cells = (duration(ours), f"{duration(best[peer])} ({peer})", f"{ratio:.2f}×")
    return ratio, f"| {row.title} | {' | '.join(cells)} | {row.target:g}× | {'; '.join(notes)} |"


def draw(ratios: dict[str, list[float]], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 0.3 * len(ratios) + 1), layout="constrained")
    axes = figure.subplots()
    for family, values in sorted(ratios.items(), key=lambda p: statistics.geometric_mean(p[1])):
        axes.plot(values, [family] * len(values), "o", color="tab:blue", alpha=0.4)
        axes.plot([statistics.geometric_mean(values)], [family], "|", color="black", markersize=16)
    axes.axvline(1, color="tab:red")
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.set_xlabel("Speed against the fastest peer: each row, and the geometric mean")
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(path)


def rewrite_sections(bodies: dict[str, str]) -> None:
    sections = PAGE.read_text(encoding="utf-8").split("\n## ")
    for i, section in enumerate(sections):
        if (heading := section.partition("\n")[0]) in bodies:
            sections[i] = f"{heading}\n{bodies[heading].rstrip()}\n"
    PAGE.write_text("\n## ".join(sections), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "words", nargs="*", help="only rows of this family or with this in the title"
    )
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument(
        "--publish", action="store_true", help=f"rewrite the figures of {PAGE.name}"
    )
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
    ratios: dict[str, float] = {}
    families: dict[str, list[float]] = {}
    lines: list[str] = []
    with closing(Workers()) as shared:
        for row in rows:
            with closing(Workers()) as fresh:
                ratio, line = measure(row, fresh if row.memory else shared, options.rounds)
            if row.family not in families:
                line = f"\n### {row.family.capitalize()}\n\n{COLUMNS}\n{line}"
            ratios[row.title] = ratio
            families.setdefault(row.family, []).append(ratio)
            lines.append(line)
            print(line, flush=True)
    if options.words:
        return
    headline = "\n".join(summary(ratios, {row.title: row.target for row in rows}))
    print(f"\n{headline}")
    if options.publish:
        draw(families, PAGE.with_suffix(".svg"))
        rewrite_sections({"Summary": f"\n{headline}\n", "All rows": "\n".join(lines)})


if __name__ == "__main__":
    main()
