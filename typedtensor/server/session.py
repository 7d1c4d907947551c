"""One editor's session: puts what the workspace knows into the protocol's terms."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from lsprotocol import types
from pygls import uris
from pygls.lsp.server import LanguageServer

from typedtensor.checker.diagnostics import Diagnostic, Location, Note
from typedtensor.checker.interpreter.roots import parts_of
from typedtensor.checker.source import scans
from typedtensor.server import casts, display
from typedtensor.server.text import Shift, Text
from typedtensor.server.worker import Worker
from typedtensor.server.workspace import Workspace

WRITE_HINTS = "Write the inferred shape hints into this signature"


class Session:
    """All methods but `path` run in the worker's thread."""

    def __init__(self, server: LanguageServer, folders: Sequence[str]) -> None:
        self.server = server
        self.encoding = types.PositionEncodingKind(server.workspace.position_encoding).value
        self.uris: dict[str, str] = {}  # as the editor spells them
        self.published: dict[str, list[types.Diagnostic]] = {}
        self.workspace = Workspace(folders)
        self.worker = Worker(self.workspace, self)

    def path(self, uri: str) -> str:
        """A document that is no file, such as a new tab or an old revision, gets a made-up one."""
        path = uris.to_fs_path(uri) or f"{quote(uri, safe='')[-200:]}.py"
        self.uris[path := os.path.abspath(path)] = uri
        return path

    def publish(self, versions: dict[str, int | None]) -> None:
        found: dict[str, list[types.Diagnostic]] = {}
        for diagnostic in self._with_calls(self.workspace.diagnostics()):
            if shown := self._diagnostic(diagnostic):
                found.setdefault(diagnostic.location.path, []).append(shown)
        for path in sorted({*found, *self.published, *versions}):
            if path in versions or found.get(path) != self.published.get(path):
                self.server.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(
                        self._uri(path), found.get(path, []), versions.get(path)
                    )
                )
        self.published = found

    def settled(self) -> None:
        able = self.server.client_capabilities.workspace
        if able and able.inlay_hint and able.inlay_hint.refresh_support:
            self.server.workspace_inlay_hint_refresh(None)

    def complain(self, message: str) -> None:
        self.server.window_show_message(
            types.ShowMessageParams(types.MessageType.Error, f"typedtensor: {message}")
        )

    def inlay_hints(self, path: str, within: types.Range) -> list[types.InlayHint]:
        module, text = self.workspace.project.module(path), self._text(path)
        shift = Shift(module.lines, text.lines)
        return [
            types.InlayHint(text.position(*moved), label, types.InlayHintKind.Type)
            for point, label in sorted(display.inlay_hints(module, self.workspace.seen(path)))
            if (moved := shift.point(*point))
            and within.start.line < moved[0] <= within.end.line + 1
        ]

    def hover(self, path: str, position: types.Position) -> types.Hover | None:
        module, text = self.workspace.project.module(path), self._text(path)
        line, column = text.point(position)
        # The character under the cursor must be as it was in the last text that parsed.
        point = Shift(text.lines, module.lines).point(line, column + 1)
        found = point and display.hover(module, self.workspace.seen(path), (point[0], column))
        if not found:
            return None
        content = types.MarkupContent(types.MarkupKind.Markdown, found[1])
        return types.Hover(content, self._range(found[0]))

    def actions(self, path: str, within: types.Range) -> list[types.CodeAction]:
        """The one that writes hints comes without its edit, which takes long to work out."""
        module, text = self.workspace.project.module(path), self._text(path)
        if module.lines != text.lines:
            return []  # it does not parse
        first, last = within.start.line + 1, within.end.line + 1
        actions = []
        for diagnostic in self.workspace.diagnostics():
            place = diagnostic.location
            if place.path == path and place.line <= last and first <= place.end_line:
                for title, insertions in casts.fixes(self.workspace, diagnostic):
                    places = ((text.position(*point), new) for point, new in insertions)
                    edits = [types.TextEdit(types.Range(at, at), new) for at, new in places]
                    action = types.CodeAction(title, types.CodeActionKind.QuickFix)
                    action.diagnostics = list(filter(None, [self._diagnostic(diagnostic)]))
                    action.edit = types.WorkspaceEdit({self._uri(path): edits})
                    actions.append(action)
        seen = self.workspace.seen(path)
        for _, node in parts_of(module.tree.body):
            is_here = scans.spans(node, first)
            if is_here and isinstance(node, scans.DEFINITIONS) and display.wants_hints(node, seen):
                data = {"uri": self._uri(path), "line": node.lineno}
                kind = types.CodeActionKind.RefactorRewrite
                actions.append(types.CodeAction(WRITE_HINTS, kind, data=data))
        return actions

    def hints_edit(self, path: str, line: int) -> types.WorkspaceEdit | None:
        """Writes hints into the signature that starts at this line, if any are true."""
        from typedtensor.annotate.annotator import Annotator
        from typedtensor.annotate.writing import Unwritable

        workspace, text = self.workspace, self._text(path)
        if workspace.project.module(path).lines != text.lines:
            return None
        annotator = Annotator(workspace.scratch, workspace.settings_of(path))
        callers = [caller for caller in workspace.callers(path) if caller in workspace.parts]
        old = workspace.buffers.get(path, "")
        try:
            new = annotator.annotate(path, old, callers, line)
        except Unwritable as error:
            self.complain(f"cannot write hints into {os.path.basename(path)}: {error}")
            return None
        if new == old:
            return None
        return types.WorkspaceEdit({self._uri(path): list(text.edits_to(new))})

    def _with_calls(self, diagnostics: list[Diagnostic]) -> Iterator[Diagnostic]:
        """An error in a file that is not open is also shown at the call that leads to it."""
        buffers = self.workspace.buffers
        for diagnostic in diagnostics:
            yield diagnostic
            place = diagnostic.location
            call = next((c for c in diagnostic.calls if c.location.path in buffers), None)
            if call and place.path not in buffers:
                yield diagnostic._replace(
                    location=call.location,
                    message=f"in {os.path.basename(place.path)}:{place.line}: {diagnostic.message}",
                    calls=(Note(place, "the operation is here"), *diagnostic.calls),
                )

    def _diagnostic(self, diagnostic: Diagnostic) -> types.Diagnostic | None:
        if (place := self._range(diagnostic.location)) is None:
            return None
        related = [
            types.DiagnosticRelatedInformation(
                types.Location(self._uri(note.location.path), where), note.message
            )
            for note in diagnostic.origins + diagnostic.calls
            if (where := self._range(note.location))
        ]
        severities = types.DiagnosticSeverity
        return types.Diagnostic(
            place,
            "\n".join(filter(None, (diagnostic.message, diagnostic.operands))),
            severities.Error if diagnostic.severity == "error" else severities.Information,
            diagnostic.code,
            source="typedtensor",
            related_information=related,
        )

    def _range(self, location: Location) -> types.Range | None:
        """None if it has been typed over since the last text that parsed."""
        text, lines = self._text(location.path), self.workspace.project.module(location.path).lines
        if lines == text.lines:
            return text.range(location)
        shift = Shift(lines, text.lines)
        is_kept = shift.point(location.end_line, location.end_column)
        return text.range(shift.location(location)) if is_kept else None

    def _text(self, path: str) -> Text:
        text = self.workspace.buffers.get(path)
        return Text(
            self.workspace.project.module(path).text if text is None else text, self.encoding
        )

    def _uri(self, path: str) -> str:
        return self.uris.get(path) or uris.from_fs_path(path) or path
