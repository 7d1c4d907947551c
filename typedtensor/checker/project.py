"""The checker's entry point, which the command, the language server and the mypy plugin share."""

from __future__ import annotations

import ast
import os
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from typedtensor.checker.diagnostics import (
    SYNTAX,
    Diagnostic,
    Location,
    Place,
    Switches,
    one_per_place,
)
from typedtensor.checker.interpreter import signatures
from typedtensor.checker.interpreter.machine import Finding
from typedtensor.checker.interpreter.roots import CheckOptions, Interrupt, ModuleCheck
from typedtensor.checker.interpreter.scopes import Scope, globals_of
from typedtensor.checker.interpreter.world import World
from typedtensor.checker.observations import Observations
from typedtensor.checker.source.annotations import Type
from typedtensor.checker.source.modules import Module
from typedtensor.checker.source.parsing import Unreadable
from typedtensor.checker.values.heap import STATIC
from typedtensor.checker.values.kinds import Function, Value

RECURSION_LIMIT = 8000  # each call that is followed takes about twenty of Python's frames


class Report(NamedTuple):
    """A diagnostic may lie in another file, if a call in this one leads to it."""

    diagnostics: list[Diagnostic]
    revealed: list[tuple[Location, Value]]  # the argument of each `reveal_type`
    dependencies: set[str]  # the other files that the verdict rests on


class Project:
    """Keeps what has been read from one check to the next."""

    def __init__(self, paths: Sequence[str] = (), raises: bool = False) -> None:
        """`paths` are more folders to look for imports in. `raises` is for the checker's tests."""
        self.world, self.raises = World(paths), raises

    def module(self, path: str) -> Module:
        return self.world.finder.at(path)

    def check(
        self,
        path: str,
        observations: Observations | None = None,
        switches: Switches = Switches(),  # noqa: B008
        part: ast.AST | None = None,
        interrupt: Interrupt | None = None,
    ) -> Report:
        """With `part`, only that is checked: see `roots.CheckOptions`."""
        module = self.module(path)
        with deep_recursion():
            if not module.tree.body and (problem := module.problem):
                return Report([_unreadable(module, problem)], [], set())
            settings = CheckOptions(switches, observations, self.raises, part, interrupt)
            check = ModuleCheck(self.world, module, settings)
            check.everything()
            findings = [f for f in check.findings if not self._is_faulty(f.inside, switches)]
        # What a call promises is no longer sound once its arguments have failed in its body.
        failed = {f.diagnostic.location[:2] for f in findings if f.inside}
        kept = [
            f.diagnostic for f in findings if f.inside or f.diagnostic.location[:2] not in failed
        ]
        if module.notebook:
            kept += [_unreadable(module, problem) for problem in module.notebook.problems]
        seen = check.revealed.nodes.get(module, {})
        revealed = [(Place(module, node).location, values.value()) for node, values in seen.items()]
        dependencies = {other.path for other in _reachable([module])} - {module.path}
        return Report(one_per_place(kept), sorted(revealed, key=lambda pair: pair[0]), dependencies)

    def declared(self, path: str, annotation: ast.expr) -> Type:
        """What an expression says as an annotation, at the top level of a file."""
        module = self.module(path)
        scope = Scope(STATIC, module, globals_of(module))
        with deep_recursion():
            return self.world.apart(scope, lambda m: signatures.read(m, annotation), None)

    def update(
        self, path: str, text: str | None = None, tree: ast.Module | None = None
    ) -> set[str]:
        """Takes `text` for a file, or with None reads it again. Gives the files that rest on it.

        A caller that has parsed the text may give its `tree`.
        """
        finder, path = self.world.finder, os.path.abspath(path)
        changed = finder.modules.get(path)
        if text is None:
            finder.texts.pop(path, None)
        else:
            finder.texts[path] = text
        finder.forget(path)
        # A file that is new may be what an import of any other has failed to find.
        stale = (
            _reset(_importers(changed, finder.modules.values()))
            if changed
            else self.forget_imports()
        )
        module = self.module(path)
        if tree is not None:
            module.tree = tree
        return stale

    def forget_imports(self) -> set[str]:
        """Has the project's files look for their imports again, and gives those files."""
        self.world.finder.forget("")
        return _reset({m for m in self.world.finder.modules.values() if not m.is_installed})

    def release(self, path: str) -> None:
        """Frees a file that has been checked, and that no other rests on so far."""
        module = self.world.finder.modules.pop(path)
        # A layer that was first made in it still points to it.
        module.scope = None
        for cached in ("text", "lines", "tree"):
            vars(module).pop(cached, None)

    def _is_faulty(self, function: Function | None, switches: Switches) -> bool:
        """A mistake in a hinted function is reported there, and not again at each of its calls."""
        if function is None:
            return False
        if "is_faulty" not in function.traits:
            alone = ModuleCheck(
                self.world, function.module, CheckOptions(switches, None, self.raises)
            )
            alone.function(Function(function.node, function.scope))
            function.traits["is_faulty"] = any(map(_is_error, alone.findings))
        return bool(function.traits["is_faulty"])


def _unreadable(module: Module, problem: Unreadable) -> Diagnostic:
    place = Location(module.path, problem.line, problem.column, problem.line, problem.column + 1)
    return Diagnostic(place, SYNTAX, problem.problem)


def _is_error(finding: Finding) -> bool:
    return finding.diagnostic.severity == "error"


def _reachable(modules: list[Module]) -> set[Module]:
    found = set(modules)
    for module in modules:
        modules += module.imports - found
        found |= module.imports
    return found


def _reset(modules: set[Module]) -> set[str]:
    for module in modules:
        module.scope, module.imports = None, set()
    return {module.path for module in modules}


def _importers(imported: Module, modules: Collection[Module]) -> set[Module]:
    """Those that import it, directly or not."""
    found: set[Module] = set()
    latest = {imported}
    while latest := {m for m in modules if not latest.isdisjoint(m.imports)} - found:
        found |= latest
    return found


@contextmanager
def deep_recursion() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
