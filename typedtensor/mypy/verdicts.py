"""Asks the checker about the modules of one build, once for each."""

from __future__ import annotations

import os

from mypy.build import Graph, State

from typedtensor.checker.diagnostics import PROMOTION, RIGID_SIZES, Switches, is_covered
from typedtensor.checker.project import Project, Report
from typedtensor.checker.source.modules import Module
from typedtensor.mypy.codes import CODES


def is_checked(state: State) -> bool:
    """Whether mypy shows the errors of this module, and it has code to check."""
    is_silent = state.ignore_all or state.options.ignore_errors
    return not (is_silent or state.xpath.endswith(".pyi") or os.path.isdir(state.xpath))


def state_at(path: str, graph: Graph) -> State:
    """`path` is as mypy spells it."""
    return next(state for state in graph.values() if state.xpath == path)


class Verdicts:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._manager = graph, graph["builtins"].manager
        folders = self._manager.search_paths
        self.project = Project(
            (*folders.mypy_path, *folders.python_path, *folders.package_path),
            raises=self._manager.options.raise_exceptions,
        )
        self._reports: dict[tuple[str, Switches], Report] = {}  # by path
        self._hashes: dict[str, str] = {}  # in the daemon, of the texts that the project has
        for state in graph.values():
            if (text := self._stand_in(state)) is not None:
                self.project.update(state.xpath, text)

    def of(self, state: State) -> Report:
        enabled, disabled = state.options.enabled_error_codes, state.options.disabled_error_codes
        is_off = any(is_covered(PROMOTION, [code.code]) for code in disabled)
        switches = Switches(
            CODES[RIGID_SIZES] in enabled, is_off and CODES[PROMOTION] not in enabled
        )
        key = os.path.abspath(state.xpath), switches
        if key not in self._reports:
            self._reports[key] = self.project.check(state.xpath, switches=switches)
        return self._reports[key]

    def refresh(self, only: State | None = None) -> None:
        """Takes in the edits that the daemon has seen, or the deletions that bear on one module."""
        if only is not None:
            for path in self.of(only).dependencies:
                if not os.path.exists(path):
                    self._update(path, None)
            return
        is_first = not self._hashes
        for state in self._graph.values():
            if self._hashes.get(state.xpath) != (current := state.source_hash or ""):
                self._hashes[state.xpath] = current
                if not is_first:
                    self._update(state.xpath, self._stand_in(state))

    def _update(self, path: str, text: str | None) -> None:
        stale = {os.path.abspath(path), *self.project.update(path, text)}
        self._reports = {key: kept for key, kept in self._reports.items() if key[0] not in stale}

    def _stand_in(self, state: State) -> str | None:
        """The text of `-c` or of a shadow file."""
        if state.path is None:
            return state.source
        shadow = self._manager.maybe_swap_for_shadow_path(state.path)
        return None if shadow == state.path else Module(shadow, state.id).text
