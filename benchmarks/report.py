"""Rewrites the figures of docs/benchmarks.md and the README from the files in data/.

A page marks each figure's place with the lines `<!-- figures: NAME -->` and `<!-- end -->`.
"""

import argparse
import itertools
import re
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import results

ROOT = Path(__file__).resolve().parents[1]
PAGES = (ROOT / "docs/benchmarks.md", ROOT / "README.md")
Record = dict[str, str]
MODEL_TABLES = {"inference": "Inference", "training": "Training step with AdamW"}
ENGINES = {
    "typedtensor": "Uncompiled",
    "tt.compile": "`tt.compile`",
    "torch": "PyTorch",
    "torch.compile": "`torch.compile`",
    "onnxruntime": "ONNX Runtime",
    "openvino": "OpenVINO",
}


def table(headings: Sequence[str], lines: Iterable[Sequence[object]]) -> str:
    cells = (headings, ["---"] * len(headings), *lines)
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in cells)


def times(ratio: float | str) -> str:
    return f"{float(ratio):.{2 if float(ratio) < 10 else 0}f}×"


def timed_rows(name: str) -> list[Record]:
    return [row for row in results.read(name)[0] if row["ratio"]]


def ratios(rows: Iterable[Record]) -> list[float]:
    return [float(row["ratio"]) for row in rows]


def grouped(rows: Iterable[Record], key: Callable[[Record], str]) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def setting(name: str, opening: str = "Measured") -> str:
    about = results.read(name)[1]
    threads = "one thread" if about["threads"] == 1 else f"{about['threads']} threads"
    packages = [key for key in ("Python", "PyTorch", *ENGINES) if key in about]
    *others, last = (f"{ENGINES.get(key, key)} {about[key]}" for key in packages)
    return (
        f"{opening} as {about['clock']} on {threads} of an {about['processor']},\n"
        f"with {', '.join(others)} and {last}."
    )


def spread_table(heading: str, groups: dict[str, list[Record]]) -> str:
    def line(title: str, found: list[float]) -> list[object]:
        shares = (f"{sum(r < bound for r in found) / len(found):.1%}" for bound in (0.9, 0.7))
        middles = statistics.geometric_mean(found), statistics.median(found)
        return [title, len(found), *map(times, middles), *shares, times(min(found))]

    headings = heading, "Rows", "Geometric mean", "Median", "Below 0.9×", "Below 0.7×", "Lowest"
    return table(headings, (line(title, ratios(rows)) for title, rows in groups.items()))


def case_of(row: Record) -> str:
    """What sets a row of the sweep apart from a medium, contiguous, forward one."""
    words = [row[key] for key in ("size", "dtype", "layout", "direction")]
    return ", ".join(word for word in words if word not in ("medium", "contiguous", "forward"))


def sweep_summary() -> str:
    rows = timed_rows("sweep")
    cases = grouped(rows, case_of)
    groups = {"**All**": rows} | {case: found for case, found in cases.items() if len(found) > 50}
    return f"{spread_table('Case', groups)}\n\n{setting('sweep')}"


def worst(rows: list[Record], key: str, title: Callable[[Record], str], count: int) -> str:
    """The lowest row of each of the `count` lowest values of `key`."""
    ranked = sorted(rows, key=lambda row: float(row["ratio"]))
    lines = [
        (
            title(row),
            *(results.duration(float(row[k])) for k in ("ours", "theirs")),
            times(row["ratio"]),
        )
        for row, *_ in grouped(ranked, lambda row: row[key]).values()
    ]
    return table(("Work", "typedtensor", "Peer", "Ratio"), lines[:count])


def sweep_worst() -> str:
    return worst(timed_rows("sweep"), "operation", lambda r: f"`{r['call']}`: {case_of(r)}", 15)


def sweep_left_out() -> str:
    rows = results.read("sweep")[0]
    timed = {row["operation"] for row in rows if row["ratio"]}
    untimed = {row["operation"] for row in rows} - timed
    differing = sum(row["note"] == results.DISAGREES and bool(row["size"]) for row in rows)
    return (
        f"It times {len(timed)} operations. Another {len(untimed)} have no row, mostly because"
        f" PyTorch lacks them,\nand {differing} rows are left out because the results differ."
        " The data file gives the reason for each."
    )


def rows_summary() -> str:
    rows = timed_rows("rows")
    lowest = worst(rows, "work", lambda row: f"{row['work']}, against {row['peer']}", 5)
    families = spread_table("Family", grouped(rows, lambda row: row["family"]))
    return f"{families}\n\n{lowest}\n\n{setting('rows')}"


