"""Finds the most general shapes that a function's parameters can have.

The calls in sight give each parameter's rank, and each axis starts as a variable of its own. The
body then runs on those variables. Where it brings two sizes together, and the calls bear that out,
one takes the other's place and the body runs again. So sizes that are equal by chance stay apart.
"""

from __future__ import annotations

import ast
import itertools
from collections.abc import Mapping, Sequence, Set
from typing import TypeAlias

from typedtensor._static import ArrayType, Dim
from typedtensor.checker import trials
from typedtensor.checker.interpreter.world import World
from typedtensor.checker.observations import SeenCall, is_unchecked
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Atom, Origin, Size
from typedtensor.checker.source import scans
from typedtensor.checker.values.heap import STATIC
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Array,
    Function,
    OneOf,
    Value,
    is_anything,
    is_size,
    options_of,
)
from typedtensor.checker.values.properties import ANY_VALUE, GROUP

MAX_ROUNDS = 12
_NAMED = {Origin.DECLARED, Origin.PARAMETER, Origin.UNTYPED}
_GROUPS = "Bool Float Complex Int UInt Integer Inexact Real Num Shaped".split()

# What each call gives for one size, or None where that is not known.
Column: TypeAlias = tuple[object, ...]


class Axis:
    def __init__(self, parameter: str, position: int, column: Column, variadic: bool) -> None:
        self.parameter, self.position, self.column = parameter, position, column
        self.variadic, self.may_be_1 = variadic, False
        self.atom = Atom(f"{parameter}{position}", Origin.DECLARED, symbolic.new_owner())
        self.size: Size = symbolic.polynomial_of(self.atom)


class Slot:
    """An array among the arguments."""

    def __init__(self, example: Array, group: str, axes: list[Axis]) -> None:
        self.library, self.group, self.axes = example.library, group, axes


# What a parameter holds. A `OneOf` is some other form or None.
Form: TypeAlias = "Slot | OneOf | tuple[Form, ...]"


