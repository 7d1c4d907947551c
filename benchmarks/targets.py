"""The kinds of work that the headline figure covers, each with the titles of its rows."""

import re
import statistics
from collections.abc import Iterator, Mapping

KINDS = {
    "8-element arithmetic": r"add, 8 elements",
    "Views": r".*, as a view|subscript by (an int|slices)",
    "Small forward and backward": r"small forward and backward",
    "Add": r"add, 1e\d",
    "exp, log, erf, tanh, sigmoid": r"(exp|log|erf|tanh|sigmoid), 1e\d",
    "lgamma, digamma": r"(lgamma|digamma), 1e5",
    "Broadcast and transposed operands": r"\(1e6, 3\) \+ \(3\)|a \+ b\.T.*",
    "Sums": r"x\.sum\(.*",
    "Softmax, layer norm": r"x\.softmax.*|layer_norm, .*",
    "Matrix products": r"matmul, (?!.*(bfloat16|complex64)).*",
    "Convolution": r"conv.*",
    "Sort": r"x\.m?sort.*",
    "Adam": r"AdamW step.*",
    "Fused chains": r"five operations.*",
    "Models": r"(DistilGPT-2|ResNet-18|small transformer), .*",
}


def summary(ratios: Mapping[str, float], targets: Mapping[str, float]) -> Iterator[str]:
    """Each kind counts once in the mean, however many rows it has."""
    yield "| Work | Rows | Geometric mean | Lowest | Rows short of their target |"
    yield "|---|---|---|---|---|"
    means = []
    for kind, pattern in KINDS.items():
        found = {title: ratio for title, ratio in ratios.items() if re.fullmatch(pattern, title)}
        means.append(statistics.geometric_mean(found.values()))
        short = "; ".join(title for title, ratio in found.items() if ratio < targets[title])
        yield f"| {kind} | {len(found)} | {means[-1]:.2f}× | {min(found.values()):.2f}× | {short} |"
    yield f"| **All kinds** | | **{statistics.geometric_mean(means):.2f}×** | | |"
