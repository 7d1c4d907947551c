"""Times typedtensor beside PyTorch on one GPU, and prints a Markdown table.

Both run in this process and take turns. A time is the median over the rounds of the wall time of
many calls, up to the moment at which the GPU has finished them. PyTorch is timed with its default
settings, under which float32 convolutions round their operands to TF32, and again without TF32.
"""

import argparse
import operator
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from results import duration
from rows.models import PROMPT, example
from torch_models import distilgpt2_greedy

import typedtensor as tt

ROUND_SECONDS = 0.04
LARGE = 1 << 27
Work = Callable[[], object]


@dataclass(frozen=True)
class Row:
    title: str
    prepare: Callable[[Any], Work]
    target: float | None = None
    moved: int = 0
    """Bytes read and written, for a row that memory bounds."""


def randn(lib: Any, *shape: int, dtype: str = "float32", grad: bool = False) -> Any:
    return lib.randn(*shape, dtype=getattr(lib, dtype), device="cuda", requires_grad=grad)


def on(function: Callable[..., object], *shapes: tuple[int, ...], **options: Any) -> Any:
    """Work that calls `function(library, *tensors)`."""

    def prepare(lib: Any) -> Work:
        tensors = [randn(lib, *shape, **options) for shape in shapes]
        return lambda: function(lib, *tensors)

    return prepare


def chain(a: Any, b: Any, c: Any) -> Any:
    return (a * b + c).tanh() * a - b


