"""The code of other modules, which the interpreter follows into constructors and layers.

mypy keeps only signatures, so such a module is parsed again. A hidden variable holds the digest of
its text, which makes every edit a change of interface and keeps the cache and the daemon right.
"""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mypy import nodes
from mypy.errors import Errors
from mypy.nodes import ClassDef, Decorator, FuncDef, MypyFile, OverloadedFuncDef, Statement
from mypy.options import Options
from mypy.parse import parse
from mypy.server.subexpr import get_subexpressions
from mypy.traverser import NameAndMemberCollector
from mypy.types import Instance, LiteralType, get_proper_type
from mypy.util import correct_relative_import

STAMP = "source@typedtensor"
CONSTRUCTORS = ("__init__", "__post_init__")
MUTATORS = frozenset(
    (
        "append",
        "extend",
        "insert",
        "pop",
        "remove",
        "clear",
        "sort",
        "reverse",
        "update",
        "setdefault",
    )
)
# The methods that set the attribute which their first argument names.
REGISTRARS = frozenset(("register_buffer", "register_parameter", "register_module", "add_module"))
_COMPOUND = {
    nodes.IfStmt,
    nodes.ForStmt,
    nodes.WhileStmt,
    nodes.TryStmt,
    nodes.WithStmt,
    nodes.MatchStmt,
}
_USES_HINTS, _HOLDS_DATA = "hints ", "data "


def is_ours(fullname: str) -> bool:
    return fullname.startswith("typedtensor.")


def stamp_of(module: MypyFile) -> str:
    symbol = module.names.get(STAMP)
    stamp = get_proper_type(symbol.type) if symbol else None
    return str(stamp.value) if isinstance(stamp, LiteralType) else ""


def uses_hints(module: MypyFile, modules: Mapping[str, MypyFile]) -> bool:
    """Whether a module imports typedtensor or jaxtyping, directly or not."""
    pending, seen = [module], {module.fullname}
    while pending:
        for name in imported_by(pending.pop()):
            if name.partition(".")[0] in ("typedtensor", "jaxtyping"):
                return True
            if name in seen or (imported := modules.get(name)) is None:
                continue
            seen.add(name)
            if stamp_of(imported).startswith(_USES_HINTS):
                return True
            # One that is not finished shares an import cycle with this module.
            if imported.defs and not imported.is_stub and not is_installed(imported):
                pending.append(imported)
    return False


def add_stamp(module: MypyFile, modules: Mapping[str, MypyFile]) -> None:
    if module.is_stub or not module.defs or STAMP in module.names:
        return
    if is_ours(module.fullname) or uses_hints(module, modules):
        kind = _USES_HINTS
    elif not is_installed(module) and not any(_has_behaviour(s) for s in flattened(module.defs)):
        kind = _HOLDS_DATA
    else:
        return
    text = modules["builtins"].names["str"].node
    assert isinstance(text, nodes.TypeInfo)
    stamp = nodes.Var(STAMP, LiteralType(kind + digest(read(module)), Instance(text, [])))
    stamp._fullname = f"{module.fullname}.{STAMP}"
    module.names[STAMP] = nodes.SymbolTableNode(
        nodes.GDEF, stamp, module_public=False, module_hidden=True
    )


def is_checked(module: MypyFile) -> bool:
    return stamp_of(module).startswith(_USES_HINTS)


@dataclass(frozen=True)
class Source:
    statements: Sequence[Statement]

    @functools.cached_property
    def definitions(self) -> dict[str, FuncDef | ClassDef | None]:
        """By qualified name; None for a name that is defined twice."""
        found: dict[str, FuncDef | ClassDef | None] = {}
        pending = [("", self.statements)]
        for prefix, body in pending:
            for statement in flattened(body):
                if node := statement if isinstance(statement, ClassDef) else function_in(statement):
                    found[prefix + node.name] = None if prefix + node.name in found else node
                if isinstance(statement, ClassDef):
                    pending.append((f"{prefix}{statement.name}.", statement.defs.body))
        return found

    @functools.cached_property
    def mapped(self) -> set[str]:
        """Those under `vmap` and its kin, which add axes yet are typed as changing nothing."""
        bodies = [
            found.defs.body for found in self.definitions.values() if isinstance(found, ClassDef)
        ]
        return {
            statement.name
            for body in (self.statements, *bodies)
            for statement in flattened(body)
            if isinstance(statement, Decorator) and adds_axes(statement)
        }


def adds_axes(function: Decorator) -> bool:
    parts = (part for d in function.original_decorators for part in get_subexpressions(d))
    return any(getattr(part, "name", "").endswith(("vmap", "pmap", "vectorize")) for part in parts)


_parsed: dict[str, tuple[str, Source | None]] = {}


def source_of(module: MypyFile, options: Options) -> Source | None:
    stamp = stamp_of(module)
    if stamp and _parsed.get(module.path, ("",))[0] != stamp:
        text, source = read(module), None
        if stamp.endswith(digest(text)):
            whole = Options()
            whole.python_version = options.python_version
            tree = parse(text, module.path, module.fullname, Errors(whole), whole, eager=True)
            source = Source(tree.defs)
        _parsed[module.path] = stamp, source
    return _parsed[module.path][1] if stamp else None


