"""Checks values against declared types, binding the variables of their shape strings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mypy.nodes import Context
from mypy.types import Type, TypedDictType, get_proper_type

from typedtensor._hints import grammar, symbolic
from typedtensor._hints.grammar import Axis
from typedtensor._static import ANY_VALUE, Property, StaticDim, StaticTensor, record
from typedtensor.mypy import declared, notation, values
from typedtensor.mypy.declared import Scope
from typedtensor.mypy.findings import CODES
from typedtensor.mypy.frames import Frame
from typedtensor.mypy.hints import Hint, hint_of
from typedtensor.mypy.values import Array, Dims, Items, Many, Table, Value, is_size, type_of

HOLDS_ARRAYS = (StaticTensor, Array, Items, Table)  # nothing else is matched against a type


@record
class Demand:
    label: str  # "argument 'x'", "the result"
    value: Value
    tensor: StaticTensor
    hint: Hint


class Mismatch(Exception):
    def __init__(self, demand: Demand, role: str, reason: str) -> None:
        found = notation.value_text(demand.value)
        super().__init__(f"{demand.label} is {found}, expected {demand.hint}: {reason}")
        self.role = role


class Matcher:
    def __init__(self, frame: Frame, scope: Scope, promised: bool = False) -> None:
        """`promised`: the hints are the function's own, and must hold for every caller."""
        self.frame, self.scope, self.promised = frame, scope, promised
        self.demands: list[Demand] = []
        self.choices: list[list[Demand]] = []
        self.sources: dict[str, tuple[Demand, int]] = {}

    def expect(self, value: Value, expected: Type, label: str) -> None:
        if not isinstance(value, HOLDS_ARRAYS):
            return
        tensor = type_of(value)
        if hint := hint_of(expected):
            if tensor:
                self.demands.append(Demand(label, value, tensor, hint))
        elif options := declared.alternatives(expected):
            hints = [hint_of(option) for option in options]
            if len(options) == 1:
                self.expect(value, options[0], label)
            elif tensor and all(h or _is_number(o) for h, o in zip(hints, options, strict=True)):
                self.choices.append([Demand(label, value, tensor, hint) for hint in hints if hint])
        elif isinstance(value, Items):
            self._expect_items(value, expected, label)
        elif isinstance(value, Table):
            typed = get_proper_type(expected)
            fields = typed.items if isinstance(typed, TypedDictType) else {}
            for key, entry in value.entries.items():
                if wanted := fields.get(key) or declared.entry_type(expected):
                    self.expect(entry, wanted, f"item {key!r} of {label}")

    def check(self, node: Context, prefix: str = "") -> bool:
        try:
            self.solve()
        except Mismatch as mismatch:
            self.frame.report(node, f"{prefix}{mismatch}", CODES[mismatch.role])
            return False
        return True

    def solve(self) -> None:
        if not self.demands and not self.choices:
            return
        demands = self.demands + [choice[0] for choice in self.choices if len(choice) == 1]
        later: list[tuple[Demand, Axis, int, Dims]] = []
        for demand in demands:
            self._match_properties(demand)
            self.frame.evidence.shapes.add(demand.tensor.shape)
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

    def _expect_items(self, value: Items, expected: Type, label: str) -> None:
        wanted: Sequence[Type] = ()
        if element := declared.element_type(expected):
            wanted = [element] * len(value.items)
        elif value.counted:
            wanted = declared.plain_tuple(expected) or ()
        for i, (item, item_type) in enumerate(zip(value.items, wanted, strict=False)):
            if isinstance(item, Many):
                self.expect(item.element, item_type, f"an item of {label}")
            else:
                self.expect(item, item_type, f"item {i} of {label}")

    def _match_any(self, choice: list[Demand]) -> None:
        mismatches, known = [], self.frame.state.known
        for demand in choice:
            scope = replace(
                self.scope, sizes={**self.scope.sizes}, properties={**self.scope.properties}
            )
            attempt = Matcher(self.frame, scope, self.promised)
            attempt.demands.append(demand)
            try:
                attempt.solve()
            except Mismatch as mismatch:
                mismatches.append(mismatch)
            self.frame.state.known = known
        if len(mismatches) == len(choice):
            mismatches[0].args = (f"{mismatches[0]}, and no other member of the union fits",)
            raise mismatches[0]

    def _match_properties(self, demand: Demand) -> None:
        for role in values.PROPERTIES:
            wanted: Property = getattr(demand.hint.properties, role)
            if wanted.possible == ANY_VALUE and not wanted.variable:
                continue
            found: Property = getattr(demand.tensor, role)
            if role == "gradient" and not self.frame.records_gradients:
                continue
            if not found.possible & wanted.possible:
                raise Mismatch(demand, role, _stated(role, found))
            if not wanted.variable:
                continue
            bound = self.scope.properties.get(wanted.variable, wanted if self.promised else found)
            narrower = notation.sole_index(found) is not None and notation.sole_index(bound) is None
            if not found.possible & bound.possible or (
                bound.variable not in (0, found.variable)
                and (found.variable or (self.promised and narrower))
            ):
                name, value = (notation.property_text(role, p) for p in (wanted, bound))
                reason = f"{name} may be any other" if name == value else f"{name} = {value}"
                raise Mismatch(demand, role, f"{_stated(role, found)}, but {reason}")
            if not self.promised:
                both = Property(bound.possible & found.possible, bound.variable or found.variable)
                self.scope.properties[wanted.variable] = both

    def _aligned(self, demand: Demand) -> Iterator[tuple[Axis, int, Dims]]:
        """Each axis of the hint with the dims that it is known to cover, and their index."""
        axes, shape = demand.hint.axes, demand.tensor.shape
        if axes is None:
            return
        run = next((i for i, axis in enumerate(axes) if axis.run), None)
        runs = [dim.size for dim in shape if dim.run]
        have, need = len(shape) - len(runs), len(axes) - (run is not None)
        if (have > need and run is None) or (have < need and not runs):
            least = "at least " * bool(runs), "at least " * (run is not None)
            raise Mismatch(demand, "shape", f"it has {least[0]}{_dims(have)}, not {least[1]}{need}")
        if run is not None and isinstance(name := axes[run].size, grammar.Variable):
            bound = self.scope.sizes.get(name.name, ())
            alike = runs and None not in runs and runs == [dim.size for dim in bound if dim.run]
            if alike and not axes[run].may_be_1 and len(bound) + need != len(shape):
                excess = len(shape) - len(bound) - need
                reason = f"it has {_dims(abs(excess))} too {'many' if excess > 0 else 'few'}"
                raise Mismatch(demand, "shape", reason)
        front, back = (axes, axes if runs else ()) if run is None else (axes[:run], axes[run + 1 :])
        leading, trailing = min(len(front), _fixed(shape)), min(len(back), _fixed(shape[::-1]))
        for i in range(leading):
            yield front[i], i, (shape[i],)
        if run is not None and (leading, trailing) == (len(front), len(back)):
            yield axes[run], leading, shape[leading : len(shape) - trailing]
        for i in range(-trailing, 0):
            yield back[i], i if runs else i + len(shape), (shape[i],)

    def _match_axis(self, demand: Demand, axis: Axis, index: int, dims: Dims) -> None:
        if axis.name and dims[0].name not in (None, axis.name):
            reason = f"axis {index} is named {dims[0].name!r}, not {axis.name!r}"
            raise Mismatch(demand, "shape", reason)
        if axis.size is None or axis.per_leaf:
            return
        if not isinstance(axis.size, grammar.Variable):
            wanted = self.scope.size(axis.size)
            if not self._agree(dims[0], StaticDim(wanted), axis):
                text = axis.text.rpartition("=")[2]
                reason = f"not {text}" if text == str(wanted) else f"but {text} = {wanted}"
                raise Mismatch(demand, "shape", f"axis {index} is {dims[0].size}, {reason}")
            return
        name = axis.size.name
        if axis.name:
            dims = (dims[0]._replace(name=None),)
        if name not in self.scope.sizes:
            if not axis.may_be_1 or (not axis.run and _is_never_1(dims[0])):
                self.scope.sizes[name], self.sources[name] = dims, (demand, index)
        elif any(dim.run for dim in dims) == axis.run or axis.run:
            self._match_bound(demand, axis, index, dims, name)

    def _match_bound(self, demand: Demand, axis: Axis, index: int, dims: Dims, name: str) -> None:
        bound = self.scope.sizes[name]
        source, source_index = self.sources.get(name, (None, 0))
        pairs = _paired(dims, bound, axis.may_be_1)
        if pairs is None or not all(
            self._agree(a, b, axis)
            and (source is demand or not (a.name and b.name) or a.name == b.name)
            for a, b in pairs
        ):
            found, wanted = notation.shape_text(dims), notation.shape_text(bound)
            place = f"axis {index} is {found}"
            if axis.run:
                place, wanted = f'the axes from {index} on are "{found}"', f'"{wanted}"'
            reason = f"not {name}" if wanted.strip('"*') == name else f"but {name} = {wanted}"
            if source:
                reason += f", from axis {source_index} of {source.label}"
            raise Mismatch(demand, "shape", f"{place}, {reason}")
        if not axis.may_be_1 and not self.promised and len(pairs) == len(dims) == len(bound):
            self.scope.sizes[name] = tuple(map(better_dim, bound, dims))

    def _agree(self, found: StaticDim, wanted: StaticDim, axis: Axis) -> bool:
        a, b = found.size, wanted.size
        if not is_size(a) or not is_size(b) or (axis.may_be_1 and a == 1):
            return True
        if (found.may_be_1 and b == 1) or wanted.may_be_1:
            return True
        equal = self.frame.compare(a, b, self.promised)
        if equal is None and not axis.may_be_1 and not found.may_be_1:
            self.frame.learn(a, b)
        return equal is not False


