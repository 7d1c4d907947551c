"""Compares what the checker says of short programs with what PyTorch does when it runs them."""

import textwrap
import warnings
from collections import Counter
from dataclasses import dataclass, field

import torch

from typedtensor.checker import diagnostics
from typedtensor.checker.project import Project
from typedtensor.checker.values import notation, properties
from typedtensor.checker.values.kinds import Array, Dict, List, is_counted, is_tuple, options_of

PRELUDE = """\
import math
import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils import data
from torch import distributions as D
"""
STRICTER = (diagnostics.MISSING_TRANSPOSE, diagnostics.OUTER_PRODUCT)
NAMES = {}
exec(PRELUDE, NAMES)


@dataclass
class Case:
    """`source` ends in an expression. `outcome` is its value, or the exception that it raised."""

    source: str
    outcome: object


@dataclass
class Verdict:
    faults: list = field(default_factory=list)
    inexact: list = field(default_factory=list)
    missed: list = field(default_factory=list)
    counts: Counter = field(default_factory=Counter)

    @property
    def inferred(self):
        return 1 - len(self.inexact) / self.counts["ran"]

    @property
    def caught(self):
        return 1 - len(self.missed) / self.counts["raised"]


def attempt(action):
    try:
        with warnings.catch_warnings(action="ignore"):
            return action()
    except Exception as error:
        return error


def run(source):
    *statements, last = textwrap.dedent(source).strip().splitlines()
    names = dict(NAMES)

    def action():
        exec("\n".join(statements), names)
        return eval(last, names)

    try:
        return Case("\n".join([*statements, last]), attempt(action))
    finally:
        torch.set_default_dtype(torch.float32)
        torch.set_default_device(None)


def check(text):
    project = Project(raises=True)
    project.update("program.py", text)
    return project.check("program.py")


def judge(cases, as_programs=False):
    """Each case is a function of one file, or with `as_programs` the top level of its own."""
    verdict = Verdict()
    for group in [[case] for case in cases] if as_programs else [cases]:
        lines, owners = PRELUDE.splitlines(), {}
        for number, case in enumerate(group):
            *statements, last = case.source.splitlines()
            body = [*statements, f"reveal_type({last})"]
            if not as_programs:
                body = [f"def case{number}(unknown):", *(f"    {line}" for line in body)]
            owners |= {len(lines) + offset + 1: number for offset in range(len(body))}
            lines += body
        report = check("\n".join(lines))
        assert not [d for d in report.diagnostics if d.code in ("syntax", diagnostics.LIMIT)]
        errors = {owners[d.location.line]: d for d in reversed(report.diagnostics)}
        revealed = {owners[place.line]: value for place, value in report.revealed}
        for number, case in enumerate(group):
            _judge(verdict, case, errors.get(number), revealed.get(number))
    return verdict


def _judge(verdict, case, error, inferred):
    if error and "tt." in error.message:
        verdict.faults.append(f"{case.source}\n  speaks of typedtensor: {error.message}")
    if isinstance(case.outcome, Exception):
        verdict.counts["raised"] += 1
        if not error:
            verdict.missed.append(f"{case.source}\n  {str(case.outcome)[:100]}")
    elif error and error.code not in STRICTER:
        verdict.faults.append(f"{case.source}\n  false error: {error.message}")
    elif not error and _tensors(case.outcome):
        verdict.counts["ran"] += 1
        shown = f"{case.source}\n  is {_shown(case.outcome)}, not {notation.value_text(inferred)}"
        fit = _fit(inferred, case.outcome)
        if not fit:
            (verdict.inexact if fit is None else verdict.faults).append(shown)


def _tensors(outcome):
    if isinstance(outcome, list | tuple | dict):
        parts = outcome.values() if isinstance(outcome, dict) else outcome
        return [tensor for part in parts for tensor in _tensors(part)]
    return [outcome] if isinstance(outcome, torch.Tensor) else []


def _shown(outcome):
    return " ".join(
        f"{x.dtype}{tuple(x.shape)}{'+grad' * x.requires_grad}" for x in _tensors(outcome)[:4]
    )


def _fit(inferred, real):
    """True if the type is exact, None if it is only not wrong, and False if it is wrong."""
    if len(options := options_of(inferred)) > 1:
        return None if any(_fit(option, real) is not False for option in options) else False
    if isinstance(inferred, Array):
        return isinstance(real, torch.Tensor) and _tensor_fit(inferred.type, real)
    items = inferred.stored if isinstance(inferred, List) else inferred
    if is_tuple(items) and is_counted(items):
        if not isinstance(real, list | tuple) or len(real) != len(items):
            return False
        return _all(map(_fit, items, real))
    if isinstance(inferred, Dict):
        return None
    if type(inferred) is int:
        return inferred == real
    return None if _tensors(real) else True


def _tensor_fit(declared, real):
    actual = (
        properties.asked("gradient", real.requires_grad),
        properties.DENSE if real.layout == torch.strided else properties.SPARSE,
        properties.asked("device", str(real.device)),
        properties.DTYPE.get(str(real.dtype).removeprefix("torch."), properties.ANY_VALUE),
    )
    fits = [
        (properties.possible(said) == got or None) if said & got else False
        for said, got in zip(declared[:4], actual, strict=True)
    ]
    if any(dim.variadic for dim in declared.shape):
        return _all([*fits, None if len(declared.shape) - 1 <= real.ndim else False])
    if len(declared.shape) != real.ndim:
        return False
    sizes = zip((dim.size for dim in declared.shape), real.shape, strict=True)
    return _all([*fits, *(said == got if type(said) is int else None for said, got in sizes)])


def _all(fits):
    fits = list(fits)
    return False if False in fits else None if None in fits else True
