"""`typedtensor run`: starts Python, with typedtensor in PyTorch's place."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path
from typing import NoReturn

from typedtensor import compat

USAGE = "%(prog)s [-u] (script.py | -m module | -c code) [argument ...]"


def main(parser: argparse.ArgumentParser, words: list[str]) -> NoReturn:
    """This process becomes the program, so its arguments, signals and exit are Python's own."""
    parser.usage = USAGE
    first = next((word for word in words if word != "-u"), None)
    if first is None:
        parser.error("give a script, or -m and a module")
    if first.startswith("-") and first[:2] not in ("-", "-m", "-c"):
        parser.parse_args([first])  # which exits
    startup = Path(compat.__file__).with_name("startup")
    path = os.pathsep.join(filter(None, [str(startup), os.environ.get("PYTHONPATH")]))
    os.execve(sys.executable, [sys.executable, *words], os.environ | {"PYTHONPATH": path})
