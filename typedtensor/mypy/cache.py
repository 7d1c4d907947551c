"""Keeps mypy's cache from outliving a verdict.

mypy checks a module again when a signature that it uses changes, but a verdict also rests on the
bodies of functions, some in files that mypy does not follow. So each module's files are listed
beside mypy's cache, and a digest of their texts is the plugin's part of that module's cache key.
"""

from __future__ import annotations

import functools
import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path

from mypy.options import Options

from typedtensor.checker.source.stamps import fingerprint


class PluginCache:
    def __init__(self, options: Options) -> None:
        self._folder = Path(options.cache_dir, "typedtensor")
        self._is_off = options.cache_dir == os.devnull
        self._shadows = {os.path.realpath(file): other for file, other in options.shadow_file or ()}
        self._digest_of = functools.cache(self._read_digest)

    def key(self, module: str) -> str:
        """Differs from the recorded key if any of the module's files has changed."""
        try:
            return self._key(json.loads(self._list_of(module).read_bytes()))
        except (OSError, ValueError, TypeError):
            return self._key(())

    def record(self, module: str, files: Iterable[str]) -> str:
        listed = sorted(files)
        if self._is_off:
            return ""
        if listed:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._list_of(module).write_text(json.dumps(listed), encoding="ascii")
        else:
            self._list_of(module).unlink(missing_ok=True)
        return self._key(listed)

    def _list_of(self, module: str) -> Path:
        return self._folder / f"{module}.json"

    def _key(self, files: Iterable[str]) -> str:
        digests = [self._digest_of(file) for file in files]
        return _digest(repr((_fingerprint(), digests)).encode())

    def _read_digest(self, file: str) -> str:
        try:
            return _digest(Path(self._shadows.get(os.path.realpath(file), file)).read_bytes())
        except OSError:
            return ""  # a folder, or a file that has gone


@functools.cache
def _fingerprint() -> str:
    """Digested once, since every module's key has it."""
    return _digest(fingerprint().encode())


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=12).hexdigest()
