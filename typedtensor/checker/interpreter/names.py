"""Looks names up: in functions, modules and classes, and through imports."""

from __future__ import annotations

import ast
import builtins
import operator
from collections.abc import Sequence

from typedtensor._static import Unknown
from typedtensor.checker.interpreter import (
    class_facts,
    havoc,
)
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.interpreter.scopes import LazyScope, Scope, globals_of
from typedtensor.checker.source import scans
from typedtensor.checker.source.modules import Module
from typedtensor.checker.values.heap import ABSENT, STATIC, Heap
from typedtensor.checker.values.joining import join_all
from typedtensor.checker.values.kinds import (
    SOME_TEXT,
    UNKNOWN,
    Array,
    Descriptor,
    Dict,
    External,
    Function,
    List,
    Object,
    Value,
    is_anything,
)

_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (*scans.DEFINITIONS, ast.ClassDef)
_EVALUATED = (*_IMPORTS, *_DEFINITIONS, ast.Assign, ast.AnnAssign)


def load(m: Machine, name: str, scope: Scope | None = None) -> Value:
    scope = scope or m.frame.scope
    while type(scope) is Scope:
        if (value := scope.variables.get(name, ABSENT)) is not ABSENT:
            return value
        parent = scope.parent
        assert parent is not None
        if parent.cls is not None:
            # A method does not see its class's names, but a statement of the class body does.
            is_body = scope.statement_of is parent
            assert isinstance(parent, LazyScope) and parent.parent is not None
            if is_body and (value := lazy(m, parent, name)) is not ABSENT:
                return value
            parent = parent.parent
        scope = parent
    assert isinstance(scope, LazyScope)
    if scope.parent is not None:
        value = lazy(m, scope, name)
        return load(m, name, scope.parent) if value is ABSENT else value
    value = global_of(m, scope.module, name)
    return _builtin(m, scope.module, name) if value is ABSENT else value


def global_of(m: Machine, module: Module, name: str) -> Value:
    if m.main is not None and m.main.module is module and name in m.main.variables:
        return m.main.variables[name]
    return lazy(m, globals_of(module), name)


def lazy(m: Machine, scope: LazyScope, name: str) -> Value:
    """A name of a module or a class body, or `ABSENT`."""
    if name in scope.variables:
        return scope.variables[name]
    if name in scope.pending:
        return ABSENT if scope.parent or name not in scope.bindings else UNKNOWN
    scope.pending.add(name)
    try:
        value = _bound(m, scope, name) if name in scope.bindings else _starred(m, scope, name)
    finally:
        scope.pending.remove(name)
    scope.variables[name] = value
    return value


def bound_by(m: Machine, scope: LazyScope, statement: ast.stmt, name: str) -> Value:
    """What one statement of a module or a class binds a name to."""
    if isinstance(statement, _IMPORTS):
        aliases = zip(scans.names_bound(statement), statement.names, strict=True)
        return imported(m, scope.module, statement, dict(aliases)[name])
    if not isinstance(statement, _EVALUATED) and type(statement).__name__ != "TypeAlias":
        return UNKNOWN
    if statement not in scope.bound_by:
        bound = scope.bound_by[statement] = {}
        if isinstance(statement, scans.DEFINITIONS) and not statement.decorator_list:
            bound[name] = Function(statement, scope)
            return bound[name]
        inner = Scope(STATIC, scope.module, scope)
        inner.variables, inner.statement_of = bound, scope

        def run(apart: Machine) -> None:
            inner.heap = apart.heap
            if isinstance(statement, _DEFINITIONS):
                apart.define(statement, scope)
            else:
                apart.run(statement)

        m.world.apart(inner, run, None)
    return scope.bound_by[statement].get(name, UNKNOWN)


