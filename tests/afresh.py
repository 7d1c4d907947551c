"""Runs a test module's function in a fresh interpreter, with settings of its own."""

import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

from typedtensor import _native

SCRIPT = """\
import runpy, sys
sys.path.append(sys.argv[1])
runpy.run_path(sys.argv[2])[sys.argv[3]](*sys.argv[4:])
"""


def run_afresh(function, *arguments, **environment):
    """Gives what it prints."""
    place = (str(Path(__file__).parent), inspect.getfile(function), function.__name__)
    finished = subprocess.run(
        [sys.executable, "-P", "-c", SCRIPT, *place, *map(str, arguments)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert finished.returncode == 0, f"with {environment}:\n{finished.stderr[-4000:]}"
    return finished.stdout


def peak_megabytes():
    """On Linux. Unlike `getrusage`, it does not count what the parent process had."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) // 1024


def run_under_each(function, *arguments):
    for name in _native.instruction_sets():
        run_afresh(function, *arguments, TYPEDTENSOR_ISA=name)
