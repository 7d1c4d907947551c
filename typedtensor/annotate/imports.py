"""How a file can spell a library's name, and which imports it lacks for that."""

from __future__ import annotations

import ast
import collections

from typedtensor.checker.source import scans
from typedtensor.checker.source.modules import Module


class Taken(Exception):
    """The file uses the name for something else."""


class Imports:
    """Only an import that always runs, above all definitions, is relied on."""

    def __init__(self, module: Module) -> None:
        self.missing: dict[
            tuple[str, str | None], None
        ] = {}  # a module, and a name from it or None
        self.local: dict[str, str] = {}  # by qualified name
        self.bound = collections.Counter(_bound_in(module.tree.body))
        self.line = 1  # where one more import may go
        for statement in module.tree.body:
            if any(isinstance(s, (*scans.DEFINITIONS, ast.ClassDef)) for s in ast.walk(statement)):
                break
            if isinstance(statement, (ast.Import, ast.ImportFrom)):
                self.line = (statement.end_lineno or 0) + 1
                for name, alias in zip(scans.names_bound(statement), statement.names, strict=True):
                    source = alias.name if alias.asname else name
                    if isinstance(statement, ast.ImportFrom):
                        source = f"{'.' * statement.level}{statement.module}.{alias.name}"
                    if self.bound[name] == 1:
                        self.local.setdefault(source, name)

    def spelling(self, qualified: str, bare: bool = False) -> str:
        """Notes the import that this needs. `bare` prefers `from package import name`."""
        package, _, name = qualified.partition(".")
        if qualified in self.local:
            return self.local[qualified]
        if bare and name not in self.bound:
            self.missing[package, name] = None
            return name
        if package not in self.local:
            if package in self.bound:
                raise Taken(package)
            self.missing[package, None] = None
        return f"{self.local.get(package, package)}.{name}"


def _bound_in(body: list[ast.stmt]) -> list[str]:
    """The names that an annotation may see: those of the module and of its classes."""
    names: list[str] = []
    for statement in scans.flattened(body):
        # `import torch.nn` binds `torch` to what `import torch` does.
        repeated = set(names) if isinstance(statement, ast.Import) else set()
        names += [name for name in scans.names_bound(statement) if name not in repeated]
        if isinstance(statement, ast.ClassDef):
            names += _bound_in(statement.body)
    return names
