"""Turns a declared type into the value that it promises."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from mypy import types
from mypy.nodes import Var
from mypy.types import Instance, Type, get_proper_type

from typedtensor._hints import grammar, symbolic
from typedtensor._hints.symbolic import Origin, Size
from typedtensor._static import UNCHECKED_SHAPE, Property, StaticDim, StaticTensor, Unknown
from typedtensor.mypy import notation, values
from typedtensor.mypy.hints import PROPERTIES_MODULE, TENSOR, Hint, hint_of, read_once
from typedtensor.mypy.values import UNKNOWN, Dims, Items, Many, Object, Table, Value

_NUMBERS = {f"builtins.{kind.__name__}": Unknown(kind) for kind in (bool, int, float, complex)}
_MUTABLE = {"builtins.list", "typing.MutableSequence", "collections.deque"}
_ITERABLES = _MUTABLE | {
    "builtins.tuple",
    *(f"typing.{name}" for name in ("Sequence", "Iterable", "Collection", "Iterator", "Generator")),
    *(f"typing.Async{name}" for name in ("Iterable", "Iterator", "Generator")),
}
_MAPPINGS = {"builtins.dict", "typing.Mapping", "typing.MutableMapping", "collections.OrderedDict"}
_AWAITABLES = {"typing.Coroutine", "typing.Awaitable"}


def element_type(declared: Type | None) -> Type | None:
    container = get_proper_type(declared)
    if isinstance(container, Instance) and container.type.fullname in _ITERABLES:
        return container.args[0]
    return None


def entry_type(declared: Type) -> Type | None:
    mapping = get_proper_type(declared)
    if isinstance(mapping, Instance) and mapping.type.fullname in _MAPPINGS:
        return mapping.args[1]
    return None


def awaited_type(declared: Type) -> Type | None:
    awaitable = get_proper_type(declared)
    if isinstance(awaitable, Instance) and awaitable.type.fullname in _AWAITABLES:
        return awaitable.args[-1]
    return None


def plain_tuple(declared: Type) -> list[Type] | None:
    """The item types of a tuple of fixed length that is no named tuple."""
    fixed = get_proper_type(declared)
    if (
        not isinstance(fixed, types.TupleType)
        or fixed.partial_fallback.type.fullname not in _ITERABLES
    ):
        return None
    return None if any(isinstance(item, types.UnpackType) for item in fixed.items) else fixed.items


@read_once
def alternatives(declared: Type) -> list[Type] | None:
    """The items of a union other than None, with their hints."""
    union = get_proper_type(declared)
    if not isinstance(union, types.UnionType) or _is_recursive(declared):
        return None
    items = [inner for item in union.items for inner in alternatives(item) or [item]]
    return [item for item in items if not isinstance(get_proper_type(item), types.NoneType)]


@read_once
def hints_in(declared: Type) -> tuple[Hint, ...]:
    if hint := hint_of(declared):
        return (hint,)
    if (type(declared) is Instance and not declared.args) or _is_recursive(declared):
        return ()
    inner = element_type(declared) or entry_type(declared) or awaited_type(declared)
    parts = [inner] if inner else plain_tuple(declared) or alternatives(declared) or ()
    return tuple(hint for part in parts for hint in hints_in(part))


def class_value(inferred: Type | None) -> Value:
    """The value of a type that mypy inferred. Any hint in it is an accident, and is ignored."""
    proper = get_proper_type(inferred)
    if isinstance(proper, types.TupleType) and proper.partial_fallback.type.is_named_tuple:
        proper = proper.partial_fallback
    if not isinstance(proper, Instance):
        return UNKNOWN
    if proper.type.has_base(TENSOR):
        return values.UNCHECKED
    if proper.type.module_name in ("builtins", "typing", "collections", "types", "enum"):
        return _NUMBERS.get(proper.type.fullname, UNKNOWN)
    if proper.type.module_name == PROPERTIES_MODULE and proper.type.name in values.PROPERTIES:
        return values.Choice(proper.type.name, Property())
    return Object(proper.type)


def annotation_of(node: object) -> Type | None:
    """A variable's type, if it is written in the source."""
    if isinstance(node, Var) and (node.explicit_self_type or not node.is_inferred):
        return node.type
    return None


def no_argument(argument: grammar.Argument) -> Size | None:
    return None


