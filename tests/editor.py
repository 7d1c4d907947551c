"""Drives `typedtensor server` through pygls' client, as an editor would."""

import asyncio
import contextlib
import re
import sys

from lsprotocol import types
from pygls.lsp.client import LanguageClient

PATIENCE = 120  # seconds


class Editor:
    """Its methods block, and name files relative to `root`."""

    def __init__(self, root, capabilities=None):
        self.root, self.texts, self.version = root, {}, 0
        self.published, self.versions, self.messages = {}, {}, []
        self.runner, self.client = asyncio.Runner(), LanguageClient("tests", "1")

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.published[params.uri] = list(params.diagnostics)

        @self.client.feature(types.WINDOW_SHOW_MESSAGE)
        def shown(params):
            self.messages.append(params.message)

        self.runner.run(self.client.start_io(sys.executable, "-m", "typedtensor", "server"))
        able = capabilities or types.ClientCapabilities()
        self.request("initialize", types.InitializeParams(able, root_uri=root.as_uri()))
        self.notify("initialized", types.InitializedParams())

    def request(self, method, params):
        async def ask():
            answer = self.client.protocol.send_request_async(method, params)
            return await asyncio.wait_for(answer, PATIENCE)

        return self.runner.run(ask())

    def notify(self, method, params):
        async def send():
            self.client.protocol.notify(method, params)

        self.runner.run(send())

    def quit(self):
        self.request("shutdown", None)
        self.notify("exit", None)
        self.runner.run(self.client.stop())
        self.runner.close()

    def uri(self, name):
        return name if ":" in name else (self.root / name).as_uri()

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def type(self, name, text):
        """Opens the file with this text, or changes it. Nothing is saved."""
        self.version += 1
        if name in self.texts:
            document = types.VersionedTextDocumentIdentifier(self.version, self.uri(name))
            change = types.TextDocumentContentChangeWholeDocument(text)
            params = types.DidChangeTextDocumentParams(document, [change])
            self.notify("textDocument/didChange", params)
        else:
            item = types.TextDocumentItem(self.uri(name), "python", self.version, text)
            self.notify("textDocument/didOpen", types.DidOpenTextDocumentParams(item))
        self.texts[name] = text

    def close(self, name):
        del self.texts[name]
        self.notify("textDocument/didClose", types.DidCloseTextDocumentParams(self.document(name)))

    def write(self, name, text):
        """Changes a file on disk, as another program would."""
        (self.root / name).write_text(text)
        event = types.FileEvent(self.uri(name), types.FileChangeType.Changed)
        self.notify("workspace/didChangeWatchedFiles", types.DidChangeWatchedFilesParams([event]))

    def diagnostics(self, name):
        self.hints(name)  # which the server answers once it has checked everything
        return self.published.get(self.uri(name), [])

    def error_lines(self, name):
        return [each.range.start.line + 1 for each in self.diagnostics(name)]

    def hints(self, name):
        """By line and column, both from 0."""
        everything = types.Range(types.Position(0, 0), types.Position(10**6, 0))
        params = types.InlayHintParams(self.document(name), everything)
        hints = self.request("textDocument/inlayHint", params)
        return {(hint.position.line, hint.position.character): hint.label for hint in hints}

    def at(self, name, snippet):
        """Where it starts, in UTF-16."""
        lines = re.split("\r\n|\n", self.texts[name][: self.texts[name].index(snippet)])
        return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)

    def hover(self, name, place):
        position = self.at(name, place) if isinstance(place, str) else types.Position(*place)
        found = self.request("textDocument/hover", types.HoverParams(self.document(name), position))
        return found and found.contents.value

    def actions(self, name, snippet):
        here = types.Range(self.at(name, snippet), self.at(name, snippet))
        params = types.CodeActionParams(self.document(name), here, types.CodeActionContext([]))
        return list(self.request("textDocument/codeAction", params))

    def apply(self, name, action):
        def offset(position):
            lines = re.findall(".*\n|.+", text)
            before = "".join(lines[position.line :]).encode("utf-16-le")[: 2 * position.character]
            return len("".join(lines[: position.line])) + len(before.decode("utf-16-le"))

        text = self.texts[name]
        edits = action.edit.changes[self.uri(name)]
        spans = [(offset(e.range.start), offset(e.range.end), e.new_text) for e in edits]
        for start, end, new in sorted(spans, reverse=True):
            text = text[:start] + new + text[end:]
        self.type(name, text)
        return text


@contextlib.contextmanager
def started(root, capabilities=None):
    editor = Editor(root, capabilities)
    try:
        yield editor
    finally:
        editor.quit()
