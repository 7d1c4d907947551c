"""Connects each pair of ranks on one machine, by Unix sockets that only this user can reach."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import os
import socket
import stat
import struct
import tempfile
import time
from pathlib import Path

from typedtensor.distributed._transport import DistError

_GREETING = struct.Struct("qq")  # a rank, and how many it thinks there are


def _private_folder() -> Path:
    folder = Path(tempfile.gettempdir(), f"typedtensor-ranks-{os.getuid()}")
    # A socket's path may have about 100 bytes.
    folder = folder if len(os.fsencode(folder)) < 80 else Path("/tmp", folder.name)
    folder.mkdir(0o700, exist_ok=True)
    facts = folder.lstat()
    if not stat.S_ISDIR(facts.st_mode) or facts.st_uid != os.getuid() or facts.st_mode & 0o077:
        raise DistError(f"init_process_group(): {folder} must be a folder that only you can use")
    return folder


def _digest(job: str, rank: int) -> str:
    return hashlib.sha256(f"{rank} {job}".encode()).hexdigest()[:15]


def _connect(path: Path, deadline: float) -> socket.socket:
    while time.monotonic() < deadline:
        link = socket.socket(socket.AF_UNIX)
        try:
            link.connect(str(path))
        except (FileNotFoundError, ConnectionRefusedError):  # that rank has not started yet
            link.close()
            time.sleep(0.01)
        else:
            return link
    raise TimeoutError


def meet(
    job: str, rank: int, size: int, seconds: float, held: contextlib.ExitStack
) -> dict[int, socket.socket]:
    """A connection to each other rank that names the same job. `held` gets all that is opened."""
    folder, deadline = _private_folder(), time.monotonic() + seconds
    own = folder / _digest(job, rank)
    # A lock on one byte claims the rank, and ends with the process however that ends.
    claims = held.enter_context((folder / "claims").open("ab"))
    try:
        fcntl.lockf(claims, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, int(own.name, 16))
    except (BlockingIOError, PermissionError):
        raise DistError(
            f"init_process_group(): another process is already rank {rank} at {job};"
            " give this run another MASTER_PORT or init_method"
        ) from None
    links = {}
    own.unlink(missing_ok=True)
    try:
        with socket.create_server(str(own), family=socket.AF_UNIX, backlog=size) as listener:
            for peer in range(rank):
                links[peer] = held.enter_context(_connect(folder / _digest(job, peer), deadline))
                links[peer].sendall(_GREETING.pack(rank, size))
            while len(links) < size - 1:
                listener.settimeout(max(deadline - time.monotonic(), 1e-3))
                link = held.enter_context(listener.accept()[0])
                peer, their_size = _GREETING.unpack(link.recv(_GREETING.size, socket.MSG_WAITALL))
                if their_size != size:
                    raise DistError(
                        f"init_process_group(): the world size is {size} on rank {rank}, but"
                        f" {their_size} on rank {peer}"
                    )
                links[peer] = link
    except TimeoutError:
        absent = sorted(set(range(size)) - {rank, *links})
        raise DistError(
            f"init_process_group(): ranks {absent} did not join {job} within {seconds:g} seconds."
            " Ranks on several machines must be started by mpiexec"
        ) from None
    finally:
        own.unlink(missing_ok=True)
    for link in links.values():
        link.settimeout(None)
    return links
