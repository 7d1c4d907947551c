"""Whole models under `tt.compile`, against the fastest of four other ways to run them on a CPU.

    python benchmarks/engines.py --publish    # everything, into data/engines.csv and the docs
    python benchmarks/engines.py resnet llama --table inference --peers torch onnxruntime

The peers need `pip install onnx onnxruntime` and `pip install --no-deps openvino`, which leaves out
OpenVINO's telemetry. Their exported and compiled models are kept in `--cache`; the first run fills
it, which takes many minutes. Each engine runs in a process of its own, and its results must agree
with those of eager typedtensor.
"""

import argparse
import importlib
import os
import statistics
import time
import timeit
import warnings
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import report
import results

from workers import Workers

OURS = ("typedtensor", "tt.compile")
PEERS = ("torch", "torch.compile", "onnxruntime", "openvino")
TABLES = ("inference", "training")
Step = Callable[[], Any]
Measured = dict[str, Any]
TURN_SECONDS = 0.04
# In a worker, the model that its turns time.
loaded: Step


def parse(words: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("words", nargs="*", help="run the models whose title has one of these")
    parser.add_argument("--table", choices=TABLES, help="run only this table")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=12, help="turns for each model and engine")
    parser.add_argument(
        "--busy",
        action="store_true",
        help="for a busy machine: the least processor time on one thread, not the median time",
    )
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/typedtensor/engines")
    parser.add_argument("--publish", action="store_true", help="update the data and the docs")
    options = parser.parse_args(words)
    chooses = options.words or options.table or set(options.peers) != set(PEERS)
    if options.publish and (chooses or options.threads != parser.get_default("threads")):
        parser.error("--publish needs every model, peer and thread")
    options.threads = 1 if options.busy else options.threads
    return options


def exported(case: Any, options: argparse.Namespace) -> tuple[str, list[Any]]:
    """The path of the model as an ONNX file, and its inputs."""
    import torch

    path = options.cache / f"{''.join(filter(str.isalnum, case.title))}.onnx"
    if not path.exists():
        model, inputs = case.prepare()
        torch.onnx.export(model.eval(), inputs, path.with_suffix(".part"), dynamo=False)
        path.with_suffix(".part").rename(path)
    return str(path), [each.numpy() for each in case.inputs()]


def onnxruntime_step(case: Any, options: argparse.Namespace) -> Step:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # The call that does this would come too late.
    import onnxruntime

    path, inputs = exported(case, options)
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = options.threads
    session = onnxruntime.InferenceSession(path, settings, providers=["CPUExecutionProvider"])
    feed = {each.name: array for each, array in zip(session.get_inputs(), inputs, strict=True)}
    return lambda: session.run(None, feed)[0]


def openvino_step(case: Any, options: argparse.Namespace) -> Step:
    import openvino

    path, inputs = exported(case, options)
    settings = {"INFERENCE_NUM_THREADS": options.threads, "INFERENCE_PRECISION_HINT": "f32"}
    request = openvino.Core().compile_model(path, "CPU", settings).create_infer_request()
    return lambda: request.infer(inputs, share_inputs=True, share_outputs=True)[0]


def library_step(lib: Any, case: Any, table: str, compiles: bool) -> Step:
    model, inputs = case.prepare()
    forward = lib.compile(model) if compiles else model
    if table == "inference":
        model.eval()
        return lambda: forward(*inputs)
    optimizer = lib.optim.AdamW(model.parameters(), lr=1e-4)

    def step() -> Any:
        optimizer.zero_grad()
        output = forward(*inputs)
        output.square().mean().backward()
        optimizer.step()
        return output

    return step


def clock_for(options: argparse.Namespace) -> Callable[[], float]:
    return time.process_time if options.busy else time.perf_counter


def models_for(engine: str, options: argparse.Namespace) -> Any:
    os.environ["ENGINE_LIBRARY"] = "typedtensor" if engine in OURS else "torch"
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(options.cache / "inductor")
    warnings.simplefilter("ignore")
    return importlib.import_module("engine_models")


