"""What child processes have in common: reporting an exception, and never outliving their parent."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import threading
import time
import traceback
from collections.abc import Sequence
from multiprocessing.process import BaseProcess

POLL_SECONDS = 0.5


class Failure:
    """An exception on its way to another process. A fatal one leaves its process of no use."""

    def __init__(self, error: BaseException, place: str, is_fatal: bool = False) -> None:
        self.is_fatal = is_fatal
        self.summary = f"{type(error).__name__}: {error}"
        self.note = f"\nIt was raised in {place}:\n{''.join(traceback.format_exception(error))}"
        try:
            self.pickled = pickle.dumps(error)
        except Exception:
            self.pickled = b""

    def error(self) -> BaseException:
        """The exception, or a RuntimeError if it cannot be pickled. A note has its traceback."""
        error: BaseException
        try:
            error = pickle.loads(self.pickled)
        except Exception:
            error = RuntimeError(self.summary)
        error.add_note(self.note.rstrip())
        return error


def exit_with_parent() -> None:
    """Ends this process soon after its parent, even if that is killed and this one is busy."""
    parent, parent_id = multiprocessing.parent_process(), os.getppid()
    assert parent is not None

    def watch() -> None:
        # A forked sibling keeps the parent's pipe open, and a fork server hides its process id.
        while parent.is_alive() and os.getppid() == parent_id:
            parent.join(POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, name="parent watcher", daemon=True).start()


def how_it_ended(exit_code: int) -> str:
    """Completes a sentence about a process. A negative code is the signal that killed it."""
    if exit_code >= 0:
        return f"exited with code {exit_code}"
    cause = ", which may mean that memory ran out" if exit_code == -signal.SIGKILL else ""
    return f"was killed by signal {-exit_code} ({signal.strsignal(-exit_code)}){cause}"


def reap(processes: Sequence[BaseProcess], seconds: float) -> None:
    """Gives the processes so long to end, and kills those that have not."""
    deadline = time.monotonic() + seconds
    try:
        for process in processes:
            process.join(max(0, deadline - time.monotonic()))
    finally:
        for process in processes:
            process.kill()
        for process in processes:
            process.join()
