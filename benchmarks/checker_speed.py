"""The wall-clock time of `typedtensor check`, beside Pyrefly's and plain mypy's.

python benchmarks/checker_speed.py --pyrefly STUBS [--rounds 7] [--lines 100000]

STUBS is a folder with Pyrefly's shape stubs:
pip install --no-deps --target STUBS pyrefly-torch-stubs==1.4.0 pyrefly-shape-extensions==1.4.0
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

CNN = Path(__file__).resolve().parents[1] / "examples/cnn.py"
LAYERS = """\
import math

import torch
from torch import nn
from torch.nn import functional as F


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.qkv = nn.Linear(width, 3 * width)
        self.out = nn.Linear(width, width)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        b, t, d = x.shape
        q, k, v = self.qkv(x).reshape(b, t, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        scores = q @ k.transpose(-2, -1) / math.sqrt(d // self.heads)
        scores = scores.masked_fill(torch.ones(t, t).triu(1).bool(), -math.inf)
        return self.out((scores.softmax(-1) @ v).transpose(1, 2).reshape(b, t, d))


class Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.attention = Attention(width, heads)
        self.norm1, self.norm2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = x + self.attention(self.norm1(x))
        return x + self.down(F.gelu(self.up(self.norm2(x))))
"""
TRAINING = """\
import torch
from torch import nn
from torch.nn import functional as F

from layers{number} import Block


class Model(nn.Module):
    def __init__(self, words: int, width: int, depth: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, width)
        self.blocks = nn.ModuleList([Block(width, 4) for _ in range(depth)])
        self.head = nn.Linear(width, words)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        x = self.embedding(tokens)
        for block in self.blocks:
            x = block(x)
        return self.head(x)


model = Model(1000, {width}, 4)
optimiser = torch.optim.AdamW(model.parameters())
for step in range(1000):
    tokens = torch.randint(1000, (8, 33))
    loss = F.cross_entropy(model(tokens[:, :-1]).flatten(0, 1), tokens[:, 1:].flatten())
    loss.backward()
    optimiser.step()
"""
MODEL_LINES = (LAYERS + TRAINING).count("\n")
PROGRAMS = Path(sys.executable).parent
COLD = ["typedtensor", "check", "--cache-dir=cold"]
CACHED = ["typedtensor", "check"]
MYPY = ["mypy", "--cache-dir=cold", "--check-untyped-defs", "--ignore-missing-imports", "."]


def generated(folder: Path, models: int) -> Path:
    """Transformers, each with a training loop, and one CNN with a mistake that must be found."""
    folder.mkdir()
    shutil.copy(CNN, folder)
    for number in range(models):
        (folder / f"layers{number}.py").write_text(LAYERS)
        training = TRAINING.format(number=number, width=64 + 4 * number)
        (folder / f"train{number}.py").write_text(training)
    return folder


def published(folder: Path, lines: int) -> Path:
    """Model files from all over transformers, which import the rest of the installed library."""
    generated(folder, 0)
    models = Path(str(metadata.distribution("transformers").locate_file("transformers/models")))
    files = sorted(models.glob("*/modeling_*.py"))
    for file in (file for start in range(8) for file in files[start::8]):
        text = file.read_text("utf-8")
        for dots, package in ("...", ""), ("..", "models."), (".", f"models.{file.parent.name}."):
            text = text.replace(f"from {dots} ", f"from transformers.{package}".rstrip(".") + " ")
            text = text.replace(f"from {dots}", f"from transformers.{package}")
        (folder / file.name).write_text(text, "utf-8")
        if (lines := lines - text.count("\n")) <= 0:
            break
    return folder


def seconds(command: Sequence[str], folder: Path) -> float:
    shutil.rmtree(folder / "cold", ignore_errors=True)
    # As in an installed wheel, bytecode is compiled once.
    bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{folder.parent}/bytecode"}
    # Pyrefly's program is run itself, so that it does not pay for starting Python.
    program = (
        [PROGRAMS / command[0]] if command[0] == "pyrefly" else [sys.executable, "-m", command[0]]
    )
    start = time.perf_counter()
    finished = subprocess.run(
        [*program, *command[1:]],
        cwd=folder,
        env=os.environ | bytecode,
        capture_output=True,
        text=True,
    )
    taken, output = time.perf_counter() - start, finished.stdout + finished.stderr
    proof = {"typedtensor": "cnn.py:16: error", "mypy": "source files", "pyrefly": " error"}
    if finished.returncode not in (0, 1) or proof[command[0]] not in output:
        sys.exit(f"{' '.join(command)} did not finish its check:\n{output[-3000:]}")
    return taken


def medians(commands: Sequence[Sequence[str]], folder: Path, rounds: int) -> list[float]:
    """The commands take turns, so that a busy machine slows them alike."""
    seconds(CACHED, folder)  # which fills the cache
    times = [[seconds(command, folder) for command in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def compare(title: str, folder: Path, peer: Sequence[str], rounds: int) -> None:
    lines = sum(file.read_text("utf-8").count("\n") for file in folder.glob("*.py"))
    cold, cached, other = medians([COLD, CACHED, peer], folder, rounds)
    cells = title, f"{lines:,}", f"{peer[0]} {metadata.version(peer[0])}", f"{other:.2f} s"
    ours = (f"{taken:.2f} s | {other / taken:.1f}×" for taken in (cold, cached))
    print(f"| {' | '.join((*cells, *ours))} |", flush=True)


def main() -> None:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    parser.add_argument("--pyrefly", type=Path, metavar="STUBS", required=True)
    parser.add_argument("--rounds", type=int, default=7, help="large projects get a third of them")
    parser.add_argument("--lines", type=int, default=100_000, help="of the large projects")
    options = parser.parse_args()
    if not (options.pyrefly / "torch-stubs").is_dir():
        parser.error(f"{options.pyrefly} does not have Pyrefly's stubs")
    few, models = max(options.rounds // 3, 1), max(options.lines // MODEL_LINES // 10, 1)
    pyrefly = ["pyrefly", "check", "--python-interpreter-path", sys.executable]
    print("| Project | Lines | Peer | Its time | From cold | Speed-up | Cached | Speed-up |")
    print("|---|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        small, large = generated(root / "small", 4), generated(root / "large", 10 * models)
        real = published(root / "real", options.lines)
        search_path = json.dumps([".", str(options.pyrefly.resolve())])
        for folder in small, real:
            settings = f"search-path = {search_path}\npython-version = '3.12'\n"
            (folder / "pyrefly.toml").write_text(settings)
        compare("A CNN and four small transformers", small, pyrefly, options.rounds)
        compare("Many small transformers, each with a training loop", large, MYPY, few)
        title = f"Model files of transformers {metadata.version('transformers')}"
        compare(title, real, MYPY, few)
        compare(title, real, pyrefly, few)
        sizes = generated(root / "none", 0), generated(root / "tenth", models), large
        none, tenth, whole = (medians([[*COLD, "--jobs=1"]], each, few)[0] for each in sizes)
    growth = (whole - none) / (tenth - none)
    print(
        f"\nIn one process, beyond start-up, ten times the code takes {growth:.1f} times as long."
    )


if __name__ == "__main__":
    main()
