"""Finds the file that an import names, as Python would, but without importing anything."""

from __future__ import annotations

import functools
import glob
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence

from typedtensor.checker.source.modules import Module

# An installed package is read only if it is built on one of these. Reading the likes of pandas or
# matplotlib would take long, and tell nothing about arrays that the tables do not.
_BUILT_ON_ARRAYS = re.compile(
    r"^Requires-Dist: (torch|typedtensor|einops|jaxtyping)\b(?![-_])", re.IGNORECASE | re.MULTILINE
)
_IMPORTS_ARRAYS = re.compile(r"^\s*(import|from) (torch|typedtensor|jaxtyping)\b", re.MULTILINE)


class Finder:
    def __init__(self, paths: Sequence[str] = ()) -> None:
        """`paths` are searched after the importing file's own project."""
        self.paths = [os.path.abspath(path) for path in (*paths, ".", "src")]
        self.modules: dict[str, Module] = {}
        self.texts: dict[str, str] = {}  # what stands in for a file, such as an unsaved buffer
        self.found: dict[tuple[str, str], str | None] = {}
        self.probed: dict[str, str] = {}  # the `kind_of` each path that an answer rests on
        self.root_of = functools.cache(self._root_of)
        self.is_worth_reading = functools.cache(_is_worth_reading)

    @functools.cached_property
    def environment(self) -> list[str]:
        """The folders of installed packages: the active environment's, then our own."""
        homes = (os.environ.get(name) for name in ("VIRTUAL_ENV", "CONDA_PREFIX"))
        active = (
            folder
            for home in (*filter(None, homes), os.path.abspath(".venv"))
            for folder in glob.glob(os.path.join(glob.escape(home), "lib/python3*/site-packages"))
        )
        standard = os.path.dirname(os.__file__)
        own = (path for path in sys.path if _is_installed(path) or not path.startswith(standard))
        return [os.path.abspath(folder) for folder in dict.fromkeys((*active, *own)) if folder]

    def at(self, path: str) -> Module:
        path = os.path.abspath(path)
        if path not in self.modules:
            stem = os.path.splitext(os.path.relpath(path, self.root_of(os.path.dirname(path))))[0]
            name = stem.replace(os.sep, ".").removesuffix(".__init__")
            self.modules[path] = module = Module(path, name, self.texts.get(path))
            module.is_installed = _is_installed(path)
        return self.modules[path]

    def top_level(self, name: str, importer: Module) -> Module | None:
        """The module of `import name`, where the name has no dots."""
        if name in sys.stdlib_module_names:
            return None
        here = os.path.dirname(importer.path)
        if (here, name) not in self.found:
            folders = self.root_of(here), *self.paths, here, *self.environment
            self.found[here, name] = self._first(folders, name)
        path = self.found[here, name]
        is_foreign = path and _is_installed(path) and importer.name.partition(".")[0] != name
        if not path or (is_foreign and not self.is_worth_reading(path, name)):
            return None
        return self.at(path)

    def submodule(self, package: Module, name: str) -> Module | None:
        if package.folder is None:
            return None
        if (package.path, name) not in self.found:
            self.found[package.path, name] = self._first([package.folder], name)
        path = self.found[package.path, name]
        return self.at(path) if path else None

    def parent(self, importer: Module, level: int) -> Module:
        """The package that the dots of a relative import name."""
        folder = importer.path
        for _ in range(level):
            folder = os.path.dirname(folder)
        initial = os.path.join(folder, "__init__.py")
        return self.at(initial if self._is_file(initial) else folder)

    def forget(self, path: str) -> None:
        """For a file that has changed, appeared or gone."""
        self.modules.pop(path, None)
        self.found.clear()
        self.root_of.cache_clear()

    def _first(self, folders: Iterable[str], name: str) -> str | None:
        places = [os.path.join(folder, name) for folder in dict.fromkeys(folders)]
        for path in (path for place in places for path in _files_for(place)):
            if self._is_file(path):
                return path
        return next((place for place in places if self._probe(place) == "folder"), None)

    def _is_file(self, path: str) -> bool:
        return path in self.texts or self._probe(path) == "file"

    def _probe(self, path: str) -> str:
        kind = self.probed[path] = kind_of(path)
        return kind

    def _root_of(self, folder: str) -> str:
        """The nearest folder, from this one up, that is not a package."""
        parent = os.path.dirname(folder)
        is_package = parent != folder and self._probe(os.path.join(folder, "__init__.py")) == "file"
        return self._root_of(parent) if is_package else folder


def _files_for(place: str) -> Iterator[str]:
    yield os.path.join(place, "__init__.py")
    yield f"{place}.py"
    yield os.path.join(place, "__init__.pyi")
    yield f"{place}.pyi"


def kind_of(path: str) -> str:
    """Gives "file", "folder", or "" for neither."""
    if not os.path.exists(path):
        return ""
    return "file" if os.path.isfile(path) else "folder" if os.path.isdir(path) else ""


def _is_installed(path: str) -> bool:
    return "site-packages" in path or "dist-packages" in path


def _is_worth_reading(path: str, name: str) -> bool:
    site = path[: path.rindex(os.sep + name)]
    records = glob.glob(os.path.join(glob.escape(site), f"{name}-*.dist-info", "METADATA"))
    if not records:
        return bool(_IMPORTS_ARRAYS.search(Module(path, name).text))
    with open(records[0], encoding="utf-8", errors="replace") as file:
        return bool(_BUILT_ON_ARRAYS.search(file.read().partition("\n\n")[0]))
