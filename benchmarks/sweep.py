"""Times every declared operation against PyTorch, after checking that the two agree.

python benchmarks/sweep.py --publish            # all of it, into data/sweep.csv
python benchmarks/sweep.py roll 'index_.*' --size medium --one-thread
"""

import argparse
import importlib
import itertools
import re
import sys
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import report
import results
from sweep_calls import Call, all_calls
from sweep_inputs import LAYOUTS, SIZES, Variables

from harness import OURS
from workers import Workers, add_one_thread_option, timer_for

Samples = list[tuple[tuple[int, ...], Any]]
PEER = "torch"
# The largest difference that counts as agreement, as a share of the result's norm.
TOLERANCES = {"float32": 2e-3, "float64": 1e-6, "bfloat16": 0.1, "int64": 1e-6}
DIRECTIONS = ("forward", "backward")
WITH_BACKWARD = """
for leaf in leaves: leaf.grad = None
m.autograd.backward(differentiable({call}), seeds)
"""
SAMPLED_ELEMENTS = 2000
TIMING_SECONDS, TURN_SECONDS = 2e-4, 1e-3
# A call that takes longer than this is timed only once.
LONG_SECONDS = 0.015


@dataclass(frozen=True)
class Case:
    size: str = "medium"
    dtype: str = "float32"
    layout: str = "contiguous"
    direction: str = "forward"


def usual_cases(dtype: str) -> list[Case]:
    """Each size, dtype, layout and direction, without the time that all their combinations take."""
    cases = [Case(size, dtype) for size in SIZES]
    cases += [Case(size, dtype, direction="backward") for size in ("small", "medium")]
    cases += [Case(dtype=other) for other in TOLERANCES]
    cases += [Case(dtype=dtype, layout=layout) for layout in LAYOUTS]
    return list(dict.fromkeys(cases))


def tensors_in(result: Any) -> list[Any]:
    if isinstance(result, tuple | list):
        return [tensor for part in result for tensor in tensors_in(part)]
    return [result] if hasattr(result, "shape") else []


def differentiable(result: Any) -> list[Any]:
    return [tensor for tensor in tensors_in(result) if tensor.requires_grad]


def seed_for(output: Any, call: Call, module: Any) -> Any:
    """The gradient of an output."""
    # One that follows the output cancels the free sign of a singular vector.
    if output.is_sparse or call.compared in ("magnitudes", "spectrum"):
        return output.detach().clone()
    pattern = np.resize(np.arange(101, dtype="float32") % 7 - 2.5, tuple(output.shape))
    return module.tensor(pattern).to(output.dtype)


@lru_cache(maxsize=1)
def prepared(library: str, call: Call, case: Case) -> tuple[str, Variables, Samples]:
    """The statement to time, its variables and samples of its results."""
    warnings.simplefilter("ignore")
    module = importlib.import_module(library)
    backward = case.direction == "backward"
    variables = Variables(module, case.size, case.dtype, case.layout, backward)
    result = eval(call.text, variables)
    if not variables.operands and (backward or case.layout != "contiguous"):
        raise LookupError("it has no operand")
    if not variables.operands and "dtype" not in variables and case.dtype != call.usual_dtype:
        raise LookupError("it has no dtype")
    if not backward:
        return call.text, variables, samples_of(variables.get("out") if result is None else result)
    outputs = differentiable(result)
    if not outputs or "out" in variables:
        raise LookupError("it has no gradient, or its graph would grow with each call")
    seeds = [seed_for(output, call, module) for output in outputs]
    module.autograd.backward(outputs, seeds)
    variables.update(differentiable=differentiable, seeds=seeds, leaves=variables.operands)
    gradients = samples_of([leaf.grad for leaf in variables.operands])
    return WITH_BACKWARD.format(call=call.text), variables, gradients