def _bound(m: Machine, scope: LazyScope, name: str) -> Value:
    found = scope.bindings[name]
    if len(found) > 1 and scope.module.is_installed and scope.parent is None:
        found = _reached(m, scope, scope.body, found) or found
    # A published package's settings are as its import leaves them, until a followed call sets them.
    if name in scope.reassigned and not scope.module.is_installed:
        return Unknown(reason=f"a function assigns the global {name!r}")
    if all(isinstance(statement, scans.DEFINITIONS) for statement in found):
        return _function(m, scope, name)
    # The fallback for an import that may fail is of less use than the import.
    if isinstance(found[0], _IMPORTS) and (
        not is_anything(first := bound_by(m, scope, found[0], name))
        or all(isinstance(statement, _IMPORTS) for statement in found)
    ):
        return first
    value = join_all(STATIC, (bound_by(m, scope, statement, name) for statement in found))
    if scope.module.dialect or not isinstance(value, (Array, Dict, List, Object)):
        return value
    is_table = not isinstance(value, Array) and not class_facts.is_layer(value)
    if is_table and len(found) == 1 and scope.parent is None:
        _fill(m, scope, name, value)
    return havoc.at_any_time(m, value, scope, name)


def _reached(
    m: Machine, scope: LazyScope, body: Sequence[ast.stmt], wanted: list[ast.stmt]
) -> list[ast.stmt]:
    """Those of the statements that lie in no branch that the import is known to skip."""
    reached: list[ast.stmt] = []
    for statement in body:
        inside = [inner for inner in scans.flattened([statement]) if inner in wanted]
        if inside and isinstance(statement, ast.If):
            decide = operator.methodcaller("decide", statement.test)
            answer = m.world.apart(Scope(STATIC, scope.module, scope), decide, None)
            if answer is not None:
                taken = statement.body if answer else statement.orelse
                inside = _reached(m, scope, taken, wanted)
        reached += inside
    return reached


def _fill(m: Machine, scope: LazyScope, name: str, value: Value) -> None:
    """Runs the module's statements that add to a global, as those of a registry do."""
    functions = (statement for statement in scope.body if isinstance(statement, ast.FunctionDef))
    texts = {function.name: scope.module.segment(function) for function in functions}
    changers = {
        function
        for function, text in texts.items()
        if name in text and scans.changed_in_place(text, name)[0]
    }
    filling = [s for s in scope.body if scans.changes_global(s, name, changers)]
    if not filling:
        return
    inner = Scope(STATIC, scope.module, scope)
    scope.variables[name] = value

    def run(apart: Machine) -> bool:
        inner.heap = apart.heap
        for statement in filling:
            if isinstance(statement, _DEFINITIONS):
                apart.define(statement, scope)
            else:
                apart.run(statement)
        apart.heap.keep(havoc.reachable([value]))
        return True

    if not m.world.apart(inner, run, False):
        havoc.forget(Heap(), value)


def _function(m: Machine, scope: LazyScope, name: str) -> Value:
    """A function may come after its overloads, and a property before its setter."""
    overloads: list[Value] = []
    alternatives: list[Value] = []
    for statement in scope.bindings[name]:
        assert isinstance(statement, scans.DEFINITIONS)
        marks = list(map(scans.last_name, statement.decorator_list))
        if "overload" in marks:
            overloads.append(Function(statement, scope))
        elif "setter" in marks and alternatives and type(alternatives[-1]) is Descriptor:
            alternatives[-1] = alternatives[-1]._replace(setter=Function(statement, scope))
        elif "deleter" not in marks:
            alternatives.append(bound_by(m, scope, statement, name))
    last = scope.bindings[name][-1]
    value = (
        alternatives[-1] if alternatives and last in scope.body else join_all(STATIC, alternatives)
    )
    if overloads:
        value = value if alternatives else overloads[-1]
        function = value.function if type(value) is Descriptor else value
        if isinstance(function, Function):
            function.traits["overloads"] = overloads
    return value