def better_dim(first: StaticDim, second: StaticDim) -> StaticDim:
    """Of two descriptions of one dim, the first, with its gaps filled from the second."""
    vague = not is_size(first.size) or first.may_be_1 or symbolic.is_opaque(first.size)
    return (second if vague and second.size else first)._replace(name=first.name or second.name)


def refined(value: Value, promise: Value) -> Value:
    """A value that has passed a check against a declared type."""
    found, hinted = type_of(value), type_of(promise)
    if isinstance(value, Items) and isinstance(promise, Items):
        if value.counted and promise.counted and len(value.items) == len(promise.items):
            return Items(tuple(map(refined, value.items, promise.items)), value.mutable)
        return value
    if found is None or hinted is None:
        vague = value is values.UNKNOWN or (hinted is not None and value is not None)
        return promise if vague else value

    def both(a: Property, b: Property) -> Property:
        return Property(a.possible & b.possible or b.possible, a.variable or b.variable)

    shape = hinted.shape
    if [dim.run for dim in shape] == [dim.run for dim in found.shape]:
        shape = tuple(map(better_dim, shape, found.shape))
    elif (
        any(d.run and str(d.size) in ("None", "_") for d in shape)
        and found.shape != values.UNCHECKED.shape
    ):
        shape = found.shape
    gradient, layout, device, dtype = map(
        both, values.properties_of(found), values.properties_of(hinted)
    )
    return values.retyped(promise, StaticTensor(gradient, layout, device, dtype, shape))