def sample(tensor: Any) -> tuple[tuple[int, ...], Any]:
    """The shape, and some elements from all through the tensor."""
    tensor = tensor.detach()
    tensor = tensor.to_dense() if tensor.is_sparse else tensor
    tensor = tensor.dequantize() if tensor.is_quantized else tensor
    some = tensor.reshape(-1)[:: tensor.numel() // SAMPLED_ELEMENTS | 1].resolve_conj()
    return tuple(tensor.shape), (some if some.is_complex() else some.double()).numpy().copy()


def samples_of(result: Any) -> Samples:
    if isinstance(result, bool | int | float):
        return [((), np.array([float(result)]))]
    return list(map(sample, tensors_in(result)[:8]))


def outcome(library: str, call: Call, case: Case) -> Samples | str:
    """Samples of the results, or why the library refuses the call."""
    try:
        return prepared(library, call, case)[2]
    except Exception as error:
        return f"{type(error).__name__}: {error}".partition("\n")[0]


def agree(ours: Samples, theirs: Samples, call: Call, case: Case) -> bool:
    if [shape for shape, _ in ours] != [shape for shape, _ in theirs]:
        return False
    count = {"shapes": 0, "first result": 1, "spectrum": 1}.get(call.compared)
    for (_, a), (_, b) in zip(ours[:count], theirs, strict=False):
        if call.compared == "magnitudes":
            a, b = abs(a), abs(b)
        elif call.compared == "spectrum":
            a, b = np.sort(abs(a)), np.sort(abs(b))
        finite = np.isfinite(b)
        if not np.array_equal(a[~finite], b[~finite], equal_nan=True):
            return False
        scale = max(abs(b[finite]).max(initial=0), 1e-30)
        error, norm = (np.linalg.norm(v / scale) for v in (a[finite] - b[finite], b[finite]))
        if not error <= TOLERANCES[case.dtype] * norm:
            return False
    return True


def seconds_per_call(library: str, call: Call, case: Case) -> float:
    statement, variables, _ = prepared(library, call, case)
    timer = timer_for((statement, dict(variables)))
    best = timer.timeit(1)
    # That call may have had to fetch fresh memory, so only a long one is not repeated.
    spent = best if best > LONG_SECONDS else 0
    while spent < TURN_SECONDS:
        calls = int(TIMING_SECONDS / max(best, 1e-7)) + 1
        seconds = timer.timeit(calls)
        best, spent = min(best, seconds / calls), spent + seconds
    return best


def measure(workers: Workers, call: Call, case: Case, options: argparse.Namespace) -> Any:
    """Our time and PyTorch's, or why there are none."""
    outcomes: dict[str, Any] = {}
    for library in (PEER, OURS):
        outcomes[library] = workers.ask(library, outcome, library, call, case)
        if isinstance(outcomes[library], str):
            return f"{library}: {outcomes[library]}"
    if not agree(outcomes[OURS], outcomes[PEER], call, case):
        return results.DISAGREES
    timings: dict[str, list[float]] = {OURS: [], PEER: []}
    for _ in range(options.rounds):
        for library, found in timings.items():
            if not found or found[0] < LONG_SECONDS:
                found.append(workers.ask(library, seconds_per_call, library, call, case))
    return min(timings[OURS]), min(timings[PEER])


def chosen_cases(call: Call, options: argparse.Namespace) -> Iterator[Case]:
    every = itertools.starmap(Case, itertools.product(SIZES, TOLERANCES, LAYOUTS, DIRECTIONS))
    for case in every if options.all_combinations else usual_cases(call.usual_dtype):
        if all(value in (getattr(options, key) or [value]) for key, value in asdict(case).items()):
            yield case


def sweep(calls: Sequence[Call], options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    """A row for each case that both libraries take, and one for a call that has no such case."""
    with closing(Workers(options.one_thread)) as workers:
        for call in calls:
            about = {"operation": call.name, "family": call.family, "call": call.text}
            cases = list(chosen_cases(call, options))
            found = [measure(workers, call, case, options) for case in cases]
            for case, times in zip(cases, found, strict=True):
                if times == results.DISAGREES:
                    yield about | asdict(case) | {"note": times}
                elif not isinstance(times, str):
                    yield about | asdict(case) | results.timed(*times)
            if found and all(isinstance(each, str) for each in found):
                yield about | {"note": textwrap.shorten(found[0], 100)}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", help="patterns for whole operation or family names")
    filters = {"size": SIZES, "dtype": TOLERANCES, "layout": LAYOUTS, "direction": DIRECTIONS}
    for key, choices in filters.items():
        parser.add_argument(f"--{key}", nargs="+", choices=choices)
    parser.add_argument("--all-combinations", action="store_true", help="of those four")
    parser.add_argument("--rounds", type=int, default=2)
    add_one_thread_option(parser)
    parser.add_argument("--output", type=Path, help="write the rows to this CSV file")
    parser.add_argument("--publish", action="store_true", help="update data/sweep.csv and the docs")
    options = parser.parse_args()
    if options.publish and (options.names or any(getattr(options, key) for key in filters)):
        parser.error("--publish needs every row")
    calls = [
        call
        for call in all_calls()
        if any(
            re.fullmatch(pattern, name)
            for pattern in options.names or [".*"]
            for name in (call.name, call.name.rpartition(".")[2], call.family)
        )
    ]
    rows = []
    for row in sweep(calls, options):
        rows.append(row)
        case = ", ".join(row[key] for key in filters if key in row)
        if "ratio" in row:
            times = " against ".join(results.duration(row[key]) for key in ("ours", "theirs"))
            print(f"{row['ratio']:6.2f}×  {row['call']}  [{case}]  {times}", flush=True)
        else:
            print(f"     -   {row['call']}  [{case}]  {row['note']}", flush=True)
    if not any("ratio" in row for row in rows):
        sys.exit("no row was timed")
    print(results.summary([row["ratio"] for row in rows if "ratio" in row]))
    if options.output:
        results.write(options.output, rows)
    if options.publish:
        results.publish("sweep", rows, one_thread=options.one_thread)
        report.update()


if __name__ == "__main__":
    main()
