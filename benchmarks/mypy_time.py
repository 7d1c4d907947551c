"""mypy's processor time with the plugin against without, on code that is all tensor operations.

python benchmarks/mypy_time.py [--rounds 3]
"""

import argparse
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


def seconds(folder: Path, cache: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "mypy", "--cache-dir", cache, "model.py"]
    # As in an installed wheel, the plugin's bytecode is compiled once.
    bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    environment = os.environ | bytecode | {"MYPYPATH": str(STUBS)}
    subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(plugin: bool, rounds: int) -> dict[tuple[str, int], float]:
    """The best time from an empty cache, and after an edit, for each size."""
    best: dict[tuple[str, int], float] = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "mypy.ini").write_text("[mypy]\n" + "plugins = typedtensor.mypy\n" * plugin)
        (folder / "model.py").touch()
        seconds(folder, "bytecode-warm-up")
        for blocks in SIZES:
            code = IMPORTS + "".join(BLOCK.format(number=number) for number in range(blocks))
            for round in range(rounds):
                for state in ("cold", "edited"):
                    (folder / "model.py").write_text(f"{code}# {state}\n")
                    taken = seconds(folder, f"cache{blocks}-{round}")
                    best[state, blocks] = min(best.get((state, blocks), taken), taken)
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    without, with_plugin = measure(False, rounds), measure(True, rounds)
    print("| Cache | Lines | Without | With | Ratio (at most 1.3) |\n|---|---|---|---|---|")
    for (state, blocks), plain in sorted(without.items()):
        ours, lines = with_plugin[state, blocks], blocks * BLOCK.count("\n")
        print(f"| {state} | {lines} | {plain:.2f} s | {ours:.2f} s | {ours / plain:.2f} |")
    empty, small, large = (with_plugin["edited", blocks] for blocks in SIZES)
    growth = (large - empty) / (small - empty)
    print(f"\nBeyond an empty file's time, ten times the code takes {growth:.1f} times as long.")


if __name__ == "__main__":
    main()
