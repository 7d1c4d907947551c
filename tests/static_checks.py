"""Runs the type checkers as a user would, and reads what they say."""

import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from typedtensor.checker import suppressions
from typedtensor.checker.project import Project
from typedtensor.checker.settings import Settings
from typedtensor.checker.values import notation

ROOT = Path(__file__).parent.parent
PRELUDE = """\
from __future__ import annotations
import copy, dataclasses, functools, math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict, TypeVar, cast, reveal_type
import numpy as np
import typedtensor as tt
from typedtensor import CPU, CUDA, Dense, Meta, Sparse, WithGradient, WithoutGradient
from typedtensor import Bool, Dim, Float, Float32, Float64, Int, Int64, Shape, Shaped, Tensor, nn
from typedtensor.nn import functional as F
"""
_MESSAGE = re.compile(r"(.+?):(\d+): (error|note): (.*?)(?:  \[([\w-]+)\])?")


class Message(NamedTuple):
    line: int
    severity: str
    text: str
    code: str | None


def run(folder, *arguments, cache=None):
    """`python -m ...` in `folder`. A checkout keeps its stubs apart from the package."""
    settings = {"MYPYPATH": str(ROOT / "stubs"), "MYPY_CACHE_DIR": str(cache or ".mypy_cache")}
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.run(
        command, cwd=folder, env=os.environ | settings, capture_output=True, text=True, check=False
    )


def messages_in(finished):
    """By the stem of their file."""
    assert finished.returncode in (0, 1) and not finished.stderr, finished.stdout + finished.stderr
    found = defaultdict(list)
    for line in finished.stdout.splitlines():
        if match := _MESSAGE.fullmatch(line):
            found[Path(match[1]).stem].append(Message(int(match[2]), *match.groups()[2:]))
    return found


def written(folder, modules):
    for name, text in modules.items():
        (folder / f"{name}.py").write_text(text, encoding="utf-8")
    return [f"{name}.py" for name in modules]


def check_with_mypy(folder, modules, *options, cache):
    """Writes the modules, and runs `typedtensor mypy` on them all at once."""
    command = "typedtensor", "mypy", "--raise-exceptions", *options, *written(folder, modules)
    # Other options would throw the cache away.
    return messages_in(run(folder, *command, cache=cache / "".join(("with", *options))))


def check(folder, modules):
    """The same from the checker alone, in this process, without the notes on each error."""
    project, found = Project(raises=True), {}
    for name, file in zip(modules, written(folder, modules), strict=True):
        comments = suppressions.Suppressions(
            project.module(str(folder / file)), Settings(str(folder))
        )
        report = project.check(str(folder / file), switches=comments.for_checking)
        kept = suppressions.kept(report.diagnostics, Settings(str(folder)), project.module)
        found[name] = [Message(d.location.line, d.severity, d.message, d.code) for d in kept]
        for place, value in report.revealed:
            text = notation.value_text(value) or "unknown"
            found[name].append(Message(place.line, "note", f"Revealed type is {text}", None))
    return found


def errors(messages):
    return [message for message in messages if message.severity == "error"]
