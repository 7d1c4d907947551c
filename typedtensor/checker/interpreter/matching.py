"""Checks values against declared types, binding the variables of their shape strings."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator
from typing import NamedTuple

from typedtensor._hints import grammar
from typedtensor._hints.grammar import Axis
from typedtensor._static import UNCHECKED_SHAPE, ArrayType, Bits, Dim, Shape
from typedtensor.checker.diagnostics import Mistake
from typedtensor.checker.interpreter import promises, reporting
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.facts import is_informative
from typedtensor.checker.source.annotations import (
    Exactly,
    Hint,
    MappingOf,
    Scalar,
    SequenceOf,
    TupleOf,
    Type,
    Union,
)
from typedtensor.checker.values import notation, properties
from typedtensor.checker.values.kinds import (
    Array,
    Dict,
    Items,
    List,
    Many,
    Record,
    Value,
    if_present,
    is_anything,
    is_counted,
    is_size,
    is_tuple,
    options_of,
)
from typedtensor.checker.values.properties import ANY_VALUE


class Match(NamedTuple):
    label: str  # "argument 'x'", "the result"
    array: Array
    hint: Hint


class HintMistake(Mistake):
    def __init__(self, demand: Match, role: str, reason: str) -> None:
        found, wanted = notation.value_text(demand.array), hint_text(demand.hint)
        super().__init__(
            f"tensor-{role}", f"{demand.label} is {found}, expected {wanted}: {reason}"
        )


def hint_text(hint: Hint) -> str:
    shape = "..." if hint.axes is None else " ".join(axis.text for axis in hint.axes)
    return notation.type_text(hint.properties, hint.library.shown_class, shape)


class Matcher:
    def __init__(self, m: Machine, bindings: promises.Bindings, promised: bool = False) -> None:
        """`promised`: the hints are the function's own, and must hold for every caller."""
        self.m, self.bindings, self.promised = m, bindings, promised
        self.demands: list[Match] = []
        self.choices: list[list[Match]] = []
        self.sources: dict[str, tuple[Match, int]] = {}
        # For a variable that only `*#name` mentions, the dims that must broadcast with each other.
        self.broadcasting: dict[str, list[tuple[Match, int, Shape]]] = {}

    def expect(self, value: Value, expected: Type, label: str) -> None:
        value = if_present(value)
        if isinstance(expected, Hint):
            if isinstance(value, Array):
                self.demands.append(Match(label, value, expected))
        elif isinstance(expected, Union):
            options = [option for option in expected.options if not isinstance(option, Exactly)]
            if len(options) == 1:
                self.expect(value, options[0], label)
            elif isinstance(value, Array) and all(isinstance(o, (Hint, Scalar)) for o in options):
                self.choices.append(
                    [Match(label, value, o) for o in options if isinstance(o, Hint)]
                )
        elif isinstance(expected, (SequenceOf, TupleOf)) and (
            is_tuple(value) or isinstance(value, List)
        ):
            self._expect_items(value.items if isinstance(value, List) else value, expected, label)
        elif isinstance(expected, MappingOf) and isinstance(value, Dict):
            for key, entry in value.entries.items():
                self.expect(
                    entry, expected.fields.get(key, expected.value), f"item {key!r} of {label}"
                )

    def check(self, prefix: str = "", node: ast.AST | None = None) -> bool:
        try:
            self.solve()
        except HintMistake as mismatch:
            reporting.report(self.m, mismatch.code, prefix + mismatch.message, node=node)
            return False
        return True

    def solve(self) -> None:
        demands = self.demands + [choice[0] for choice in self.choices if len(choice) == 1]
        later: list[tuple[Match, Axis, int, Shape]] = []
        for demand in demands:
            self._match_properties(demand)
            self.m.evidence.shapes.add(demand.array.type.shape)
            for axis, index, dims in self._aligned(demand):
                if isinstance(axis.size, grammar.Variable) and not axis.may_be_1:
                    self._match_axis(demand, axis, index, dims)
                else:
                    later.append((demand, axis, index, dims))
        for entry in sorted(
            later, key=lambda entry: not isinstance(entry[1].size, grammar.Variable)
        ):
            self._match_axis(*entry)
        for choice in self.choices:
            if len(choice) > 1:
                self._match_any(choice)

    def _expect_items(self, items: Items, expected: SequenceOf | TupleOf, label: str) -> None:
        wanted = (
            [expected.element] * len(items) if isinstance(expected, SequenceOf) else expected.items
        )
        if isinstance(expected, SequenceOf) or (is_counted(items) and len(items) == len(wanted)):
            for i, (item, declared) in enumerate(zip(items, wanted, strict=True)):
                if type(item) is Many:
                    self.expect(item.element, declared, f"an item of {label}")
                else:
                    self.expect(item, declared, f"item {i} of {label}")

    def _match_any(self, choice: list[Match]) -> None:
        mismatches, known = [], self.m.known
        for demand in choice:
            bindings = copy.copy(self.bindings)
            bindings.sizes, bindings.properties = {**bindings.sizes}, {**bindings.properties}
            attempt = Matcher(self.m, bindings, self.promised)
            attempt.demands.append(demand)
            try:
                attempt.solve()
            except HintMistake as mismatch:
                mismatches.append(mismatch)
            self.m.known = known
        if len(mismatches) == len(choice):
            mismatches[0].message += ", and no other member of the union fits"
            raise mismatches[0]

    def _match_properties(self, demand: Match) -> None:
        for role in properties.ROLES:
            wanted: Bits = getattr(demand.hint.properties, role)
            if wanted == ANY_VALUE or (role == "gradient" and self.m.modes["gradient"] is not True):
                continue
            found: Bits = getattr(demand.array.type, role)
            if not properties.may_be(found, wanted):
                raise HintMistake(demand, role, _stated(role, found))
            if not (variable := properties.variable_of(wanted)):
                continue
            bound = self.bindings.properties.get(variable, wanted if self.promised else found)
            narrower = (
                properties.sole_index(found) is not None and properties.sole_index(bound) is None
            )
            ours, theirs = properties.variable_of(bound), properties.variable_of(found)
            if not properties.may_be(found, bound) or (
                ours not in ("", theirs) and (theirs or (self.promised and narrower))
            ):
                value = notation.property_text(role, bound)
                reason = (
                    f"{variable} may be any other" if variable == value else f"{variable} = {value}"
                )
                raise HintMistake(demand, role, f"{_stated(role, found)}, but {reason}")
            if not self.promised:
                self.bindings.properties[variable] = properties.both(bound, found)

    def _aligned(self, demand: Match) -> Iterator[tuple[Axis, int, Shape]]:
        """Each axis of the hint with the dims that it is known to cover, and their index."""
        axes, shape = demand.hint.axes, demand.array.type.shape
        if axes is None:
            return
        star = next((i for i, axis in enumerate(axes) if axis.variadic), None)
        variadic = [dim.size for dim in shape if dim.variadic]
        have, need = len(shape) - len(variadic), len(axes) - (star is not None)
        if (have > need and star is None) or (have < need and not variadic):
            least = "at least " * bool(variadic), "at least " * (star is not None)
            raise HintMistake(
                demand, "shape", f"it has {least[0]}{_dims(have)}, not {least[1]}{need}"
            )
        if star is not None and isinstance(name := axes[star].size, grammar.Variable):
            bound = self.bindings.sizes.get(name.name, ())
            alike = (
                variadic
                and None not in variadic
                and variadic == [d.size for d in bound if d.variadic]
            )
            if alike and not axes[star].may_be_1 and len(bound) + need != len(shape):
                excess = len(shape) - len(bound) - need
                raise HintMistake(
                    demand,
                    "shape",
                    f"it has {_dims(abs(excess))} too {'many' if excess > 0 else 'few'}",
                )
        front, back = (
            (axes, axes if variadic else ()) if star is None else (axes[:star], axes[star + 1 :])
        )
        leading, trailing = min(len(front), _fixed(shape)), min(len(back), _fixed(shape[::-1]))
        for i in range(leading):
            yield front[i], i, (shape[i],)
        if star is not None and (leading, trailing) == (len(front), len(back)):
            yield axes[star], leading, shape[leading : len(shape) - trailing]
        for i in range(-trailing, 0):
            yield back[i], i if variadic else i + len(shape), (shape[i],)

    def _match_axis(self, demand: Match, axis: Axis, index: int, dims: Shape) -> None:
        if axis.name and dims[0].name not in (None, axis.name):
            raise HintMistake(
                demand, "shape", f"axis {index} is named {dims[0].name!r}, not {axis.name!r}"
            )
        if axis.size is None or axis.per_leaf:
            return
        if not isinstance(axis.size, grammar.Variable):
            wanted = self.bindings.size(axis.size)
            if not self._agree(dims[0], Dim(wanted), axis):
                text = axis.text.rpartition("=")[2]
                found, value = _apart(dims, (Dim(wanted),))
                reason = f"not {text}" if text == value else f"but {text} = {value}"
                raise HintMistake(demand, "shape", f"axis {index} is {found}, {reason}")
            return
        name = axis.size.name
        if axis.name:
            dims = (dims[0]._replace(name=None),)
        if name not in self.bindings.sizes:
            if not axis.may_be_1 or (not axis.variadic and _is_never_1(dims[0])):
                self.bindings.sizes[name], self.sources[name] = dims, (demand, index)
            elif axis.variadic:
                self._match_broadcasting(demand, axis, index, dims, name)
        elif any(dim.variadic for dim in dims) == axis.variadic or axis.variadic:
            self._match_bound(demand, axis, index, dims, name)

    def _match_broadcasting(
        self, demand: Match, axis: Axis, index: int, dims: Shape, name: str
    ) -> None:
        earlier = self.broadcasting.setdefault(name, [])
        for source, source_index, other in earlier:
            for a, b in _paired(dims, other, broadcast=True) or ():
                if not _names_agree(a, b) or not (b.size == 1 or self._agree(a, b, axis)):
                    found, wanted = _apart(dims, other)
                    raise HintMistake(
                        demand,
                        "shape",
                        f'the axes from {index} on are "{found}", which do not broadcast with '
                        f'"{wanted}", from axis {source_index} of {source.label}',
                    )
        earlier.append((demand, index, dims))

    def _match_bound(self, demand: Match, axis: Axis, index: int, dims: Shape, name: str) -> None:
        bound = self.bindings.sizes[name]
        source, source_index = self.sources.get(name, (None, 0))
        pairs = _paired(dims, bound, axis.may_be_1)
        if _fixed(bound) == len(bound) < sum(not dim.variadic for dim in dims):
            pairs = None  # broadcasting never takes a dim away
        if pairs is None or not all(
            self._agree(a, b, axis) and (source is demand or _names_agree(a, b)) for a, b in pairs
        ):
            found, wanted = _apart(dims, bound)
            place = f"axis {index} is {found}"
            if axis.variadic:
                place, wanted = f'the axes from {index} on are "{found}"', f'"{wanted}"'
            reason = f"not {name}" if wanted.strip('"*') == name else f"but {name} = {wanted}"
            if source:
                reason += f", from axis {source_index} of {source.label}"
            raise HintMistake(demand, "shape", f"{place}, {reason}")
        if not axis.may_be_1 and not self.promised and len(pairs) == len(dims) == len(bound):
            self.bindings.sizes[name] = tuple(map(_better_dim, bound, dims))

    def _agree(self, found: Dim, wanted: Dim, axis: Axis) -> bool:
        a, b = found.size, wanted.size
        if not is_size(a) or not is_size(b) or (axis.may_be_1 and a == 1):
            return True
        if (found.may_be_1 and b == 1) or wanted.may_be_1:
            return True
        equal = self.m.compare(a, b, self.promised)
        if (
            equal is None
            and not axis.may_be_1
            and not found.may_be_1
            and all(isinstance(s, int) or is_informative(s) for s in (a, b))
        ):
            self.m.learn(a, b)
        return equal is not False


