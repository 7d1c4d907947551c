"""The one thread that uses the engine. The main thread stays free to read the editor's messages."""

from __future__ import annotations

import gc
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple, Protocol, TypeVar

from typedtensor.checker.interpreter.roots import Interrupt
from typedtensor.checker.settings import SettingsError
from typedtensor.server.workspace import Part, Urgency, Workspace

PAUSE = 0.1  # seconds without an edit, after which the unlikely parts are checked
PATIENCE = 3.0  # seconds that a request waits for the checks of other files
STACK_BYTES = 256 << 20  # the engine recurses deeply
MAX_YOUNG = 100_000  # objects, between two collections

_Result = TypeVar("_Result")


class Listener(Protocol):
    def publish(self, versions: dict[str, int | None]) -> None:
        """Diagnostics may have changed. `versions` has the edited files that still await theirs."""

    def settled(self) -> None:
        """Every part has been checked."""

    def complain(self, message: str) -> None: ...


class Edit(NamedTuple):
    text: str | None  # None closes the file
    version: int | None


class Request(NamedTuple):
    path: str
    answer: Callable[[], Any]
    future: Future[Any]
    deadline: float


class Worker:
    def __init__(self, workspace: Workspace, listener: Listener) -> None:
        self.workspace, self.listener = workspace, listener
        self.news = threading.Condition()  # guards the next four
        self.edits: dict[str, Edit] = {}  # only the latest of each file
        self.requests: list[Request] = []
        self.must_rescan = False
        self.interrupt = Interrupt()
        self.unanswered: dict[str, int | None] = {}
        self.last_edit = 0.0
        self.is_settled = True
        self.complaint = ""  # about the settings, which is made only once
        self.garbage = 0  # collections of the young objects since the last of them all
        self.is_frozen = False
        threading.stack_size(STACK_BYTES)
        threading.Thread(target=self._run, name="checker", daemon=True).start()
        threading.stack_size(0)

    def edit(self, path: str, text: str | None, version: int | None = None) -> None:
        with self.news:
            self.edits[path] = Edit(text, version)
            self.interrupt.set()
            self.news.notify()

    def rescan(self) -> None:
        with self.news:
            self.must_rescan = True
            self.news.notify()

    def ask(self, path: str, answer: Callable[[], _Result]) -> Future[_Result]:
        """Calls `answer` in this thread, once the file has been checked."""
        future: Future[_Result] = Future()
        with self.news:
            self.requests.append(Request(path, answer, future, time.monotonic() + PATIENCE))
            self.news.notify()
        return future

    def _run(self) -> None:
        while True:
            try:
                self._step()
            except Exception as error:
                logging.getLogger(__name__).exception("the server failed")
                self.listener.complain(f"the server failed with {error!r}; please report this")

    def _step(self) -> None:
        with self.news:
            edits, self.edits = self.edits, {}
            must_rescan, self.must_rescan = self.must_rescan, False
            self.interrupt = interrupt = Interrupt()
        if edits or must_rescan:
            self._apply(edits, must_rescan)
            return
        part = self.workspace.next_part()
        is_urgent = part is not None and part.urgency < Urgency.UNLIKELY
        if not is_urgent and (self.unanswered or (part is None and not self.is_settled)):
            self._publish()
        if self._answer(part):
            return
        pause = 0.0 if is_urgent else self.last_edit + PAUSE - time.monotonic()
        if not is_urgent and gc.get_count()[0] > MAX_YOUNG // 10:
            self._collect()
        if part is not None and (pause <= 0 or self.requests):
            self._check(part, interrupt)
        elif part is None and not self.is_settled:
            self.is_settled = True
            self.listener.settled()
            if not self.is_frozen:
                self._freeze()
        else:
            with self.news:
                if not (self.edits or self.requests or self.must_rescan):
                    self.news.wait(pause if part else None)

    def _apply(self, edits: dict[str, Edit], must_rescan: bool) -> None:
        self.is_settled, self.last_edit = False, time.monotonic()
        for path, (text, version) in edits.items():
            must_rescan |= text is None or path not in self.workspace.buffers
            self.unanswered[path] = version
            if text is None:
                self.workspace.close(path)
            else:
                self.workspace.edit(path, text)
        if must_rescan:
            try:
                self.workspace.rescan()
                self.complaint = ""
            except SettingsError as error:
                if str(error) != self.complaint:
                    self.listener.complain(str(error))
                self.complaint = str(error)

    def _check(self, part: Part, interrupt: Interrupt) -> None:
        # A file that has just been opened gets its diagnostics all at once.
        is_known = all(each.seconds for each in self.workspace.parts[part.path].values())
        try:
            has_changed = self.workspace.check(part, interrupt, self._publish if is_known else None)
        except Exception:
            part.urgency = Urgency.DONE  # it would only fail again
            raise
        if has_changed and is_known:
            self._publish()
        if gc.get_count()[0] > MAX_YOUNG:
            self._collect()

    def _publish(self) -> None:
        versions, self.unanswered = self.unanswered, {}
        self.listener.publish(versions)

    def _answer(self, waiting: Part | None) -> bool:
        """Answers one request, if any is ready."""
        with self.news:
            request = next((r for r in self.requests if self._is_ready(r, waiting)), None)
            if request is None:
                return False
            self.requests.remove(request)
        if request.future.set_running_or_notify_cancel():
            try:
                request.future.set_result(request.answer())
            except Exception as error:
                request.future.set_exception(error)
        return True

    def _is_ready(self, request: Request, waiting: Part | None) -> bool:
        if self.edits or self.must_rescan:
            return False
        own = self.workspace.parts.get(request.path, {}).values()
        is_late = time.monotonic() > request.deadline
        return not waiting or (is_late and all(part.urgency is Urgency.DONE for part in own))

    def _collect(self) -> None:
        """Each check leaves cycles behind. Most die young, and the old verdicts a little later."""
        self.garbage = (self.garbage + 1) % 10
        gc.collect(0 if self.garbage else 2)

    def _freeze(self) -> None:
        """The libraries' rules and source stay for good, so collections need not visit them."""
        gc.collect()
        gc.freeze()
        self.is_frozen = True
