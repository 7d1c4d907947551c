"""Loops. One whose items are known is unrolled. Any other is run until its state settles."""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection

from typedtensor.checker.interpreter import (
    assignment,
    branching,
    conditions,
    sequences,
)
from typedtensor.checker.interpreter.branching import JUMPED
from typedtensor.checker.interpreter.machine import Exits, Machine, Path, Raised
from typedtensor.checker.interpreter.scopes import Scope
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Polynomial, Size
from typedtensor.checker.source import scans
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.joining import Joiner, element_of
from typedtensor.checker.values.kinds import (
    READS,
    SOME_INT,
    UNKNOWN,
    Array,
    Dict,
    Items,
    List,
    Many,
    Object,
    OneOf,
    Span,
    Value,
    elements,
    is_counted,
)

MAX_PASSES = 5
MAX_WHILE = 128  # turns that are unrolled
# A loop over a range whose body has taken this many steps is most likely a training loop.
MAX_COUNTING_STEPS = 3000


def run_for(m: Machine, statement: ast.For | ast.AsyncFor) -> bool:
    source = m.evaluate(statement.iter)

    def body(item: Value) -> bool:
        assignment.assign(m, statement.target, item)
        return _turn(m, statement.body)

    def loop() -> bool:
        items = m.items_of(source)
        if isinstance(source, List) and source.kind == "iterator" and items:
            # A `break` would leave some of them.
            m.heap.set(
                source, "stored", (Many(element_of(m.heap, items) if len(items) < 8 else UNKNOWN),)
            )
        only_counts = isinstance(source, Span) and not _builds_or_indexes(m, statement)
        if not only_counts:
            return for_each(m, items, body, scans.names_bound(statement))
        # Inner loops share the outermost one's limit, or each level would multiply the work.
        frame, outer = m.frame, m.frame.counting_limit
        frame.counting_limit = outer or m.steps + MAX_COUNTING_STEPS
        try:
            return for_each(m, items, body, scans.names_bound(statement), frame.counting_limit)
        finally:
            frame.counting_limit = outer

    return _with_breaks(m, loop, statement.orelse)


def run_while(m: Machine, statement: ast.While) -> bool:
    def body() -> bool:
        test = conditions.test(m, statement.test)
        test.assume(True)
        return test.answer is not False and _turn(m, statement.body)

    def loop() -> bool:
        jumps, steps = m.jumps, m.steps
        for _ in range(MAX_WHILE):
            answer = conditions.test(m, statement.test).answer
            if answer is False:
                return True
            if (
                answer is None
                or m.jumps != jumps
                or m.steps > min(m.budget, steps + MAX_COUNTING_STEPS)
            ):
                break
            if not _turn(m, statement.body):
                return False
        _repeat(m, body, None, ())
        with m.silenced():
            return conditions.test(m, statement.test).answer is not True

    return _with_breaks(m, loop, statement.orelse)


def run_jump(m: Machine, statement: ast.Break | ast.Continue) -> bool:
    exits = m.frame.breaks if isinstance(statement, ast.Break) else m.frame.continues
    if exits is not None:
        branching.jump(m, exits)
    return False


def for_each(
    m: Machine,
    items: Items,
    body: Callable[[Value], bool],
    targets: Collection[str] = (),
    limit: int | None = None,
) -> bool:
    """Runs `body` on each item, and says whether the loop can come to its end."""
    limit = min(m.budget, limit or m.budget)
    for position, item in enumerate(items):
        rest = items[position:] if m.steps > limit else ()
        if len(rest) > 1:
            item = Many(element_of(m.heap, rest), sequences.length_of(rest))
        if type(item) is Many:
            _repeat(m, lambda item=item: body(sequences.one_of_many(m, item)), item.length, targets)  # type: ignore[misc]
        elif not body(item):
            return False
        if len(rest) > 1:
            break
    return True


def _builds_or_indexes(m: Machine, statement: ast.For | ast.AsyncFor) -> bool:
    text = m.frame.module.segment(statement)
    is_building = m.frame.function is not None and m.frame.function.name in scans.CONSTRUCTORS
    return (
        is_building
        or "getattr(" in text
        or any(f"[{name}" in text for name in scans.names_bound(statement))
    )


def _with_breaks(m: Machine, loop: Callable[[], bool], otherwise: list[ast.stmt]) -> bool:
    frame, before = m.frame, (m.jumps, m.guarded, m.muted)
    outer, breaks = frame.breaks, Exits(m.heap)
    frame.breaks = breaks
    try:
        ends = loop()
    except Raised:
        if not breaks.paths:
            raise
        m.frame, ends = frame, False
    finally:
        frame.breaks = outer
    ends = ends and m.run_block(otherwise)
    return _landed(m, breaks, ends, before)


