"""The code of other modules, which the interpreter follows into constructors and layers.

mypy keeps only signatures, so such a module is parsed again. A hidden variable holds the digest of
its text, which makes every edit a change of interface and keeps the cache and the daemon right.
"""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Iterator, Mapping, Sequence

from mypy import nodes
from mypy.errors import Errors
from mypy.nodes import ClassDef, Decorator, FuncDef, MypyFile, Statement
from mypy.options import Options
from mypy.parse import parse
from mypy.server.subexpr import get_subexpressions
from mypy.types import Instance, LiteralType, get_proper_type
from mypy.util import correct_relative_import

from typedtensor.mypy.declarations import function_in

STAMP = "source@typedtensor"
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


def is_library(module: MypyFile) -> bool:
    """Whether it is ours, or an installed one whose code is never read."""
    return is_ours(f"{module.fullname}.") or (is_installed(module) and STAMP not in module.names)


def is_checked(module: MypyFile) -> bool:
    return stamp_of(module).startswith(_USES_HINTS)


class Source:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self.statements = statements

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
    try:
        with open(module.path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""  # as for the text of `mypy -c`


def digest(text: bytes) -> str:
    return hashlib.blake2b(text, digest_size=12).hexdigest()
