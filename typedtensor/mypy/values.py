"""What the interpreter knows of a value.

Constants, dtypes and slices stand for themselves, a `Polynomial` for an int, a `StaticTensor` for a
tensor and an `Unknown` for whatever cannot be told. The classes here cover the rest.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias, TypeGuard

from mypy.nodes import SymbolNode, TypeInfo
from mypy.types import CallableType

from typedtensor._hints import symbolic
from typedtensor._hints.symbolic import Polynomial, Size
from typedtensor._static import UNCHECKED_SHAPE, Property, StaticDim, StaticTensor, Unknown, record

Value: TypeAlias = object
Dims: TypeAlias = tuple[StaticDim, ...]

UNKNOWN = Unknown()
SOME_INT = Unknown(int)
SOME_BOOL = Unknown(bool)
UNCHECKED = StaticTensor()
MAX_ITEMS = 64
PROPERTIES = ("gradient", "layout", "device", "dtype")


@record
class Array:
    """Another library's array. Its hint is known, and its operations are not."""

    library: str
    type: StaticTensor


@record
class Choice:
    """`x.dtype`, `x.device` or `x.layout`."""

    role: str
    property: Property


@record
class Many:
    """Any number of items in a sequence. In a shape, `run` is the `*batch` that they come from."""

    element: Value
    count: Size | None = None
    run: StaticDim | None = None


@record
class Items:
    """A tuple, a list or anything else that can be iterated."""

    items: tuple[Value, ...]
    mutable: bool = False

    @property
    def counted(self) -> bool:
        return Many not in map(type, self.items)


@record
class Table:
    """A mapping with string keys: those of `entries`, and others whose values are like `rest`."""

    entries: Mapping[str, Value]
    rest: Value = UNKNOWN


@record
class Awaitable:
    result: Value


class Deferred(Mapping[str, Value]):
    """Attributes that are worked out when one is first read.

    `recipes` stands for the constructor calls that may have made them, and `general` says that
    they have no opaque sizes. So a loop can join them, and settle, without reading any.
    """

    def __init__(
        self, make: Callable[[], Mapping[str, Value]], recipes: tuple[object, ...], general: bool
    ) -> None:
        self._make, self.recipes, self.general = make, recipes, general

    @functools.cached_property
    def _made(self) -> Mapping[str, Value]:
        return self._make()

    def __getitem__(self, name: str) -> Value:
        return self._made[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._made)

    def __len__(self) -> int:
        return len(self._made)


@dataclass(eq=False, slots=True)
class Object:
    """An instance. One made elsewhere has no `attributes`; its sizes are named after `path`."""

    info: TypeInfo
    path: str = ""
    owner: str = field(default_factory=symbolic.new_owner)
    attributes: Mapping[str, Value] | None = None
    fresh: bool = False  # made in this function, so nothing unseen has moved or frozen its tensors
    building: bool = False


@record
class Function:
    node: SymbolNode
    receiver: Value = None


@record
class Method:
    """A method of a value that is no `Object`."""

    receiver: Value
    name: str


@record
class Callback:
    """A value of a `Callable` type, with the size variables of the signature that declared it."""

    type: CallableType
    sizes: Mapping[str, Dims]


def is_size(value: Value) -> TypeGuard[Size]:
    return type(value) is int or type(value) is Polynomial


def size_in(value: Value) -> Size | None:
    return value if is_size(value) else None


def int_value(size: object) -> Value:
    return SOME_INT if size is None else size


def type_of(value: Value) -> StaticTensor | None:
    if isinstance(value, Array):
        return value.type
    return value if isinstance(value, StaticTensor) else None


def properties_of(tensor: StaticTensor) -> tuple[Property, Property, Property, Property]:
    return tensor.gradient, tensor.layout, tensor.device, tensor.dtype


def retyped(value: Value, tensor: StaticTensor) -> Value:
    return Array(value.library, tensor) if isinstance(value, Array) else tensor


def sequence(items: Iterable[Value], mutable: bool = False) -> Items:
    whole = Items(tuple(items), mutable)
    return whole if len(whole.items) <= MAX_ITEMS else Items((Many(element_of(whole)),), mutable)


def element_of(items: Items) -> Value:
    return join_all(item.element if isinstance(item, Many) else item for item in items.items)


def transform(value: Value, change: Callable[[Value], Value]) -> Value:
    """Applies `change` to everything in a value that is not itself a container."""
    if isinstance(value, Items):
        return Items(tuple(transform(item, change) for item in value.items), value.mutable)
    if isinstance(value, Many):
        return Many(transform(value.element, change), value.count, value.run)
    if isinstance(value, Table):
        entries = {key: transform(entry, change) for key, entry in value.entries.items()}
        return Table(entries, transform(value.rest, change))
    return change(value)


