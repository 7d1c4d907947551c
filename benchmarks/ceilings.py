"""Large kernels as a share of what the machine can do."""

import os
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from results import duration

import typedtensor as tt
from harness import OURS
from workers import Workers

BYTES = {"add, 1e7": 12e7, "exp, 1e7": 8e7, "tanh, 1e7": 8e7, "x.sum(), (10000000,)": 4e7}
FLOPS = {f"matmul, {size}²": 2 * size**3 for size in (512, 1000, 2048)}


def ceilings() -> list[float]:
    source = Path(__file__).with_suffix(".cpp")
    flags = ["-std=c++20", "-O3", "-march=native", "-ffp-contract=fast", "-pthread"]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "ceilings")
        subprocess.run([os.environ.get("CXX", "c++"), *flags, source, "-o", program], check=True)
        return list(
            map(float, subprocess.check_output([program, str(tt.get_num_threads())]).split())
        )


def main() -> None:
    bandwidth, peak = ceilings()
    print(f"Memory bandwidth {bandwidth / 1e9:.0f} GB/s; float32 peak {peak / 1e9:.0f} GFLOP/s.\n")
    print("| Work | Time | Share |\n|---|---|---|")
    with closing(Workers()) as workers:
        for amounts, ceiling, kind in ((BYTES, bandwidth, "bandwidth"), (FLOPS, peak, "peak")):
            for title, amount in amounts.items():
                seconds = min(workers.time(OURS, title) for _ in range(3))
                share = f"{amount / seconds / ceiling:.0%} of {kind}"
                print(f"| {title} | {duration(seconds)} | {share} |")


if __name__ == "__main__":
    main()
