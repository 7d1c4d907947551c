"""Compares what the checker finds with what PyTorch did."""

from collections.abc import Collection
from typing import NamedTuple

from published.cases import Case
from published.mistakes import Mutant
from published.truth import Target, TensorType, Truth, is_target
from typedtensor._static import Unknown
from typedtensor.checker import diagnostics
from typedtensor.checker.diagnostics import Diagnostic
from typedtensor.checker.observations import Observations, why_unchecked
from typedtensor.checker.project import Project
from typedtensor.checker.values import notation, properties
from typedtensor.checker.values.kinds import Array, Value, options_of


class Score(NamedTuple):
    lost: dict[Target, str]  # each with what the checker saw there
    wrong: dict[Target, str]
    false_errors: list[Diagnostic]
    missed: list[Mutant]


def of(case: Case, truth: Truth) -> Score:
    # The call is a file of the package, so that the checker takes all of that for the user's code.
    project, call = Project(raises=True), str(case.folder / "_call.py")
    project.update(call, case.program)
    observations = Observations()
    score = Score({}, {}, project.check(call, observations).diagnostics, [])
    inferred = {
        (module.path, node.lineno, node.col_offset): list(seen.called.values())
        for module, nodes in observations.nodes.items()
        for node, seen in nodes.items()
        if is_target(node)
    }
    for target, real in truth.types.items():
        values = [option for value in inferred.get(target, ()) for option in options_of(value)]
        shown = (why_unchecked(value) or notation.value_text(value) for value in values)
        text = f"{' | '.join(map(str, shown)) or 'not reached'}; really {sorted(real)}"
        if values and not all(any(_admits(value, type) for value in values) for type in real):
            score.wrong[target] = text
        elif not _is_exact(values, real):
            score.lost[target] = text
    known = {found.location for found in score.false_errors}
    for mutant in truth.raising:
        project.update(mutant.path, mutant.source)
        if not any(
            diagnostics.is_covered(found.code, ["tensor"]) and found.location not in known
            for found in project.check(call).diagnostics
        ):
            score.missed.append(mutant)
        project.update(mutant.path)
    return score


def _admits(value: Value, real: TensorType) -> bool:
    if not isinstance(value, Array):
        return isinstance(value, Unknown) and value.kind is None
    (shape, dtype), dims = real, value.type.shape
    runs = [position for position, dim in enumerate(dims) if dim.variadic]
    front, back = (dims[: runs[0]], dims[runs[-1] + 1 :]) if runs else (dims, ())
    pairs = [*zip(front, shape, strict=False), *zip(back[::-1], shape[::-1], strict=False)]
    return (
        (len(shape) >= len(dims) - len(runs) if runs else len(shape) == len(dims))
        and all(type(dim.size) is not int or dim.size == size for dim, size in pairs)
        and properties.may_be(value.type.dtype, properties.DTYPE[dtype])
    )


def _is_exact(values: Collection[Value], real: Collection[TensorType]) -> bool:
    """Whether the checker has just the real shapes and dtypes, and no unknown value beside them."""
    inferred = {
        (
            tuple(None if dim.variadic else dim.size for dim in value.type.shape),
            properties.possible(value.type.dtype),
        )
        for value in values
        if isinstance(value, Array)
    }
    is_vague = any(isinstance(value, Unknown) and value.kind is None for value in values)
    return not is_vague and inferred == {(shape, properties.DTYPE[name]) for shape, name in real}
