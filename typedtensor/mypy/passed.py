"""Remembers which of a module's classes and functions passed, so that an edit spares the rest.

Only silence is remembered, so line numbers do not matter. It holds while the other modules, the
options, the module's other statements and every definition that it names, directly or not, are
unchanged. Whatever is in doubt is checked again.
"""

from __future__ import annotations

import bisect
import contextlib
import json
import os
import re
import time
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from mypy import nodes, util
from mypy.nodes import MypyFile
from mypy.options import Options

from typedtensor.mypy import sources
from typedtensor.mypy.frames import Program

_DEFINITIONS = (nodes.ClassDef, nodes.FuncDef, nodes.Decorator, nodes.OverloadedFuncDef)


class Surroundings:
    """The modules that one run of mypy has analysed or loaded so far."""

    def __init__(self) -> None:
        self.started = time.time_ns()
        self.stamps: dict[str, str] = {}
        self.imported: set[str] = set()
        self.steady = True  # no file has been written since mypy may have read it

    def update(self, modules: Mapping[str, MypyFile]) -> None:
        for name in modules.keys() - self.stamps.keys():
            if (module := modules[name]).names:
                self.stamps[name] = self._stamp(module.path)
                if module.is_stub and sources.is_installed(module):
                    continue  # it imports many names, and none of the user's
                for imported in sources.imported_by(module):
                    while imported:
                        if imported != name:
                            self.imported.add(imported)
                        imported = imported.rpartition(".")[0]

    def _stamp(self, path: str) -> str:
        try:
            status = os.stat(path)
        except OSError:
            self.steady = False
            return ""
        self.steady &= status.st_mtime_ns < self.started
        return sources.digest(f"{path} {status.st_size} {status.st_mtime_ns}".encode())


class Passed:
    """A part is a statement of the top level, known by its position among them."""

    def __init__(self, program: Program, text: str, others: set[str], rules: str) -> None:
        module, options = program.module, program.options
        self._program, self._others = program, others
        self._file = Path(options.cache_dir, "typedtensor", f"{module.fullname}.json")
        self._starts = [_first_line(statement) for statement in module.defs]
        self._parts: list[tuple[str, set[str]]] = []  # the text of each, and what it may define
        texts: defaultdict[str, str] = defaultdict(str)
        loose = []
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        own = {
            name
            for name, symbol in module.names.items()
            if symbol.fullname == f"{module.fullname}.{name}"
        }
        variables = own - {s.name for s in module.defs if isinstance(s, _DEFINITIONS)}
        ends = [*self._starts[1:], len(lines) + 1]
        for statement, start, end in zip(module.defs, self._starts, ends, strict=True):
            written = "\n".join(lines[start - 1 : max(end - 1, statement.end_line or 0)])
            defined = set()
            if isinstance(statement, _DEFINITIONS):
                defined.add(statement.name)
                texts[statement.name] += written
            if not defined or _mentions(written, "global"):
                defined |= variables.intersection(re.findall(r"\w+", written))
                loose.append(written)
            self._parts.append((written, defined))
        self._digests = {name: sources.digest(text.encode()) for name, text in texts.items()}
        shared = rules, _settings(options), sorted(program.set_from_outside), loose
        self._shared = sources.digest(repr(shared).encode())
        self._spared = self._recall()
        self._failed: set[str] = set()
        self._quiet = set(self._spared)

    def spares(self, definition: nodes.Node) -> bool:
        return self._name_around(definition) in self._spared

    def note(self, definition: nodes.Node, quiet: bool) -> None:
        (self._quiet if quiet else self._failed).add(self._name_around(definition))

    def save(self) -> None:
        memory = {
            "shared": self._shared,
            "others": list(self._others),
            "digests": self._digests,
            "passed": list(self._quiet - self._failed - {""}),
            "consulted": list(self._program.consulted),
        }
        with contextlib.suppress(OSError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._file.write_text(json.dumps(memory), encoding="utf-8")

    def _name_around(self, definition: nodes.Node) -> str:
        statement = self._program.module.defs[bisect.bisect(self._starts, definition.line) - 1]
        return statement.name if isinstance(statement, _DEFINITIONS) else ""

    def _recall(self) -> set[str]:
        try:
            memory = json.loads(self._file.read_bytes())
        except (OSError, ValueError):
            return set()
        if memory.get("shared") != self._shared or not self._others.issubset(memory["others"]):
            return set()
        changed = {name for name, _ in self._digests.items() ^ memory["digests"].items()}
        pending = list(changed)
        unchanged = self._parts
        while pending and unchanged:
            name = pending.pop()
            unchanged = [part for part in unchanged if not part[1] <= changed]
            for written, defined in unchanged:
                if _mentions(written, name):
                    pending += defined - changed
                    changed |= defined
        self._program.consulted.update(memory["consulted"])
        return set(memory["passed"]) - changed


def recalled(program: Program, surroundings: Surroundings, rules: str) -> Passed | None:
    """None where there is no cache, or where the text on disk may not be what mypy checked."""
    module, options = program.module, program.options
    if not options.incremental or options.cache_dir == os.devnull:
        return None
    if options.fine_grained_incremental or options.num_workers or options.shadow_file:
        return None
    source = sources.read(module)
    surroundings.update(program.modules)
    # An importer that is analysed already is in a cycle, and may lead back to any definition.
    if not surroundings.steady or module.fullname in surroundings.imported:
        return None
    text = unicodedata.normalize("NFKC", util.decode_python_encoding(source))
    others = {stamp for name, stamp in surroundings.stamps.items() if name != module.fullname}
    return Passed(program, text, others, rules)


def _mentions(text: str, name: str) -> bool:
    return name in text and re.search(rf"\b{name}\b", text) is not None


def _settings(options: Options) -> object:
    return options.python_version, options.select_options_affecting_cache()


def _first_line(statement: nodes.Statement) -> int:
    if isinstance(statement, nodes.OverloadedFuncDef):
        statement = statement.unanalyzed_items[0]
    decorators: list[nodes.Expression] = []
    if isinstance(statement, nodes.ClassDef):
        decorators = statement.decorators
    elif isinstance(statement, nodes.Decorator):
        decorators = statement.original_decorators
    return min(node.line for node in (statement, *decorators))
