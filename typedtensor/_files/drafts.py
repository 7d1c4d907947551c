"""Replaces a file all at once, and clears away what killed processes left while doing so.

Each draft has a folder of its own, in which its writer holds a lock. These folders share one hidden
parent, so that a save never lists the user's folder, which may hold a million files.
"""

from __future__ import annotations

import contextlib
import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

_PREFIX = "typedtensor-draft-"
_ABANDONED_AFTER = 3600  # seconds without a write, where no lock can tell
_ATTEMPTS = 100


def target_of(path: str | os.PathLike[str]) -> Path:
    """The file that a save to `path` replaces or makes."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise OSError(f"save(): {os.fspath(path)!r} exists, and is not a regular file")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"save(): there is no folder {str(target.parent)!r}")
    return target


@contextlib.contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Gives a path to write, whose file takes the target's place if the block succeeds."""
    home = target.with_name(f".typedtensor-drafts-{os.getuid()}")
    with contextlib.suppress(FileNotFoundError):
        for name in os.listdir(home):
            if name.startswith(_PREFIX) and _is_abandoned(home / name):
                shutil.rmtree(home / name, ignore_errors=True)
    folder = _new_folder(home)
    try:
        with (folder / "unlocked").open("wb") as lock:
            mode = (target.stat() if target.exists() else os.fstat(lock.fileno())).st_mode
            # It gets its name only once it is held, and never on a file system without locks.
            with contextlib.suppress(OSError):
                fcntl.flock(lock, fcntl.LOCK_EX)
                (folder / "unlocked").rename(_lock_in(folder))
            draft = folder / "draft"
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.chmod(mode)
            draft.replace(target)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        with contextlib.suppress(OSError):  # it holds another save's draft
            home.rmdir()


def _new_folder(home: Path) -> Path:
    # Another save that ends between the two steps removes the empty parent.
    for _ in range(_ATTEMPTS):
        with contextlib.suppress(FileExistsError):
            home.mkdir(0o700)
        with contextlib.suppress(FileNotFoundError):
            return Path(tempfile.mkdtemp(prefix=_PREFIX, dir=home))
    raise OSError(f"save(): could not make a folder in {str(home)!r}")


def _lock_in(folder: Path) -> Path:
    """Named for the machine, since on some network file systems others do not see the lock."""
    return folder / f"lock-{os.uname().nodename}"


def _is_abandoned(folder: Path) -> bool:
    try:
        if not _lock_in(folder).exists():
            written = max(path.stat().st_mtime for path in (folder, *folder.iterdir()))
            return time.time() - written > _ABANDONED_AFTER
        with _lock_in(folder).open("r+b") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:  # its writer holds the lock, or has just finished
        return False
    return True
