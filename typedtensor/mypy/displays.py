"""Tuples, lists and dicts as they are written, and comprehensions."""

from __future__ import annotations

from collections.abc import Sequence

from mypy import nodes
from mypy.nodes import Expression

from typedtensor.mypy import (
    conditions,
    expressions,
    places,
    sequences,
    sources,
    values,
)
from typedtensor.mypy.frames import Frame
from typedtensor.mypy.values import UNKNOWN, Items, Many, Table, Value


def listed(frame: Frame, expression: nodes.TupleExpr | nodes.ListExpr | nodes.SetExpr) -> Value:
    items: list[Value] = []
    for item in expression.items:
        if isinstance(item, nodes.StarExpr):
            items += sequences.items_of(frame, expressions.evaluate(frame, item.expr), item).items
        else:
            items.append(expressions.evaluate(frame, item))
    if isinstance(expression, nodes.SetExpr):
        return UNKNOWN
    if len(items) > values.MAX_ITEMS and Items(tuple(items)).counted:
        items = [Many(values.join_all(items), len(items))]
    return values.sequence(items, isinstance(expression, nodes.ListExpr))


def mapping(frame: Frame, expression: nodes.DictExpr) -> Value:
    entries = [
        (key and expressions.evaluate(frame, key), expressions.evaluate(frame, value))
        for key, value in expression.items
    ]
    named = {key: value for key, value in entries if isinstance(key, str)}
    return Table(named) if named and len(named) == len(entries) else UNKNOWN


def comprehension(
    frame: Frame,
    loops: nodes.GeneratorExpr | nodes.DictionaryComprehension,
    results: Sequence[Expression],
) -> Items:
    def run(level: int) -> list[Value]:
        if level == len(loops.indices):
            return [[expressions.evaluate(frame, result) for result in results][-1]]
        items = sequences.items_of(
            frame, expressions.evaluate(frame, loops.sequences[level]), loops
        )
        exact = len(loops.indices) == 1 and not loops.condlists[level]
        unrolled = exact and items.counted and len(frame.loops) < 2
        made: list[Value] = []
        for item in items.items if unrolled else [values.generalised(values.element_of(items))]:
            places.assign(frame, loops.indices[level], item)
            for condition in loops.condlists[level]:
                holds, _ = conditions.outcomes(frame, condition)
                if holds is None:
                    return []
                frame.state = holds
                conditions.mark_undecided(frame, condition, holds)
            made += run(level + 1)
        if unrolled or not made:
            return made
        element = values.generalised(values.element_of(Items(tuple(made))))
        return [Many(element, sequences.length_of(items) if exact else None)]

    outer, history = frame.state, frame.history
    frame.state, frame.history = outer.copy(), {}
    made = run(0)
    outer.moved, own = (
        frame.state.moved,
        {n for index in loops.indices for n in sources.mentioned_names(index)},
    )
    inner, frame.state, frame.history = frame.state, outer, history
    for name in inner.variables.keys() - own:
        if inner.variables[name] is not outer.variables.get(name, UNKNOWN):
            frame.bind(name, UNKNOWN)
    return values.sequence(made, mutable=True)


def dict_comprehension(frame: Frame, expression: nodes.DictionaryComprehension) -> Value:
    made = comprehension(frame, expression, list(filter(None, (expression.key, expression.value))))
    return Table({}, values.generalised(values.element_of(made)))
