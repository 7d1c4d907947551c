"""The messages that the server takes. Each is handed on to the worker."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from typing import Any, TypeVar

from lsprotocol import types
from pygls import uris
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from typedtensor import __version__
from typedtensor.server.session import Session

_Result = TypeVar("_Result")


class Protocol(LanguageServerProtocol):
    def _handle_notification(self, method_name: str, params: Any) -> None:
        """pygls would keep each notification's future for good, and so grow with every edit."""
        before = set(self._request_futures)
        super()._handle_notification(method_name, params)
        for key in self._request_futures.keys() - before:
            if self._request_futures[key].done():
                del self._request_futures[key]


class Server(LanguageServer):
    session: Session

    async def ask(self, uri: str, answer: Callable[[str], _Result]) -> _Result:
        path = self.session.path(uri)
        return await asyncio.wrap_future(self.session.worker.ask(path, lambda: answer(path)))


# Whole texts, since pygls also ends a line at a form feed, and would then misplace a partial edit.
server = Server("typedtensor", __version__, types.TextDocumentSyncKind.Full, protocol_cls=Protocol)


@server.feature(types.INITIALIZE)
def initialize(params: types.InitializeParams) -> None:
    roots = [folder.uri for folder in params.workspace_folders or ()] or [server.workspace.root_uri]
    paths = (uris.to_fs_path(root) for root in roots if root)
    folders = [os.path.abspath(path) for path in paths if path and os.path.isdir(path)]
    if folders:
        os.chdir(folders[0])  # settings, `src` and `.venv` are then found as the command finds them
    server.session = Session(server, folders)


@server.feature(types.INITIALIZED)
def initialized(params: types.InitializedParams) -> None:
    able = server.client_capabilities.workspace
    if able and (watching := able.did_change_watched_files) and watching.dynamic_registration:
        watchers = [types.FileSystemWatcher(glob) for glob in ("**/*.py", "**/pyproject.toml")]
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        wanted = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([wanted]))


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    server.session.worker.edit(server.session.path(document.uri), document.text, document.version)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def did_change(params: types.DidChangeTextDocumentParams) -> None:
    uri, version = params.text_document.uri, params.text_document.version
    text = server.workspace.get_text_document(uri).source
    server.session.worker.edit(server.session.path(uri), text, version)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(params: types.DidCloseTextDocumentParams) -> None:
    server.session.worker.edit(server.session.path(params.text_document.uri), None)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def did_save(params: types.DidSaveTextDocumentParams) -> None:
    server.session.worker.rescan()


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def did_change_files(params: types.DidChangeWatchedFilesParams) -> None:
    server.session.worker.rescan()


@server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
async def inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint]:
    return await server.ask(
        params.text_document.uri, lambda path: server.session.inlay_hints(path, params.range)
    )


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def hover(params: types.HoverParams) -> types.Hover | None:
    return await server.ask(
        params.text_document.uri, lambda path: server.session.hover(path, params.position)
    )


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions([types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite]),
)
async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
    actions = await server.ask(
        params.text_document.uri, lambda path: server.session.actions(path, params.range)
    )
    if only := params.context.only:
        actions = [action for action in actions if (action.kind or "").startswith(tuple(only))]
    able = server.client_capabilities.text_document
    resolving = able and able.code_action and able.code_action.resolve_support
    if resolving and "edit" in resolving.properties:
        return actions
    return [action for action in actions if (await _with_edit(action)).edit]


@server.feature(types.CODE_ACTION_RESOLVE)
async def resolve(action: types.CodeAction) -> types.CodeAction:
    if (await _with_edit(action)).edit is None:
        message = "typedtensor: no hints were found that fit the calls in sight and pass the check"
        server.window_show_message(types.ShowMessageParams(types.MessageType.Info, message))
    return action


async def _with_edit(action: types.CodeAction) -> types.CodeAction:
    if action.edit is None and (data := action.data):
        action.edit = await server.ask(
            data["uri"], lambda path: server.session.hints_edit(path, data["line"])
        )
    return action