def model_table(heading: str, rows: list[Record]) -> str:
    engines = [engine for engine in ENGINES if any(row.get(engine) for row in rows)]
    lines = [
        [
            row["model"],
            *(results.duration(float(row[each])) if row.get(each) else "" for each in engines),
            times(row["ratio"]) if row.get("ratio") else "",
            times(row["first call"]),
        ]
        for row in rows
    ]
    if found := ratios(row for row in rows if row.get("ratio")):
        mean = f"**{times(statistics.geometric_mean(found))}**"
        lines.append(["**Geometric mean**", *[""] * len(engines), mean, ""])
    return table((heading, *map(ENGINES.__getitem__, engines), "Ratio", "First call"), lines)


def model_tables(rows: list[Record]) -> str:
    groups = grouped(rows, lambda row: MODEL_TABLES[row["table"]])
    return "\n\n".join(itertools.starmap(model_table, groups.items()))


def models() -> str:
    return f"{model_tables(timed_rows('engines'))}\n\n{setting('engines')}"


def model_headline(name: str, work: str) -> tuple[str, str]:
    rows = [row for row in timed_rows("engines") if row["table"] == name]
    lowest = min(rows, key=lambda row: float(row["ratio"]))
    return (
        f"{work}: geometric mean of {len(rows)} models; worst ({lowest['model']})",
        f"{times(statistics.geometric_mean(ratios(rows)))}; {times(lowest['ratio'])}",
    )


def checked_call(arrays: str) -> Record:
    return next(row for row in timed_rows("rows") if row["work"] == f"checked call, {arrays}")


def checks() -> str:
    found = {
        each: checked_call(each) for each in ("our tensors", "PyTorch's tensors", "NumPy's arrays")
    }
    lines = (
        (
            arrays,
            *(results.duration(float(row[k])) for k in ("ours", "theirs")),
            times(row["ratio"]),
        )
        for arrays, row in found.items()
    )
    return table(("On", "`tt.checked`", "jaxtyping with beartype", "Ratio"), lines)


def headline() -> str:
    rows = timed_rows("sweep")
    every = ratios(rows)
    medium = ratios(row for row in rows if case_of(row) == "float32")
    checked = (checked_call(each)["ratio"] for each in ("our tensors", "PyTorch's tensors"))
    lines = [
        model_headline(
            "inference",
            "Inference under `tt.compile`, against the fastest of PyTorch, `torch.compile`,"
            " ONNX Runtime and OpenVINO",
        ),
        model_headline("training", "Training, against the faster of PyTorch and `torch.compile`"),
        (
            f"Every operation, against PyTorch: geometric mean of {len(every):,} rows; worst row",
            f"{times(statistics.geometric_mean(every))}; {times(min(every))}",
        ),
        (
            "Only the float32 calls on about 360,000 contiguous elements",
            times(statistics.geometric_mean(medium)),
        ),
        (
            "A checked call, against jaxtyping with beartype: on our tensors; on PyTorch's",
            "; ".join(map(times, checked)),
        ),
    ]
    # The models have a sentence of their own only if they were measured in another setting.
    measured = setting("sweep")
    if not results.read("sweep")[1].items() <= results.read("engines")[1].items():
        measured = setting("engines", "The models were measured")
        measured += "\n" + setting("sweep", "The rest was measured")
    return f"{table(('Work', 'Ratio'), lines)}\n\n{measured}"


def draw(path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    groups = grouped(timed_rows("sweep"), lambda row: row["family"])
    families = sorted(groups, key=lambda family: statistics.median(ratios(groups[family])))
    figure = Figure(figsize=(8, 0.3 * len(families) + 1), layout="constrained")
    axes = figure.subplots()
    data = [ratios(groups[family]) for family in families]
    axes.boxplot(data, tick_labels=families, orientation="horizontal", whis=(0, 100))
    axes.axvline(1, color="tab:red")
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.set_xlabel("Speed against PyTorch: the lowest row, the quartiles and the highest")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "fixed"}):
        figure.savefig(path, metadata={"Date": None})


FIGURES = {
    "headline": headline,
    "models": models,
    "sweep": sweep_summary,
    "worst rows": sweep_worst,
    "left out": sweep_left_out,
    "other peers": rows_summary,
    "checks": checks,
}


def with_figures(page: str) -> str:
    place = re.compile(r"(<!-- figures: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)
    return place.sub(lambda found: f"{found[1]}\n{FIGURES[found[2]]()}\n\n{found[3]}", page)


def update() -> None:
    for page in PAGES:
        page.write_text(with_figures(page.read_text(encoding="utf-8")), encoding="utf-8")
    draw(PAGES[0].with_suffix(".svg"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measure", action="store_true", help="run the benchmarks first")
    for script in ("engines.py", "sweep.py", "run.py") if parser.parse_args().measure else ():
        subprocess.run([sys.executable, ROOT / "benchmarks" / script, "--publish"], check=True)
    update()


if __name__ == "__main__":
    main()
