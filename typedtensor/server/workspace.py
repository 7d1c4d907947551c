"""The files that are being checked, and which part of them to check next.

A part is a module's top level or one of its functions. After an edit every part of the file and of
its dependents is checked again, so no verdict outlives the code that it rests on. What makes the
server quick is the order: the parts that the edit is likely to affect come first.
"""

from __future__ import annotations

import ast
import collections
import enum
import glob
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from typedtensor.checker import settings, suppressions
from typedtensor.checker.diagnostics import (
    SYNTAX,
    Diagnostic,
    Location,
    Note,
    Switches,
    one_per_place,
)
from typedtensor.checker.interpreter.machine import Finding
from typedtensor.checker.interpreter.roots import Interrupt, parts_of
from typedtensor.checker.observations import Observations, Seen
from typedtensor.checker.project import Project
from typedtensor.checker.settings import Settings
from typedtensor.checker.source import scans
from typedtensor.checker.source.modules import Module
from typedtensor.checker.source.stamps import Stamp, stamp_of
from typedtensor.cli import files
from typedtensor.server.text import Shift

MAX_CALLERS = 32  # of each open file
QUICK = 0.005  # seconds

PartKey = tuple[str, int]  # its name, and how many of that name come before it


class Urgency(enum.IntEnum):
    EDITED = enum.auto()
    AFFECTED = enum.auto()
    UNLIKELY = enum.auto()  # to have another verdict
    DONE = enum.auto()


class Part:
    """Holds the latest verdict, which stays on show until the next one is known."""

    def __init__(self, path: str, key: PartKey, node: ast.AST) -> None:
        self.path, self.key, self.node = path, key, node
        self.urgency = Urgency.AFFECTED
        self.diagnostics: list[Diagnostic] = []
        self.observations = Observations()
        self.entered: set[tuple[str, str]] = set()  # the path and name of each function that ran
        self.seconds = 0.0

    @property
    def cost(self) -> float:
        """A top level has real sizes and so finds the most. Only quick parts go before it."""
        return self.seconds if self.key[0] else min(self.seconds, QUICK)

    def node_in(self, module: Module) -> ast.AST:
        """The same part of another version of its file."""
        return dict(_keyed_parts(module))[self.key]


