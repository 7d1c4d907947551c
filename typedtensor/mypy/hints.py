"""Finds the uses of hints that are right, but that mypy would refuse."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from mypy import nodes
from mypy.checker import TypeChecker
from mypy.plugin import FunctionContext, FunctionSigContext
from mypy.types import Instance, TypeType, get_proper_type
from mypy.typevars import fill_typevars_with_any

from typedtensor.checker.project import Project
from typedtensor.checker.source import scans
from typedtensor.checker.source.annotations import Hint, is_hinted


def is_hint_test(ctx: FunctionContext | FunctionSigContext, project: Project) -> bool:
    """Whether a call of `isinstance` tests for a hint."""
    if len(ctx.args) != 2 or not ctx.args[1]:
        return False
    tested = ctx.args[1][0]
    is_alias = isinstance(tested, nodes.RefExpr) and isinstance(tested.node, nodes.TypeAlias)
    may_be_hint = is_alias or isinstance(tested, nodes.IndexExpr)
    return may_be_hint and has_hint_test(project, ctx.api.path, ctx.context.line)


def narrow_to_array(ctx: FunctionContext) -> None:
    """As for a variable of type `type[Tensor]`, since a tensor may still fail the test."""
    tested = ctx.args[1][0]
    if isinstance(ctx.api, TypeChecker) and (cls := _array_class(tested)):
        ctx.api.store_type(tested, TypeType(fill_typevars_with_any(cls)))


def has_hint_test(project: Project, path: str, line: int) -> bool:
    around = list(_around(project.module(path).tree, line))
    for node in around:
        match node:
            case ast.Call(ast.Name("isinstance"), [_, tested]) if node.lineno == line:
                declared = project.declared(path, _without_local_alias(tested, around))
                if isinstance(declared, Hint) and declared.axes is not None:
                    return True
    return False


def is_hinted_overload(project: Project, path: str, line: int) -> bool:
    """Whether the signature on this line has hints, which may be all that tells it from another."""
    around = _around(project.module(path).tree, line)
    for function in [node for node in around if isinstance(node, scans.DEFINITIONS)][-1:]:
        written = (node.annotation for node in ast.walk(function.args) if isinstance(node, ast.arg))
        return any(is_hinted(project.declared(path, w)) for w in written if w)
    return False


def reads_reassigned(project: Project, path: str, line: int) -> bool:
    """Whether the line reads a variable that may no longer have the value it was declared with."""
    tree = project.module(path).tree
    around = list(_around(tree, line))
    function = next((n for n in reversed(around) if isinstance(n, scans.DEFINITIONS)), None)
    loops = (n for n in around if isinstance(n, (ast.For, ast.AsyncFor, ast.While)))
    last = max(((loop.end_lineno or line) for loop in loops), default=line - 1)
    bound = scans.bindings_in((function or tree).body)
    declared = (
        {n.arg for n in ast.walk(function.args) if isinstance(n, ast.arg)} if function else ()
    )
    inner = next((n for n in reversed(around) if isinstance(n, ast.stmt)), tree)
    whole = isinstance(inner, (ast.Return, ast.Assign, ast.AnnAssign, ast.Expr))
    for node in ast.walk(inner) if whole else around:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            earlier = [
                statement
                for statement in bound.get(node.id, ())
                if statement.lineno <= last and (statement is not inner or last >= line)
            ]
            if len(earlier) + (node.id in declared) > 1:
                return True
    return False


def _around(node: ast.AST, line: int) -> Iterator[ast.AST]:
    """The nodes that touch a line, each before those inside it."""
    pending = [node]
    for node in pending:
        yield node
        for child in ast.iter_child_nodes(node):
            first = (*getattr(child, "decorator_list", ()), child)[0]
            if getattr(first, "lineno", line) <= line <= getattr(child, "end_lineno", line):
                pending.append(child)


def _without_local_alias(tested: ast.expr, around: list[ast.AST]) -> ast.expr:
    for function in reversed(around):
        if isinstance(function, scans.DEFINITIONS) and isinstance(tested, ast.Name):
            for statement in scans.bindings_in(function.body).get(tested.id, ())[:1]:
                if isinstance(statement, (ast.Assign, ast.AnnAssign)) and statement.value:
                    tested = statement.value
    return tested


def _array_class(hint: nodes.Expression) -> nodes.TypeInfo | None:
    if isinstance(hint, nodes.IndexExpr):
        items = hint.index.items if isinstance(hint.index, nodes.TupleExpr) else []
        has_shape_string = len(items) > 1 and isinstance(items[1], nodes.StrExpr)
        return _array_class(items[0] if has_shape_string else hint.base)
    node = hint.node if isinstance(hint, nodes.RefExpr) else None
    if isinstance(node, nodes.TypeAlias):
        target = get_proper_type(node.target)
        return target.type if isinstance(target, Instance) else None
    return node if isinstance(node, nodes.TypeInfo) else None