def _starred(m: Machine, scope: LazyScope, name: str) -> Value:
    stars = [] if name.startswith("_") else scope.bindings.get("*", [])
    if len(stars) > 8:
        # A package that gathers hundreds of modules is searched as text, and not parsed.
        stars = [star for star in stars if _may_export(m, scope.module, star, name, set())]
    unknown: Value = ABSENT
    for star in reversed(stars):
        assert isinstance(star, ast.ImportFrom)
        source = _source(m, scope.module, star)
        value = (
            global_of(m, source, name) if isinstance(source, Module) else member(m, source, name)
        )
        if value is not ABSENT and not isinstance(value, External):
            return value
        if not hasattr(builtins, name) and unknown is ABSENT:
            unknown = value
    return unknown


def _may_export(m: Machine, importer: Module, star: ast.stmt, name: str, seen: set[Module]) -> bool:
    assert isinstance(star, ast.ImportFrom)
    source = _source(m, importer, star)
    if not isinstance(source, Module) or source in seen:
        return False
    seen.add(source)
    stars = globals_of(source).bindings.get("*", []) if source.folder else []
    return name in source.text or any(_may_export(m, source, s, name, seen) for s in stars)


def _builtin(m: Machine, module: Module, name: str) -> Value:
    if name == "__name__":
        return "__main__" if m.main is not None and m.main.module is module else module.name
    if name == "__file__":
        return SOME_TEXT
    if hasattr(builtins, name) or name == "reveal_type":
        return m.world.resolve(m, f"builtins.{name}")
    return Unknown(reason=f"{name!r} is not defined here")


def imported(
    m: Machine, importer: Module, statement: ast.Import | ast.ImportFrom, alias: ast.alias
) -> Value:
    if isinstance(statement, ast.Import):
        return dotted(m, importer, alias.name if alias.asname else alias.name.partition(".")[0])
    source = _source(m, importer, statement)
    if source is importer and (inner := submodule(m, importer, alias.name)) is not ABSENT:
        return inner
    return member(m, source, alias.name)


def member(m: Machine, source: Value, name: str) -> Value:
    """An attribute of a module."""
    if not isinstance(source, Module):
        return m.load(source, name)
    if source.dialect and (special := source.dialect.modelled(m, source.name, name)) is not None:
        return special
    # A package's `from . import name` and `from .name import name` both mention a submodule.
    is_stated = name in globals_of(source).bindings and name not in globals_of(source).pending
    value = ABSENT if is_stated else submodule(m, source, name)
    value = global_of(m, source, name) if value is ABSENT else value
    return Unknown(reason=f"{source.name} has no {name!r}") if value is ABSENT else value


def submodule(m: Machine, package: Module, name: str) -> Value:
    if package.dialect:
        return package.dialect.source(m, f"{package.name}.{name}") or ABSENT
    if (found := m.world.finder.submodule(package, name)) is None:
        return ABSENT
    package.imports.add(found)
    return found


def _source(m: Machine, importer: Module, statement: ast.ImportFrom) -> Value:
    if not statement.level:
        return dotted(m, importer, statement.module or "")
    package = m.world.finder.parent(importer, statement.level)
    importer.imports.add(package)
    return _below(m, importer, package, statement.module.split(".") if statement.module else [])


def dotted(m: Machine, importer: Module, name: str) -> Value:
    """The module with this full name."""
    first, *rest = name.split(".")
    if first == "typedtensor" and importer.dialect:
        return importer.dialect.namespace(m, name)
    package = None if m.world.has_library(first) else m.world.finder.top_level(first, importer)
    if package is None:
        return m.world.resolve(m, name)
    importer.imports.add(package)
    return _below(m, importer, package, rest)


def _below(m: Machine, importer: Module, package: Module, path: list[str]) -> Value:
    for name in path:
        if (found := m.world.finder.submodule(package, name)) is None:
            return External(f"{package.name}.{'.'.join(path)}")
        importer.imports.add(package := found)
    return package