class Workspace:
    def __init__(self, folders: Sequence[str]) -> None:
        self.folders = list(folders)
        self.buffers: dict[str, str] = {}  # the open files, which may not parse
        self.parts: dict[str, dict[PartKey, Part]] = {}  # of those and of their callers
        self.stamps: dict[str, Stamp] = {}  # of the files on disk
        self.words: dict[str, set[str]] = {}  # what each of those imports
        self.settings: dict[str, Settings] = {}  # of each file that has parts
        self.search_path: tuple[str, ...] = ()
        self.project = Project()
        self.scratch = Project()  # where a code action tries out its edit

    def edit(self, path: str, text: str) -> None:
        """Opens or changes a file. The engine keeps the last text that parses."""
        self.buffers[path] = text
        parsed = Module(path, "", text)
        if (parsed.tree.body or not parsed.problem) and text != self.project.module(path).given:
            self._replace(path, text, parsed.tree)
        if path not in self.parts:
            self._divide(path)

    def close(self, path: str) -> None:
        if self.buffers.pop(path, None) is not None and self.project.module(path).given is not None:
            self._replace(path, None)
        self.parts.pop(path, None)  # `rescan` brings it back if it calls an open file

    def settings_of(self, path: str) -> Settings:
        return self.settings.get(path) or Settings(os.path.dirname(path))

    def rescan(self) -> None:
        """Notices the files that have changed on disk, and finds the callers of the open ones.

        Raises `SettingsError`, and then keeps the settings that it had.
        """
        stamps = {path: stamp_of(path) for path in self._files()}
        if self.stamps and stamps.keys() != self.stamps.keys():
            self._look_again()
        for path in stamps.keys() | self.stamps.keys():
            if stamps.get(path) != self.stamps.get(path):
                self.words[path] = files.words_imported(Module(path, "").text)
                if path not in self.buffers and path in self.project.world.finder.modules:
                    self._replace(path, None)
        self.stamps, self.words = stamps, {path: self.words[path] for path in stamps}
        callers = (self.callers(path)[:MAX_CALLERS] for path in self.buffers)
        wanted = set(self.buffers).union(*callers)
        self.parts = {path: parts for path, parts in self.parts.items() if path in wanted}
        for path in sorted(wanted - self.parts.keys()):
            self._divide(path)
        before, self.settings = self.settings, {path: settings.load(path) for path in self.parts}
        folders = (folder for path in self.buffers for folder in self.settings[path].search_path)
        search_path = tuple(dict.fromkeys(folders))
        if search_path != self.search_path or any(
            before.get(path, chosen) != chosen for path, chosen in self.settings.items()
        ):
            self._configure(search_path)

    def callers(self, path: str) -> list[str]:
        unsaved = {path: files.words_imported(text) for path, text in self.buffers.items()}
        return files.importers_among(path, self.words | unsaved)

    def next_part(self) -> Part | None:
        waiting = (part for part in self.all_parts() if part.urgency < Urgency.DONE)
        return min(
            waiting,
            key=lambda part: (part.urgency, part.path not in self.buffers, part.cost),
            default=None,
        )

    def check(
        self, part: Part, interrupt: Interrupt, on_news: Callable[[], None] | None = None
    ) -> bool:
        """Whether its verdict has changed. `on_news` is called if that shows before the end."""

        def show_early(findings: list[Finding]) -> None:
            # A mistake in a function with hints may already be on show there.
            is_first = not any(other.diagnostics for other in self.all_parts())
            found = [each.diagnostic for each in findings if is_first or not each.inside]
            if on_news and not interrupt.is_set:
                part.diagnostics = one_per_place(found + part.diagnostics)
                on_news()

        observations, start = Observations(), time.process_time()
        observations.on_errors = show_early
        switches = self.switches_of(part.path)
        report = self.project.check(part.path, observations, switches, part.node, interrupt)
        observations.on_errors = None  # which would keep the whole run alive
        if interrupt.is_set:
            part.seconds = max(part.seconds, time.process_time() - start)
            return False
        # Python's own server reports syntax errors.
        found = [each for each in report.diagnostics if each.code != SYNTAX]
        # Other parts that found a mistake which is now mended need not be waited for.
        mended = {each.location[:3] for each in part.diagnostics} - {
            each.location[:3] for each in found
        }
        for other in self.all_parts() if mended else ():
            if other is not part and other.urgency < Urgency.DONE:
                other.diagnostics = [d for d in other.diagnostics if d.location[:3] not in mended]
        has_changed, part.diagnostics = found != part.diagnostics, found
        part.entered = {
            (f.module.path, f"{f.cls.short_name}.{f.name}" if f.cls else f.name)
            for f in observations.entered
        }
        part.observations, part.urgency = observations, Urgency.DONE
        part.seconds = time.process_time() - start
        return has_changed

    def switches_of(self, path: str) -> Switches:
        return suppressions.Suppressions(
            self.project.module(path), self.settings_of(path)
        ).for_checking

    def diagnostics(self) -> list[Diagnostic]:
        kept = []
        for path, parts in self.parts.items():
            chosen = self.settings_of(path)
            found = [each for part in parts.values() for each in part.diagnostics]
            if found and not chosen.excludes(path):
                kept += suppressions.kept(found, chosen, self.project.module)
        return one_per_place(kept)

    def seen(self, path: str) -> dict[ast.AST, Seen]:
        """What all the parts saw at the expressions of a file."""
        together, module = Observations(), self.project.module(path)
        for part in self.all_parts():
            together.absorb(part.observations, module)
        return together.nodes.get(module, {})

    def all_parts(self) -> Iterator[Part]:
        return (part for parts in self.parts.values() for part in parts.values())

    def _configure(self, search_path: tuple[str, ...]) -> None:
        texts = self.project.world.finder.texts
        self.search_path = search_path
        self.project = Project(search_path)
        self.scratch = Project(search_path)
        for path, text in texts.items():
            self.project.update(path, text)
            self.scratch.update(path, text)
        for path in self.parts:
            self._divide(path)
        for part in self.all_parts():
            part.urgency = Urgency.AFFECTED

    def _files(self) -> Iterator[str]:
        found = list(files.find(self.folders, lambda problem: None))
        for path in self.buffers:
            if not any(path.startswith(os.path.join(folder, "")) for folder in self.folders):
                found += glob.glob(os.path.join(glob.escape(os.path.dirname(path)), "*.py"))
        return (path for path in found if path.endswith(".py"))

    def _divide(self, path: str) -> None:
        before = self.parts.get(path, {})
        parts = self.parts[path] = {}
        for key, node in _keyed_parts(self.project.module(path)):
            parts[key] = before.get(key) or Part(path, key, node)
            parts[key].node = node

    def _look_again(self) -> None:
        """A file has come or gone, so any import may now find something else."""
        for project in self.project, self.scratch:
            project.forget_imports()
        for part in self.all_parts():
            part.urgency = min(part.urgency, Urgency.AFFECTED)

    def _replace(self, path: str, text: str | None, tree: ast.Module | None = None) -> None:
        old = self.project.module(path)
        if not os.path.exists(path) and (old.given is None or text is None):
            self._look_again()
        stale = {path} | self.project.update(path, text, tree)
        self.scratch.update(path, text)
        new = self.project.module(path)
        shift = Shift(old.lines, new.lines)
        if path in self.parts:
            self._divide(path)
        edited = {
            *_parts_at(old, (gone for gone, _ in shift.changes)),
            *_parts_at(new, (come for _, come in shift.changes)),
        }
        for part in self.all_parts():
            if part.path in stale:
                part.diagnostics = [_shifted(each, path, shift) for each in part.diagnostics]
                part.urgency = min(part.urgency, _urgency(part, path, edited))