def _paired(a: Dims, b: Dims, broadcast: bool) -> list[tuple[StaticDim, StaticDim]] | None:
    """The dims of two shapes that are known to meet; None if the ranks cannot be equal."""
    if [dim.run for dim in a] == [dim.run for dim in b] and sum(dim.run for dim in a) <= 1:
        return list(zip(a, b, strict=True))
    for whole, other in ((a, b), (b, a)):
        if not broadcast and _fixed(whole) == len(whole) < sum(not dim.run for dim in other):
            return None
    front = 0 if broadcast else min(_fixed(a), _fixed(b))
    back = min(_fixed(a[::-1]), _fixed(b[::-1]))
    return [(a[i], b[i]) for i in (*range(front), *range(-back, 0))]


def _fixed(shape: Dims) -> int:
    """How many dims come before the first run."""
    return next((i for i, dim in enumerate(shape) if dim.run), len(shape))


def _is_never_1(dim: StaticDim) -> bool:
    if dim.may_be_1 or not is_size(dim.size) or dim.size == 1:
        return False
    return all(atom.origin is symbolic.Origin.DECLARED for atom in symbolic.variables_in(dim.size))


def _is_number(option: Type) -> bool:
    return values.kind_of(declared.class_value(option)) is not None


def _stated(role: str, found: Property) -> str:
    return f"its {role} is {notation.property_text(role, found)}"


def _dims(count: int) -> str:
    return f"{count} dim{'s' * (count != 1)}"
