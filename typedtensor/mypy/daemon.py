"""Lets the daemon, which checks single functions again, tell the plugin when it has finished one.

A body becomes `if <unknown>: body` / `else: <finished>()`, which means the same to mypy.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from mypy import nodes
from mypy.nodes import Block, FuncDef, IfStmt, MypyFile, Statement
from mypy.semanal import is_trivial_body
from mypy.types import CallableType, Instance, NoneType, Type, UninhabitedType

from typedtensor.mypy import sources
from typedtensor.mypy.declarations import function_in

FINISHED = "typedtensor.mypy.finished"


def watch(module: MypyFile, modules: Mapping[str, MypyFile], consulted: set[str]) -> None:
    """Also has the daemon check it all again when one of the consulted modules is edited."""
    targets = {module.fullname}
    for function in _functions(module.defs):
        _wrap(function, modules)
        targets.add(function.fullname)
    module.defs.append(_signal(NoneType(), module.defs[-1], modules))
    for name in consulted:
        module.plugin_deps.setdefault(f"<{name}.{sources.STAMP}>", set()).update(targets)


def finished(
    module: MypyFile, current: nodes.FuncBase | None, signal: nodes.Context
) -> list[MypyFile | FuncDef]:
    """The function, or the top level, that a signal is about."""
    if not isinstance(current, Statement):
        return [module]
    return [accessor for accessor in _functions([current]) if accessor.line == signal.line]


def _functions(body: Sequence[Statement]) -> Iterator[FuncDef]:
    """With methods, but without the functions inside either."""
    for statement in sources.flattened(body):
        if isinstance(statement, nodes.ClassDef):
            yield from _functions(statement.defs.body)
        elif isinstance(statement, nodes.OverloadedFuncDef):
            parts = statement.items if statement.is_property else [statement.impl]
            yield from filter(None, map(function_in, parts))
        elif function := function_in(statement):
            yield function


def _is_wrapper(statement: Statement) -> bool:
    return isinstance(statement, IfStmt) and isinstance(statement.expr[0], nodes.TempNode)


def _wrap(function: FuncDef, modules: Mapping[str, MypyFile]) -> None:
    body = function.body
    if body.body and not is_trivial_body(body) and not _is_wrapper(body.body[0]):
        signal = Block([_signal(UninhabitedType(), function, modules)])
        wrapper = IfStmt([nodes.TempNode(_builtin("bool", modules))], [Block(body.body)], signal)
        wrapper.set_line(function)
        body.body = [wrapper]


def _signal(result: Type, place: nodes.Context, modules: Mapping[str, MypyFile]) -> Statement:
    callee = CallableType([], [], [], result, _builtin("function", modules), name=FINISHED)
    call = nodes.CallExpr(nodes.TempNode(callee), [], [], [])
    statement = nodes.ExpressionStmt(call)
    call.set_line(place)
    statement.set_line(place)
    return statement


def _builtin(name: str, modules: Mapping[str, MypyFile]) -> Instance:
    info = modules["builtins"].names[name].node
    assert isinstance(info, nodes.TypeInfo)
    return Instance(info, [])
