"""Turns a declared type into the value that it promises."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from typedtensor._hints import grammar
from typedtensor._static import UNCHECKED_SHAPE, ArrayType, Bits, Choice, Dim, Shape, Unknown
from typedtensor.checker.interpreter import (
    class_facts,
    sequences,
)
from typedtensor.checker.interpreter.machine import Machine, Raised
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Origin, Size
from typedtensor.checker.source.annotations import (
    CallableOf,
    Exactly,
    Hint,
    InstanceOf,
    MappingOf,
    Scalar,
    SequenceOf,
    TupleOf,
    Type,
    Union,
    is_hinted,
)
from typedtensor.checker.values import properties
from typedtensor.checker.values.joining import join_all
from typedtensor.checker.values.kinds import (
    SOME_TEXT,
    UNKNOWN,
    Array,
    Callback,
    Dict,
    List,
    Many,
    Object,
    Value,
    if_present,
    is_anything,
    is_size,
    size_in,
)


class Bindings:
    """The variables of the shape strings of one signature, call or object."""

    def __init__(
        self,
        m: Machine,
        sizes: Mapping[str, Shape] | None = None,
        arguments: Mapping[str, Value] | None = None,
        origin: Origin = Origin.OPAQUE,
        owner: str = "",
        prefix: str = "",
    ) -> None:
        """`arguments` are what `{name}` reads. The rest say what an unbound variable becomes."""
        self.m, self.sizes, self.arguments = m, dict(sizes or {}), arguments or {}
        self.origin, self.owner, self.prefix = origin, owner, prefix
        self.properties: dict[str, Bits] = {}

    def size(self, size: grammar.Expression | None, invent: bool = False) -> Size | None:
        if isinstance(size, grammar.Number):
            return size.value
        if isinstance(size, grammar.Argument):
            return self._argument(size)
        if isinstance(size, grammar.Operation):
            left, right = self.size(size.left, invent), self.size(size.right, invent)
            return symbolic.calculate(size.operator, left, right)
        if size is None or not (invent or size.name in self.sizes):
            return None
        dims = self._dims(size.name, variadic=False)
        return (
            dims[0].size
            if len(dims) == 1 and not dims[0].variadic and is_size(dims[0].size)
            else None
        )

    def shape(self, axes: tuple[grammar.Axis, ...] | None) -> Shape:
        if axes is None:
            return UNCHECKED_SHAPE
        shape: list[Dim] = []
        for axis in axes:
            name = axis.size.name if isinstance(axis.size, grammar.Variable) else None
            if axis.per_leaf or (axis.variadic and name is None):
                shape.append(Dim(None, axis.name, axis.variadic))
            elif axis.variadic and name:
                dims = self._dims(name, variadic=True)
                is_exact = not axis.may_be_1 or all(dim.variadic for dim in dims)
                shape += (
                    [d._replace(may_be_1=axis.may_be_1) for d in dims]
                    if is_exact
                    else UNCHECKED_SHAPE
                )
            else:
                size, label = self.size(axis.size, invent=True), axis.name
                bound = self.sizes[name] if name and not label else ()
                if bound and bound[0].name and sum(a.size == axis.size for a in axes) == 1:
                    label = bound[0].name
                shape.append(Dim(size, label, may_be_1=axis.may_be_1))
        return tuple(shape)

    def array(self, hint: Hint) -> Array:
        gradient, layout, device, dtype = map(self._solved, hint.properties[:4])
        if not dtype & properties.INEXACT:
            gradient = properties.WITHOUT_GRADIENT if hint.library.has_gradients else gradient
        declared = ArrayType(gradient, layout, device, dtype, self.shape(hint.axes))
        return hint.library.make(self.m, declared, "annotation")

    def value(self, declared: Type, path: str = "") -> Value:
        """With a `path`, the value is one fixed thing, and its ints are named after it."""
        m = self.m
        if isinstance(declared, Hint):
            return self.array(declared)
        if isinstance(declared, Union):
            is_optional = len(declared.options) == 2 and Exactly(None) in declared.options
            joined = join_all(
                m.heap, (self.value(o, path if is_optional else "") for o in declared.options)
            )
            return self.value(None, path) if is_anything(joined) else joined
        if isinstance(declared, TupleOf):
            # Code without hints often writes `tuple[int]` for a tuple of any length.
            if not m.evidence.strict and not is_hinted(declared):
                return self.value(None, path)
            return tuple(
                self.value(t, path and f"{path}[{i}]") for i, t in enumerate(declared.items)
            )
        if isinstance(declared, SequenceOf):
            if path and not is_hinted(declared):
                return self.value(None, path)  # so that `dims[0]` is named, and equals itself
            items = (Many(self._any(declared.element)),)
            return (
                List(m.heap, items, declared.kind)
                if declared.kind in ("list", "iterator")
                else items
            )
        if isinstance(declared, MappingOf) and is_hinted(declared):
            own = Bindings(m, origin=Origin.PARAMETER, owner=symbolic.new_owner())
            fields = {key: own.value(field) for key, field in declared.fields.items()}
            return Dict(m.heap, fields, self._any(declared.value))
        if isinstance(declared, CallableOf) and is_hinted(declared):
            return Callback(declared, self.sizes)
        if isinstance(declared, InstanceOf):
            return m.instance_of(declared.cls, path)
        if isinstance(declared, Exactly):
            return declared.value
        if isinstance(declared, Scalar):
            return self._scalar(declared.kind, path)
        if not path:
            return UNKNOWN
        size = symbolic.variable(path, Origin.UNTYPED, self.owner)
        return Unknown(None, size, f"{path!r} has no hint, and no call of its function is in sight")

    def _scalar(self, kind: type | str, path: str) -> Value:
        if isinstance(kind, str):
            return Choice(kind)
        if kind is str:
            return SOME_TEXT
        if path and kind is int:
            return symbolic.variable(path, Origin.PARAMETER, self.owner)
        return Unknown(
            kind,
            symbolic.variable(path, Origin.REAL, self.owner) if path and kind is float else None,
        )

    def _any(self, declared: Type) -> Value:
        """One of many items, each of which has its own sizes where the hint binds none."""
        value = self.value(declared)
        if isinstance(value, Array):
            shape = (
                d._replace(size=None) if is_size(d.size) and symbolic.is_opaque(d.size) else d
                for d in value.type.shape
            )
            value.type = value.type._replace(shape=tuple(shape))
        return value

    def _solved(self, declared: object) -> Bits:
        assert isinstance(declared, int)
        variable = properties.variable_of(declared)
        if not variable or self.origin is Origin.DECLARED:
            return declared
        return properties.both(
            self.properties.get(variable, properties.ANY_VALUE), properties.possible(declared)
        )

    def _dims(self, name: str, variadic: bool) -> Shape:
        if name not in self.sizes:
            size = symbolic.fresh(name)
            if self.origin is not Origin.OPAQUE:
                size = symbolic.variable(self.prefix + name, self.origin, self.owner)
            self.sizes[name] = (Dim(size, variadic=variadic),)
        return self.sizes[name]

    def _argument(self, argument: grammar.Argument) -> Size | None:
        """The size that `{self.size}` or `{len(xs)}` stands for."""
        m, value = self.m, self.arguments.get(argument.name, UNKNOWN)
        frame, node = m.frame, m.frame.node
        try:
            with m.silenced():
                for step in argument.steps:
                    value = (
                        m.load(value, step)
                        if isinstance(step, str)
                        else sequences.get_item(m, value, step.key)
                    )
                return size_in(sequences.length(m, value) if argument.length else value)
        except Raised:
            return None
        finally:
            m.frame, frame.node = frame, node


def sizes_named(m: Machine, names: Iterable[str], sources: Iterable[Value]) -> dict[str, Shape]:
    """Each name that is an int of one of the `sources`, or else of a config in one of them."""
    tables = [s.entries for s in sources if isinstance(s, Dict)]
    held = (if_present(value) for table in tables for value in table.values())
    configs = [o for o in held if isinstance(o, Object) and not class_facts.is_module(o.cls)]
    tables += [config.attributes for config in configs]
    found: dict[str, Shape] = {}
    for name in names:
        size = next((table[name] for table in tables if name in table), None)
        if is_size(size):
            found[name] = (Dim(size),)
    return found
