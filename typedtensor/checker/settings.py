"""A project's settings: the `[tool.typedtensor]` table of its `pyproject.toml`."""

from __future__ import annotations

import os
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from typedtensor.checker.diagnostics import CODES

KEYS = ("exclude", "search_path", "disable_error_code", "enable_error_code")
ROOT_MARKS = ("pyproject.toml", "setup.py", ".git")


class SettingsError(Exception):
    """Its message names the file and the mistake."""


class Settings(NamedTuple):
    root: str  # the project's folder, where patterns and search paths start
    exclude: tuple[str, ...] = ()
    search_path: tuple[str, ...] = ()  # absolute; it ends with the root and its `src`
    disable_error_code: tuple[str, ...] = ()
    enable_error_code: tuple[str, ...] = ()

    def excludes(self, path: str) -> bool:
        """Whether a pattern matches this file or folder, or a folder that it is in.

        As in `.gitignore`, a pattern with a slash before its end starts at the root, and any other
        matches at every depth.
        """
        if not self.exclude:
            return False
        parts = os.path.relpath(path, self.root).split(os.sep)
        for pattern in self.exclude:
            words = [word for word in pattern.split("/") if word not in ("", ".")]
            if _begins(parts, words if "/" in pattern.rstrip("/") else ["**", *words]):
                return True
        return False


def load(start: str = ".") -> Settings:
    """The settings for a file or folder: those of the nearest `pyproject.toml` that has any.

    With none, the root is the nearest folder that looks like a project's. Raises `SettingsError`.
    """
    start = os.path.abspath(start)
    folder = start = os.path.dirname(start) if os.path.isfile(start) else start
    root = ""
    while True:
        path = os.path.join(folder, "pyproject.toml")
        if os.path.isfile(path) and (table := _table(path)) is not None:
            return _validated(table, path)
        if not root and any(os.path.exists(os.path.join(folder, mark)) for mark in ROOT_MARKS):
            root = folder
        if folder == (folder := os.path.dirname(folder)):
            return Settings(root or start, search_path=_own_folders(root or start))


def unknown_word(kind: str, word: str, known: Iterable[str]) -> str:
    """The message for a misspelt key or code."""
    import difflib

    close = difflib.get_close_matches(word, known := list(known), n=1)
    advice = f"did you mean {close[0]!r}?" if close else f"the choices are {', '.join(known)}"
    return f"unknown {kind} {word!r}; {advice}"


def _table(path: str) -> object:
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read()
        if "typedtensor" not in text:
            return None  # which saves importing the parser
        import tomllib

        tools = tomllib.loads(text).get("tool")
    except (OSError, ValueError) as error:
        raise SettingsError(f"cannot read {path}: {error}") from None
    return tools.get("typedtensor") if isinstance(tools, dict) else None


def _validated(table: object, path: str) -> Settings:
    def mistake(message: str) -> SettingsError:
        return SettingsError(f"{path}: [tool.typedtensor]: {message}")

    if not isinstance(table, dict):
        raise mistake("it must be a table")
    root = os.path.dirname(path)
    values: dict[str, tuple[str, ...]] = dict.fromkeys(KEYS, ())
    for written, words in table.items():
        if (key := written.replace("-", "_")) not in KEYS:
            raise mistake(unknown_word("key", written, KEYS))
        if not isinstance(words, list) or not all(isinstance(w, str) and w for w in words):
            raise mistake(f"{written} must be a list of strings that are not empty, not {words!r}")
        values[key] += tuple(words)
    for code in values["disable_error_code"] + values["enable_error_code"]:
        if code not in CODES:
            raise mistake(unknown_word("error code", code, CODES))
    for pattern in values["exclude"]:
        if pattern[0] in "!^" or pattern[-1] == "$" or set(pattern) & set("\\|"):
            raise mistake(f'exclude takes globs, such as "old/*.py", and {pattern!r} is not one')
    folders = tuple(os.path.normpath(os.path.join(root, word)) for word in values["search_path"])
    for folder in folders:
        if not os.path.isdir(folder):
            raise mistake(f"search_path names {folder}, which is not a folder")
    return Settings(root, **values | {"search_path": folders + _own_folders(root)})


def _own_folders(root: str) -> tuple[str, ...]:
    return root, os.path.join(root, "src")


def _begins(parts: list[str], words: list[str]) -> bool:
    """Whether the parts of a path begin with a match for those of a pattern."""
    if not words:
        return True
    if words[0] == "**":
        return any(_begins(parts[skip:], words[1:]) for skip in range(len(parts)))
    return bool(parts) and fnmatchcase(parts[0], words[0]) and _begins(parts[1:], words[1:])
