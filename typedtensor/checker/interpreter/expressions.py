"""Evaluates expressions."""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable, Sequence
from typing import Any

from typedtensor.checker.interpreter import (
    assignment,
    attributes,
    branching,
    conditions,
    contracts,
    definitions,
    loops,
    mappings,
    names,
    operators,
    sequences,
)
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.interpreter.scopes import Scope
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import (
    SOME_TEXT,
    UNKNOWN,
    Builtin,
    Call,
    Dict,
    List,
    Partial,
    Value,
)

MAX_TEXT = 10_000


def evaluate(m: Machine, node: ast.expr) -> Value:
    value = _HANDLERS.get(type(node), _unknown)(m, node)
    if m.observations is not None:
        m.observations.note(m, node, value)
    return value


def _unknown(m: Machine, node: ast.expr) -> Value:
    return UNKNOWN


def _attribute(m: Machine, node: ast.Attribute) -> Value:
    value = evaluate(m, node.value)
    m.frame.node = node
    return m.load(value, attributes.mangled(m, node.attr))


def _call(m: Machine, node: ast.Call) -> Value:
    callee, args = evaluate(m, node.func), sequences.evaluate_all(m, node.args)
    keywords, optional, more = {}, dict[str, Value](), False
    for keyword in node.keywords:
        value = evaluate(m, keyword.value)
        if keyword.arg is not None:
            keywords[keyword.arg] = value
        else:
            spread, is_open = operators.keywords_of(m, value)
            keywords.update(spread)
            optional |= operators.optional_keywords(value)
            more = more or is_open
    m.frame.node = node
    given = Call(args, keywords, more)
    function = callee.function if type(callee) is Partial else callee
    if len(optional) == 1 and type(function) is Builtin:
        # A rule can do little with an option that is not known, so it is asked both ways.
        rest = {name: value for name, value in keywords.items() if name not in optional}
        ways = (given._replace(keywords=named) for named in (rest, rest | optional))
        arms = [functools.partial(m.call, callee, way) for way in ways]
        return branching.choose(m, arms, doubtful=True)
    return m.call(callee, given)


def _subscript(m: Machine, node: ast.Subscript) -> Value:
    value, key = evaluate(m, node.value), evaluate(m, node.slice)
    m.frame.node = node
    return sequences.get_item(m, value, key)


def _slice(m: Machine, node: ast.Slice) -> Value:
    return slice(*(part and evaluate(m, part) for part in (node.lower, node.upper, node.step)))


def _binary(m: Machine, node: ast.BinOp) -> Value:
    left, right = evaluate(m, node.left), evaluate(m, node.right)
    m.frame.node = node
    return operators.binary(m, operators.SIGNS[type(node.op)], left, right)


def _unary(m: Machine, node: ast.UnaryOp) -> Value:
    if type(node.op) is ast.Not:
        return conditions.test(m, node).as_value()
    operand = evaluate(m, node.operand)
    m.frame.node = node
    return operators.unary(m, type(node.op), operand)


def _boolean(m: Machine, node: ast.BoolOp, position: int = 0) -> Value:
    if position == len(node.values) - 1:
        return evaluate(m, node.values[position])
    first, stops_at = conditions.test(m, node.values[position]), type(node.op) is ast.Or

    def rest() -> Value:
        return _boolean(m, node, position + 1)

    def stop() -> Value:
        return conditions.narrowed_by_truth(m, first.value, stops_at)

    if first.answer is not None:
        return first.value if first.answer is stops_at else rest()
    return branching.choose(
        m, first.arms(*((stop, rest) if stops_at else (rest, stop))), first.harmless
    )


def _conditional(m: Machine, node: ast.IfExp) -> Value:
    test = conditions.test(m, node.test)
    if test.answer is not None:
        return evaluate(m, node.body if test.answer else node.orelse)
    arms = test.arms(lambda: evaluate(m, node.body), lambda: evaluate(m, node.orelse))
    return branching.choose(m, arms, test.harmless)


def _dict(m: Machine, node: ast.Dict) -> Value:
    made = Dict(m.heap, {})
    for key, value in zip(node.keys, node.values, strict=True):
        if key is None:
            operators.update_dict(m, made, evaluate(m, value))
        else:
            mappings.store(m, made, evaluate(m, key), evaluate(m, value))
    return made


