"""How much of a published model does the static checker infer, and which mistakes does it catch?

python benchmarks/checker_models.py [NAME...] [--details] [--pyrefly STUBS]

docs/checker-benchmarks.md gives the method, and the packages to install.
"""

import argparse
import hashlib
import linecache
import pickle
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import TypeVar

import platformdirs
from published import cases, peer, scores, truth
from published.cases import Case

MUTANTS = 20  # that raise, for each model
Result = TypeVar("Result")


def cached(key: object, work: Callable[[], Result]) -> Result:
    """What PyTorch and Pyrefly do takes minutes to find out, and does not depend on the checker."""
    folder = platformdirs.user_cache_path("typedtensor-benchmarks", ensure_exists=True)
    path = folder / hashlib.sha256(repr(key).encode()).hexdigest()
    if not path.exists():
        path.write_bytes(pickle.dumps(work()))
    result: Result = pickle.loads(path.read_bytes())
    return result


def measure(case: Case, options: argparse.Namespace) -> list[int]:
    method = [Path(module.__file__).read_text() for module in (truth, truth.mistakes)]
    key = case, case.folder, cases.VERSIONS, metadata.version("torch"), MUTANTS, method
    real = cached(key, lambda: truth.of(case, MUTANTS))
    if options.no_mutants:
        real = real._replace(raising={})
    score = scores.of(case, real)
    if options.details:
        print_details(real, score)
    inferred = len(real.types) - len(score.lost) - len(score.wrong)
    counts = [len(real.types), inferred, len(score.wrong), len(score.false_errors)]
    counts += [len(real.raising), len(real.raising) - len(score.missed)]
    if stubs := options.pyrefly:
        peer_key = case, list(real.raising), metadata.version("pyrefly"), sorted(stubs.iterdir())
        counts.append(len(cached(peer_key, lambda: peer.caught(case, real.raising, stubs))))
    return counts


def print_details(real: truth.Truth, score: scores.Score) -> None:
    def show(label: str, path: str, line: int, text: str) -> None:
        print(f"{label} {Path(path).name}:{line}: {linecache.getline(path, line).strip()}")
        print(f"    {text}")

    for found in score.false_errors:
        show("false error", found.location.path, found.location.line, found.message)
    for label, targets in (("wrong", score.wrong), ("lost", score.lost)):
        for (path, line, _), text in targets.items():
            show(label, path, line, text)
    for mutant in score.missed:
        show("missed", mutant.path, mutant.line, f"with {mutant.text}: {real.raising[mutant]}")


def print_row(title: str, counts: list[int]) -> None:
    def share(part: int, whole: int) -> str:
        return f"{part} ({part / whole:.0%})" if whole else "0"

    assigned, inferred, wrong, false_errors, raising, *caught = counts
    cells = [title, assigned, share(inferred, assigned), wrong, false_errors, raising]
    cells += [share(count, raising) for count in caught]
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the models or the packages to run")
    parser.add_argument("--details", action="store_true", help="list what is lost and missed")
    parser.add_argument("--no-mutants", action="store_true", help="score only the types")
    parser.add_argument(
        "--pyrefly", type=lambda path: Path(path).resolve(), metavar="STUBS", help="their folder"
    )
    options = parser.parse_args()
    pins = [f"{name}=={version}" for name, version in cases.VERSIONS.items()]
    installed = {f"{d.name.replace('_', '-')}=={d.version}" for d in metadata.distributions()}
    if missing := [pin for pin in pins if pin not in installed]:
        parser.error(f"first run: pip install --no-deps {' '.join(missing)}")
    titles = ["Model", "Assignments", "Inferred", "Wrong", "False errors", "Mutants", "Caught"]
    titles += ["By Pyrefly"] if options.pyrefly else []
    print(f"| {' | '.join(titles)} |\n{'|---' * len(titles)}|")
    rows = []
    for case in cases.CASES:
        if not options.names or case.name in options.names or case.package in options.names:
            rows.append(measure(case, options))
            print_row(case.name, rows[-1])
    if not rows:
        parser.error("no model or package has any of these names")
    print_row("all", [sum(column) for column in zip(*rows, strict=True)])


if __name__ == "__main__":
    main()
