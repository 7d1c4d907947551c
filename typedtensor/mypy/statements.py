"""Runs statements along every path that can be told apart."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from mypy import nodes, operators
from mypy.nodes import Block, Expression, Statement
from mypy.server.subexpr import get_subexpressions
from mypy.types import UninhabitedType, get_proper_type

from typedtensor import _errors
from typedtensor._errors import TensorTypeError
from typedtensor._hints.symbolic import Polynomial
from typedtensor._static import Property, StaticTensor
from typedtensor.mypy import (
    calls,
    conditions,
    daemon,
    expressions,
    functions,
    loops,
    notation,
    places,
    sources,
    values,
)
from typedtensor.mypy.findings import code_of
from typedtensor.mypy.frames import Call, Frame, State, merge
from typedtensor.mypy.values import UNKNOWN, Items, Object, Table, Value

MAX_PATHS = 4
_STRAIGHT = (
    nodes.AssignmentStmt,
    nodes.OperatorAssignmentStmt,
    nodes.ExpressionStmt,
    nodes.ReturnStmt,
)
_GRADIENT_MODES = {
    "no_grad": False,
    "inference_mode": False,
    "enable_grad": True,
    "set_grad_enabled": None,
}


def run_block(frame: Frame, body: Sequence[Statement]) -> list[State]:
    """The states in which the block can end. Paths stay apart only while the code is straight."""
    paths = [frame.state]
    for statement in body:
        if len(paths) > 1 and not _is_straight(statement):
            paths = [_rejoined(paths)]
        handler = _HANDLERS.get(type(statement))
        following: list[State] = []
        for frame.state in paths if handler else ():
            assert handler is not None
            ends = handler(frame, statement)
            following += [frame.state] if ends is None else ends
        paths = following if handler else paths
        if not paths:
            break
    return paths


def gradient_mode(context: Expression, current: bool | None) -> bool | None:
    """Whether gradients are recorded under a `with` item or a decorator."""
    callee = context.callee if isinstance(context, nodes.CallExpr) else context
    name = callee.name if isinstance(callee, (nodes.NameExpr, nodes.MemberExpr)) else ""
    if name in _GRADIENT_MODES and isinstance(context, nodes.CallExpr) and context.args:
        return None
    return _GRADIENT_MODES.get(name, current)


def run_from(frame: Frame, state: State | None, block: Block | None) -> list[State]:
    if state is None or (block and block.is_unreachable):
        return []
    frame.state = state
    return run_block(frame, block.body) if block else [state]


def as_one(states: Sequence[State]) -> list[State]:
    return [merge(states)] if states else []


def _rejoined(paths: list[State]) -> State:
    merged = merge(paths)
    merged.conditions, merged.guarded = paths[0].before_split or (merged.conditions, merged.guarded)
    merged.before_split = None
    return merged


def _is_straight(statement: Statement) -> bool:
    return isinstance(statement, _STRAIGHT) and not any(
        isinstance(part, (nodes.ConditionalExpr, nodes.GeneratorExpr))
        for part in get_subexpressions(statement)
    )


def _assignment(frame: Frame, statement: nodes.AssignmentStmt) -> None:
    annotation = statement.type if statement.unanalyzed_type and not frame.is_followed else None
    if isinstance(statement.rvalue, nodes.TempNode):
        if annotation and isinstance(statement.lvalues[0], nodes.NameExpr):
            frame.declared[statement.lvalues[0].name] = annotation
    elif not statement.is_alias_def:
        value = expressions.evaluate(frame, statement.rvalue)
        for target in statement.lvalues:
            places.assign(frame, target, value, annotation)


def _augmented(frame: Frame, statement: nodes.OperatorAssignmentStmt) -> None:
    left = expressions.evaluate(frame, statement.lvalue)
    right = expressions.evaluate(frame, statement.rvalue)
    in_place = isinstance(left, StaticTensor) and statement.op != "@"
    if in_place or isinstance(left, (Object, Table)) or (isinstance(left, Items) and left.mutable):
        name = f"__i{operators.op_methods[statement.op][2:]}"
        call = Call(statement, (right,), target=statement.lvalue)
        calls.call(frame, expressions.member(frame, left, name, statement), call)
        if in_place or statement.op == "+":
            return
    result = expressions.binary(frame, statement.op, left, right, statement)
    with frame.silenced():
        places.assign(frame, statement.lvalue, result)


def _expression(frame: Frame, statement: nodes.ExpressionStmt) -> list[State] | None:
    expressions.evaluate(frame, statement.expr)
    return (
        []
        if isinstance(get_proper_type(frame.types.get(statement.expr)), UninhabitedType)
        else None
    )


def _return(frame: Frame, statement: nodes.ReturnStmt) -> list[State]:
    value = expressions.evaluate(frame, statement.expr) if statement.expr else None
    functions.check_result(frame, value, statement)
    frame.exits.append((value, frame.state))
    frame.jumps += 1
    return []


def _raise(frame: Frame, statement: nodes.RaiseStmt) -> list[State]:
    raised = statement.expr.callee if isinstance(statement.expr, nodes.CallExpr) else None
    error = getattr(_errors, raised.name, None) if isinstance(raised, nodes.NameExpr) else None
    if frame.is_in_library and error and issubclass(error, TensorTypeError):
        callee = frame.callers[-1]
        given = filter(None, map(values.type_of, frame.arguments.values()))
        shown = ", ".join(map(notation.tensor_text, given)) or "these arguments"
        name = callee.info.name if callee.info else callee.name
        frame.report(statement, f"{name}(): raises {error.__name__} for {shown}", code_of(error))
    return []


def _assert(frame: Frame, statement: nodes.AssertStmt) -> list[State]:
    before, frame.asserting = frame.state.copy(), True
    holds, _ = conditions.outcomes(frame, statement.expr)
    frame.asserting = False
    if holds is None and isinstance(statement.expr, (nodes.NameExpr, nodes.IntExpr)):
        return []
    return [holds or before]


def _if(frame: Frame, statement: nodes.IfStmt) -> list[State]:
    if daemon.is_wrapper(statement):
        return run_block(frame, statement.body[0].body)
    condition = statement.expr[0]
    before = frame.state.conditions, frame.state.guarded
    holds, fails = conditions.outcomes(frame, condition)
    if statement.body[0].is_unreachable or (
        statement.else_body and statement.else_body.is_unreachable
    ):
        either = holds or fails
        holds, fails = (None, either) if statement.body[0].is_unreachable else (either, None)
    if not holds or not fails:
        return run_from(frame, holds, statement.body[0]) + run_from(
            frame, fails, statement.else_body
        )
    conditions.mark_undecided(frame, condition, holds, fails)
    separable, jumps = _is_flag(frame, condition) and _is_exhaustive(statement), frame.jumps
    sides = [run_from(frame, holds, statement.body[0]), run_from(frame, fails, statement.else_body)]
    ends = sides[0] + sides[1]
    if not ends or (not all(sides) and frame.jumps > jumps):
        return as_one(ends)  # what follows runs only under the condition
    merged = merge(ends)
    merged.conditions, merged.guarded, merged.before_split = *before, None
    if (
        separable
        and not frame.is_followed
        and len(ends) <= MAX_PATHS
        and _loses_types(ends, merged)
    ):
        for state in ends:
            state.before_split = before
        return ends
    return [merged]


def _is_flag(frame: Frame, condition: Expression) -> bool:
    """Whether a condition is one that says nothing about sizes, and so can go either way."""
    while isinstance(condition, nodes.UnaryExpr):
        condition = condition.expr
    if isinstance(condition, nodes.RefExpr):
        with frame.silenced():
            return not isinstance(expressions.evaluate(frame, condition), (Polynomial, Items))
    return conditions.tested_for_none(condition) is not None


def _is_exhaustive(statement: nodes.IfStmt) -> bool:
    """A chain of `elif` with no `else` may list all the cases that occur."""
    rest = statement.else_body.body if statement.else_body else []
    if len(rest) == 1 and isinstance(rest[0], nodes.IfStmt):
        return rest[0].else_body is not None and _is_exhaustive(rest[0])
    return True


def _loses_types(states: list[State], merged: State) -> bool:
    def essence(value: Value) -> Value:
        tensor = values.type_of(value)
        return tensor and replace(tensor, gradient=Property())

    return any(
        value is not merged.variables[name]
        and value is not None
        and essence(value) != essence(merged.variables[name])
        for state in states
        for name, value in state.variables.items()
    )


def _with(frame: Frame, statement: nodes.WithStmt) -> list[State]:
    before = frame.records_gradients, frame.default_device
    for context, target in zip(statement.expr, statement.target, strict=True):
        manager = expressions.evaluate(frame, context)
        if isinstance(manager, Object) and manager.info.name == "device":
            manager = values.Choice("device", Property())
        if isinstance(manager, values.Choice):
            frame.default_device = manager
        frame.records_gradients = gradient_mode(context, frame.records_gradients)
        if target:
            places.assign(frame, target, UNKNOWN)
    ends = run_from(frame, frame.state, statement.body)
    frame.records_gradients, frame.default_device = before
    return ends


def _try(frame: Frame, statement: nodes.TryStmt) -> list[State]:
    # A handler may start from any point of the body.
    interrupted, history, frame.history = frame.state.copy(), frame.history, {}
    ends = as_one(run_from(frame, frame.state, statement.body))
    assigned, frame.history = frame.history, history
    frame.state = interrupted
    for name, value in assigned.items():
        frame.bind(name, values.join(interrupted.variables.get(name, value), value))
    interrupted.conditions, interrupted.guarded = interrupted.conditions + 1, True
    ends = run_from(frame, ends[0], statement.else_body) if ends else []
    for variable, handler in zip(statement.vars, statement.handlers, strict=True):
        frame.state = interrupted.copy()
        if variable:
            frame.bind(variable.name, UNKNOWN)
        ends += run_from(frame, frame.state, handler)
    after = run_from(frame, merge(ends or [interrupted]), statement.finally_body)
    return as_one(after) if ends else []


def _match(frame: Frame, statement: nodes.MatchStmt) -> list[State]:
    expressions.evaluate(frame, statement.subject)
    start = frame.state
    ends = [start]
    for pattern, guard, body in zip(
        statement.patterns, statement.guards, statement.bodies, strict=True
    ):
        frame.state = start.copy()
        conditions.mark_undecided(frame, statement.subject, frame.state)
        for name in sources.mentioned_names(pattern) & start.variables.keys():
            frame.bind(name, UNKNOWN)
        ends += run_from(
            frame, conditions.outcomes(frame, guard)[0] if guard else frame.state, body
        )
    return as_one(ends)


def _delete(frame: Frame, statement: nodes.DelStmt) -> None:
    for target in get_subexpressions(statement):
        if isinstance(target, nodes.IndexExpr):
            places.update(frame, target.base, UNKNOWN)


def _definition(
    frame: Frame,
    statement: nodes.FuncDef | nodes.Decorator | nodes.OverloadedFuncDef | nodes.ClassDef,
) -> None:
    frame.state.variables.pop(statement.name, None)
    frame.capture(*frame.program.names_in(statement))
    if statement not in frame.nested:
        frame.nested.append(statement)


def _outer_names(frame: Frame, statement: nodes.GlobalDecl | nodes.NonlocalDecl) -> None:
    frame.shared.update(statement.names)


_HANDLERS: dict[type, Callable[[Frame, Any], list[State] | None]] = {
    nodes.AssignmentStmt: _assignment,
    nodes.OperatorAssignmentStmt: _augmented,
    nodes.ExpressionStmt: _expression,
    nodes.ReturnStmt: _return,
    nodes.RaiseStmt: _raise,
    nodes.AssertStmt: _assert,
    nodes.IfStmt: _if,
    nodes.ForStmt: loops.run_for,
    nodes.WhileStmt: loops.run_while,
    nodes.BreakStmt: loops.jump,
    nodes.ContinueStmt: loops.jump,
    nodes.WithStmt: _with,
    nodes.TryStmt: _try,
    nodes.MatchStmt: _match,
    nodes.DelStmt: _delete,
    nodes.GlobalDecl: _outer_names,
    nodes.NonlocalDecl: _outer_names,
    **dict.fromkeys(
        (nodes.FuncDef, nodes.Decorator, nodes.OverloadedFuncDef, nodes.ClassDef), _definition
    ),
}
