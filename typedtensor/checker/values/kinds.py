"""What the interpreter knows of a value.

Numbers, strings, None and slices stand for themselves, and a `Polynomial` for a symbolic int. A
Python tuple stands for a tuple, a `Choice` for a dtype, device or layout, and an `Unknown` for what
cannot be told. The classes here cover the rest.
"""

from __future__ import annotations

import ast
import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeGuard

from typedtensor._static import ArrayType, Dim, Shape, StandIn, Unknown
from typedtensor.checker.sizes.symbolic import Polynomial, Size
from typedtensor.checker.values.heap import ABSENT, STATIC, Heap, Holder

if TYPE_CHECKING:
    from typedtensor.checker.diagnostics import Place
    from typedtensor.checker.interpreter.machine import Machine
    from typedtensor.checker.interpreter.scopes import LazyScope, Scope
    from typedtensor.checker.libraries.arrays import ArrayLibrary
    from typedtensor.checker.source.annotations import CallableOf
    from typedtensor.checker.source.modules import Module

Value: TypeAlias = object
Items: TypeAlias = tuple[Value, ...]  # each a value, or a `Many`
Rule: TypeAlias = "Callable[[Machine, Call], Value]"

MAX_ITEMS = 512  # a longer sequence is kept as what its items have in common

CONTENT = "<content>"  # the attribute for the list or dict of an instance of a container's subclass
READS = itertools.count()

UNKNOWN = Unknown()
SOME_BOOL = Unknown(bool)
SOME_INT = Unknown(int)
SOME_FLOAT = Unknown(float)
MAY_BE_ABSENT = Unknown(reason="it is set on some paths only")  # as the entry of a dict
EXPECTS_FAILURE = Unknown()  # what `pytest.raises` gives, under whatever name it is called
UNCHECKED = ArrayType()


class External(Unknown):
    """Something that was imported and has no source or rule here. Only its name is known."""

    __slots__ = ("is_harmless", "name")

    def __init__(self, name: str, is_harmless: bool = False) -> None:
        super().__init__(reason=f"nothing is known of {name}")
        self.name = name
        self.is_harmless = is_harmless  # a call of it changes the type of none of its arguments


class Text(Unknown):
    """A string whose characters are not known."""

    __slots__ = ()


SOME_TEXT = Text()


class TextMember(str):
    """A member of an enum that is a string too."""

    cls: Class
    name: str

    @classmethod
    def of(cls, enum: Class, name: str, value: str) -> TextMember:
        member = cls(value)
        member.cls, member.name = enum, name
        return member


class Ratio(Unknown):
    """`a / b` of two sizes, which `int` and `math.ceil` turn back into a size."""

    __slots__ = ("dividend", "divisor")

    def __init__(self, dividend: Size, divisor: Size) -> None:
        super().__init__(float)
        self.dividend, self.divisor = dividend, divisor


class Provenance(NamedTuple):
    """How an array was made, so that a message can say where each size came from."""

    operation: str
    place: Place
    operands: Sequence[Value]


class Array(StandIn, Holder):
    """A tensor, or another library's array. An in-place operation may change its `type`."""

    def __init__(
        self, heap: Heap, library: ArrayLibrary, type: ArrayType, step: Provenance | None = None
    ) -> None:
        self.heap, self.born = heap, heap.clock
        self.library, self.type, self.step = library, type, step

    contents: tuple[object, Items] | None = None  # a short vector's elements, and when they held
    role = ""  # "parameter" or "buffer", which move with their module


class Many(NamedTuple):
    """Any number of items in a sequence. In a shape, `dim` is the `*batch` that they come from."""

    element: Value
    length: Size | None = None
    dim: Dim | None = None


class Record(tuple[Value, ...]):
    """A named tuple. Those that libraries return have no `cls`."""

    names: Sequence[str]
    cls: Class | None

    @classmethod
    def of(
        cls, names: Sequence[str], items: Iterable[Value], made_by: Class | None = None
    ) -> Record:
        record = cls(items)
        record.names, record.cls = names, made_by
        return record


class Span(NamedTuple):
    """A `range`."""

    start: Value
    stop: Value
    step: Value


class List(Holder):
    """A list, or by `kind` a "set" or an "iterator"."""

    def __init__(self, heap: Heap, items: Items, kind: str = "list") -> None:
        self.heap, self.born = heap, heap.clock
        self.stored, self.kind = items, kind
        self.last_read = -1

    @property
    def items(self) -> Items:
        """Notes the read, so that a loop can tell whether it only appends to this list."""
        self.last_read = next(READS)
        return self.stored


class Dict(Holder):
    """A mapping with constant keys. It may have other keys too, whose values are like `rest`."""

    def __init__(self, heap: Heap, entries: Mapping[Any, Value], rest: Value = ABSENT) -> None:
        self.heap, self.born = heap, heap.clock
        self.entries, self.rest = entries, rest

    rest: Value = ABSENT  # what is left when a write of `ABSENT` deletes the field
    view_of: Object | None = None  # set for an object's `__dict__`, whose writes reach the object
    factory: Value = None  # of a `defaultdict`


class Object(Holder):
    """An instance. Keys of `attributes` in angle brackets are the checker's own notes."""

    def __init__(self, heap: Heap, cls: Class, owner: str = "") -> None:
        self.heap, self.born = heap, heap.clock
        self.cls = cls
        self.attributes: dict[str, Value] = {}
        # Set for an instance that stands for any of its class and of the subclasses. Its sizes are
        # variables with this owner.
        self.owner = owner

    path = ""  # what the names of those variables start with
    is_open = False  # code that was not seen may have given it more attributes
    is_summary = False  # it stands for several instances, so a write may miss any one


