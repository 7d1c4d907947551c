"""Starts several ranks of a program on this machine, as PyTorch's `torchrun` does."""

from __future__ import annotations

import argparse
import os
import signal
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Sequence

from typedtensor import _native, cuda
from typedtensor._processes import how_it_ended
from typedtensor.distributed._environment import RUN_ID

_SECONDS_TO_STOP = 5


def _count(text: str) -> int:
    gpus, cores = cuda.device_count, _native.get_num_threads
    named: dict[str, Callable[[], int]] = {
        "gpu": gpus,
        "cpu": cores,
        "auto": lambda: gpus() or cores(),
    }
    count = named[text]() if text in named else int(text) if text.isdigit() else 0
    if count < 1:
        raise argparse.ArgumentTypeError(f"{text!r} does not give one process or more")
    return count


def _one_machine(text: str) -> str:
    if text not in ("1", "1:1"):
        raise argparse.ArgumentTypeError("ranks on several machines must be started by mpiexec")
    return text


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="typedtensor run", allow_abbrev=False)
    add = parser.add_argument
    add("--nproc-per-node", "--nproc_per_node", type=_count, default=1, metavar="N")
    add("--nnodes", type=_one_machine, help="only 1")
    add("--node-rank", "--node_rank", choices=["0"])
    add("--standalone", action="store_true", help="the default: runs never meet each other")
    add("--master-addr", "--master_addr", default="127.0.0.1", help="sets MASTER_ADDR")
    add("--master-port", "--master_port", default="29500", help="sets MASTER_PORT")
    add("-m", "--module", action="store_true", help="the program is a module's name")
    add("program")
    add("arguments", nargs=argparse.REMAINDER)
    return parser


def _stop(ranks: Sequence[subprocess.Popen[bytes]]) -> None:
    deadline = time.monotonic() + _SECONDS_TO_STOP
    try:
        for rank in ranks:
            rank.terminate()
        while time.monotonic() < deadline and any(rank.poll() is None for rank in ranks):
            time.sleep(0.02)
    finally:
        for rank in ranks:
            rank.kill()
            rank.wait()


def _watch(ranks: Sequence[subprocess.Popen[bytes]]) -> int:
    """Waits until all have ended, or one has failed."""
    while True:
        codes = [rank.poll() for rank in ranks]
        for number, code in enumerate(codes):
            if code:
                print(f"typedtensor run: rank {number} {how_it_ended(code)}", file=sys.stderr)
                return code if code > 0 else 128 - code
        if None not in codes:
            return 0
        time.sleep(0.05)


def main(words: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(words)
    count = options.nproc_per_node
    command = [sys.executable, "-u", *["-m"] * options.module, options.program, *options.arguments]
    shared = {
        "OMP_NUM_THREADS": str(max(1, _native.get_num_threads() // count)),
        **os.environ,
        "WORLD_SIZE": str(count),
        "LOCAL_WORLD_SIZE": str(count),
        "GROUP_RANK": "0",
        "MASTER_ADDR": options.master_addr,
        "MASTER_PORT": options.master_port,
        RUN_ID: uuid.uuid4().hex,
    }
    for stopping in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stopping) is not signal.SIG_IGN:  # as under nohup
            signal.signal(stopping, lambda number, frame: sys.exit(128 + number))
    ranks: list[subprocess.Popen[bytes]] = []
    try:
        for rank in map(str, range(count)):
            ranks.append(subprocess.Popen(command, env=shared | {"RANK": rank, "LOCAL_RANK": rank}))
        return _watch(ranks)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    finally:
        _stop(ranks)


if __name__ == "__main__":
    sys.exit(main())
