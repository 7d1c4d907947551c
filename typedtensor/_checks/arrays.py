"""Compiles an array hint for the native matcher, and answers the matcher's questions."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from typedtensor._checks import foreign
from typedtensor._checks.formulas import formula, inputs_of
from typedtensor._checks.mismatch import Mismatch, Place, wrong_class
from typedtensor._checks.nodes import Node, any_of, instance_of
from typedtensor._checks.wording import Dims, Failure
from typedtensor._errors import AnnotationError
from typedtensor._hints.arrays import ArrayHint, hint_text
from typedtensor._hints.grammar import Axis, Number, Variable
from typedtensor._hints.spec import ArraySpec, VariableKind, dtype_mask
from typedtensor._native.checker import Pattern, Scope
from typedtensor._static import possible, variable_of

LEAF_SCOPE = "leaf scope"  # the note that holds the `?` variables of the current leaf


def array_node(hint: ArrayHint) -> Node:
    parts = [spec_node(spec, hint_text(hint)) for spec in hint.specs]
    return any_of([*parts, *map(instance_of, hint.scalars)], hint_text(hint))


def spec_node(spec: ArraySpec, expected: str) -> Node:
    if not any(axis.per_leaf for axis in spec.shape):
        return Node(_Helper(spec, expected).pattern(), (spec,), deep=True)

    def keeping(per_leaf: bool) -> Pattern:
        axes = (a if a.per_leaf == per_leaf else replace(a, size=None) for a in spec.shape)
        return _Helper(replace(spec, axes=tuple(axes)), expected).pattern()

    shared, own = keeping(False), keeping(True)

    def check(value: object, scope: Scope, place: Place) -> Mismatch | None:
        mismatch: Mismatch | None = shared(value, scope, place)
        leaf = scope.notes and scope.notes.get(LEAF_SCOPE)
        if not leaf and not mismatch:
            raise AnnotationError(f"the '?' of {expected} needs a PyTree[leaf, \"T\"] around it")
        return mismatch or own(value, leaf, place)

    return Node(check, (spec,), deep=True)


class _Helper:
    def __init__(self, spec: ArraySpec, expected: str) -> None:
        self.spec, self.expected = spec, expected

    def pattern(self) -> Pattern:
        spec = self.spec
        demands = [(possible(bits), variable_of(bits) or None) for bits in spec.demands]
        demands[VariableKind.DTYPE] = dtype_mask(spec), demands[VariableKind.DTYPE][1]
        axes = tuple(
            (_size(axis), inputs_of(axis), axis.name, spec.name_variable(axis), axis.may_be_1)
            for axis in spec.shape
        )
        variadic = next((i for i, axis in enumerate(spec.shape) if axis.variadic), -1)
        return Pattern(self, spec.array, tuple(demands), axes, variadic)

    # The matcher calls the rest.

    plain_shape = staticmethod(foreign.plain_shape)
    read_properties = staticmethod(foreign.read_properties)

    def judge_dtype(self, dtype: object) -> int:
        """The dtype's code, complemented if the hint refuses it."""
        name = foreign.dtype_name(dtype)
        code = foreign.code_of(VariableKind.DTYPE, name)
        return code if self.spec.allows_dtype(name) else ~code

    def wrong_class(self, value: object, place: Place) -> Mismatch:
        return wrong_class(value, place, self.expected)

    def mismatch(
        self,
        problem: str,
        entry: int,
        axis: int,
        detail: object,
        shape: Dims,
        place: Place,
        scope: Scope,
    ) -> Mismatch:
        failure = Failure(self.spec, problem, entry, axis, detail, shape, scope.bindings())
        return Mismatch(failure.kind, place, failure.words)


def _size(axis: Axis) -> Any:
    if isinstance(axis.size, Number):
        return axis.size.value
    if isinstance(axis.size, Variable):
        return axis.size.name
    return axis.size and formula(axis)
