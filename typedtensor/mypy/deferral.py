"""A module's constructor is followed only once something reads one of its attributes.

Otherwise each level of a model would run the constructors of all the levels below it again.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from mypy import nodes
from mypy.nodes import FuncDef
from mypy.server.subexpr import get_subexpressions

from typedtensor.mypy import functions, layers, objects, sources, values
from typedtensor.mypy.frames import MAX_FOLLOWED_CALLS, Call, Frame, State
from typedtensor.mypy.values import Deferred, Object, Value


def can_wait(constructor: FuncDef, body: FuncDef, instance: Object, call: Call) -> bool:
    """Not if it may tell the caller how its sizes relate, or change one of its modules."""
    return (
        call.target is None
        and constructor.name == "__init__"
        and not sources.is_ours(constructor.fullname)
        and layers.is_module(instance.info)
        and not any(map(_is_new_module, (*call.args, *call.keywords.values())))
        and not any(map(_may_equate_sizes, sources.flattened(body.body.body)))
    )


def constructed(
    caller: Frame, constructor: FuncDef, arguments: Mapping[str, Value], call: Call
) -> Object:
    program, state = caller.program, caller.state
    frame = replace(caller, state=State(known=state.known, guarded=state.guarded), findings=None)
    instance, *given = arguments.values()
    assert isinstance(instance, Object)

    def make() -> Mapping[str, Value]:
        # Its own allowance, or the result would depend on which function reads it first.
        calls_left, program.calls_left = program.calls_left, MAX_FOLLOWED_CALLS
        _, built = functions.follow(frame, constructor, arguments, call.node)
        program.calls_left = calls_left
        attributes = (isinstance(built, Object) and built.attributes) or {}
        if frame.state.moved:
            return {name: objects.aged(value, movable=True) for name, value in attributes.items()}
        return attributes

    recipe = list(arguments), list(map(values.generalised, given)), caller.default_device
    return replace(instance, attributes=Deferred(make, (recipe,), general=False))


def _is_new_module(value: Value) -> bool:
    if isinstance(value, values.Items):
        return _is_new_module(values.element_of(value))
    return isinstance(value, Object) and value.fresh and layers.is_module(value.info)


def _may_equate_sizes(statement: nodes.Statement) -> bool:
    """As `assert a == b` does. Without such a fact, two parameters would be taken to differ."""
    if isinstance(statement, nodes.AssertStmt):
        condition = statement.expr
    elif isinstance(statement, nodes.IfStmt) and any(
        isinstance(inner, nodes.RaiseStmt) for inner in sources.flattened([statement])
    ):
        condition = statement.expr[0]
    else:
        return False
    return any(
        isinstance(part, nodes.ComparisonExpr)
        and not {"==", "!="}.isdisjoint(part.operators)
        and not any(isinstance(side, nodes.OpExpr) and side.op == "%" for side in part.operands)
        and not any(isinstance(side, nodes.StrExpr) for side in part.operands)
        for part in get_subexpressions(condition)
    )