class General:
    """The solution for one function."""

    def __init__(
        self,
        world: World,
        function: Function,
        calls: Sequence[SeenCall],
        ints: Mapping[ast.AST, Set[str]],
        ties_alike: bool = False,
    ) -> None:
        """`ties_alike` also ties two parameters' axes for being in the same place and equal."""
        self.function, self.calls, self.ints = function, calls, ints
        self.axes: list[Axis] = []
        self.forms: dict[str, Form] = {}
        spec = function.node.args
        defaults = scans.defaults_in(spec)
        for parameter in (*spec.posonlyargs, *spec.args, *spec.kwonlyargs):
            name, known = parameter.arg, len(self.axes)
            default = ast.unparse(defaults[name]) if name in defaults else ""
            values = [call.arguments[name] for call in calls]
            is_optional = default == "None" or _allows_none(parameter.annotation)
            if default in ("", "None") and (form := self._form(name, values, is_optional)):
                self.forms[name] = form
            else:
                del self.axes[known:]
        self.columns: dict[Size, Column] = {axis.size: axis.column for axis in self.axes}
        self._tie(ties_alike)
        self.trial = self._run(world)
        for _ in range(MAX_ROUNDS):
            changes = [self._meet(*pair) for pair in self.trial.compared]
            if not (any(changes) or self._fix_flattened()):
                break
            self.trial = self._run(world)

    def column(self, size: Size) -> Column:
        if size in self.columns:
            return self.columns[size]
        atoms = list(symbolic.variables_in(size))
        parts = [self.columns.get(symbolic.polynomial_of(atom)) for atom in atoms]
        found: list[object] = []
        for i in range(len(self.calls)):
            values = {a: v for a, c in zip(atoms, parts, strict=True) if c and is_size(v := c[i])}
            found.append(symbolic.substitute(size, values) if len(values) == len(atoms) else None)
        return tuple(found)

    def free_axes(self, size: Size) -> list[Axis]:
        """The axes whose variables are in it."""
        return [axis for axis in self.axes if axis.atom in symbolic.variables_in(size)]

    def _form(self, name: str, values: list[Value], is_optional: bool = False) -> Form | None:
        present = [[o for o in options_of(value) if o is not None] for value in values]
        if any(len(options) > 1 for options in present) or not any(present):
            return None
        is_optional |= any(o is None for value in values for o in options_of(value))
        given = [options[0] if options else None for options in present]
        tuples = [value for value in given if type(value) is tuple]
        form: Form | None
        if tuples and len(tuples) == sum(map(bool, present)) and len(set(map(len, tuples))) == 1:
            items = [
                self._form(name, [v[i] if type(v) is tuple else _ABSENT for v in given])
                for i in range(len(tuples[0]))
            ]
            form = tuple(filter(None, items)) if all(items) else None
        else:
            form = self._slot(name, [_ABSENT if v is None else v for v in given])
        return OneOf((form, None)) if form and is_optional else form

    def _slot(self, name: str, values: list[Value]) -> Slot | None:
        given = [value for value in values if value is not _ABSENT]
        arrays = [value for value in given if isinstance(value, Array)]
        shapes = [
            v.type.shape if isinstance(v, Array) and not is_unchecked(v) else None for v in values
        ]
        known = [shape for shape in shapes if shape is not None]
        is_mixed = not all(isinstance(v, Array) or is_anything(v) for v in given)
        if not known or is_mixed or len({array.library for array in arrays}) > 1:
            return None
        # An argument that the checker lost track of may be anything, unless the body refuses that.
        if len(known) < len(given) and _unpacked_rank(self.function, name) != len(known[0]):
            return None
        dtype = ANY_VALUE if len(arrays) < len(given) else 0
        for array in arrays:
            dtype |= array.type.dtype
        axes = []
        rank = len(known[0])
        if len(set(map(len, known))) > 1 or any(dim.variadic for shape in known for dim in shape):
            rank = int(all(shape and not shape[-1].variadic for shape in known))
            leading = (None if s is None else s[: len(s) - rank] for s in shapes)
            axes.append(Axis(name, 0, tuple(leading), variadic=True))
        for back in range(-rank, 0):
            column = tuple(shape[back].size if shape else None for shape in shapes)
            axes.append(Axis(name, len(axes), column, variadic=False))
        self.axes += axes
        return Slot(arrays[0], group_of(dtype), axes)

    def _run(self, world: World) -> trials.Trial:
        given = {name: _value_of(form) for name, form in self.forms.items()}
        trial = trials.run(world, self.function, given, self.ints)
        for path, size in trial.sizes.items():
            if not isinstance(size, int):
                self.columns.setdefault(size, tuple(call.sizes.get(path) for call in self.calls))
        self.replaced: dict[Atom, Size] = {}  # since this run
        return trial

    def _tie(self, ties_alike: bool) -> None:
        first: dict[tuple[int, Column], Size] = {}
        for axis in self.axes:
            if axis.variadic or ties_alike:
                axis.size = first.setdefault((axis.position, axis.column), axis.size)

    def _meet(self, a: Size, b: Size) -> bool:
        """Acts on two sizes that the body brings together. Gives whether any axis has changed."""
        a, b = (symbolic.substitute(size, self.replaced) for size in (a, b))
        if a == b or not symbolic.origins_of(a) | symbolic.origins_of(b) <= _NAMED:
            return False
        # The later axis gives way, so that an expression mentions only earlier ones.
        for axis in reversed(self.axes):
            own = symbolic.polynomial_of(axis.atom)
            other = b if a == own else a
            if (
                own not in (a, b)
                or axis.variadic
                or axis in self.free_axes(other)
                or other in (0, 1)
            ):
                continue
            theirs = self.column(other)
            if not any(theirs) and not self.free_axes(other) and 1 not in axis.column:
                theirs = self.columns[other] = axis.column  # a constructor's, which nothing keeps
            pairs = [pair for pair in zip(axis.column, theirs, strict=True) if None not in pair]
            if agree(axis.column, theirs):
                return self._replace(axis, other)
            if pairs and all(mine in (1, their) for mine, their in pairs):
                is_1 = all(mine == 1 for mine in axis.column if mine is not None)
                for sharer in self.axes:
                    sharer.may_be_1 |= sharer.size == own and not is_1
                return self._replace(axis, 1 if is_1 else other)
        # `b*t` rows meet `n*m` targets.
        if all(len(symbolic.terms_of(size)) == 1 for size in (a, b)) and agree(
            *map(self.column, (a, b))
        ):
            for x, y in itertools.product(self.free_axes(a), self.free_axes(b)):
                if x is not y and x.position == y.position and agree(x.column, y.column):
                    first, last = sorted((x, y), key=self.axes.index)
                    return self._replace(last, first.size)
        for size, constant in ((a, b), (b, a)):
            is_ours = len(self.free_axes(size)) == len(symbolic.variables_in(size))
            is_fixed = isinstance(constant, int) and constant > 1
            if is_ours and is_fixed and agree(self.column(size), self.column(constant)):
                return self._fix(size)
        return False

    def _fix_flattened(self) -> bool:
        """After `x.view(-1, 400)` the rows are the batch only for images of one size."""
        result = self.trial.result
        for item in result if type(result) is tuple else (result,):
            first = item.type.shape[0].size if isinstance(item, Array) and item.type.shape else None
            if is_size(first) and any(atom.parts for atom in symbolic.atoms_in(first)):
                batches = (axis.column for axis in self.free_axes(first) if axis.position == 0)
                if self.column(first) in batches and self._fix(first):
                    return True
        return False

    def _fix(self, size: Size) -> bool:
        """Gives its variables, but for a batch, the one value that they have in all calls."""
        changed = False
        for axis in self.free_axes(size):
            values = set(axis.column) - {None}
            if axis.position and len(values) == 1 and isinstance(value := values.pop(), int):
                changed = self._replace(axis, value)
        return changed

    def _replace(self, axis: Axis, size: Size) -> bool:
        new = {axis.atom: size}
        self.replaced = {a: symbolic.substitute(s, new) for a, s in self.replaced.items()} | new
        for each in self.axes:
            each.size = symbolic.substitute(each.size, new)
        return True