def refined(m: Machine, value: Value, promise: Value) -> Value:
    """A value that has passed a check against a declared type, with what the type adds to it."""
    if (
        is_tuple(value)
        and is_tuple(promise)
        and is_counted(value + promise)
        and len(value) == len(promise)
    ):
        items = (refined(m, *pair) for pair in zip(value, promise, strict=True))
        return Record.of(value.names, items, value.cls) if type(value) is Record else tuple(items)
    hinted = if_present(promise)
    if not isinstance(value, Array) or not isinstance(hinted, Array):
        return (
            promise
            if is_anything(value) and not any(map(is_anything, options_of(promise)))
            else value
        )
    found, shape = value.type, value.type.shape
    if [dim.variadic for dim in shape] == [dim.variadic for dim in hinted.type.shape]:
        shape = tuple(map(_better_dim, shape, hinted.type.shape))
    elif shape == UNCHECKED_SHAPE or (
        any(map(_is_vague_run, shape)) and not any(map(_is_vague_run, hinted.type.shape))
    ):
        shape = hinted.type.shape
    gradient, layout, device, dtype = map(_narrower, found[:4], hinted.type[:4])
    both = ArrayType(gradient, layout, device, dtype, shape)
    return value if both == found else value.library.make(m, both, "annotation", (value,))


