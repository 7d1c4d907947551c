"""Loops: a short one over known items is unrolled, and any other runs until nothing changes."""

from __future__ import annotations

from collections.abc import Callable

from mypy import nodes
from mypy.nodes import Block

from typedtensor.mypy import (
    conditions,
    expressions,
    places,
    sequences,
    sources,
    statements,
    stdlib,
    values,
)
from typedtensor.mypy.frames import Frame, Loop, State, merge
from typedtensor.mypy.values import UNKNOWN

MAX_LOOP_PASSES = 3


def run_for(frame: Frame, statement: nodes.ForStmt) -> list[State]:
    items = sequences.items_of(frame, expressions.evaluate(frame, statement.expr), statement.expr)
    if not items.counted or not 0 < len(items.items) <= stdlib.MAX_UNROLLED or len(frame.loops) > 1:
        element = values.generalised(values.element_of(items))

        def enter() -> tuple[State | None, State | None]:
            finished = frame.state.copy()
            places.assign(frame, statement.index, element)
            return frame.state, finished

        return _loop(frame, statement, enter)
    breaks: list[State] = []
    paths = [frame.state]
    for item in items.items:
        for frame.state in paths:
            places.assign(frame, statement.index, item)
            paths = statements.as_one(_pass(frame, frame.state, statement.body, breaks))
    return statements.as_one(
        [*(statements.run_from(frame, paths[0], statement.else_body) if paths else ()), *breaks]
    )


def run_while(frame: Frame, statement: nodes.WhileStmt) -> list[State]:
    def enter() -> tuple[State | None, State | None]:
        holds, fails = conditions.outcomes(frame, statement.expr)
        if holds and fails:
            holds.guarded = True
        return holds, fails

    return _loop(frame, statement, enter)


def _pass(frame: Frame, state: State | None, body: Block, breaks: list[State]) -> list[State]:
    """One run of a loop's body; the states in which it goes round again."""
    frame.loops.append(Loop(breaks))
    ends = statements.run_from(frame, state, body)
    return ends + frame.loops.pop().continues


def _loop(
    frame: Frame,
    statement: nodes.ForStmt | nodes.WhileStmt,
    enter: Callable[[], tuple[State | None, State | None]],
) -> list[State]:
    """Widens the variables until a pass changes none of them."""
    head = frame.state
    mistakes = frame.findings.mistakes if frame.findings else []
    kept = len(mistakes)
    passes = MAX_LOOP_PASSES if len(frame.loops) < 3 else 0
    for count in range(passes + 1):
        if count == passes:
            for name in sources.mentioned_names(statement) & head.variables.keys():
                frame.state = head
                frame.bind(name, UNKNOWN)
        frame.state, breaks = head.copy(), list[State]()
        going, finished = enter()
        following = merge([head, *_pass(frame, going, statement.body, breaks)])
        following.conditions, following.guarded = head.conditions, head.guarded
        settled = following.moved == head.moved and all(
            following.variables[name] == value for name, value in head.variables.items()
        )
        if settled or count == passes:
            break
        # The first pass is a real one, except in branches that may be meant for later passes.
        if count == 0:
            mistakes[kept:] = [m for m in mistakes[kept:] if m.conditions <= head.conditions]
            kept = len(mistakes)
        del mistakes[kept:]
        head = following
    if finished:
        finished.variables = following.variables | finished.variables
    ends = statements.as_one([*statements.run_from(frame, finished, statement.else_body), *breaks])
    for state in ends:
        state.conditions, state.guarded, state.before_split = head.conditions, head.guarded, None
    return ends


def jump(frame: Frame, statement: nodes.BreakStmt | nodes.ContinueStmt) -> list[State]:
    for loop in frame.loops[-1:]:
        (loop.breaks if isinstance(statement, nodes.BreakStmt) else loop.continues).append(
            frame.state
        )
    frame.jumps += 1
    return []
