"""Runs each side of a choice that cannot be decided, and joins the states that they end in."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from typedtensor.checker.interpreter.machine import Exits, Machine, Path, Raised
from typedtensor.checker.interpreter.scopes import Scope
from typedtensor.checker.sizes.symbolic import Size
from typedtensor.checker.values.heap import ABSENT, Holder, Mark, Table
from typedtensor.checker.values.joining import Joiner
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Array,
    Dict,
    List,
    Value,
    if_present,
    options_of,
)

JUMPED = object()  # what an arm gives if it has left by `return`, `break` or `continue`
Arm = Callable[[], Value]


def choose(
    m: Machine, arms: Sequence[Arm], harmless: bool = False, doubtful: bool = False
) -> Value:
    """Runs the arms from the same state, and gives the join of their values, or `JUMPED`."""
    return merge(m, explore(m, arms, harmless, doubtful))


def distribute(m: Machine, value: Value, use: Callable[[Value], Value]) -> Value:
    """Uses each option of a `OneOf` on a path of its own. None is left out, since it would fail."""
    options = options_of(if_present(value))
    if len(options) == 1:
        return use(options[0])
    return choose(m, [lambda option=option: use(option) for option in options], doubtful=True)


def explore(
    m: Machine, arms: Sequence[Arm], harmless: bool = False, doubtful: bool = False
) -> list[Path]:
    """The paths on which the arms end. The machine is left as it was before them.

    In a function that is followed from a call, the choice may well be fixed by arguments that the
    checker lost track of. A mistake then counts only if every arm has one. That is so for any
    `doubtful` choice, and never for a `harmless` one, which has nothing to do with sizes.
    """
    frame, heap = m.frame, m.heap
    doubtful = doubtful or bool(frame.module.dialect) or (frame.depth > 0 and not harmless)
    known, guarded, muted, sizes, modes = m.known, m.guarded, m.muted, frame.sizes, m.modes
    paths, first_finding, flawless, jumps, raised = [], len(m.findings), False, m.jumps, None
    completed, switched = False, dict[str, Value]()
    frame.forks += 1
    m.conditions += not harmless
    try:
        for arm in arms:
            mark, findings = heap.fork(), len(m.findings)
            m.guarded = guarded or not harmless
            try:
                value = arm()
            except Raised as error:
                raised, m.frame = error, frame
                m.surprises += 1
            else:
                completed, flawless = True, flawless or len(m.findings) == findings
                if value is not JUMPED:
                    paths.append(Path(heap.changes(mark), m.known, 2**62, value))
            heap.rewind(mark)
            if m.modes is not modes:
                switched |= {key: UNKNOWN for key in m.modes if m.modes[key] is not modes.get(key)}
            m.known, m.muted, frame.sizes, m.modes = known, muted, sizes, modes
    finally:
        frame.forks -= 1
        m.conditions -= not harmless
    m.guarded = guarded
    if switched:
        m.modes = {**modes, **switched}
    if doubtful and flawless and len(arms) > 1:
        del m.findings[first_finding:]
    if raised and not completed:
        raise raised
    if m.jumps != jumps and not harmless:
        # What follows runs only if the jump was not taken. The jump's target undoes this.
        m.guarded, m.muted = True, m.muted + doubtful
    return paths


def merge(m: Machine, paths: Sequence[Path], since: int | None = None) -> Value:
    """Moves the machine on to the join of paths that all start from its present state."""
    if not paths:
        return JUMPED
    heap, first = m.heap, paths[0]
    if len(paths) == 1:
        for holder, table, key, value in first.cells.values():
            heap.write(holder, table, key, value)
        m.known = first.known
        return first.value

    def common(a: Size, b: Size) -> Size | None:
        if len(paths) > 2:
            return None
        return a if paths[1].known.imply(a, b) else b if first.known.imply(a, b) else None

    joiner = Joiner(heap, since, common)
    cells = {place: cell for path in paths for place, cell in path.cells.items()}
    writes = []
    for place, (holder, table, key, _) in cells.items():
        before = table.get(key, ABSENT)
        values = [
            path.cells[place][3] if place in path.cells else before
            for path in paths
            if place in path.cells or not heap.is_newer(holder, path.time + 1)
        ]
        joined = values[0]
        for value in values[1:]:
            joined = joined if value is joined else _join(joiner, holder, table, key, joined, value)
        if joined is not before:
            writes.append((holder, table, key, joined))
    result = joiner.all(path.value for path in paths)
    for write in writes:
        heap.write(*write)
    m.known = first.known
    for path in paths[1:]:
        m.known = m.known.shared_with(path.known)
    return result


def _join(joiner: Joiner, holder: Holder, table: Table, key: str, a: Value, b: Value) -> Value:
    if isinstance(holder, Scope) and (a is ABSENT or b is ABSENT):
        return b if a is ABSENT else a  # a program does not read a name where it is unbound
    if table is not vars(holder):
        return joiner.join(a, b)
    if key == "rest":
        return joiner.rest(a, b)
    joins = {Array: joiner.types, List: joiner.items, Dict: joiner.entries}
    if key in ("type", "stored", "entries"):
        return joins[type(holder)](a, b)  # type: ignore[operator]
    return a is True or b is True  # a flag such as `is_open`


def snapshot(m: Machine, mark: Mark, value: Value = None) -> Path:
    return Path(m.heap.changes(mark), m.known, m.heap.clock, value)


def jump(m: Machine, exits: Exits, value: Value = None) -> None:
    exits.paths.append(snapshot(m, exits.mark, value))
    m.jumps += 1


def land(m: Machine, exits: Exits, arrives: bool, value: Value = None) -> Value:
    """Joins the paths that jumped here with the present one, if it `arrives` too."""
    if not exits.paths:
        return value if arrives else JUMPED
    paths = [*exits.paths, snapshot(m, exits.mark, value)] if arrives else exits.paths
    m.jumps -= len(exits.paths)
    m.heap.rewind(exits.mark)
    return merge(m, paths)