def _narrower(found: Bits, hinted: Bits) -> Bits:
    return properties.both(found, hinted) if properties.may_be(found, hinted) else found


def _is_vague(dim: Dim) -> bool:
    return not is_size(dim.size) or symbolic.is_opaque(dim.size)


def _is_vague_run(dim: Dim) -> bool:
    return dim.variadic and _is_vague(dim)


def _better_dim(first: Dim, second: Dim) -> Dim:
    """Of two descriptions of one dim, the first, with its gaps filled from the second."""
    is_better = first.size is None or (
        (first.may_be_1 or _is_vague(first)) and not _is_vague(second)
    )
    return (second if is_better else first)._replace(name=first.name or second.name)


def _apart(a: Shape, b: Shape) -> tuple[str, str]:
    """Two shapes in words that tell their variables apart."""
    names = symbolic.distinct_names(dim.size for dim in a + b if is_size(dim.size))
    return notation.shape_text(a, names), notation.shape_text(b, names)


def _paired(a: Shape, b: Shape, broadcast: bool) -> list[tuple[Dim, Dim]] | None:
    """The dims of two shapes that are known to meet; None if the ranks cannot be equal."""
    if [d.variadic for d in a] == [d.variadic for d in b] and sum(d.variadic for d in a) <= 1:
        return list(zip(a, b, strict=True))
    for whole, other in ((a, b), (b, a)):
        if not broadcast and _fixed(whole) == len(whole) < sum(not dim.variadic for dim in other):
            return None
    front = 0 if broadcast else min(_fixed(a), _fixed(b))
    back = min(_fixed(a[::-1]), _fixed(b[::-1]))
    return [(a[i], b[i]) for i in (*range(front), *range(-back, 0))]


def _names_agree(a: Dim, b: Dim) -> bool:
    return not (a.name and b.name) or a.name == b.name


def _fixed(shape: Shape) -> int:
    """How many dims come before the first variadic one."""
    return next((i for i, dim in enumerate(shape) if dim.variadic), len(shape))


def _is_never_1(dim: Dim) -> bool:
    if dim.may_be_1 or not is_size(dim.size) or dim.size == 1:
        return False
    return symbolic.origins_of(dim.size) <= {symbolic.Origin.DECLARED}


def _stated(role: str, found: Bits) -> str:
    return f"its {role} is {notation.property_text(role, found)}"


def _dims(count: int) -> str:
    return f"{count} dim{'s' * (count != 1)}"