def fused_chain(lib: Any) -> Work:
    function = tt.fuse(chain) if lib is tt else chain
    tensors = [randn(lib, LARGE // 2) for _ in range(3)]
    return lambda: function(*tensors)


def training_step(lib: Any) -> Work:
    nn = lib.nn
    model = nn.Sequential(
        nn.Linear(784, 1024), nn.LayerNorm(1024), nn.GELU(), nn.Linear(1024, 10)
    ).to("cuda")
    optimiser = lib.optim.AdamW(model.parameters())
    x, y = randn(lib, 256, 784), lib.randint(10, (256,), device="cuda")

    def step() -> None:
        optimiser.zero_grad()
        nn.functional.cross_entropy(model(x), y).backward()
        optimiser.step()

    return step


def gpt2_decoding(lib: Any) -> Work:
    """With seeded random weights, laid out as the published ones are."""
    gpt2 = example("gpt2")
    tt.manual_seed(0)
    model = gpt2.GPT2(gpt2.Config(50257, 1024, 768, 12, 6, end_token=-1))
    published = {
        name: (tensor.t() if ".c_" in name else tensor).contiguous().cuda()
        for name, tensor in model.state_dict().items()
    }
    if lib is torch:
        weights = {f"transformer.{name}": torch.from_dlpack(x) for name, x in published.items()}
        return lambda: distilgpt2_greedy(weights, PROMPT, 32)
    state = {name: x.t() if ".c_" in name else x for name, x in published.items()}
    model.load_state_dict(state, assign=True)
    return lambda: list(gpt2.generate(model, PROMPT, 32))


def attend(lib: Any, *inputs: Any) -> Any:
    return lib.nn.functional.scaled_dot_product_attention(*inputs, is_causal=True)


def convolve(lib: Any, images: Any, weight: Any) -> Any:
    return lib.nn.functional.conv2d(images, weight, padding=1)


def with_backward(function: Callable[..., Any], *shapes: tuple[int, ...]) -> Any:
    def both_ways(lib: Any, *inputs: Any) -> Any:
        output = function(lib, *inputs)
        return lib.autograd.grad(output, inputs, output.detach())

    return on(both_ways, *shapes, dtype="bfloat16", grad=True)


def add(_: Any, a: Any, b: Any) -> Any:
    return a + b


def multiply(_: Any, a: Any, b: Any) -> Any:
    return a @ b


SQUARE, TALL, HEADS = (8192, 8192), (32768, 1024), (8, 12, 1024, 64)
LAYER = (32, 64, 56, 56), (64, 64, 3, 3)
ROWS = [
    Row("add, 16 elements", on(add, (16,), (16,)), 2),
    Row("exp, 16 elements", on(lambda _, x: x.exp(), (16,)), 2),
    Row("sum, 16 elements", on(lambda _, x: x.sum(), (16,)), 2),
    Row("matmul, 16 × 16", on(multiply, (16, 16), (16, 16)), 2),
    Row("copy, 2^27", on(lambda _, x: x.clone(), (LARGE,)), moved=8 * LARGE),
    Row("add, 2^27", on(add, (LARGE,), (LARGE,)), moved=12 * LARGE),
    Row("add, 2^27 bfloat16", on(add, (LARGE,), (LARGE,), dtype="bfloat16"), moved=6 * LARGE),
    Row("add a row to 2^27", on(add, (LARGE >> 10, 1024), (1024,)), moved=8 * LARGE),
    Row("exp, 2^27", on(lambda _, x: x.exp(), (LARGE,)), moved=8 * LARGE),
    Row("tanh, 2^27", on(lambda _, x: x.tanh(), (LARGE,)), moved=8 * LARGE),
    Row("transpose, 8192²", on(lambda _, x: x.T.contiguous(), SQUARE), moved=8 << 26),
    Row("fused chain of 5, 2^26", fused_chain, 3, moved=8 * LARGE),
    Row("sum, 2^27", on(lambda _, x: x.sum(), (LARGE,)), moved=4 * LARGE),
    Row("sum of columns, 8192²", on(lambda _, x: x.sum(0), SQUARE), moved=4 << 26),
    Row("softmax, 32768 × 1024", on(lambda _, x: x.softmax(1), TALL), moved=8 << 25),
    Row(
        "layer_norm, 32768 × 1024",
        on(lambda lib, x: lib.nn.functional.layer_norm(x, (1024,)), TALL),
        moved=8 << 25,
    ),
    Row("cumsum, 2^24", on(lambda _, x: x.cumsum(0), (1 << 24,))),
    Row("sort, 2^20", on(lambda _, x: x.sort(), (1 << 20,))),
    Row("matmul, 4096² float32", on(multiply, (4096, 4096), (4096, 4096)), 0.95),
    Row("matmul, 8192² float16", on(multiply, SQUARE, SQUARE, dtype="float16"), 0.95),
    Row("matmul, 8192² bfloat16", on(multiply, SQUARE, SQUARE, dtype="bfloat16"), 0.95),
    Row("causal attention, 8 × 12 × 1024 × 64", on(attend, *[HEADS] * 3)),
    Row("the same in bfloat16", on(attend, *[HEADS] * 3, dtype="bfloat16")),
    Row("bfloat16 attention and its backward", with_backward(attend, *[HEADS] * 3)),
    Row("conv2d, 32 × 64 × 56², 3 × 3", on(convolve, *LAYER)),
    Row("bfloat16 conv2d and its backward", with_backward(convolve, *LAYER)),
    Row("MLP training step", training_step),
    Row("DistilGPT-2, 32 greedy tokens", gpt2_decoding, 1.5),
]


def seconds_per_call(work: Work, calls: int) -> float:
    tt.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(calls):
        work()
    tt.cuda.synchronize()
    return (time.perf_counter() - start) / calls


def without_tf32(work: Work, calls: int) -> float:
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        return seconds_per_call(work, calls)


def measure(row: Row, rounds: int) -> str:
    our_work, their_work = (row.prepare(lib) for lib in (tt, torch))
    timers = [
        partial(seconds_per_call, our_work),
        partial(seconds_per_call, their_work),
        partial(without_tf32, their_work),
    ]
    for timer in timers:
        timer(2)
    counts = [int(ROUND_SECONDS / timer(3)) + 1 for timer in timers]
    times = [list(map(operator.call, timers, counts)) for _ in range(rounds)]
    ours, *theirs = map(statistics.median, zip(*times, strict=True))
    cells = [row.title, duration(ours)]
    for seconds in theirs:
        cells += [duration(seconds), f"{seconds / ours:.2f}×"]
    cells.append(f"{row.target:g}×" if row.target else "")
    cells.append(f"{row.moved / ours / 1e12:.2f} TB/s" if row.moved else "")
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only rows with one of these in the title")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    print(f"{tt.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
    print("| Work | typedtensor | PyTorch | Ratio | Without TF32 | Ratio | Target | Bandwidth |")
    print("|---" * 8 + "|")
    for row in ROWS:
        if not options.words or any(word in row.title for word in options.words):
            print(measure(row, options.rounds), flush=True)


if __name__ == "__main__":
    main()
