"""Plants one mistake at a time in the examples. Of those that raise, how many are reported?

python benchmarks/mutations.py [--misses]
"""

import argparse
import ast
import os
import re
import sys
import types
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from typedtensor.checker.project import Project

ROOT = Path(__file__).resolve().parents[1]
# Each runs an example's model on sizes that all differ. The checker does not see these.
TRIALS = {
    "digits": """
model, images = Classifier(hidden=13), tt.rand(5, 8, 8, names=("batch", "row", "column"))
labels = tt.randint(10, (5,), names=("batch",))
train(model, images, labels, 1), accuracy(model, images, labels)
""",
    "gpt2": """
model = GPT2(Config(vocabulary=53, positions=47, width=35, heads=5, layers=2, end_token=-1))
caches = model.new_caches(2, 19)
with tt.no_grad():
    model(tt.randint(53, (2, 6)), caches, 0)
    choose(model.logits(model(tt.randint(53, (2, 11)), caches, 6)[:, -1]), 1.0, 13)
list(generate(model, [1, 2, 3, 4], 2))
""",
    "resnet": """
with tt.device("meta"):
    ResNet18(classes=11)(tt.empty(5, 3, 131, 197))
prepared(Image.new("RGB", (31, 17)))
""",
    "transformer": """
training = Training(Config(vocabulary=53, context=19, width=35, heads=5, layers=2), steps=10)
training.step(random_windows(tt.randint(53, (101,)), 2, 12))
continued(training.model, tt.randint(53, (2, 11)), 2)
""",
}
TAKE_AXES = "transpose permute size flatten argmax softmax gather cat unbind mean sum".split()
TAKE_SIZES = "view reshape arange randint Linear Conv2d Embedding LayerNorm BatchNorm2d".split()
TAKE_SIZES += "Attention FeedForward Block stage adaptive_avg_pool2d".split()
REARRANGE = "transpose permute t flatten".split()
CASTS = {"float": "long", "long": "float"}
DTYPES = {"float32": "int64", "int64": "float32", "Float": "Int64", "Int64": "Float"}


class Mutant(NamedTuple):
    example: str
    kind: str
    line: int
    source: str


def changes(node: ast.AST) -> Iterator[tuple[str, ast.expr, str]]:
    """Each mistake's kind, the expression that it replaces, and the text of the replacement."""
    text = ast.unparse
    items: list[ast.expr] = []
    if isinstance(node, ast.Call):
        name = text(node.func).rpartition(".")[2]
        items = node.args if name in TAKE_AXES + TAKE_SIZES and name != "transpose" else []
        for argument in node.args:
            if name in TAKE_AXES and re.fullmatch(r"-?\d", text(argument)):
                yield "change an axis", argument, str(int(text(argument)) - 1)
            elif name in TAKE_SIZES and not isinstance(argument, ast.Tuple):
                yield "alter a size", argument, f"({text(argument)}) + 1"
        if name in REARRANGE and isinstance(node.func, ast.Attribute):
            yield "drop a transpose", node, text(node.func.value)
        if name in CASTS and isinstance(node.func, ast.Attribute):
            yield "alter a dtype", node, f"({text(node.func.value)}).{CASTS[name]}()"
        for keyword in node.keywords:
            if keyword.arg == "device":
                yield "alter a device", keyword.value, "'meta'"
            elif keyword.arg == "dtype" and (dtype := text(keyword.value)[3:]) in DTYPES:
                yield "alter a dtype", keyword.value, f"tt.{DTYPES[dtype]}"
    elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple):
        items = node.targets[0].elts if text(node.value).endswith(".shape") else []
    elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Tuple):
        if text(node.value) in DTYPES:
            yield "alter a dtype", node.value, f"tt.{DTYPES[text(node.value)]}"
        elif any(isinstance(item, ast.Slice) for item in node.slice.elts):
            items = node.slice.elts
    for i in range(len(items) - 1):
        first, second = items[i : i + 2]
        if text(first) != text(second):
            both = ast.Tuple([], lineno=first.lineno, col_offset=first.col_offset)
            both.end_lineno, both.end_col_offset = second.end_lineno, second.end_col_offset
            yield "swap two axes", both, f"{text(second)}, {text(first)}"


def mutants(example: str) -> Iterator[Mutant]:
    source = (ROOT / f"examples/{example}.py").read_bytes()
    starts = [0, *(match.end() for match in re.finditer(b"\n", source))]
    for node in ast.walk(ast.parse(source)):
        for kind, old, new in changes(node):
            start = starts[old.lineno - 1] + old.col_offset
            end = starts[(old.end_lineno or 0) - 1] + (old.end_col_offset or 0)
            yield Mutant(
                example, kind, old.lineno, (source[:start] + new.encode() + source[end:]).decode()
            )


def run(example: str, source: str) -> None:
    module = sys.modules["mutant"] = types.ModuleType("mutant")
    exec(compile(f"{source}\ntt.manual_seed(0)\n{TRIALS[example]}", example, "exec"), vars(module))


def raises(mutant: Mutant) -> bool:
    try:
        run(mutant.example, mutant.source)
    except Exception:
        return True
    return False


def verdicts() -> dict[Mutant, bool]:
    """For each mutant that raises, whether the checker reports it."""
    sources = {name: (ROOT / f"examples/{name}.py").read_text(encoding="utf-8") for name in TRIALS}
    for example, source in sources.items():
        run(example, source)
    raising = [mutant for example in TRIALS for mutant in mutants(example) if raises(mutant)]
    sources |= {f"mutant_{number}": mutant.source for number, mutant in enumerate(raising)}
    project, refused = Project(raises=True), set()
    for name, source in sources.items():
        path = str(ROOT / f"examples/{name}.py")
        # The trials never run `main`, and following it through a full-sized model takes seconds.
        project.update(path, source.partition("\ndef main(")[0])
        if any(found.severity == "error" for found in project.check(path).diagnostics):
            refused.add(name)
    if wrongly := refused & TRIALS.keys():
        raise RuntimeError(f"the checker does not pass the examples themselves: {wrongly}")
    return {mutant: f"mutant_{number}" in refused for number, mutant in enumerate(raising)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--misses", action="store_true", help="list those that the checker lets pass"
    )
    options = parser.parse_args()
    os.environ["TQDM_DISABLE"] = "1"
    found = verdicts()
    raised = Counter(mutant.kind for mutant in found)
    caught = Counter(mutant.kind for mutant, reported in found.items() if reported)
    print("| Mistake | Raise | Reported |\n|---|---|---|")
    for kind in sorted(raised):
        print(f"| {kind} | {raised[kind]} | {caught[kind]} |")
    print(f"| all | {raised.total()} | {caught.total()} ({caught.total() / raised.total():.0%}) |")
    for mutant, reported in found.items() if options.misses else ():
        if not reported:
            line = mutant.source.splitlines()[mutant.line - 1].strip()
            print(f"{mutant.example}.py:{mutant.line}: {mutant.kind}: {line}")


if __name__ == "__main__":
    main()
