"""Large kernels as a share of what the machine can do, and with AVX2 or one thread."""

import os
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from run import duration

from harness import OURS
from workers import Workers

BYTES = {"add, 1e7": 12e7, "exp, 1e7": 8e7, "tanh, 1e7": 8e7, "x.sum(), (10000000,)": 4e7}
FLOPS = {f"matmul, {size}²": 2 * size**3 for size in (512, 1000, 2048)}


def ceilings() -> list[float]:
    import typedtensor as tt  # Not above, where a worker would load it before its setting.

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
    print("| Work | Time | Share | With AVX2 | On one thread |\n|---|---|---|---|---|")
    with closing(Workers()) as workers:
        for amounts, ceiling, kind in ((BYTES, bandwidth, "bandwidth"), (FLOPS, peak, "peak")):
            for title, amount in amounts.items():
                times = [
                    min(workers.time(setting, title) for _ in range(3))
                    for setting in (OURS, "AVX2", "one thread")
                ]
                share = f"{amount / times[0] / ceiling:.0%} of {kind}"
                first, *others = map(duration, times)
                print(f"| {title} | {first} | {share} | {' | '.join(others)} |")


if __name__ == "__main__":
    main()
