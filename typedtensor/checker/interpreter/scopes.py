"""Where names live. The names of a module or a class are worked out when they are first read."""

from __future__ import annotations

import ast
import functools
from collections.abc import Sequence

from typedtensor.checker.source import scans
from typedtensor.checker.source.modules import Module
from typedtensor.checker.values.heap import STATIC, Heap, Holder
from typedtensor.checker.values.kinds import (
    Class,
    Function,
    Value,
)


class Scope(Holder):
    """The variables of one call of a function, or of a comprehension."""

    is_local = True
    is_comprehension = False
    cls: Class | None = None  # the class whose body this is
    statement_of: Scope | None = (
        None  # the lazy scope, if this holds what one of its statements binds
    )

    def __init__(self, heap: Heap, module: Module, parent: Scope | None) -> None:
        self.heap, self.born = heap, heap.clock
        self.module, self.parent = module, parent
        self.variables: dict[str, Value] = {}


class LazyScope(Scope):
    """The globals of a module, or the body of a class, as code that runs at any time finds them."""

    is_local = False

    def __init__(
        self, module: Module, body: Sequence[ast.stmt], parent: Scope | None = None
    ) -> None:
        super().__init__(STATIC, module, parent)
        self.body = body
        self.pending: set[object] = set()  # what is being worked out, which breaks cycles
        self.bound_by: dict[ast.stmt, dict[str, Value]] = {}

    @functools.cached_property
    def bindings(self) -> dict[str, list[ast.stmt]]:
        return scans.bindings_in(self.body)

    @functools.cached_property
    def reassigned(self) -> set[str]:
        """The globals that some function assigns."""
        if not self.parent and scans.sets_globals_by_name(self.module):
            plain = (name for name, found in self.bindings.items() if type(found[0]) is ast.Assign)
            return set(plain)
        if self.parent or not self.body or "global " not in self.module.text:
            return set()
        return set().union(*(scans.outer_names(self.module, statement) for statement in self.body))


def globals_of(module: Module) -> LazyScope:
    if module.scope is None:
        module.scope = LazyScope(module, module.tree.body)
    return module.scope


def beside(function: Function) -> Scope:
    """A scope that sees what the function's `def` line sees."""
    scope = Scope(STATIC, function.module, function.scope)
    scope.statement_of = function.scope
    return scope