_ABSENT = object()  # in a call that gives None in an array's place


def agree(a: Column, b: Column) -> bool:
    """Whether they are equal in some call, and in every call where both are known."""
    pairs = [pair for pair in zip(a, b, strict=True) if None not in pair]
    different = [pair for pair in pairs if pair[0] != pair[1]]
    is_lost = all(any(is_size(s) and symbolic.is_opaque(s) for s in pair) for pair in different)
    return len(different) < len(pairs) and is_lost and not any(1 in pair for pair in different)


def group_of(dtype: int) -> str:
    """A kind such as `Float`, since the code most likely takes every precision of it."""
    return next(group for group in _GROUPS if not dtype & ANY_VALUE & ~GROUP[group])


def _allows_none(annotation: ast.expr | None) -> bool:
    text = ast.unparse(annotation) if annotation else ""
    return "None" in text or "Optional" in text


def _value_of(form: object) -> Value:
    if isinstance(form, Slot):
        shape = tuple(Dim(axis.size, None, axis.variadic) for axis in form.axes)
        return Array(STATIC, form.library, ArrayType(dtype=GROUP[form.group], shape=shape))
    if isinstance(form, OneOf):
        return OneOf((_value_of(form.options[0]), None))
    return tuple(map(_value_of, form)) if isinstance(form, tuple) else UNKNOWN


def _unpacked_rank(function: Function, name: str) -> int | None:
    """The rank that `a, b = name.shape` demands on every path."""
    for statement in getattr(function.node, "body", ()):
        inner = list(scans.flattened([statement]))
        if any(isinstance(s, ast.Return) or name in scans.names_bound(s) for s in inner):
            break
        if isinstance(statement, ast.Assign) and isinstance(
            names := statement.targets[0], ast.Tuple
        ):
            is_shape = ast.unparse(statement.value) in (f"{name}.shape", f"{name}.size()")
            if is_shape and not any(isinstance(item, ast.Starred) for item in names.elts):
                return len(names.elts)
    return None
