"""The data files in data/: a table from each benchmark, and what it was measured on."""

import csv
import importlib.metadata
import json
import os
import platform
import re
import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).with_name("data")
# A virtual machine may give only the processor's brand.
CORES = {
    "family 25, model 1": "Zen 3",
    "family 25, model 17": "Zen 4",
    "family 26, model 2": "Zen 5",
}
DISAGREES = "the results differ"


def duration(seconds: float) -> str:
    for unit, scale in (("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds:.3g} s"


def timed(ours: float, theirs: float) -> dict[str, float]:
    """A row's columns: the times in seconds, and their ratio."""
    columns = {"ours": ours, "theirs": theirs, "ratio": theirs / ours}
    return {key: float(f"{value:.3g}") for key, value in columns.items()}


def summary(ratios: Sequence[float]) -> str:
    slower = sum(ratio < 0.9 for ratio in ratios) / len(ratios)
    return (
        f"{len(ratios)} rows: geometric mean {statistics.geometric_mean(ratios):.2f}×, "
        f"lowest {min(ratios):.2f}×, {slower:.1%} below 0.9×"
    )


def write(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        columns = list(dict.fromkeys(key for row in rows for key in row))
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def processor() -> str:
    text = Path("/proc/cpuinfo").read_text()
    fields = dict(re.findall(r"^(.+?)\s*: (.*)$", text, re.MULTILINE))
    vectors = "AVX-512" if "avx512f" in text else "AVX2" if "avx2" in text else "128-bit SIMD"
    name = fields.get("model name", platform.machine())
    number = f"family {fields.get('cpu family')}, model {fields.get('model')}"
    return f"{name} ({CORES.get(number, number)}, {vectors})"


def publish(
    name: str,
    rows: Sequence[Mapping[str, Any]],
    *,
    one_thread: bool = False,
    peers: Sequence[str] = (),
) -> None:
    """`peers` names the packages, beside PyTorch, whose versions are kept."""
    write(FOLDER / f"{name}.csv", rows)
    setting = {
        "processor": processor(),
        "threads": 1 if one_thread else len(os.sched_getaffinity(0)),
        "clock": "processor time" if one_thread else "elapsed time",
        "Python": platform.python_version(),
        "PyTorch": importlib.metadata.version("torch").partition("+")[0],
    } | {peer: importlib.metadata.version(peer) for peer in peers}
    (FOLDER / f"{name}.json").write_text(json.dumps(setting, indent=2) + "\n")


def read(name: str) -> tuple[list[dict[str, str]], dict[str, Any]]:
    """A published table, and what it was measured on."""
    with (FOLDER / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file)), json.loads((FOLDER / f"{name}.json").read_text())