def _turn(m: Machine, body: list[ast.stmt]) -> bool:
    frame, before = m.frame, (m.jumps, m.guarded, m.muted)
    outer, continues = frame.continues, Exits(m.heap)
    frame.continues = continues
    try:
        ends = m.run_block(body)
    except Raised:
        if not continues.paths:
            raise
        m.frame, ends = frame, False
    finally:
        frame.continues = outer
    return _landed(m, continues, ends, before)


def _landed(m: Machine, exits: Exits, arrives: bool, before: tuple[int, bool, int]) -> bool:
    arrives = branching.land(m, exits, arrives) is not JUMPED
    if m.jumps == before[0]:
        m.guarded, m.muted = before[1:]
    return arrives


def _repeat(
    m: Machine, body: Callable[[], bool], count: Size | None, targets: Collection[str]
) -> None:
    """Runs a body that runs any number of times, joining each pass into the state before it."""
    heap, frame, findings = m.heap, m.frame, m.findings
    since, first_owner, first_read = heap.clock + 1, symbolic.new_owner(), next(READS)
    unbound = set(targets)
    appended: dict[List, list[Items]] = {}
    kept, jumps = len(findings), m.jumps
    for number in range(MAX_PASSES + 1):
        # Only the last pass holds of every turn. The first is a real turn, if the loop runs at all.
        certain = [f for f in findings[kept:] if number == 1 and f.conditions == m.conditions]
        findings[kept:] = certain
        kept = len(findings)
        try:
            paths = branching.explore(m, [lambda: None if body() else JUMPED], harmless=True)
        except Raised:
            paths, m.frame = [], frame
        if not paths:
            break
        cells = paths[0].cells
        for place, (holder, table, key, value) in list(cells.items()):
            if isinstance(holder, Scope) and table.get(key, ABSENT) is ABSENT:
                unbound.add(key)
            elif isinstance(holder, List) and key == "stored" and holder.last_read < first_read:
                known = len(holder.stored)
                if len(value) >= known and all(
                    a is b for a, b in zip(holder.stored, value, strict=False)
                ):
                    appended.setdefault(holder, []).append(value[known:])
                    del cells[place]
        start = len(heap.trail)
        branching.merge(m, [Path({}, m.known, 2**62), paths[0]], since)
        # A variable that the body is the first to assign does not carry into the next turn.
        changed = [c for c in heap.trail[start:] if c[0] is not frame.scope or c[2] not in unbound]
        if not changed:
            break
        if number >= MAX_PASSES - 1 or m.steps > 2 * m.budget:
            for holder, table, key, _ in changed:
                if table is not vars(holder):
                    heap.write(holder, table, key, UNKNOWN)
            if m.steps > 2 * m.budget:
                del findings[kept:]
                break
    for holder, passes in appended.items():
        if new := [item for items in passes for item in items]:
            regular = (
                len(set(map(len, passes))) == 1 and is_counted(tuple(new)) and m.jumps == jumps
            )
            length = symbolic.calculate("*", count, len(passes[0])) if regular else None
            element = Joiner(heap, since).all(elements(tuple(new)))
            element = _generalised(m, element, since, first_owner, set())
            heap.set(holder, "stored", (*holder.stored, Many(element, length)))


def _generalised(m: Machine, value: Value, since: int, owner: str, seen: set[int]) -> Value:
    """One turn's value as a stand-in for every turn's, whose fresh sizes are each its own."""

    def each(items: Collection[Value]) -> Items:
        return tuple(_generalised(m, item, since, owner, seen) for item in items)

    def varies(size: object) -> bool:
        return type(size) is Polynomial and symbolic.is_newer(size, owner)

    if varies(value):
        return SOME_INT
    if type(value) is tuple and len(seen) < 10_000:
        seen.add(len(seen))
        return each(value)
    if type(value) is OneOf:
        return OneOf(each(value.options))
    if type(value) is Many:
        length = None if varies(value.length) else value.length
        return Many(each([value.element])[0], length, value.dim)
    if (
        not isinstance(value, (Array, List, Dict, Object))
        or id(value) in seen
        or not m.heap.is_newer(value, since)
    ):
        return value
    seen.add(id(value))
    if isinstance(value, Array):
        shape = tuple(d._replace(size=None) if varies(d.size) else d for d in value.type.shape)
        value.type = value.type._replace(shape=shape)
    elif isinstance(value, List):
        value.stored = each(value.stored)
    elif isinstance(value, Dict):
        value.entries = dict(zip(value.entries, each(value.entries.values()), strict=True))
    else:
        value.attributes.update(zip(value.attributes, each(value.attributes.values()), strict=True))
    return value
