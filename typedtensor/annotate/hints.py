"""Spells out the hints of one signature."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import NamedTuple

from typedtensor._static import Dim
from typedtensor.annotate import naming
from typedtensor.annotate.generalising import Axis, Column, General, Slot, agree, group_of
from typedtensor.checker.libraries.arrays import ArrayLibrary
from typedtensor.checker.observations import is_unchecked
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Size
from typedtensor.checker.source import scans
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Array,
    OneOf,
    Value,
    is_anything,
    is_size,
    number_kind,
    options_of,
)

RESULT = "return"
MAX_EXPRESSION = 32  # characters; a longer one is harder to read than `_`
_KINDS = ("Bool", "Float", "Complex", "Int", "UInt")


class HintToWrite(NamedTuple):
    group: str
    library: ArrayLibrary
    shape: str


Annotation = list[str | HintToWrite]  # pieces of its text
Signature = dict[str, Annotation]  # by parameter, or `RESULT`


class Speller:
    def __init__(self, general: General, names: naming.Names) -> None:
        self.general, self.names = general, names
        # The sizes that an earlier axis is sure to have bound, which an expression may mention.
        self.bound: set[Size] = set()
        self.mentioned: set[Size] = set()

    def signature(self) -> Signature:
        general = self.general
        found = {name: self._parameter(form, True) for name, form in general.forms.items()}
        result = self._result(general.trial.result, [call.result for call in general.calls])
        if result and any(isinstance(piece, HintToWrite) for piece in result):
            found[RESULT] = result
        return found

    def _parameter(self, form: object, is_given: bool) -> Annotation:
        if isinstance(form, Slot):
            shape = " ".join([self._axis(axis, is_given) for axis in form.axes])
            return [HintToWrite(form.group, form.library, shape)]
        if isinstance(form, OneOf):
            return [*self._parameter(form.options[0], False), " | None"]
        assert isinstance(form, tuple)
        return _tuple([self._parameter(item, is_given) for item in form])

    def _axis(self, axis: Axis, is_given: bool) -> str:
        size = axis.size
        if isinstance(size, int):
            return "#" * axis.may_be_1 + str(size)
        if symbolic.sole_atom(size) not in symbolic.variables_in(size) and self.general.free_axes(
            size
        ):
            return "_" if axis.may_be_1 else self._expression(size)
        self.mentioned.add(size)
        if is_given and not axis.may_be_1:
            self.bound.add(size)
        return "*" * axis.variadic + "#" * axis.may_be_1 + self.names[size]

    def _expression(self, size: Size) -> str:
        words = {}
        for atom in symbolic.variables_in(size):
            part = symbolic.polynomial_of(atom)
            sizes, calls = self.general.trial.sizes, self.general.calls
            paths = [p for p in sizes if sizes[p] == part and all(p in c.sizes for c in calls)]
            if part in self.bound and not any(
                a.variadic and a.size == part for a in self.general.axes
            ):
                words[atom] = self.names[part]
            elif paths:
                words[atom] = "{" + min(paths, key=len) + "}"
            else:
                return "_"
        text = symbolic.text(size, words)
        return text if len(text) <= MAX_EXPRESSION and not text.startswith("-") else "_"

    def _result(self, value: Value, seen: Sequence[Value]) -> Annotation | None:
        """`value` holds for all arguments, and `seen` is what each call gave."""
        if type(value) is not OneOf and (
            is_anything(value) or (isinstance(value, Array) and is_unchecked(value))
        ):
            return self._from_calls(seen)
        pieces: Annotation = []
        options = sorted(options_of(value), key=lambda option: option is None)
        known = (o for each in seen for o in options_of(each) if not is_anything(o))
        if not {_kind(option) for option in known} <= set(map(_kind, options)):
            return None
        for option in options:
            alike = [
                next((o for o in options_of(each) if _kind(o) == _kind(option)), UNKNOWN)
                for each in seen
            ]
            if (spelled := self._option(option, alike)) is None:
                return None
            pieces += [" | ", *spelled]
        return pieces[1:]

    def _option(self, value: Value, seen: Sequence[Value]) -> Annotation | None:
        if type(value) is tuple and value:
            items = [
                self._result(item, [each[i] if type(each) is tuple else UNKNOWN for each in seen])
                for i, item in enumerate(value)
            ]
            return _tuple(list(filter(None, items))) if all(items) else None
        if not isinstance(value, Array):
            kind = number_kind(value)
            return ["None"] if value is None else [kind.__name__] if kind else None
        shape, arrays = value.type.shape, [each for each in seen if isinstance(each, Array)]
        leading = next((i for i, dim in enumerate(shape) if dim.variadic), len(shape))
        ranks = (len(array.type.shape) for array in arrays if not is_unchecked(array))
        if sum(dim.variadic for dim in shape) > 1 or is_unchecked(value):
            return None
        if leading == len(shape) and any(rank != len(shape) for rank in ranks):
            return None
        words = [
            self._dim(dim, i, _column(seen, i if i < leading else i - len(shape)))
            for i, dim in enumerate(shape)
        ]
        group = group_of(value.type.dtype)
        if group not in _KINDS and len(arrays) == len(seen):
            group = _group_of_all(arrays)
        return [HintToWrite(group, value.library, " ".join(words))]

    def _dim(self, dim: Dim, position: int, column: Column) -> str:
        size = dim.size
        if dim.variadic:
            return f"*{self.names[size]}" if is_size(size) and size in self.bound else "..."
        if not is_size(size) or dim.may_be_1 or symbolic.is_opaque(size):
            return self._kept(position, column) if position == 0 else "_"
        expected = self.general.column(size)
        is_known = any(None not in pair for pair in zip(column, expected, strict=True))
        if is_known and not agree(column, expected):
            return "_"
        if size in self.mentioned:
            is_loose = size not in self.bound and any(a.may_be_1 for a in self.general.axes)
            return "_" if is_loose else self.names[size]
        if (name := naming.stated_name(size)) and name not in self.names.values():
            self.names[size] = name
            self.mentioned.add(size)
            return name
        return self._expression(size)

    def _from_calls(self, seen: Sequence[Value]) -> Annotation | None:
        """Where the body alone shows nothing, as when it runs a layer that it was given."""
        body = getattr(self.general.function.node, "body", ())
        returns = [s for s in scans.flattened(body) if isinstance(s, ast.Return)]
        arrays = [each for each in seen if isinstance(each, Array) and not is_unchecked(each)]
        if returns != body[-1:] or len(arrays) < len(seen):
            return None
        shapes = [array.type.shape for array in arrays]
        if len(set(map(len, shapes))) > 1 or any(dim.variadic for s in shapes for dim in s):
            return None
        words = [self._kept(i, _column(seen, i)) for i in range(len(shapes[0]))]
        return [HintToWrite(_group_of_all(arrays), arrays[0].library, " ".join(words))]

    def _kept(self, position: int, column: Column) -> str:
        """The name of a parameter's axis that has the same place and size in every call."""
        same = (a.size for a in self.general.axes if (a.position, a.column) == (position, column))
        # But for the batch, one value cannot tell a size that is kept from one equal by chance.
        is_kept = None not in column and (
            len(set(column)) > 1 or (position == 0 and 1 not in column)
        )
        return next((self.names[size] for size in same if is_kept and size in self.bound), "_")


def _kind(value: Value) -> object:
    return (tuple, len(value)) if type(value) is tuple else number_kind(value) or type(value)


def _column(values: Sequence[Value], position: int) -> Column:
    shapes = (v.type.shape if isinstance(v, Array) and not is_unchecked(v) else () for v in values)
    return tuple(s[position].size if -len(s) <= position < len(s) else None for s in shapes)


def _group_of_all(arrays: Sequence[Array]) -> str:
    dtype = 0
    for array in arrays:
        dtype |= array.type.dtype
    return group_of(dtype)


def _tuple(items: Sequence[Annotation]) -> Annotation:
    return ["tuple[", *[piece for item in items for piece in (", ", *item)][1:], "]"]
