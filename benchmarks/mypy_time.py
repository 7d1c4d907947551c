"""mypy's processor time with the plugin against without, on code that is all tensor operations.

python benchmarks/mypy_time.py [--rounds 7]
"""

import argparse
import itertools
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

STUBS = Path(__file__).resolve().parents[1] / "stubs"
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
SIZES = (0, 20, 200)  # blocks: a model file, and ten of them in one


def versions(count: int) -> dict[str, str]:
    """The file as three runs in a row find it. The first has an empty cache."""
    blocks = [BLOCK.format(number=number) for number in range(count)]
    edited = [block.replace("tt.tanh(", "tt.relu(\n") for block in blocks]
    return {
        "empty cache": IMPORTS + "".join(blocks),
        "one class edited": IMPORTS + "".join(edited[:1] + blocks[1:]) + "\n",
        "every class edited": IMPORTS + "".join(blocks).replace("tanh", "sigmoid") + "\n\n",
    }


def seconds(folder: Path, cache: str, reports_errors: bool = False) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "mypy", "--cache-dir", cache]
    # As in an installed wheel, the plugin's bytecode is compiled once.
    bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    environment = os.environ | bytecode | {"MYPYPATH": str(STUBS)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode != reports_errors or done.stderr:
        sys.exit(done.stdout + done.stderr)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(rounds: int) -> tuple[dict[tuple[str, int], float], ...]:
    """The best time for each state and size, without the plugin and with it. The two take turns."""
    best: tuple[dict[tuple[str, int], float], ...] = {}, {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for round, blocks, plugin in itertools.product(range(rounds), SIZES, (False, True)):
            settings = "[mypy]\nfiles = model.py\n" + "plugins = typedtensor.mypy\n" * plugin
            (folder / "mypy.ini").write_text(settings)
            for state, code in versions(blocks).items():
                (folder / "model.py").write_text(code)
                taken = seconds(folder, f"cache{round}-{blocks}-{plugin}")
                best[plugin][state, blocks] = min(best[plugin].get((state, blocks), taken), taken)
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    without, with_plugin = measure(parser.parse_args().rounds)
    print("| Run | Lines | Without the plugin | With it | Ratio |\n|---|---|---|---|---|")
    for state, blocks in itertools.product(versions(0), SIZES[1:]):
        plain, ours = without[state, blocks], with_plugin[state, blocks]
        lines = blocks * BLOCK.count("\n")
        print(f"| {state} | {lines} | {plain:.2f} s | {ours:.2f} s | {ours / plain:.2f} |")
    empty, small, large = (with_plugin["every class edited", blocks] for blocks in SIZES)
    growth = (large - empty) / (small - empty)
    print(f"\nBeyond an empty file's time, ten times the code takes {growth:.1f} times as long.")


if __name__ == "__main__":
    main()
