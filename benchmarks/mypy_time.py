"""mypy's processor time with the plugin against without.

python benchmarks/mypy_time.py [--rounds 5]
"""

import argparse
import importlib.metadata
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SETTINGS = "[mypy]\nfiles = code\ncheck_untyped_defs = true\nignore_missing_imports = true\n"
KEPT = "typedtensor|typing|math|collections|dataclasses|__future__"
IMPORTS = "import math\nimport typedtensor as tt\nfrom typedtensor import Bool, Float, Tensor, nn\n"
BLOCK = """

class Block{number}(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        assert width % heads == 0
        self.width, self.heads = width, heads
        self.qkv = nn.Linear(width, 3 * width)
        self.up = nn.Linear(width, 4 * width)
        self.down = nn.Linear(4 * width, width)

    def split(self, x: Float[Tensor, "b t d"]) -> Float[Tensor, "b {{self.heads}} t e"]:
        b, t, d = x.shape
        return x.reshape(b, t, self.heads, d // self.heads).transpose(1, 2)

    def forward(
        self, x: Float[Tensor, "b t {{self.width}}"], mask: Bool[Tensor, "b t"]
    ) -> Float[Tensor, "b t {{self.width}}"]:
        b, t, d = x.shape
        q, k, v = self.qkv(x).chunk(3, dim=-1)
        scores = self.split(q) @ self.split(k).transpose(-2, -1) / math.sqrt(d // self.heads)
        weights = scores.masked_fill(mask[:, None, None], -math.inf).softmax(-1)
        x = x + (weights @ self.split(v)).transpose(1, 2).reshape(b, t, d)
        return x + self.down(tt.tanh(self.up(x)))
"""
WARM_RUNS = 3  # in each round, since they are short

Files = dict[str, str]
Pairs = list[tuple[float, float]]  # seconds without the plugin, and with it


def blocks(count: int, first: int = 0) -> str:
    return IMPORTS + "".join(BLOCK.format(number=first + number) for number in range(count))


def ported(code: str) -> str:
    """With typedtensor for PyTorch, and no other library, which would add to both times."""
    code = re.sub(r"(?m)^import torch$", "import typedtensor as torch", code)
    code = re.sub(r"(?m)^(\s*(?:from|import)) torch\b", r"\1 typedtensor", code)
    return re.sub(
        rf"(?m)^(\s*(?:from|import)) (?!{KEPT})\.*",
        r"\1 absent_",
        code,
    )


def programs() -> dict[str, Files]:
    library = importlib.metadata.distribution("transformers")
    models = sorted(Path(str(library.locate_file("transformers/models"))).glob("*/modeling_*.py"))
    return {
        "An empty file": {"model.py": IMPORTS},
        **{f"{count} blocks": {"model.py": blocks(count)} for count in (20, 200, 2000)},
        "200 files of one block": {f"model{i}.py": blocks(1, i) for i in range(200)},
        f"transformers {library.version}": {
            file.name: ported(file.read_text("utf-8")) for file in models[::8]
        },
    }


def start(folder: Path, cache: str, plugin: bool) -> subprocess.Popen[bytes]:
    settings = folder / f"{plugin}.ini"
    settings.write_text(SETTINGS + "plugins = typedtensor.mypy\n" * plugin)
    options = ["--config-file", settings.name, "--cache-dir", f"{cache}-{plugin}"]
    # As in an installed wheel, the plugin's bytecode is compiled once.
    bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{folder.parent}/bytecode"}
    environment = os.environ | bytecode | {"MYPYPATH": str(ROOT / "stubs")}
    with open(folder / f"{plugin}.txt", "w") as output:
        command = [sys.executable, "-m", "mypy", *options]
        return subprocess.Popen(command, cwd=folder, env=environment, stdout=output)


def seconds(folder: Path, cache: str) -> tuple[float, float]:
    """The two run at once on one core, so that a busy machine slows both alike."""
    taken = []
    for plugin, process in enumerate([start(folder, cache, plugin) for plugin in (False, True)]):
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output = (folder / f"{bool(plugin)}.txt").read_text("utf-8")
        if (
            process.returncode not in (0, 1)
            or "source file" not in output
            or "could not finish" in output
        ):
            sys.exit(output)
        taken.append(usage.ru_utime + usage.ru_stime)
    return taken[0], taken[1]


def measure(folder: Path, files: Files, rounds: int) -> tuple[Pairs, Pairs]:
    """From an empty cache, and from a warm one after an edit of every file."""
    (folder / "code").mkdir(parents=True)
    cold: Pairs = []
    warm: Pairs = []
    for round in range(rounds):
        for edit in range(WARM_RUNS + 1):
            for name, text in files.items():
                (folder / "code" / name).write_text(text + "\n" * edit, "utf-8")
            (warm if edit else cold).append(seconds(folder, f"cache{round}"))
    return cold, warm


def cells(pairs: Pairs) -> str:
    plain = statistics.median(without for without, _ in pairs)
    return f"{plain:.2f} s | {statistics.median(ours / without for without, ours in pairs):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    print(
        "| Program | Lines | Empty cache | With the plugin | Every file edited | With the plugin |"
    )
    print("|---|---|---|---|---|---|")
    if sys.platform == "linux":
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    best = {}
    with tempfile.TemporaryDirectory() as root:
        for name, files in programs().items():
            cold, warm = measure(Path(root, name), files, rounds)
            lines = sum(text.count("\n") for text in files.values())
            print(f"| {name} | {lines:,} | {cells(cold)} | {cells(warm)} |", flush=True)
            best[name] = [min(times) for times in zip(*warm, strict=True)]
    sizes = (best[name] for name in ("An empty file", "200 blocks", "2000 blocks"))
    plain, ours = (
        (large - empty) / (small - empty) for empty, small, large in zip(*sizes, strict=True)
    )
    print(f"\nBeyond an empty file's time, ten times the code takes {ours:.1f} times as long,")
    print(f"and {plain:.1f} times without the plugin.")


if __name__ == "__main__":
    main()
