"""Amends what mypy says, where it knows too little because it sees hinted arrays as plain ones."""

from __future__ import annotations

from mypy import errorcodes
from mypy.build import Graph
from mypy.errors import ErrorInfo, ErrorWatcher

from typedtensor.checker.values import notation
from typedtensor.mypy import hints, reporting
from typedtensor.mypy.compatibility import expected_internals
from typedtensor.mypy.verdicts import Verdicts, is_checked, state_at


class Corrections:
    def __init__(self, graph: Graph, verdicts: Verdicts) -> None:
        self._graph, self._verdicts = graph, verdicts
        self._errors = graph["builtins"].manager.errors
        self._watcher = ErrorWatcher(self._errors, filter_errors=self._amend)

    def watch(self) -> None:
        """Ours goes beneath mypy's own watchers, so it sees only what would be shown."""
        watchers = self._errors._watchers
        if self._watcher not in watchers:
            watchers.insert(0, self._watcher)

    @expected_internals()
    def _amend(self, path: str, info: ErrorInfo) -> bool:
        """True drops the message."""
        project = self._verdicts.project
        if path in self._errors.ignored_files:
            return False
        if info.message.startswith('Revealed type is "'):
            self._reword(path, info)
        elif info.message.startswith("Parameterized generics"):
            return hints.has_hint_test(project, path, info.line)
        elif info.code == errorcodes.OVERLOAD_CANNOT_MATCH:
            return hints.is_hinted_overload(project, path, info.line)
        elif reporting.is_shared(info):
            # After `x = x.T`, mypy still credits `x` with the written-out type that it had before.
            is_about_two = info.code in reporting.MYPY_OWN and info.message.count('"Tensor[') > 1
            if is_about_two and hints.reads_reassigned(project, path, info.line):
                return True
            self._withdraw_ours(path, info)
        return False

    def _reword(self, path: str, info: ErrorInfo) -> None:
        state = state_at(path, self._graph)
        for place, value in self._verdicts.of(state).revealed if is_checked(state) else ():
            if place.line != info.line or not (text := notation.value_text(value)):
                continue
            # mypy's columns are not exact after characters that take several bytes.
            line = self._verdicts.project.module(path).lines[place.line - 1]
            extra = place.column - len(line.encode()[: place.column].decode())
            if not 0 <= place.column - info.column <= 2 * extra:
                continue
            if "Tensor" in text or '"' in text:
                info.message = f"Revealed type is {text}"
            elif info.message.endswith(('"int"', '"tuple[int, ...]"', '.Size"', '"Any"')):
                info.message += f" = {text.removeprefix('int = ')}"

    def _withdraw_ours(self, path: str, info: ErrorInfo) -> None:
        """For the daemon, where we have reported a mistake before mypy comes to it."""
        ignores = self._errors.ignored_lines.get(path, {})
        if not self._errors.is_ignored_error(info.line, info, ignores):
            reported = self._errors.error_info_map.get(path, [])
            reported[:] = [
                other
                for other in reported
                if not (other.code and other.code.category == "typedtensor")
                or info.line not in other.origin_span
            ]
