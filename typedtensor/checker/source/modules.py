"""One source file, parsed."""

from __future__ import annotations

import ast
import functools
import importlib.util
import os
from typing import TYPE_CHECKING

from typedtensor.checker.source.parsing import Unreadable, parse

if TYPE_CHECKING:
    from typedtensor.checker.interpreter.scopes import LazyScope
    from typedtensor.checker.libraries.tensors import TensorLibrary
    from typedtensor.checker.source.notebooks import Notebook

MAX_BYTES = 16 << 20


class Module:
    """`text` stands in for the file. A folder with no `__init__.py` is a module with no code."""

    def __init__(self, path: str, name: str, text: str | None = None) -> None:
        self.path, self.name, self.given = path, name, text
        self.is_installed = False
        # Set for typedtensor's own source, which is read once for each library that it stands for.
        self.dialect: TensorLibrary | None = None
        self.scope: LazyScope | None = None
        self.imports: set[Module] = set()  # those that have been looked up so far
        self.problem: Unreadable | None = None
        self.notebook: Notebook | None = None  # set when `text` is read from one

    @functools.cached_property
    def folder(self) -> str | None:
        """Where its submodules are, if it is a package."""
        if os.path.basename(self.path) in ("__init__.py", "__init__.pyi"):
            return os.path.dirname(self.path)
        return self.path if self.given is None and os.path.isdir(self.path) else None

    @functools.cached_property
    def text(self) -> str:
        if self.given is not None or self.folder == self.path:
            unmarked = (self.given or "").removeprefix("\ufeff")
            return unmarked.replace("\r\n", "\n").replace("\r", "\n")
        try:
            with open(self.path, "rb") as file:
                if self.path.endswith(".ipynb"):
                    from typedtensor.checker.source.notebooks import Notebook

                    self.notebook = Notebook(file.read())
                    return self.notebook.text
                data = file.read(MAX_BYTES + 1)
            if len(data) <= MAX_BYTES:
                return importlib.util.decode_source(data)
            self.problem = Unreadable(f"the file is larger than {MAX_BYTES >> 20} MB")
        except Unreadable as problem:
            self.problem = problem
        except OSError as error:
            self.problem = Unreadable(f"cannot read the file: {error.strerror}")
        except (SyntaxError, UnicodeError, LookupError) as error:
            self.problem = Unreadable(f"cannot decode the file: {error}")
        return ""

    @functools.cached_property
    def tree(self) -> ast.Module:
        """Empty if the file cannot be parsed, and `problem` then says why."""
        try:
            return parse(self.text)
        except Unreadable as problem:
            self.problem = problem.with_traceback(None)
        return ast.Module([], [])

    @functools.cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @functools.cached_property
    def may_have_hints(self) -> bool:
        return "typedtensor" in self.text or "jaxtyping" in self.text

    def segment(self, node: ast.stmt | ast.expr) -> str:
        """The whole lines that a node is on."""
        return "\n".join(self.lines[node.lineno - 1 : node.end_lineno])
