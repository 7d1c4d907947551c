"""Adds checks to the syntax tree of a module or of a notebook's cell."""

from __future__ import annotations

import ast

_HOOKED = "__typedtensor__"


class Rewriter(ast.NodeTransformer):
    def __init__(self, check_locals: bool) -> None:
        self.check_locals = check_locals
        self.enclosing: list[ast.AST] = []
        self.checks = 0

    def visit_Module(self, node: ast.Module) -> ast.Module:
        self.enclosing, self.checks = [], 0
        self.generic_visit(node)
        if self.checks:
            position = int(ast.get_docstring(node) is not None)
            while getattr(node.body[position], "module", None) == "__future__":
                position += 1
            statement = ast.Import([ast.alias("typedtensor._checks.hooked", _HOOKED)])
            node.body.insert(position, statement)
        return ast.fix_missing_locations(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.ClassDef:
        if not _has_decorator(node, "no_type_check"):
            self._visit_body(node)
            if any(isinstance(line, ast.AnnAssign) for line in node.body) or node.decorator_list:
                # Outermost, so that `dataclass` has written its constructor.
                first = (*node.decorator_list, node)[0]
                node.decorator_list.insert(0, self._hook("check_class", first))
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        if _has_decorator(node, "no_type_check") or _has_decorator(node, "overload"):
            return node
        checks = self.checks
        self._visit_body(node)
        arguments = (part for part in ast.walk(node.args) if isinstance(part, ast.arg))
        has_work = node.returns or self.checks > checks or any(a.annotation for a in arguments)
        classes = [outer for outer in self.enclosing[-1:] if isinstance(outer, ast.ClassDef)]
        if has_work and not any(_has_decorator(each, "checked") for each in (node, *classes)):
            # Innermost, so that it sees the function as it was annotated.
            node.decorator_list.append(self._hook("check_function", node))
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AnnAssign:
        in_function = self.enclosing and not isinstance(self.enclosing[-1], ast.ClassDef)
        if self.check_locals and in_function and node.value:
            name = ast.Constant(ast.unparse(node.target))
            call = ast.Call(
                self._hook("check_local", node), [node.value, node.annotation, name], []
            )
            node.value = ast.copy_location(call, node)
        return node

    def _visit_body(self, node: ast.AST) -> None:
        self.enclosing.append(node)
        self.generic_visit(node)
        self.enclosing.pop()

    def _hook(self, name: str, place: ast.AST) -> ast.expr:
        self.checks += 1
        return ast.copy_location(
            ast.Attribute(ast.Name(_HOOKED, ast.Load()), name, ast.Load()), place
        )


def _has_decorator(node: ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef, name: str) -> bool:
    return any(
        name in (getattr(decorator, "id", None), getattr(decorator, "attr", None))
        for decorator in node.decorator_list
    )
