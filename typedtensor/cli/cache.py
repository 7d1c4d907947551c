"""Keeps each file's findings for as long as everything that they rest on stays the same.

That is the text of the file and of its dependencies, what was at each path where an import was
looked for, the settings, the installed packages, and the checker itself. Nothing here imports the
engine, so a run that finds all its answers in the cache does not pay for it.
"""

from __future__ import annotations

import contextlib
import json
import os
from importlib.util import source_hash
from typing import Any, NamedTuple

from typedtensor.checker.diagnostics import Diagnostic, Location, Note
from typedtensor.checker.settings import Settings
from typedtensor.checker.source.finder import Finder, kind_of
from typedtensor.checker.source.modules import Module
from typedtensor.checker.source.stamps import fingerprint, stamp_of


class Verdict(NamedTuple):
    diagnostics: list[Diagnostic]
    rests_on: list[str]  # the file itself and its dependencies


class Results(NamedTuple):
    """The verdicts on some files, with the state of the disk as they saw it."""

    verdicts: dict[str, Verdict]
    digests: dict[str, str]  # by file
    probed: dict[str, str]  # as `Finder.probed`


def digest_of(module: Module) -> str:
    """An empty text may be that of a file that is missing or cannot be read."""
    return _digest(module.text or f"\0{module.problem}")


class Cache:
    """One file in `folder` for each project. A cache that cannot be read or written is not used."""

    def __init__(self, folder: str, settings: Settings) -> None:
        self.folder, self.path = folder, os.path.join(folder, f"{_digest(settings.root)}.json")
        finder = Finder(settings.search_path)
        # Installing a package, or another version of it, changes the time of its parent folder.
        sites = [stamp_of(path) for path in finder.environment if path.endswith("-packages")]
        self.key = _digest(repr((settings, finder.paths, finder.environment, sites, fingerprint())))
        self.is_consistent = True
        try:
            self.results = self._read()
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            self.results = Results({}, {}, {})

    def add(self, results: Results) -> None:
        # A file that was edited during the run leaves no one state to record.
        for known, seen in zip(self.results[1:], results[1:], strict=True):
            self.is_consistent &= all(known.get(path, now) == now for path, now in seen.items())
            known.update(seen)
        self.results.verdicts.update(results.verdicts)

    def save(self) -> None:
        if not self.is_consistent:
            return
        verdicts, digests, probed = self.results
        used = sorted({path for verdict in verdicts.values() for path in verdict.rests_on})
        numbers = {path: number for number, path in enumerate(used)}
        stored = {
            "key": self.key,
            "probed": probed,
            "digests": [(path, digests[path]) for path in used],
            "verdicts": {
                path: (diagnostics, [numbers[each] for each in rests_on])
                for path, (diagnostics, rests_on) in verdicts.items()
            },
        }
        with contextlib.suppress(OSError):
            if not os.path.isdir(self.folder):
                os.makedirs(self.folder)
                with open(os.path.join(self.folder, ".gitignore"), "w", encoding="ascii") as file:
                    file.write("*\n")
            with open(partial := f"{self.path}.{os.getpid()}", "w", encoding="ascii") as file:
                file.write(json.dumps(stored))
            os.replace(partial, self.path)

    def _read(self) -> Results:
        with open(self.path, "rb") as file:
            stored = json.load(file)
        probed = stored["probed"]
        if stored["key"] != self.key or any(kind_of(path) != probed[path] for path in probed):
            return Results({}, {}, {})
        files = stored["digests"]
        changed = {n for n, (path, was) in enumerate(files) if digest_of(Module(path, "")) != was}
        verdicts = {
            path: Verdict(list(map(_diagnostic, rows)), [files[number][0] for number in numbers])
            for path, (rows, numbers) in stored["verdicts"].items()
            if changed.isdisjoint(numbers)
        }
        return Results(verdicts, dict(f for n, f in enumerate(files) if n not in changed), probed)


def _diagnostic(row: list[Any]) -> Diagnostic:
    location, code, message, severity, operands, *lists, _ = row
    origins, calls = (tuple(Note(Location(*at), text) for at, text in notes) for notes in lists)
    return Diagnostic(Location(*location), code, message, severity, operands, origins, calls)


def _digest(text: str) -> str:
    return source_hash(text.encode(errors="surrogatepass")).hex()
