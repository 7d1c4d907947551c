"""`typedtensor info`: what this installation runs on, for a bug report."""

from __future__ import annotations

import argparse
import platform

import typedtensor as tt
from typedtensor import _native


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def run(options: argparse.Namespace) -> int:
    facts = {
        "typedtensor": tt.__version__,
        "Python": platform.python_version(),
        "Platform": f"{platform.system()} {platform.machine()}",
        "Instruction set": _instruction_set(),
        "Threads": tt.get_num_threads(),
        "GPU": _gpus(),
    }
    for name, fact in facts.items():
        print(f"{name + ':':17}{fact}")
    return 0


def _instruction_set() -> str:
    active = _native.instruction_set()
    others = [name for name in _native.instruction_sets() if name != active]
    if platform.machine() in ("aarch64", "arm64"):
        return f"{active} (NEON)"
    return f"{active} (TYPEDTENSOR_ISA can choose {' or '.join(others)})" if others else active


def _gpus() -> str:
    try:
        count = _native.cuda.device_count()
    except tt.DeviceError as error:
        return f"none: {str(error).splitlines()[0]}"
    names = [f"cuda:{i} {tt.cuda.get_device_name(f'cuda:{i}')}" for i in range(count)]
    return ", ".join(names) or "none"