@dataclass(slots=True)
class Scope:
    """The variables of the shape strings of one signature, call or object."""

    sizes: dict[str, Dims] = field(default_factory=dict)
    properties: dict[int, Property] = field(default_factory=dict)
    argument: Callable[[grammar.Argument], Size | None] = no_argument
    # What an unbound variable becomes.
    origin: Origin = Origin.OPAQUE
    owner: str = ""
    prefix: str = ""

    def size(self, size: grammar.Expression | None, invent: bool = False) -> Size | None:
        if isinstance(size, grammar.Number):
            return size.value
        if isinstance(size, grammar.Argument):
            return self.argument(size)
        if isinstance(size, grammar.Operation):
            left, right = self.size(size.left, invent), self.size(size.right, invent)
            return symbolic.calculate(size.operator, left, right)
        if size is None or not (invent or size.name in self.sizes):
            return None
        dims = self._dims(size.name, run=False)
        return values.size_in(dims[0].size) if len(dims) == 1 and not dims[0].run else None

    def shape(self, axes: tuple[grammar.Axis, ...] | None) -> Dims:
        if axes is None:
            return UNCHECKED_SHAPE
        shape: list[StaticDim] = []
        for axis in axes:
            name = axis.size.name if isinstance(axis.size, grammar.Variable) else None
            if axis.per_leaf or (axis.run and name is None):
                shape.append(StaticDim(None, axis.name, axis.run))
            elif axis.run and name:
                dims = self._dims(name, run=True)
                loose = all(dim.run for dim in dims) or not axis.may_be_1
                shape += (
                    [d._replace(may_be_1=axis.may_be_1) for d in dims] if loose else UNCHECKED_SHAPE
                )
            else:
                size, label = self.size(axis.size, invent=True), axis.name
                bound = self.sizes[name] if name and not label else ()
                if bound and bound[0].name and sum(a.size == axis.size for a in axes) == 1:
                    label = bound[0].name
                shape.append(StaticDim(size, label, may_be_1=axis.may_be_1))
        return tuple(shape)

    def array(self, hint: Hint) -> Value:
        def solved(declared: Property) -> Property:
            if not declared.variable or self.origin is Origin.DECLARED:
                return declared
            bound = self.properties.get(declared.variable, Property())
            return Property(bound.possible & declared.possible or declared.possible, bound.variable)

        gradient, layout, device, dtype = map(solved, values.properties_of(hint.properties))
        if not hint.library and not dtype.possible & notation.GROUP_BITS["Inexact"]:
            gradient = notation.WITHOUT_GRADIENT
        tensor = StaticTensor(gradient, layout, device, dtype, self.shape(hint.axes))
        return values.Array(hint.library, tensor) if hint.library else tensor

    def value(self, declared: Type, path: str = "", owner: str = "") -> Value:
        """With a `path`, the value is one fixed thing, so its ints are symbols named after it."""
        if hint := hint_of(declared):
            return self.array(hint)
        proper = get_proper_type(declared)
        if _is_recursive(declared):
            return UNKNOWN
        if (options := alternatives(declared)) is not None:
            found = [
                self.value(option, path if len(options) == 1 else "", owner) for option in options
            ]
            optional = isinstance(proper, types.UnionType) and len(options) != len(proper.items)
            return values.join_all(found + [None] * optional)
        if (items := plain_tuple(declared)) is not None:
            return values.sequence(
                self.value(item, path and f"{path}[{i}]", owner) for i, item in enumerate(items)
            )
        if isinstance(proper, types.LiteralType) and not proper.is_enum_literal():
            return UNKNOWN if proper.fallback.type.name == "bytes" else proper.value
        if isinstance(proper, types.CallableType) and not proper.is_type_obj():
            return values.Callback(proper, self.sizes)
        if isinstance(proper, types.TypedDictType):
            fields = Scope(origin=Origin.PARAMETER, owner=symbolic.new_owner())
            return Table({key: fields.value(item) for key, item in proper.items.items()})
        if isinstance(proper, types.TypeVarType) and not proper.values:
            return class_value(proper.upper_bound)
        return self._instance(proper, path, owner)

    def _instance(self, declared: types.ProperType, path: str, owner: str) -> Value:
        if element := element_type(declared):
            mutable = isinstance(declared, Instance) and declared.type.fullname in _MUTABLE
            return Items((Many(values.generalised(self.value(element))),), mutable)
        if entry := entry_type(declared):
            return Table({}, values.generalised(self.value(entry)))
        if result := awaited_type(declared):
            return values.Awaitable(self.value(result))
        value = class_value(declared)
        if path and value == values.SOME_INT:
            return symbolic.variable(path, Origin.PARAMETER, owner)
        if path and isinstance(value, Object):
            return Object(value.info, path, f"{owner} {path}")
        return value

    def _dims(self, name: str, run: bool) -> Dims:
        if name not in self.sizes:
            size = symbolic.opaque()
            if self.origin is not Origin.OPAQUE:
                size = symbolic.variable(self.prefix + name, self.origin, self.owner)
            self.sizes[name] = (StaticDim(size, run=run),)
        return self.sizes[name]


@read_once
def variables_of(declared: Type) -> tuple[str, ...]:
    """The variables of the shape strings in a type, each once."""
    axes = (axis for hint in hints_in(declared) for axis in hint.axes or ())
    leaves = (leaf for axis in axes for leaf in grammar.leaves(axis.size))
    return tuple(dict.fromkeys(leaf.name for leaf in leaves if isinstance(leaf, grammar.Variable)))


def _is_recursive(declared: Type) -> bool:
    return isinstance(declared, types.TypeAliasType) and declared.is_recursive
