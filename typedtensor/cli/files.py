"""Finds the files to check."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence

from typedtensor.checker.settings import Settings

SUFFIXES = (".py", ".ipynb")
_NEVER_SOURCE = frozenset({"__pycache__", "site-packages", "dist-packages", "node_modules"})
_OUTPUT = frozenset({"build", "_build", "dist", "wandb"})  # wandb keeps a copy of each run's code


def find(paths: Sequence[str], settings: Settings, complain: Callable[[str], None]) -> list[str]:
    """Absolute paths, each once. Only the settings can exclude a path that is named."""
    found: list[str] = []
    for path in paths:
        if not os.path.exists(path):
            complain(f"{path}: no such file or folder")
        elif not settings.excludes(path):
            absolute = os.path.abspath(path)
            files = (
                list(_under(absolute, settings, complain)) if os.path.isdir(path) else [absolute]
            )
            if not files:
                complain(f"{path}: no Python files or notebooks to check in this folder")
            found += files
    return list(dict.fromkeys(found))


def _under(top: str, settings: Settings, complain: Callable[[str], None]) -> Iterator[str]:
    def unreadable(error: OSError) -> None:
        complain(f"{error.filename}: {error.strerror}")

    for folder, folders, names in os.walk(top, onerror=unreadable):
        inner = (os.path.join(folder, name) for name in sorted(folders))
        folders[:] = [
            os.path.basename(path)
            for path in inner
            if _may_hold_source(path) and not settings.excludes(path)
        ]
        for name in sorted(names):
            path = os.path.join(folder, name)
            is_source = name.endswith(SUFFIXES) and not name.startswith(".")
            if is_source and os.path.isfile(path) and not settings.excludes(path):
                yield path


def _may_hold_source(folder: str) -> bool:
    def has(name: str) -> bool:
        return os.path.exists(os.path.join(folder, name))

    name = os.path.basename(folder)
    is_environment = has("pyvenv.cfg") or has("conda-meta")
    is_output = name in _OUTPUT and not has("__init__.py")
    return not (name.startswith(".") or name in _NEVER_SOURCE or is_environment or is_output)
