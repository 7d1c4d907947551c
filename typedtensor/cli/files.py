"""Finds the files to check."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from typedtensor.checker.settings import ROOT_MARKS, Settings, load
from typedtensor.checker.source.modules import Module

SUFFIXES = (".py", ".ipynb")
_NEVER_SOURCE = frozenset({"__pycache__", "site-packages", "dist-packages", "node_modules"})
_OUTPUT = frozenset({"build", "_build", "dist", "wandb"})  # wandb keeps a copy of each run's code
_IMPORT = re.compile(r"^[ \t]*(?:from|import) (?:\\\n|[^\n(#])*(?:\([^)]*)?", re.MULTILINE)


def find(paths: Sequence[str], complain: Callable[[str], None]) -> dict[str, Settings]:
    """Absolute paths, with the settings of each. Only those can exclude a path that is named."""
    found: dict[str, Settings] = {}
    settings_in = functools.cache(load)
    for path in paths:
        absolute = os.path.abspath(path)
        if os.path.isdir(path):
            settings = settings_in(absolute)
            files = dict(_under(absolute, settings, complain))
            if not files and not settings.excludes(absolute):
                complain(f"{path}: no Python files or notebooks to check in this folder")
            found |= files
        elif not os.path.exists(path):
            complain(f"{path}: no such file or folder")
        elif not os.path.isfile(path):
            complain(f"{path}: neither a regular file nor a folder")
        elif not (settings := settings_in(os.path.dirname(absolute))).excludes(absolute):
            found[absolute] = settings
    return found


def importers(path: str, root: str) -> list[str]:
    """The project's files that may import this one, directly or not, with the nearest first."""
    return importers_among(path, import_index([root]))


def import_index(folders: Sequence[str]) -> dict[str, set[str]]:
    """The `words_imported` by each file in these folders."""
    found = find(folders, lambda problem: None)
    return {path: words_imported(Module(path, "").text) for path in found}


def words_imported(text: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(_IMPORT.findall(text))))


def importers_among(path: str, index: Mapping[str, set[str]]) -> list[str]:
    naming: dict[str, list[str]] = {}
    for other, words in index.items():
        for word in words:
            naming.setdefault(word, []).append(other)
    found, seen = [path], {path}
    for each in found:
        stem = os.path.splitext(each)[0].removesuffix(f"{os.sep}__init__")
        new = [other for other in naming.pop(os.path.basename(stem), ()) if other not in seen]
        found += new
        seen.update(new)
    return found[1:]


def _under(
    top: str, settings: Settings, complain: Callable[[str], None]
) -> Iterator[tuple[str, Settings]]:
    pending = [(top, settings)]
    for folder, settings in pending:
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            complain(f"{folder}: {error.strerror}")
            continue
        if any(entry.name in ROOT_MARKS for entry in entries):
            settings = load(folder)
        for entry in entries:
            if entry.name.startswith(".") or settings.excludes(entry.path):
                continue
            if entry.is_dir(follow_symlinks=False):
                pending += [(entry.path, settings)] * _may_hold_source(entry.path)
            elif entry.name.endswith(SUFFIXES) and os.path.isfile(entry.path):
                yield entry.path, settings


def _may_hold_source(folder: str) -> bool:
    def has(name: str) -> bool:
        return os.path.exists(os.path.join(folder, name))

    name = os.path.basename(folder)
    is_environment = has("pyvenv.cfg") or has("conda-meta")
    is_output = name in _OUTPUT and not has("__init__.py")
    return not (name in _NEVER_SOURCE or is_environment or is_output)
