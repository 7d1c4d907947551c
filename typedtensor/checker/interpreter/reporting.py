"""Turns a mistake into a finding, with the calls that led to it and the origins of its sizes."""

from __future__ import annotations

import ast
import itertools
import re
from collections.abc import Iterator, Sequence

from typedtensor._static import Unknown
from typedtensor.checker.diagnostics import Diagnostic, Mistake, Note, Place
from typedtensor.checker.interpreter.machine import Finding, Frame, Machine
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Size
from typedtensor.checker.values import notation
from typedtensor.checker.values.kinds import (
    Array,
    Call,
    Object,
    Value,
    elements,
    is_size,
    is_tuple,
)

MAX_ORIGINS = 4
MAX_STEPS = 10_000  # back through the operations that made an array


def report(
    m: Machine, code: str, message: str, operands: Sequence[Value] = (), node: ast.AST | None = None
) -> None:
    """Reports a mistake in what the machine is running, or at `node` of the same frame.

    It is placed at the innermost line of the user's code. A function with hints is checked on its
    own, though, so a mistake that only one call shows is placed at that call.
    """
    m.mistakes += 1
    if m.muted:
        return
    if node is not None:
        m.frame.node = node
    frames = [frame for frame in m.frame.stack() if frame.user is frame]
    hinted = next((i for i, frame in enumerate(frames) if frame.is_hinted and frame.depth), None)
    site = len(frames) - 1 if hinted is None else hinted - 1
    notes = [
        Note(caller.place.location, f"{name_of(callee)}() is called here")
        for caller, callee in reversed(list(itertools.pairwise(frames[: site + 1])))
    ]
    if hinted is not None:
        message = f"in {name_of(frames[hinted])}(): {message}"
        notes.insert(0, Note(frames[-1].place.location, "the operation is here"))
    arrays = [operand for operand in operands if isinstance(operand, Array)]
    given = ", ".join(notation.value_text(array) or "" for array in arrays)
    diagnostic = Diagnostic(
        frames[site].place.location,
        code,
        "; ".join(line.strip() for line in message.splitlines()),
        operands=given and f"given {given}",
        origins=tuple(dict.fromkeys(_origins(arrays, message)))[:MAX_ORIGINS],
        calls=tuple(notes),
    )
    inside = None if hinted is None else frames[hinted].function
    m.findings.append(Finding(diagnostic, m.conditions, inside))


def name_of(frame: Frame) -> str:
    if frame.function is None:
        return frame.module.name
    receiver = next(iter(frame.arguments.values()), None)
    cls = frame.function.cls and (
        receiver.cls if isinstance(receiver, Object) else frame.function.cls
    )
    return f"{cls.short_name}.{frame.function.name}" if cls else frame.function.name


def _origins(arrays: Sequence[Array], message: str) -> Iterator[Note]:
    """For each size that the message's last clause names."""
    sizes = [d.size for array in arrays for d in array.type.shape if is_size(d.size)]
    names = symbolic.distinct_names(sizes)
    words = {word.strip(",()") for word in re.split(r"\s+", message.splitlines()[-1])}
    for array in arrays:
        for dim in array.type.shape:
            if (
                is_size(size := dim.size)
                and (text := symbolic.text(size, names)).strip("()") in words
            ):
                place = _origin(array, size)
                if place and place.module:
                    yield Note(place.location, f"size {text} comes from here")


def _origin(array: Array, size: Size) -> Place | None:
    """The earliest operation that gave an array a dim of this size."""
    for _ in range(MAX_STEPS):
        if array.step is None:
            break
        holders = (
            operand
            for operand in array.step.operands
            if isinstance(operand, Array) and any(dim.size == size for dim in operand.type.shape)
        )
        if (earlier := next(holders, None)) is None:
            return array.step.place
        array = earlier
    return None


AFTER_MISTAKE = Unknown(reason="the operation that gave it has a mistake")


def refuse(m: Machine, mistake: Mistake, given: Call) -> Value:
    """Reports what a library's rule has raised, and gives the call's result."""
    operands = [*given.args, *given.keywords.values()]
    inner = [item for operand in operands if is_tuple(operand) for item in elements(operand)]
    report(m, mistake.code, mistake.message, operands + inner)
    return AFTER_MISTAKE