def chosen_models(options: argparse.Namespace) -> list[tuple[str, int]]:
    """The table of each, and its place there."""
    models = models_for(OURS[0], options)
    return [
        (table, index)
        for table in ([options.table] if options.table else TABLES)
        for index, case in enumerate(getattr(models, table.upper()))
        if not options.words or any(word.lower() in case.title.lower() for word in options.words)
    ]


def load(engine: str, table: str, index: int, options: argparse.Namespace) -> Measured | None:
    """Makes a model this process's `loaded` one, and times its first two calls."""
    global loaded
    models = models_for(engine, options)
    lib, case = models.lib, getattr(models, table.upper())[index]
    exporting = {"onnxruntime": onnxruntime_step, "openvino": openvino_step}.get(engine)
    # Those two engines do not train, and on a CPU they would widen bfloat16 weights.
    if exporting and (table == "training" or case.dtype != "float32"):
        return None
    lib.set_num_threads(options.threads)
    lib.set_grad_enabled(table == "training")
    if engine == "torch.compile":
        lib.compiler.reset()
    if exporting:
        loaded = exporting(case, options)
    else:
        loaded = library_step(lib, case, table, engine.endswith("compile"))
    clock = clock_for(options)
    start = clock()
    output = loaded()
    first = clock() - start
    values = output if isinstance(output, np.ndarray) else output.detach().float().numpy()
    sample = values.ravel()[:: max(values.size // 64, 1)].tolist()
    calls = {"first": first, "second": timeit.timeit(loaded, timer=clock, number=1)}
    return {"table": table, "title": case.title, "dtype": case.dtype, "sample": sample} | calls


def take_turn(options: argparse.Namespace) -> list[float]:
    """Times of the loaded model, after calls that wake the threads and fill the caches."""
    timer = timeit.Timer(loaded, timer=clock_for(options))
    timer.timeit(1)
    repeats = max(int(0.001 / timer.timeit(1)), 1)
    times: list[float] = []
    while sum(times) * repeats < TURN_SECONDS:
        times.append(timer.timeit(repeats) / repeats)
    return times


def measure(
    workers: Workers, table: str, index: int, options: argparse.Namespace
) -> dict[str, Measured]:
    """The engines take turns, since a shared machine's speed drifts."""
    engines = {
        engine: found
        for engine in (*OURS, *options.peers)
        if (found := workers.ask(engine, load, engine, table, index, options))
    }
    times: dict[str, list[float]] = {engine: [] for engine in engines}
    for _ in range(options.rounds):
        for engine in engines:
            times[engine] += workers.ask(engine, take_turn, options)
    typical = min if options.busy else statistics.median
    return {engine: found | {"time": typical(times[engine])} for engine, found in engines.items()}


def require_agreement(engines: dict[str, Measured]) -> None:
    expected = engines["typedtensor"]
    tolerance = (2e-3 if expected["dtype"] == "float32" else 0.1) * np.abs(expected["sample"]).max()
    for engine, found in engines.items():
        message = f"{engine} disagrees on {found['title']}"
        np.testing.assert_allclose(
            found["sample"], expected["sample"], 0, tolerance, err_msg=message
        )


def row_of(engines: dict[str, Measured]) -> dict[str, Any]:
    """A model's times in seconds, and the fastest peer's over that of `tt.compile`."""
    eager, compiled = (engines[each] for each in OURS)
    times = {engine: found["time"] for engine, found in engines.items()}
    theirs = [times[peer] for peer in PEERS if peer in times]
    ratios = {"ratio": min(theirs) / compiled["time"]} if theirs else {}
    # Eager's first call also pays for imports and for fresh memory.
    ratios |= {f"{call} call": compiled[call] / eager[call] for call in ("first", "second")}
    figures = {key: f"{value:.3g}" for key, value in (times | ratios).items()}
    return {"table": eager["table"], "model": eager["title"]} | figures


def main() -> None:
    options = parse()
    options.cache.mkdir(parents=True, exist_ok=True)
    with closing(Workers()) as workers:
        models = [measure(workers, *model, options) for model in chosen_models(options)]
    rows = [row_of(engines) for engines in models]
    print(report.model_tables(rows))
    for engines in models:
        require_agreement(engines)
    if options.publish:
        results.publish("engines", rows, one_thread=options.busy, peers=("onnxruntime", "openvino"))
        report.update()


if __name__ == "__main__":
    main()
