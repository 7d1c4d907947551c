"""Which variables a signature binds and reads."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Collection, Iterable, Iterator
from types import CodeType
from typing import Any, TypeGuard

from typedtensor._checks.formulas import inputs_of
from typedtensor._checks.mismatch import Mismatch, Names, Place
from typedtensor._checks.wording import PROPERTY_ERRORS, Binding, latest
from typedtensor._errors import ShapeError
from typedtensor._hints.grammar import Argument, ShapeSyntaxError, Variable, leaves, parse
from typedtensor._hints.spec import ArraySpec, VariableKind
from typedtensor._native.checker import Scope
from typedtensor._static import variable_of

_BINDERS = frozenset({"checked", "isinstance", "check_local"})


def bound_sizes(specs: Iterable[ArraySpec]) -> set[str]:
    axes = (axis for spec in specs for axis in spec.shape)
    return {
        axis.size.name for axis in axes if isinstance(axis.size, Variable) and not axis.variadic
    }


def mentioned(specs: Iterable[ArraySpec]) -> set[str]:
    """Every variable, of whatever kind."""
    found: set[str | None] = set()
    for spec in specs:
        found.update(variable_of(bits) or None for bits in spec.demands)
        for axis in spec.shape:
            found.update(term.name for term in leaves(axis.size) if isinstance(term, Variable))
            found.add(spec.name_variable(axis))
    return {name for name in found if name}


def unbound_axis(
    specs: Iterable[ArraySpec], sizes: Collection[str], arguments: Collection[str] | None = None
) -> str | None:
    """Says which axis, if any, reads a variable or an argument that is not among those given."""
    for axis in (axis for spec in specs for axis in spec.shape):
        for name in inputs_of(axis):
            if name not in sizes:
                advice = f"; for the argument, write {{{name}}}" * (name in (arguments or ()))
                return f'the axis "{axis.text}" reads {name}, which nothing binds{advice}'
        for term in leaves(axis.size) if arguments is not None else ():
            if isinstance(term, Argument) and term.name not in (arguments or ()):
                return f'the axis "{axis.text}" reads {term.name}, which is not a parameter'
    return None


def specs_in_body(function: Any) -> list[ArraySpec]:
    """The shapes that `x.checked("...")`, `isinstance` and annotated locals may use."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    codes = list(_codes(code)) if code else []
    specs = []
    if any(_BINDERS.intersection(code.co_names) for code in codes):
        for text in (each for code in codes for each in code.co_consts if isinstance(each, str)):
            if text != function.__doc__:
                with contextlib.suppress(ShapeSyntaxError):
                    specs.append(ArraySpec(None, axes=parse(text)))
    return specs


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def is_size(value: object) -> TypeGuard[int]:
    return type(value) is int and 0 <= value < 2**62


def tie(
    scope: Scope, kind: VariableKind, variable: str, value: Any, place: Place
) -> Mismatch | None:
    """Binds a variable to a plain value, such as an int argument."""
    if scope.bind(kind, variable, value, place):
        return None
    known = latest(scope.bindings())[kind, variable]
    shown = tuple((size, None) for size in value) if kind == VariableKind.VARIADIC else value

    def words(names: Names) -> str:
        given = Binding(kind, variable, shown, place, (), -1).equation()
        return f"gives {given}, but {known.text(names)}"

    return Mismatch(PROPERTY_ERRORS[kind] if kind < VariableKind.SIZE else ShapeError, place, words)
