"""Lets the daemon, which checks single functions again, tell the plugin when it has finished one.

A body becomes `if <unknown>: body` / `else: <finished>()`, which means the same to mypy.
"""

from __future__ import annotations

from collections.abc import Mapping

from mypy import nodes
from mypy.nodes import Block, FuncDef, IfStmt, MypyFile, Statement
from mypy.semanal import is_trivial_body
from mypy.types import CallableType, Instance, NoneType, Type, UninhabitedType

FINISHED = "typedtensor.mypy.finished"


def is_wrapper(statement: Statement) -> bool:
    return isinstance(statement, IfStmt) and isinstance(statement.expr[0], nodes.TempNode)


def watch_function(function: FuncDef, modules: Mapping[str, MypyFile]) -> None:
    body = function.body
    if body.body and not is_trivial_body(body) and not is_wrapper(body.body[0]):
        signal = Block([_signal(UninhabitedType(), function, modules)])
        wrapper = IfStmt([nodes.TempNode(_builtin("bool", modules))], [Block(body.body)], signal)
        wrapper.set_line(function)
        body.body = [wrapper]


def watch_top_level(module: MypyFile, modules: Mapping[str, MypyFile]) -> None:
    module.defs.append(_signal(NoneType(), module.defs[-1], modules))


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
