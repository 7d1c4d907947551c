"""Runs the engine over files, in several processes if there is enough to do."""

from __future__ import annotations

import contextlib
import functools
import gc
import itertools
import os
from collections.abc import Iterator, Sequence

from typedtensor import get_num_threads
from typedtensor.checker import suppressions
from typedtensor.checker.diagnostics import LIMIT, Diagnostic, Location
from typedtensor.checker.observations import Observations, is_unchecked, why_unchecked
from typedtensor.checker.project import Project
from typedtensor.checker.settings import Settings
from typedtensor.checker.values import notation
from typedtensor.checker.values.kinds import Value
from typedtensor.cli import UsageError
from typedtensor.cli.cache import Results, Verdict, digest_of

# Each process reads the shared modules for itself, which less source than this would not repay.
BYTES_PER_PROCESS = 200_000
BYTES_PER_BATCH = 60_000
OBJECTS_PER_COLLECTION = 300_000


class Checker:
    def __init__(self, settings: Settings, observations: Observations | None = None) -> None:
        self.settings, self.observations = settings, observations
        self.project = Project(settings.search_path)
        self.digested: set[str] = set()
        self.imported: set[str] = set()
        self.probes_given = 0

    def verdict(self, path: str) -> Verdict:
        try:
            return self._verdict(path)
        except Exception as error:  # a fault of ours in one file must not stop the others
            message = f"this file was not checked: the checker failed with {error!r}"
            note = Diagnostic(Location(path, 1), LIMIT, f"{message}; please report this", "note")
            rests_on = list(self.project.world.finder.modules)
            self.imported.update(rests_on)
            return Verdict([note], rests_on)

    def _verdict(self, path: str) -> Verdict:
        project = self.project
        switches = suppressions.Suppressions(project.module(path), self.settings).for_checking
        report = project.check(path, self.observations, switches)
        found = suppressions.kept(report.diagnostics, self.settings, project.module)
        found += [
            Diagnostic(location, "", _revealed(value), "note")
            for location, value in report.revealed
        ]
        self.imported |= report.dependencies
        return Verdict(found, [path, *report.dependencies])

    def results(self, paths: Sequence[str]) -> Results:
        """Their digests and probes are those that no earlier results have had."""
        verdicts = {path: self.verdict(path) for path in paths}
        new = {path for verdict in verdicts.values() for path in verdict.rests_on} - self.digested
        self.digested |= new
        probed = self.project.world.finder.probed
        probes = dict(itertools.islice(probed.items(), self.probes_given, None))
        self.probes_given = len(probed)
        digests = {path: digest_of(self.project.module(path)) for path in new}
        if self.observations is None:
            self._release(paths)
        return Results(verdicts, digests, probes)

    def _release(self, paths: Sequence[str]) -> None:
        """Drops the checked files that nothing has imported, so that memory stays level."""
        for path in set(paths) - self.imported:
            self.project.release(path)
            self.digested.discard(path)
        if gc.get_count()[0] > OBJECTS_PER_COLLECTION:
            gc.collect()
            gc.freeze()  # what is left is mostly syntax trees, which need no second look


def check(
    paths: Sequence[str], settings: Settings, jobs: int | None, observations: Observations | None
) -> Iterator[Results]:
    """Batch by batch, in order. Observations are made in this process alone."""
    batches: list[list[str]] = []
    total = 0
    for path in paths:
        if total >= len(batches) * BYTES_PER_BATCH or not batches:
            batches.append([])
        batches[-1].append(path)
        with contextlib.suppress(OSError):
            total += min(os.path.getsize(path), BYTES_PER_BATCH)
    jobs = min(jobs or min(get_num_threads(), total // BYTES_PER_PROCESS), len(batches))
    if jobs > 1 and observations is None:
        return _in_processes(batches, settings, jobs)
    return map(Checker(settings, observations).results, batches)


def _in_processes(batches: list[list[str]], settings: Settings, jobs: int) -> Iterator[Results]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    with ProcessPoolExecutor(jobs, initializer=_start_worker) as pool:
        try:
            for future in [pool.submit(_work, settings, batch) for batch in batches]:
                yield future.result()
        except BrokenProcessPool:
            raise UsageError("a process was killed, perhaps for memory; try --jobs 1") from None
        except BaseException:  # as on Ctrl-C, when the pool would first finish its work
            for worker in multiprocessing.active_children():
                worker.terminate()
            raise


def _start_worker() -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    gc.disable()


_checker_of_worker = functools.cache(Checker)


def _work(settings: Settings, paths: list[str]) -> Results:
    return _checker_of_worker(settings).results(paths)


def _revealed(value: Value) -> str:
    text = notation.value_text(value)
    if text and text.startswith("int = "):
        text = f'"int"{text.removeprefix("int")}'
    why = why_unchecked(value) if is_unchecked(value) else ""
    return f"Revealed type is {text or 'not one that is checked'}" + f" ({why})" * bool(why)
