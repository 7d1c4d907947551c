"""Checks whole packages, by rewriting their modules as they are imported."""

from __future__ import annotations

import ast
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, ModuleType
from typing import Self

from typedtensor._checks.rewriting import Rewriter


class ImportHook:
    """What `install_import_hook` returns. As a context manager it uninstalls itself."""

    def __init__(self, packages: Sequence[str], check_locals: bool) -> None:
        self.packages, self.check_locals = packages, check_locals

    def covers(self, module: str) -> bool:
        return any(module == name or module.startswith(f"{name}.") for name in self.packages)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not self.covers(name):
            return None
        for finder in sys.meta_path:
            if isinstance(finder, ImportHook) or not hasattr(finder, "find_spec"):
                continue
            spec = finder.find_spec(name, path, target)
            # Other loaders, such as pytest's for test files, have rewriting of their own to do.
            if spec and spec.origin and type(spec.loader) is SourceFileLoader:
                spec.loader = _Loader(name, spec.origin, self.check_locals)
            if spec:
                return spec
        return None

    def uninstall(self) -> None:
        """Modules that were imported meanwhile stay checked."""
        if self in sys.meta_path:
            sys.meta_path.remove(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.uninstall()


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, check_locals: bool) -> None:
        super().__init__(name, path)
        self.check_locals = check_locals

    def get_code(self, fullname: str) -> CodeType:
        """Bypasses `__pycache__`, which must hold only the unchecked code."""
        tree = Rewriter(self.check_locals).visit(ast.parse(self.get_data(self.path), self.path))
        code: CodeType = compile(tree, self.path, "exec", dont_inherit=True)
        return code
