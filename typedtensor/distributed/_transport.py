"""What the collectives need of a way to move bytes between ranks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from numpy.typing import NDArray

COLLECTIVE_TAG = 32767  # the highest that every MPI allows; those below it are the user's


class DistError(RuntimeError):
    """Another rank has gone or does not answer, or the ranks could not find each other."""


def timed_out(seconds: float) -> DistError:
    return DistError(
        f"timed out after {seconds:g} seconds: another rank is stuck, or has not made this call"
    )


class Transport(Protocol):
    """Ranks are numbered within the group."""

    rank: int
    size: int

    def send(self, data: bytes | memoryview, peer: int, tag: int) -> None:
        """Returns without waiting for the receiver, and leaves the data free to change."""

    def receive(self, peer: int | None, tag: int) -> tuple[int, memoryview]:
        """The next message with that tag, and its sender."""

    def flush(self) -> None:
        """Finishes the collectives' sends, which might otherwise stall until the next call."""

    def all_gather(self, value: object) -> list[Any]: ...
    def all_reduce(self, array: NDArray[Any], op: str) -> None: ...
    def broadcast(self, data: memoryview, source: int) -> None: ...

    def split(self, ranks: Sequence[int], timeout: float | None) -> Transport | None:
        """Every rank calls it, and those among `ranks` get a transport of their own."""

    def close(self) -> None: ...


class Work:
    """What an asynchronous call gives. Its results are in place once `wait` has returned."""

    def __init__(self, finish: Callable[[], object] | None = None) -> None:
        self._finish = finish

    def wait(self) -> bool:
        finish, self._finish = self._finish, None
        if finish is not None:
            finish()
        return True

    def is_completed(self) -> bool:
        """It waits too, since a receive makes progress only while it is waited for."""
        return self.wait()
