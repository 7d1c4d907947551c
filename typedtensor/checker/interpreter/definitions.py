"""`def` and `class` statements, and their decorators."""

from __future__ import annotations

import ast
import re

from typedtensor._static import Unknown
from typedtensor.checker.interpreter import (
    assignment,
    class_facts,
    classes,
    sequences,
    signatures,
)
from typedtensor.checker.interpreter.machine import Machine, Raised
from typedtensor.checker.interpreter.scopes import LazyScope, Scope, globals_of
from typedtensor.checker.libraries import arrays
from typedtensor.checker.source import scans
from typedtensor.checker.source.modules import Module
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import (
    Call,
    Class,
    Descriptor,
    External,
    Function,
    Subscripted,
    Value,
    is_anything,
)

DECORATOR_BUDGET = 400  # steps
LONG_DECORATOR = 30  # lines
_ADDS_AXES = re.compile(r"(vmap|pmap|vectorize)\b")
# Decorators of the standard library, or with no source here, that call the function as it is.
_TRANSPARENT = frozenset(
    "abstractmethod beartype cache checked deprecated final jaxtyped lru_cache no_type_check "
    "override typechecked".split()
)


def run(m: Machine, statement: scans.Definition | ast.ClassDef) -> None:
    if not is_left_to_lookup(m, statement.name):
        define(m, statement, m.frame.scope)


def is_left_to_lookup(m: Machine, name: str) -> bool:
    """A global that only one definition or import binds is worked out when it is first read."""
    if m.frame.scope is not m.main:
        return False
    found = globals_of(m.frame.module).bindings.get(name, ())
    kinds = (*scans.DEFINITIONS, ast.ClassDef, ast.Import, ast.ImportFrom)
    is_overloaded = len(found) > 1 and "overload" in map(
        scans.last_name, getattr(found[0], "decorator_list", ())
    )
    are_imports = all(isinstance(statement, (ast.Import, ast.ImportFrom)) for statement in found)
    return is_overloaded or are_imports or (len(found) == 1 and isinstance(found[0], kinds))


def define(m: Machine, statement: scans.Definition | ast.ClassDef, scope: Scope) -> None:
    if scope is m.main:
        scope = globals_of(scope.module)
    value = (
        _class_of(m, statement, scope)
        if isinstance(statement, ast.ClassDef)
        else function_of(m, statement, scope)
    )
    for decorator in reversed(statement.decorator_list):
        value = _decorated(m, decorator, value)
    assignment.bind(m, statement.name, value)


def function_of(m: Machine, node: scans.Definition | ast.Lambda, scope: Scope) -> Function:
    function = Function(node, globals_of(scope.module) if scope is m.main else scope)
    if type(scope) is Scope:
        for name, default in scans.defaults_in(node.args).items():
            function.defaults[name] = m.evaluate(default)
        # The function in `assert_raises(ValueError, lambda: ...)` is meant to fail.
        called = getattr(m.frame.statement, "value", None)
        must_fail = isinstance(called, ast.Call) and "raises" in scans.last_name(called).lower()
        if not m.frame.depth and not must_fail:
            m.frame.nested = {**m.frame.nested, node: function}
    return function


def _decorated(m: Machine, node: ast.expr, value: Value) -> Value:
    name, frame = scans.last_name(node), m.frame
    if _ADDS_AXES.search(frame.module.segment(node)):
        return Unknown(reason=f"{name} changes the shapes that the function takes")
    if name == "checked" and isinstance(value, (Class, Function)):
        value.traits["is_checked"] = True
    if name in _TRANSPARENT:
        return value
    budget, m.budget = m.budget, min(m.budget, m.steps + DECORATOR_BUDGET)
    m.muted += 1
    try:
        maker = m.evaluate(node.func if isinstance(node, ast.Call) else node)
        if isinstance(maker, Function) and _is_bookkeeping(maker, frame.module):
            return value
        decorator = m.evaluate(node) if isinstance(node, ast.Call) else maker
        is_installed = isinstance(decorator, Function) and decorator.module.is_installed
        result = m.call(decorator, Call((value,)))
    except Raised:
        m.frame = frame
        return value
    finally:
        m.budget, m.muted = budget, m.muted - 1
    if isinstance(value, Class):
        return result if isinstance(result, Class) else value
    if is_anything(result):
        # With source, it was only too intricate. With none, only hints say what the function takes.
        is_hinted = isinstance(value, Function) and signatures.signature_of(m, value).is_hinted
        is_foreign = isinstance(decorator, External) or (
            is_anything(decorator) and "nothing is known" in decorator.reason
        )
        return (
            result if is_foreign and not is_hinted and not isinstance(value, Descriptor) else value
        )
    # A published wrapper's bookkeeping only loses types, so it is run only for its arguments' sake.
    wraps = isinstance(result, Function) and result.traits.get("wraps") is value
    if wraps and is_installed and isinstance(result, Function):
        if scans.passes_arguments_on(result.node):
            return value
        result.traits["stands_for"] = value
    return result


def _is_bookkeeping(decorator: Function, user: Module) -> bool:
    """A long decorator from another module documents, registers or logs, and is slow to run."""
    lines = (decorator.node.end_lineno or 0) - decorator.node.lineno
    is_long = decorator.module is not user and lines > LONG_DECORATOR
    return is_long and "@wraps(" not in decorator.module.segment(decorator.node).replace(
        "functools.", ""
    )


def _class_of(m: Machine, node: ast.ClassDef, scope: Scope) -> Value:
    given = sequences.evaluate_all(m, node.bases)
    bases = [base.origin if isinstance(base, Subscripted) else base for base in given]
    known = [base for base in bases if isinstance(base, Class)]
    body = LazyScope(scope.module, node.body, scope)
    has_unknown_base = len(known) < len(bases)
    if (
        has_unknown_base
        and "forward" in body.bindings
        and not any(map(class_facts.is_module, known))
    ):
        known.append(arrays.likely_tensors(m).layers["Module"])
    cls = Class(f"{scope.module.name}.{node.name}", known or [classes.OBJECT])
    cls.heap, cls.born = m.heap, m.heap.clock
    cls.body, body.cls, cls.traits["node"] = body, cls, node
    cls.has_unknown_base |= has_unknown_base
    if not m.frame.depth and type(scope) is Scope:
        m.frame.nested = {**m.frame.nested, node: cls}
    hook = classes.member(m, cls, "__init_subclass__", after=cls)
    if hook is not ABSENT and not is_anything(hook):
        keywords = {
            k.arg: m.evaluate(k.value) for k in node.keywords if k.arg and k.arg != "metaclass"
        }
        with m.silenced():
            m.attempt(hook, Call((cls,), keywords))
    return cls
