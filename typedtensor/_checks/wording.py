"""Says why an array did not match, from what the native matcher reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from typedtensor import _errors as errors
from typedtensor._checks.foreign import OPEN_SIZE, VALUES
from typedtensor._checks.formulas import inputs_of
from typedtensor._checks.mismatch import Names, Place, place_text
from typedtensor._hints.grammar import Axis, Variable
from typedtensor._hints.spec import ArraySpec, VariableKind
from typedtensor._properties import ANY_CUDA, ANY_VALUE
from typedtensor._static import possible, variable_of

Dims = tuple[tuple[int, str | None], ...]

PROPERTY_ERRORS = (errors.GradientError, errors.LayoutError, errors.DeviceError, errors.DTypeError)
_PROPERTY_LABELS = ("requires_grad=", "layout ", "device ", "dtype ")


def shape_text(dims: Dims) -> str:
    words = [
        (f"{name}:" if name else "") + ("?" if size == OPEN_SIZE else str(size))
        for size, name in dims
    ]
    return f"({', '.join(words)}{',' if len(words) == 1 else ''})"


class Binding(NamedTuple):
    """A row of `Scope.bindings()`."""

    kind: int
    variable: str
    value: Any
    place: Place
    shape: Dims
    axis: int

    def equation(self) -> str:
        if self.kind == VariableKind.VARIADIC:
            return f"*{self.variable} = {shape_text(self.value)}"
        if self.kind == VariableKind.DIM_NAME:
            return f"{self.variable} is named {self.value!r}"
        value = (
            self.value
            if self.kind == VariableKind.SIZE
            else VALUES[VariableKind(self.kind)][self.value]
        )
        return f"{self.variable} = {value}"

    def text(self, names: Names) -> str:
        """`n = 16, from axis 1 of 'q' (batch:8, seq:16)`."""
        origin = place_text(self.place, names)
        if self.axis >= 0:
            axis = "" if self.kind == VariableKind.VARIADIC else f"axis {self.axis} of "
            origin = f"{axis}{origin} {shape_text(self.shape)}"
        return f"{self.equation()}, from {origin}"


def latest(rows: list[tuple[Any, ...]]) -> dict[tuple[int, str | None], Binding]:
    return {row[:2]: Binding(*row) for row in rows}


@dataclass
class Failure:
    spec: ArraySpec
    problem: str
    entry: int  # of the spec's axes or demands
    axis: int
    detail: Any  # a property's code, or a formula's value
    shape: Dims
    rows: list[tuple[Any, ...]]

    @property
    def kind(self) -> type[errors.TensorTypeError]:
        return PROPERTY_ERRORS[self.entry] if "property" in self.problem else errors.ShapeError

    def words(self, names: Names) -> str:
        bound = {key: binding.text(names) for key, binding in latest(self.rows).items()}
        if "property" not in self.problem:
            claim = f"has shape {shape_text(self.shape)}, expected {self.spec.shape_text}"
            return f"{claim}\n  {self._shape_reason(bound)}"
        kind = VariableKind(self.entry)
        claim = f"has {_PROPERTY_LABELS[kind]}{VALUES[kind][self.detail]}, expected"
        if self.problem == "property":
            return f"{claim} {self._allowed(kind)}"
        variable = variable_of(self.spec.demands[kind])
        return f"{claim} {variable}\n  {bound[kind, variable]}"

    def _allowed(self, kind: VariableKind) -> str:
        allowed = possible(self.spec.demands[kind])
        if kind == VariableKind.GRADIENT:
            return "WithoutGradient" if self.detail else "WithGradient"
        if kind == VariableKind.DTYPE and allowed == ANY_VALUE:
            found = VALUES[kind][self.detail]
            return next(group.name for group in self.spec.groups if found not in group)
        any_cuda = kind == VariableKind.DEVICE and allowed & ANY_CUDA == ANY_CUDA
        allowed &= ~ANY_CUDA if any_cuda else ANY_VALUE
        values = [value for code, value in enumerate(VALUES[kind]) if allowed >> code & 1]
        return " or ".join(values + ["cuda"] * any_cuda)

    def _shape_reason(self, bound: dict[tuple[int, str | None], str]) -> str:
        axes = self.spec.shape
        if self.problem == "rank":
            variadic = sum(axis.variadic for axis in axes)
            needed = f"{'at least ' if variadic else ''}{len(axes) - variadic}"
            return f"its rank is {len(self.shape)}, but the hint needs {needed}"
        wanted = axes[self.entry]
        variable = wanted.size.name if isinstance(wanted.size, Variable) else None
        if self.problem == "variadic":
            dims = self.shape[self.entry : self.entry + len(self.shape) - len(axes) + 1]
            earlier = bound[VariableKind.VARIADIC, variable]
            return f"its {wanted.text} is {shape_text(dims)}, but {earlier}"
        size, name = self.shape[self.axis]
        if self.problem == "name":
            return f"axis {self.axis} is named {name!r}, not {wanted.name!r}"
        if self.problem == "tied name":
            origin = bound[VariableKind.DIM_NAME, self.spec.name_variable(wanted)]
            return f"axis {self.axis} is named {name!r}, but {origin}"
        if self.problem == "formula":
            origins = (f"\n  {bound[VariableKind.SIZE, name]}" for name in inputs_of(wanted))
            value = f"{_size_text(wanted)} = {self.detail}"
            return f"axis {self.axis} is {size}, but {value}{''.join(origins)}"
        if variable:
            return f"axis {self.axis} is {size}, but {bound[VariableKind.SIZE, variable]}"
        return f"axis {self.axis} is {size}, not {'1 or ' * wanted.may_be_1}{_size_text(wanted)}"


def _size_text(axis: Axis) -> str:
    return (axis.text.partition("=")[2] if axis.name else axis.text).lstrip("#")