def _keyed_parts(module: Module) -> Iterator[tuple[PartKey, ast.AST]]:
    counts = collections.Counter[str]()
    for name, node in (*parts_of(module.tree.body), ("", module.tree)):
        yield (name, counts[name]), node
        counts[name] += 1


def _parts_at(module: Module, changes: Iterable[range]) -> Iterator[str]:
    """The names of the parts that have code on these lines, which count from 0."""
    parts = list(parts_of(module.tree.body))
    for index in (index for lines in changes for index in lines):
        if module.lines[index].lstrip()[:1] not in ("", "#"):
            yield next((name for name, node in parts if scans.spans(node, index + 1)), "")


def _urgency(part: Part, path: str, edited: set[str]) -> Urgency:
    name = part.key[0]
    if part.path == path and name in edited:
        return Urgency.EDITED
    built = tuple(e.rpartition(".")[0] + "." for e in edited if e.endswith(scans.CONSTRUCTORS))
    is_affected = (
        "" in edited
        or bool(part.diagnostics)
        or (part.path == path and name.startswith(built))
        or any((path, each) in part.entered for each in edited)
    )
    return Urgency.AFFECTED if is_affected else Urgency.UNLIKELY


def _shifted(diagnostic: Diagnostic, path: str, shift: Shift) -> Diagnostic:
    def moved(location: Location) -> Location:
        return shift.location(location) if location.path == path else location

    def notes(given: tuple[Note, ...]) -> tuple[Note, ...]:
        return tuple(Note(moved(note.location), note.message) for note in given)

    return diagnostic._replace(
        location=moved(diagnostic.location),
        origins=notes(diagnostic.origins),
        calls=notes(diagnostic.calls),
    )