def _comprehend(m: Machine, clauses: Sequence[ast.comprehension], emit: Callable[[], None]) -> None:
    def each(position: int, source: Value) -> None:
        clause = clauses[position]

        def keep(tested: int) -> Value:
            if tested < len(clause.ifs):
                test = conditions.test(m, clause.ifs[tested])
                if test.answer is None:
                    arms = test.arms(lambda: keep(tested + 1), lambda: None)
                    return branching.choose(m, arms, test.harmless)
                return keep(tested + 1) if test.answer else None
            if position + 1 < len(clauses):
                each(position + 1, evaluate(m, clauses[position + 1].iter))
            else:
                emit()
            return None

        def body(item: Value) -> bool:
            m.steps += 1
            assignment.assign(m, clause.target, item)
            keep(0)
            return True

        loops.for_each(m, m.items_of(source), body)

    frame, source = m.frame, evaluate(m, clauses[0].iter)
    outer = frame.scope
    frame.scope = Scope(m.heap, frame.module, outer)
    frame.scope.is_comprehension = True
    try:
        each(0, source)
    finally:
        frame.scope = outer


def _sequence_comprehension(
    m: Machine, node: ast.ListComp | ast.SetComp | ast.GeneratorExp
) -> Value:
    made = List(m.heap, (), "iterator" if type(node) is ast.GeneratorExp else "list")
    _comprehend(m, node.generators, lambda: sequences.extend(m, made, (evaluate(m, node.elt),)))
    return sequences.as_set(m, made.items) if type(node) is ast.SetComp else made


def _dict_comprehension(m: Machine, node: ast.DictComp) -> Value:
    made = Dict(m.heap, {})

    def emit() -> None:
        mappings.store(m, made, evaluate(m, node.key), evaluate(m, node.value))

    _comprehend(m, node.generators, emit)
    return made


def _formatted(m: Machine, node: ast.JoinedStr) -> Value:
    parts: list[Value] = []
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            value, spec = (
                evaluate(m, part.value),
                part.format_spec and evaluate(m, part.format_spec),
            )
            parts.append(operators.formatted(value, spec or "", part.conversion == ord("r")))
        else:
            parts.append(evaluate(m, part))
    words = [part for part in parts if isinstance(part, str)]
    return (
        "".join(words)
        if len(words) == len(parts) and sum(map(len, words)) < MAX_TEXT
        else SOME_TEXT
    )


def _named(m: Machine, node: ast.NamedExpr) -> Value:
    value, frame = evaluate(m, node.value), m.frame
    inner = frame.scope
    while frame.scope.is_comprehension and frame.scope.parent:
        frame.scope = frame.scope.parent
    assignment.assign(m, node.target, value)
    frame.scope = inner
    return value


def _yield(m: Machine, node: ast.Yield | ast.YieldFrom) -> Value:
    value = evaluate(m, node.value) if node.value else None
    items = m.items_of(value) if isinstance(node, ast.YieldFrom) else (value,)
    m.frame.node = node
    contracts.check_yielded(m, items)
    if m.frame.yielded is not None:
        sequences.extend(m, m.frame.yielded, items)
    return UNKNOWN


def _name(m: Machine, node: ast.Name) -> Value:
    scope = m.frame.scope
    value = scope.variables.get(node.id, ABSENT)
    return names.load(m, node.id) if value is ABSENT else value


_HANDLERS: dict[type, Callable[[Machine, Any], Value]] = {
    ast.Constant: lambda m, node: node.value,
    ast.Name: _name,
    ast.Attribute: _attribute,
    ast.Call: _call,
    ast.Subscript: _subscript,
    ast.Slice: _slice,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.BoolOp: _boolean,
    ast.Compare: lambda m, node: conditions.comparison(m, node).value,
    ast.IfExp: _conditional,
    ast.Tuple: lambda m, node: sequences.evaluate_all(m, node.elts),
    ast.List: lambda m, node: List(m.heap, sequences.evaluate_all(m, node.elts)),
    ast.Set: lambda m, node: sequences.as_set(m, sequences.evaluate_all(m, node.elts)),
    ast.Dict: _dict,
    ast.ListComp: _sequence_comprehension,
    ast.SetComp: _sequence_comprehension,
    ast.GeneratorExp: _sequence_comprehension,
    ast.DictComp: _dict_comprehension,
    ast.JoinedStr: _formatted,
    ast.NamedExpr: _named,
    ast.Lambda: lambda m, node: definitions.function_of(m, node, m.frame.scope),
    ast.Await: lambda m, node: evaluate(m, node.value),
    ast.Yield: _yield,
    ast.YieldFrom: _yield,
}