class Class(Holder):
    """One from source has a `body`. One from a library has only `attributes`.

    A library's class may have a `make` rule in place of `__init__`, and a `test` that says whether
    a value of another kind than `Object` is an instance.
    """

    def __init__(
        self,
        name: str,
        bases: Sequence[Class] = (),
        attributes: Mapping[str, Value] | None = None,
        make: Rule | None = None,
        test: Callable[[Value], bool | None] | None = None,
    ) -> None:
        super().__init__(STATIC)
        self.name, self.bases, self.make, self.test = name, bases, make, test
        self.attributes = dict(attributes or {})
        self.mro: list[Class] = [self, *_linearised(bases)]
        self.body: LazyScope | None = None
        self.has_unknown_base: bool = any(base.has_unknown_base for base in bases)
        self.traits: dict[str, Any] = {}  # what decorators and the interpreter have noted

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]


def _linearised(bases: Sequence[Class]) -> list[Class]:
    """The bases in method resolution order (C3)."""
    if len(bases) == 1:
        return bases[0].mro
    chains, order = [*(list(base.mro) for base in bases), list(bases)], []
    while chains := [chain for chain in chains if chain]:
        free = (c[0] for c in chains if not any(c[0] in other[1:] for other in chains))
        order.append(head := next(free, chains[0][0]))
        chains = [[cls for cls in chain if cls is not head] for chain in chains]
    return order


class Function:
    """A `def` or a `lambda`, with the scope that it was defined in."""

    def __init__(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda, scope: Scope
    ) -> None:
        self.node, self.scope = node, scope
        self.module: Module = scope.module
        self.name = "<lambda>" if isinstance(node, ast.Lambda) else node.name
        self.cls: Class | None = scope.cls  # the class whose body it is in
        self.defaults: dict[str, Value] = {}  # as they are evaluated
        self.traits: dict[str, Any] = {}  # what decorators and the interpreter have noted


class Builtin(NamedTuple):
    """A function of a library. In a library's class it is a method, and gets the receiver first."""

    name: str
    rule: Rule


class Partial(NamedTuple):
    """A function with some of its arguments given: a bound method, or a `functools.partial`."""

    function: Value
    args: Items
    keywords: Mapping[str, Value] = {}
    more_keywords: bool = False


class Descriptor(NamedTuple):
    """A "property", "staticmethod" or "classmethod"."""

    kind: str
    function: Value
    setter: Value = None


class Super(NamedTuple):
    after: Class
    receiver: Value


class Mode(NamedTuple):
    """A context manager or decorator that sets one of `Machine.modes`, as `no_grad()` does."""

    name: str
    value: Value


class Subscripted(NamedTuple):
    """A type written as an expression: `origin[args]`. Its strings refer to names in `scope`."""

    origin: Value
    args: Items
    scope: Scope


class TypeVariable(NamedTuple):
    name: str
    bound: Value = None
    is_variadic: bool = False


class Callback(NamedTuple):
    """A value of a `Callable` type, with the size variables of the signature that declared it."""

    type: CallableOf
    sizes: Mapping[str, Shape]


class OneOf(NamedTuple):
    """One of a few values with too little in common to be joined, such as None and an array."""

    options: Items


class Call(NamedTuple):
    args: Items = ()
    keywords: Mapping[str, Value] = {}
    more_keywords: bool = False  # a `**mapping` whose keys are not all known

    def on(self, receiver: Value) -> Call:
        return Call((receiver, *self.args), self.keywords, self.more_keywords)

    def argument(self, position: int, name: str = "", default: Value = None) -> Value:
        if not is_counted(self.args[: position + 1]):
            return UNKNOWN
        if position < len(self.args):
            return self.args[position]
        return self.keyword(name, default)

    def keyword(self, name: str, default: Value = None) -> Value:
        return self.keywords.get(name, UNKNOWN if self.more_keywords else default)


def is_tuple(value: Value) -> TypeGuard[Items]:
    """Several classes here are tuples to Python, but stand for other things."""
    return type(value) is tuple or type(value) is Record


def is_enum_member(value: Value) -> bool:
    """Of an enum whose members are nothing else, such as strings."""
    return type(value) is Object and "members" in value.cls.traits


def is_counted(items: Items) -> bool:
    return Many not in map(type, items)


def is_size(value: Value) -> TypeGuard[Size]:
    return type(value) is int or type(value) is Polynomial


def is_anything(value: Value) -> TypeGuard[Unknown]:
    return isinstance(value, Unknown) and value.kind is None


def size_in(value: Value) -> Size | None:
    """The size that a value is, if it is used as one."""
    if type(value) is int or type(value) is Polynomial:
        return value
    if type(value) is Unknown and value.kind in (None, int) and type(value.size) is Polynomial:
        return value.size
    return int(value) if type(value) is bool else None


def int_value(size: object) -> Value:
    return SOME_INT if size is None else size


def number_kind(value: Value) -> type | None:
    """Which of Python's numbers a value is."""
    if isinstance(value, Unknown):
        return value.kind
    if type(value) is Polynomial:
        return int
    return type(value) if isinstance(value, (int, float, complex)) else None


def options_of(value: Value) -> Items:
    return value.options if type(value) is OneOf else (value,)


def if_present(value: Value) -> Value:
    """The value of "this or None" where None would fail anyway."""
    if type(value) is not OneOf:
        return value
    options = tuple(o for o in value.options if o is not None and o is not ABSENT)
    return OneOf(options) if len(options) > 1 else options[0] if options else None


def may_be_absent(value: Value) -> bool:
    return value is MAY_BE_ABSENT or any(option is ABSENT for option in options_of(value))


def elements(items: Items) -> Items:
    return tuple(item.element if type(item) is Many else item for item in items)
