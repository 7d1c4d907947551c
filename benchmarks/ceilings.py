"""Large kernels and whole models as a share of what the machine can do."""

import os
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import engines
from results import duration

import typedtensor as tt
from harness import OURS
from workers import Workers

BYTES = {"add, 1e7": 12e7, "exp, 1e7": 8e7, "tanh, 1e7": 8e7}
FLOPS = {f"matmul, {size}²": 2 * size**3 for size in (512, 1000, 2048)}


def transformer_flops(layers: int, width: int, batch: int, length: int) -> int:
    """Of the linear layers and attention."""
    return layers * batch * length * (24 * width**2 + 4 * length * width)


LLAMA_WEIGHTS = 8 * 768 * (4 * 768 + 3 * 2048) + 768 * 8192
MODEL_BYTES = {
    "Llama decoding step, float32": 4 * LLAMA_WEIGHTS,
    "Llama decoding step, bfloat16": 2 * LLAMA_WEIGHTS,
}
MODEL_FLOPS = {
    "ViT-S, one image": transformer_flops(12, 384, 1, 196) + 2 * 196 * 768 * 384,
    "MiniLM-sized encoder, 4 x 128 tokens": transformer_flops(6, 384, 4, 128),
}


def ceilings() -> list[float]:
    source = Path(__file__).with_suffix(".cpp")
    flags = ["-std=c++20", "-O3", "-march=native", "-ffp-contract=fast", "-pthread"]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "ceilings")
        subprocess.run([os.environ.get("CXX", "c++"), *flags, source, "-o", program], check=True)
        return list(
            map(float, subprocess.check_output([program, str(tt.get_num_threads())]).split())
        )


def model_seconds(title: str) -> float:
    """The least time of a call under `tt.compile`."""
    options = engines.parse([title, "--table", "inference"])
    [model] = engines.chosen_models(options)
    engines.load("tt.compile", *model, options)
    return min(min(engines.take_turn(options)) for _ in range(options.rounds))


def main() -> None:
    bandwidth, reading, peak = ceilings()
    print(
        f"Memory bandwidth {bandwidth / 1e9:.0f} GB/s, or {reading / 1e9:.0f} GB/s to read;"
        f" float32 peak {peak / 1e9:.0f} GFLOP/s.\n"
    )
    print("| Work | Time | Share |\n|---|---|---|")
    with closing(Workers()) as workers:

        def kernel_seconds(title: str) -> float:
            return min(workers.time(OURS, title) for _ in range(3))

        for amounts, measure, ceiling, kind in (
            (BYTES, kernel_seconds, bandwidth, "bandwidth"),
            (FLOPS, kernel_seconds, peak, "peak"),
            (MODEL_BYTES, model_seconds, reading, "reading"),
            (MODEL_FLOPS, model_seconds, peak, "peak"),
        ):
            for title, amount in amounts.items():
                seconds = measure(title)
                share = f"{amount / seconds / ceiling:.0%} of {kind}"
                print(f"| {title} | {duration(seconds)} | {share} |")


if __name__ == "__main__":
    main()