def function_in(node: object) -> FuncDef | None:
    """The definition that runs: an overloaded function's implementation, a property's getter."""
    if type(node) is FuncDef:
        return node
    if isinstance(node, OverloadedFuncDef):
        parts = node.unanalyzed_items or node.items
        node = node.impl or (parts[-1] if isinstance(parts[-1], FuncDef) else parts[0])
    if isinstance(node, Decorator):
        node = node.func
    return node if isinstance(node, FuncDef) else None


def flattened(body: Sequence[Statement]) -> Iterator[Statement]:
    """The statements of one scope, at any depth."""
    for statement in body:
        yield statement
        if type(statement) not in _COMPOUND:
            continue
        blocks: Sequence[nodes.Block | None] = ()
        if isinstance(statement, nodes.IfStmt):
            blocks = [*statement.body, statement.else_body]
        elif isinstance(statement, (nodes.ForStmt, nodes.WhileStmt)):
            blocks = [statement.body, statement.else_body]
        elif isinstance(statement, nodes.TryStmt):
            blocks = [
                statement.body,
                *statement.handlers,
                statement.else_body,
                statement.finally_body,
            ]
        elif isinstance(statement, nodes.WithStmt):
            blocks = [statement.body]
        elif isinstance(statement, nodes.MatchStmt):
            blocks = statement.bodies
        for block in blocks:
            if block:
                yield from flattened(block.body)


def mentioned_names(node: nodes.Node) -> set[str]:
    collector = NameAndMemberCollector()
    node.accept(collector)
    return {name.name for name in collector.name_exprs}


def names_in(definition: Statement) -> tuple[set[str], set[str]]:
    """The names that it mentions, and those outside it that it may assign."""
    return mentioned_names(definition), rebound_outer_names([definition])


def rebound_outer_names(body: Sequence[Statement]) -> set[str]:
    """The names that functions in `body` declare `global` or `nonlocal`."""
    names: set[str] = set()
    for statement in flattened(body):
        if isinstance(statement, (nodes.GlobalDecl, nodes.NonlocalDecl)):
            names.update(statement.names)
        elif isinstance(statement, ClassDef):
            names |= rebound_outer_names(statement.defs.body)
        elif function := function_in(statement):
            names |= rebound_outer_names(function.body.body)
    return names


def changed_attributes(method: Statement) -> set[str]:
    """The attributes of `self` that a method assigns, or whose container it changes."""
    changed: list[nodes.Expression] = []
    names: set[str] = set()
    parts = method.items if isinstance(method, OverloadedFuncDef) else [method]
    for function in filter(None, map(function_in, parts)):
        for statement in flattened(function.body.body):
            changed += _targets(statement)
            if isinstance(statement, (Decorator, FuncDef)):
                names |= changed_attributes(statement)
        for call in get_subexpressions(function.body):
            if isinstance(call, nodes.CallExpr) and isinstance(call.callee, nodes.MemberExpr):
                if call.callee.name in MUTATORS:
                    changed.append(call.callee.expr)
                elif call.callee.name in REGISTRARS and call.args:
                    names.add(call.args[0].value if isinstance(call.args[0], nodes.StrExpr) else "")
    for target in changed:
        if isinstance(target, nodes.IndexExpr):
            changed.append(target.base)
        elif isinstance(target, nodes.MemberExpr):
            if isinstance(target.expr, nodes.NameExpr):
                names.add(target.name)
            elif target.name not in ("data", "grad", "requires_grad"):
                changed.append(target.expr)
    return names


def attributes_set_from_outside(body: Sequence[Statement]) -> set[str]:
    """The names in `thing.name = ...`, at any depth, where the thing is not `self`."""
    names: set[str] = set()
    for statement in flattened(body):
        for target in _targets(statement):
            if isinstance(target, nodes.MemberExpr) and getattr(target.expr, "name", "") != "self":
                names.add(target.name)
        if isinstance(statement, ClassDef):
            names |= attributes_set_from_outside(statement.defs.body)
        elif function := function_in(statement):
            names |= attributes_set_from_outside(function.body.body)
    return names


def _targets(statement: Statement) -> list[nodes.Expression]:
    if isinstance(statement, nodes.OperatorAssignmentStmt):
        return [statement.lvalue]
    targets = list(statement.lvalues) if isinstance(statement, nodes.AssignmentStmt) else []
    for target in targets:
        if isinstance(target, (nodes.TupleExpr, nodes.ListExpr)):
            targets += target.items
    return targets


def _has_behaviour(statement: Statement) -> bool:
    if isinstance(statement, ClassDef):
        return any(map(_has_behaviour, statement.defs.body))
    function = function_in(statement)
    return function is not None and not function.name.startswith("__") and not function.is_property


def imported_by(module: MypyFile) -> Iterator[str]:
    for statement in module.imports:
        if isinstance(statement, nodes.Import):
            yield from (name for name, _ in statement.ids)
        elif isinstance(statement, (nodes.ImportFrom, nodes.ImportAll)):
            parent, _ = correct_relative_import(
                module.fullname, statement.relative, statement.id, module.is_package_init_file()
            )
            yield parent
            if isinstance(statement, nodes.ImportFrom):
                yield from (f"{parent}.{name}" for name, _ in statement.names)


def is_installed(module: MypyFile) -> bool:
    return "site-packages" in module.path or "dist-packages" in module.path


def read(module: MypyFile) -> bytes:
    path = Path(module.path)
    return path.read_bytes() if path.is_file() else b""


def digest(text: bytes) -> str:
    return hashlib.blake2b(text, digest_size=12).hexdigest()
