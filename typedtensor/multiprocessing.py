"""Python's `multiprocessing`, with `spawn` to run a function in several processes."""

from __future__ import annotations

import multiprocessing
import sys
import time
from collections.abc import Callable, Sequence
from multiprocessing import *  # noqa: F403
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from typedtensor._native import Tensor
from typedtensor._nested import map_leaves
from typedtensor._processes import POLL_SECONDS, Failure, exit_with_parent, how_it_ended, reap
from typedtensor._shared_memory import share

_SECONDS_TO_STOP = 5


class ProcessException(Exception):
    """One of the processes of `spawn` failed, and the others have been stopped."""

    def __init__(self, msg: str, error_index: int, error_pid: int | None) -> None:
        super().__init__(msg, error_index, error_pid)
        self.msg, self.error_index, self.error_pid = msg, error_index, error_pid

    def __str__(self) -> str:
        return self.msg


class ProcessRaisedException(ProcessException):
    """The message has the traceback from the process."""


class ProcessExitedException(ProcessException):
    """The process was killed, or exited with a code other than 0."""

    exit_code: int


def _run(fn: Callable[..., object], index: int, args: Sequence[Any], errors: Connection) -> None:
    exit_with_parent()
    try:
        fn(index, *args)
    except KeyboardInterrupt:  # the parent has it too, and reports it
        sys.exit(130)
    except Exception as error:
        errors.send(Failure(error, f"process {index}").note)
        sys.exit(1)


class ProcessContext:
    """The processes that `spawn` started."""

    def __init__(self) -> None:
        self.processes: list[BaseProcess] = []
        self._errors: dict[Any, int] = {}

    def pids(self) -> list[int | None]:
        return [process.pid for process in self.processes]

    def _stop(self) -> None:
        for process in self.processes:
            process.terminate()
        reap(self.processes, _SECONDS_TO_STOP)

    def _has_ended(self, seconds: float) -> bool:
        running = [process.sentinel for process in self.processes if process.exitcode is None]
        wait([*running, *self._errors], seconds if running else 0)
        # The codes are read first, so that one of 1 is never seen without its exception.
        codes = [process.exitcode for process in self.processes]
        ready: list[Any] = wait(list(self._errors), 0)
        for pipe in ready:
            index = self._errors.pop(pipe)
            try:
                with pipe:
                    note = pipe.recv()
            except EOFError:
                continue
            pid = self.processes[index].pid
            raise ProcessRaisedException(f"an exception ended a process.{note}", index, pid)
        for index, code in enumerate(codes):
            if code:
                pid = self.processes[index].pid
                error = ProcessExitedException(f"process {index} {how_it_ended(code)}", index, pid)
                error.exit_code = code
                raise error
        return None not in codes

    def join(self, timeout: float | None = None) -> bool:
        """Whether all have ended within the time. If one fails, it stops the others and raises."""
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        try:
            while not self._has_ended(max(0, min(POLL_SECONDS, deadline - time.monotonic()))):
                if time.monotonic() >= deadline:
                    return False
        except BaseException:
            self._stop()
            raise
        return True


def spawn(
    fn: Callable[..., object],
    args: Sequence[Any] = (),
    nprocs: int = 1,
    join: bool = True,
    daemon: bool = False,
    start_method: str = "spawn",
) -> Any:
    """Runs `fn(i, *args)` in each of `nprocs` processes, which end if this one does.

    Tensors among `args` move to shared memory. With `join=False` it returns a `ProcessContext`.
    """
    leaves: list[Any] = []
    map_leaves(lambda leaf: leaves.append(leaf) or leaf, args)  # type: ignore[func-returns-value]
    share(x for x in leaves if isinstance(x, Tensor) and not (x.is_sparse or x.is_quantized))
    context: Any = multiprocessing.get_context(start_method)
    started = ProcessContext()
    try:
        for index in range(nprocs):
            errors, theirs = context.Pipe(duplex=False)
            process = context.Process(target=_run, args=(fn, index, args, theirs), daemon=daemon)
            with theirs:
                process.start()
            started.processes.append(process)
            started._errors[errors] = index
    except BaseException:
        started._stop()
        raise
    if not join:
        return started
    started.join()
    return None


start_processes = spawn
