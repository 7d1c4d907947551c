"""`typedtensor run`: starts Python, with typedtensor in PyTorch's place."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path
from typing import NoReturn

from typedtensor import compat
from typedtensor.distributed._environment import from_mpiexec

USAGE = "%(prog)s [-u | --nproc-per-node N] (script.py | -m module | -c code) [argument ...]"


def main(parser: argparse.ArgumentParser, words: list[str]) -> NoReturn:
    """This process becomes the program, so its arguments, signals and exit are Python's own."""
    parser.usage = USAGE
    first = next((word for word in words if word != "-u"), None)
    if first is None:
        parser.error("give a script, or -m and a module")
    if first.startswith("--") and first != "--help":
        words = ["-m", "typedtensor.distributed.run", *words[words.index(first) :]]
    elif words[:2] == ["-m", "torch.distributed.run"]:
        words[1] = "typedtensor.distributed.run"
    elif first.startswith("-") and first[:2] not in ("-", "-m", "-c"):
        parser.parse_args([first])  # which exits
    startup = Path(compat.__file__).with_name("startup")
    path = os.pathsep.join(filter(None, [str(startup), os.environ.get("PYTHONPATH")]))
    # Under mpiexec, programs find their rank where torchrun would have put it.
    environment = {**from_mpiexec(), **os.environ, "PYTHONPATH": path}
    os.execve(sys.executable, [sys.executable, *words], environment)
