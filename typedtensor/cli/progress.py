"""A progress bar that appears only on a terminal, and only once a run has turned out to be long."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

DELAY = 1.0  # seconds


class Progress:
    def __init__(self, total: int) -> None:
        self.total, self.done, self.start = total, 0, time.monotonic()
        self.bar: tqdm[NoReturn] | None = None

    def advance(self, files: int) -> None:
        self.done += files
        if self.bar is not None:
            self.bar.update(files)
        elif time.monotonic() - self.start >= DELAY and sys.stderr.isatty():
            from tqdm import tqdm

            self.bar = tqdm(
                desc="Checking", total=self.total, initial=self.done, unit="file", leave=False
            )

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
