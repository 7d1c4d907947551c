"""Writes `docs/missing-names.md`, by comparing typedtensor with the installed PyTorch."""

import functools
import json
import subprocess
import sys
import textwrap
from pathlib import Path

from typedtensor.compat import PYTORCH_VERSION, names

PAGE = Path(__file__).parents[2] / "docs/missing-names.md"
OWNERS = """
    torch torch.Tensor torch.nn torch.nn.Module torch.nn.functional torch.nn.init torch.nn.utils
    torch.optim torch.optim.lr_scheduler torch.autograd torch.distributions torch.linalg torch.fft
    torch.special torch.utils.data
""".split()
INTRODUCTION = f"""\
# Missing names

These are the public names of PyTorch {PYTORCH_VERSION} that typedtensor lacks, in the namespaces
that programs use most. A name that is *only under `run`* works in a program that
[`typedtensor run`](running-pytorch.md) starts, and is not in typedtensor's own namespace. A
submodule that is not listed may still lack some of its names.

`python tests/compat/missing_names.py` writes this page.
"""
# Prints those of the names on its input that a library has.
PROBE = """\
import functools, importlib, json, sys
library = importlib.import_module(sys.argv[1])
def has(path):
    step = lambda owner, name: getattr(owner, name, has)
    return functools.reduce(step, path.split(".")[1:], library) is not has
print(json.dumps(list(filter(has, json.load(sys.stdin)))))
"""


@functools.cache
def untouched_names(owner):
    """From a new process, since transformers adds names to PyTorch's classes."""
    program = f"import torch; print(*dir({owner}))"
    return subprocess.check_output([sys.executable, "-c", program], text=True).split()


def public_names(owner):
    listed = names.names_in(owner) or untouched_names(owner)
    return sorted((name for name in listed if not name.startswith("_")), key=str.lower)


def present(paths, library, *words):
    command = [sys.executable, *words, "-c", PROBE, library]
    return set(json.loads(subprocess.check_output(command, input=json.dumps(paths), text=True)))


def paragraph(title, listed):
    text = f"**{title} ({len(listed)}):** {', '.join(f'`{name}`' for name in listed)}"
    return f"\n{textwrap.fill(text, 116)}\n" if listed else ""


def page():
    paths = [f"{owner}.{name}" for owner in OWNERS for name in public_names(owner)]
    own, under_run = (
        present(paths, "typedtensor"),
        present(paths, "torch", "-m", "typedtensor", "run"),
    )
    text = INTRODUCTION
    for owner in OWNERS:
        lacking = [name for name in public_names(owner) if f"{owner}.{name}" not in own]
        missing = [name for name in lacking if f"{owner}.{name}" not in under_run]
        spellings = [name for name in lacking if name not in missing]
        lists = paragraph("Missing", missing) + paragraph("Only under `run`", spellings)
        text += f"\n## {owner}\n" + (lists or "\nNothing is missing.\n")
    return text


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
