"""Has the daemon ask the plugin again when a verdict may have changed.

The daemon does not check whole modules again, only functions and top levels. Our errors all belong
to the top level, which starts with a hidden call that has the plugin report them.
"""

from __future__ import annotations

import os
from collections.abc import Collection

from mypy import nodes
from mypy.build import Graph, State
from mypy.types import CallableType, Instance, LiteralType, NoneType

SIGNAL = "typedtensor.mypy.signal"
_STAMP = "source@typedtensor"


def add_signal(state: State) -> None:
    if state.tree is None or not state.tree.defs or _is_signal(state.tree.defs[0]):
        return
    # `builtins` may not have been analysed yet, and nothing looks at this class.
    fallback = Instance(
        nodes.TypeInfo(nodes.SymbolTable(), nodes.ClassDef("", nodes.Block([])), ""), []
    )
    callee = CallableType([], [], [], NoneType(), fallback, name=SIGNAL)
    call = nodes.CallExpr(nodes.TempNode(callee), [], [], [])
    statement = nodes.ExpressionStmt(call)
    call.set_line(1)
    statement.set_line(1)
    state.tree.defs.insert(0, statement)


def add_stamp(state: State) -> None:
    """A hidden variable that holds the text's hash, so that the daemon notices any edit."""
    text = state.manager.modules["builtins"].names["str"].node
    if state.tree is None or state.tree.is_stub or not isinstance(text, nodes.TypeInfo):
        return
    stamp = nodes.Var(_STAMP, LiteralType(state.source_hash or "", Instance(text, [])))
    stamp._fullname = f"{state.id}.{_STAMP}"
    state.tree.names[_STAMP] = nodes.SymbolTableNode(
        nodes.GDEF, stamp, module_public=False, module_hidden=True
    )


def depend_on(state: State, files: Collection[str], graph: Graph) -> None:
    """Has the module's top level checked again when one of the files is edited."""
    for other in graph.values() if files else ():
        if other.abspath and os.path.normpath(other.abspath) in files:
            state.manager.fg_deps.setdefault(f"<{other.id}.{_STAMP}>", set()).add(state.id)


def _is_signal(statement: nodes.Statement) -> bool:
    call = statement.expr if isinstance(statement, nodes.ExpressionStmt) else None
    return isinstance(call, nodes.CallExpr) and isinstance(call.callee, nodes.TempNode)