def generalised(value: Value) -> Value:
    """One value as a stand-in for many: its opaque sizes may differ from each to the next."""

    def forget(leaf: Value) -> Value:
        if isinstance(leaf, Polynomial) and symbolic.is_opaque(leaf):
            return SOME_INT
        if isinstance(leaf, Object) and leaf.attributes is not None:
            attributes = generalised_attributes(leaf.attributes)
            return leaf if attributes is leaf.attributes else replace(leaf, attributes=attributes)
        if (tensor := type_of(leaf)) and any(forget(d.size) is not d.size for d in tensor.shape):
            dims = (d._replace(size=size_in(forget(d.size))) for d in tensor.shape)
            return retyped(leaf, replace(tensor, shape=tuple(dims)))
        return leaf

    return transform(value, forget)


def generalised_attributes(attributes: Mapping[str, Value]) -> Mapping[str, Value]:
    """The same mapping, if that changes nothing."""

    def make() -> Mapping[str, Value]:
        return {name: generalised(value) for name, value in attributes.items()}

    if isinstance(attributes, Deferred):
        return attributes if attributes.general else Deferred(make, attributes.recipes, True)
    return attributes if (made := make()) == attributes else made


SizeJoin: TypeAlias = Callable[[Size, Size], Size | None]


def _no_common_size(a: Size, b: Size) -> None:
    return None


def join_all(values: Iterable[Value]) -> Value:
    listed = list(values)
    return functools.reduce(join, listed) if listed else UNKNOWN


def join(a: Value, b: Value, common: SizeJoin = _no_common_size) -> Value:
    """What holds of both values. mypy sees to None, so "a tensor or None" is that tensor."""
    if a is b or (type(a) is type(b) and a == b):
        return a
    if a is None or b is None:
        other = b if a is None else a
        return other if isinstance(other, (StaticTensor, Array, Object, Items)) else UNKNOWN
    if is_size(a) and is_size(b):
        return int_value(common(a, b))
    if isinstance(a, StaticTensor) and isinstance(b, StaticTensor):
        return _join_tensors(a, b, common)
    if isinstance(a, Array) and isinstance(b, Array) and a.library == b.library:
        return Array(a.library, _join_tensors(a.type, b.type, common))
    if isinstance(a, Items) and isinstance(b, Items):
        if a.counted and b.counted and len(a.items) == len(b.items):
            items = tuple(join(x, y, common) for x, y in zip(a.items, b.items, strict=True))
        else:
            items = (Many(generalised(element_of(Items(a.items + b.items)))),)
        return Items(items, a.mutable or b.mutable)
    if isinstance(a, Object) and isinstance(b, Object) and a.info is b.info:
        return _join_objects(a, b, common)
    kind = kind_of(a)
    return Unknown(kind) if kind is kind_of(b) else UNKNOWN


def kind_of(value: Value) -> type | None:
    """Which of Python's numbers a value is."""
    if isinstance(value, Unknown):
        return value.kind
    if isinstance(value, Polynomial):
        return int
    return type(value) if isinstance(value, (int, float, complex)) else None


def join_names(
    a: Mapping[str, Value], b: Mapping[str, Value], common: SizeJoin
) -> dict[str, Value]:
    """Using a name that one side lacks is an error there, so it keeps the other side's value."""
    joined = {**a, **b}
    for name, value in a.items():
        if joined[name] is not value:
            joined[name] = join(value, joined[name], common)
    return joined


def _join_objects(a: Object, b: Object, common: SizeJoin) -> Object:
    if a.attributes is None or b.attributes is None:
        return a if a.attributes is None and not a.path else Object(a.info)
    attributes = _join_attributes(a.attributes, b.attributes, common)
    if a.fresh <= b.fresh and attributes is a.attributes:
        return a
    return replace(a, attributes=attributes, fresh=a.fresh and b.fresh)


def _join_attributes(
    a: Mapping[str, Value], b: Mapping[str, Value], common: SizeJoin
) -> Mapping[str, Value]:
    """`a` itself, if that holds of both."""
    if a is b:
        return a
    if not isinstance(a, Deferred) or not isinstance(b, Deferred):
        return a if (joined := join_names(a, b, common)) == a else joined
    if new := [recipe for recipe in b.recipes if recipe not in a.recipes]:
        a = Deferred(
            functools.partial(join_names, a, b, _no_common_size), (*a.recipes, *new), False
        )
    return generalised_attributes(a)


def _join_tensors(a: StaticTensor, b: StaticTensor, common: SizeJoin) -> StaticTensor:
    def either(x: Property, y: Property) -> Property:
        return Property(x.possible | y.possible, x.variable if x.variable == y.variable else 0)

    def dim(x: StaticDim, y: StaticDim) -> StaticDim:
        size = x.size
        if x.size != y.size:
            size = common(x.size, y.size) if is_size(x.size) and is_size(y.size) else None
        return StaticDim(
            size, x.name if x.name == y.name else None, x.run, x.may_be_1 or y.may_be_1
        )

    shape: Dims = UNCHECKED_SHAPE
    if [d.run for d in a.shape] == [d.run for d in b.shape]:
        shape = tuple(map(dim, a.shape, b.shape))
    return StaticTensor(
        either(a.gradient, b.gradient),
        either(a.layout, b.layout),
        either(a.device, b.device),
        either(a.dtype, b.dtype),
        shape,
    )
